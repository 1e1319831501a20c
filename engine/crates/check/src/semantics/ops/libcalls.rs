//! Calls to the library functions that stand in for opcodes.

use gisel_mir::mir::Opcode::{self, *};
use gisel_mir::mir::{Access, Flags, MemOperand, Pointee, Reg, SymbolKind, Ty};

use super::Operation;
use super::calls::RETURN;
use crate::semantics::machine::{Machine, register_family};
use crate::semantics::term::Term;
use crate::semantics::value::{Lane, Value, recut};

/// An argument or a result, by its width and the kind of register that it travels in.
#[derive(Clone, Copy)]
enum Kind {
    Int(u32),
    Float(u32),
}

/// What a library function computes. Results after the first `returned` go out through pointers.
struct Signature {
    opcode: Opcode,
    args: Vec<Kind>,
    results: Vec<Kind>,
    returned: usize,
}

impl<'t> Machine<'t> {
    /// `None` if it is not a call to a function that is known here.
    pub(super) fn library_call(&mut self, call: &Operation<'t>) -> Option<()> {
        let is_tail_call = call.inst.mnemonic().starts_with("TCRETURN");
        let callee = call.inst.symbol(0).filter(|callee| callee.kind == SymbolKind::External)?;
        if !is_tail_call && call.inst.mnemonic() != "BL" {
            return None;
        }
        let in_bank =
            |bank: char, reg: &Reg| register_family(self.function, *reg).starts_with(bank);
        let held = |bank| {
            let regs = call.inst.sources().filter(|reg| in_bank(bank, reg));
            regs.map(|reg| Some((reg, self.held(reg)?))).collect::<Option<Vec<_>>>()
        };
        let (ints, floats) = (held('x')?, held('q')?);
        let returned = match callee.name.as_str() {
            name @ ("memcpy" | "memmove" | "memset" | "bzero") => {
                self.block_call(Opcode::named(&format!("G_{}", name.to_uppercase()))?, ints)?
            }
            name => self.compute_call(name, call, ints, floats)?,
        };
        let returned = returned.into_iter().map(|(name, value)| {
            let defined =
                call.inst.operands.iter().filter(|it| it.is_def()).filter_map(|it| it.as_reg());
            let reg = defined.into_iter().find(|&reg| register_family(self.function, reg) == name);
            (name, (reg.unwrap_or(Reg::NONE), value))
        });
        let returned: Vec<_> = returned.collect();
        if is_tail_call {
            self.record(RETURN.into(), returned.into_iter().map(|(_, held)| held).collect());
        } else {
            self.physical.extend(returned);
        }
        Some(())
    }

    fn block_call(
        &mut self,
        opcode: Opcode,
        args: Vec<(Reg, Value<'t>)>,
    ) -> Option<Vec<(String, Value<'t>)>> {
        let lanes: Vec<_> = args.iter().map(|(_, value)| self.read(value.clone())[0]).collect();
        let followed = match lanes[..] {
            [to, size] if opcode == Bzero => {
                self.fill(Memset, to, Lane::defined(self.terms.int(8, 0)), size)
            }
            [to, from, size] => self.fill(opcode, to, from, size),
            _ => return None,
        };
        followed.or_else(|| self.block_event(opcode, args))?;
        Some(vec![("x0".into(), vec![lanes[0]])])
    }

    fn compute_call(
        &mut self,
        name: &str,
        call: &Operation<'t>,
        ints: Vec<(Reg, Value<'t>)>,
        floats: Vec<(Reg, Value<'t>)>,
    ) -> Option<Vec<(String, Value<'t>)>> {
        let Signature { opcode, args, results, returned } = signature(name)?;
        let (mut ints, mut floats) = (ints.into_iter(), floats.into_iter());
        let mut take = |kind: Kind| {
            let (registers, count) = match kind {
                Kind::Int(bits) => (&mut ints, bits.div_ceil(64)),
                Kind::Float(_) => (&mut floats, 1),
            };
            let lanes: Value =
                registers.take(count as usize).flat_map(|(_, value)| value).collect();
            recut(&lanes, 0, 1, kind.bits())
        };
        let args: Vec<_> = args.into_iter().map(&mut take).collect::<Option<_>>()?;
        let pointers = results[returned..].iter().map(|_| take(Kind::Int(64)));
        let pointers: Vec<_> = pointers.collect::<Option<_>>()?;
        let args: Vec<_> = args.into_iter().map(|value| self.read(value)).collect();
        let types = results.iter().map(|kind| Ty::scalar(kind.bits())).collect();
        let operation = Operation { opcode, flags: Flags::NONE, inst: call.inst, types, args };
        let values = match opcode {
            Fcmp => vec![vec![self.compare_call(name, &operation)?]],
            _ => self.by_lane(&operation)?,
        };
        for (value, pointer) in values[returned..].iter().zip(pointers) {
            let ty = Ty::scalar(value[0].bits.width());
            self.store(
                value,
                pointer[0],
                &MemOperand::new(Access::STORE, ty, Pointee::Unknown, 1),
            )?;
        }
        Some(match results[..returned] {
            [Kind::Int(128)] => {
                let halves = recut(&values[0], 0, 2, 64)?;
                vec![("x0".into(), vec![halves[0]]), ("x1".into(), vec![halves[1]])]
            }
            [Kind::Int(_)] => vec![("x0".into(), values[0].clone())],
            [Kind::Float(_)] => vec![("q0".into(), values[0].clone())],
            _ => Vec::new(),
        })
    }

    /// `__lttf2` and its kin give the sign of the difference, and differ in what they make of NaN.
    fn compare_call(&mut self, name: &str, operation: &Operation<'t>) -> Option<Lane<'t>> {
        let &[a, b] = &operation.args.concat()[..] else { return None };
        let mut holds = |opcode, lanes: [Lane<'t>; 2]| -> Option<Term<'t>> {
            Some(self.one_lane(operation, opcode, &lanes)?.pop()?.bits.bit(0))
        };
        let (greater, less) = (holds(Fcmgt, [a, b])?, holds(Fcmgt, [b, a])?);
        let unordered = !(greater | less | holds(Fcmeq, [a, b])?);
        let if_unordered = self.terms.int(32, if name.starts_with("__g") { -1 } else { 1 });
        let bits = match name.starts_with("__unord") {
            true => unordered.zext(32),
            false => unordered.pick(if_unordered, greater.zext(32) - less),
        };
        Some(Lane { bits, poison: a.poison | b.poison })
    }
}

impl Kind {
    fn bits(self) -> u32 {
        let (Self::Int(bits) | Self::Float(bits)) = self;
        bits
    }
}

fn signature(name: &str) -> Option<Signature> {
    match name.strip_prefix("__") {
        Some(name) => runtime_signature(name),
        None => math_signature(name, 64)
            .or_else(|| math_signature(name.strip_suffix('f')?, 32))
            .or_else(|| math_signature(name.strip_suffix('l').or(name.strip_suffix("f128"))?, 128)),
    }
}

/// A function of `math.h`, without the letter that says its type.
fn math_signature(name: &str, bits: u32) -> Option<Signature> {
    let opcode = match name {
        "fmod" => Frem,
        "fmin" => Fminnum,
        "fmax" => Fmaxnum,
        "fminimum_num" => Fminimumnum,
        "fmaximum_num" => Fmaximumnum,
        "fma" | "fminimum" | "fmaximum" | "lround" | "llround" => {
            Opcode::named(&format!("G_{}", name.to_uppercase()))?
        }
        "trunc" | "round" | "roundeven" | "lrint" | "llrint" => {
            Opcode::named(&format!("G_INTRINSIC_{}", name.to_uppercase()))?
        }
        _ => Opcode::named(&format!("G_F{}", name.to_uppercase()))
            .filter(|opcode| opcode.info().flags.contains(Flags::FAST_MATH) && *opcode != Fcmp)?,
    };
    let (float, int) = (Kind::Float(bits), Kind::Int(32));
    let (args, results, returned) = match opcode {
        Lround | Llround | IntrinsicLrint | IntrinsicLlrint => {
            (vec![float], vec![Kind::Int(64)], 1)
        }
        Fldexp => (vec![float, int], vec![float], 1),
        Ffrexp => (vec![float], vec![float, int], 1),
        Fmodf => (vec![float], vec![float, float], 1),
        Fsincos => (vec![float], vec![float, float], 0),
        _ => (vec![float; opcode.info().operands.len()], vec![float], 1),
    };
    Some(Signature { opcode, args, results, returned })
}

/// A function of the compiler's runtime, whose name ends in the machine modes that it works on.
fn runtime_signature(name: &str) -> Option<Signature> {
    let mode = |text: &str| {
        let bits = match text.get(..1)? {
            "h" => 16,
            "s" => 32,
            "d" => 64,
            "t" => 128,
            _ => return None,
        };
        [("i", Kind::Int(bits)), ("f", Kind::Float(bits))]
            .into_iter()
            .find_map(|(letter, kind)| (&text[1..] == letter).then_some(kind))
    };
    let split_mode = |name| {
        let (rest, text) = str::split_at_checked(name, str::len(name).checked_sub(2)?)?;
        Some((rest, mode(text)?))
    };
    let (stem, last) = split_mode(name.trim_end_matches(['2', '3']))?;
    let is_float = matches!(last, Kind::Float(_));
    let on_two = |opcode, result| (opcode, vec![last, last], result);
    let (opcode, args, result) = match stem {
        "add" => on_two(if is_float { Fadd } else { Add }, last),
        "sub" => on_two(if is_float { Fsub } else { Sub }, last),
        "mul" => on_two(if is_float { Fmul } else { Mul }, last),
        "div" => on_two(if is_float { Fdiv } else { Sdiv }, last),
        "udiv" => on_two(Udiv, last),
        "mod" => on_two(Srem, last),
        "umod" => on_two(Urem, last),
        "eq" | "ne" | "lt" | "le" | "gt" | "ge" | "unord" => on_two(Fcmp, Kind::Int(32)),
        "powi" => (Fpowi, vec![last, Kind::Int(32)], last),
        _ => {
            let (stem, from) = split_mode(stem)?;
            let opcode = match stem {
                "extend" => Fpext,
                "trunc" => Fptrunc,
                "fix" => Fptosi,
                "fixuns" => Fptoui,
                "float" => Sitofp,
                "floatun" => Uitofp,
                _ => return None,
            };
            (opcode, vec![from], last)
        }
    };
    Some(Signature { opcode, args, results: vec![result], returned: 1 })
}
