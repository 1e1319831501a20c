//! Calls to the library functions that stand in for opcodes.

use gisel_mir::mir::Opcode::{self, *};
use gisel_mir::mir::{Access, Flags, MemOperand, Pointee, Ty};

use super::{Bfloats, Operation};
use crate::semantics::Reading;
use crate::semantics::event::NamedRegister;
use crate::semantics::machine::Machine;
use crate::semantics::registers::Physical;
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

/// Each register that holds a result, with that.
type Returned<'t> = Vec<(&'static str, Value<'t>)>;

impl<'t> Machine<'t> {
    /// `None` if the function is not known here, or is not given its arguments.
    pub(super) fn library_call(
        &mut self,
        call: &Operation<'t>,
        name: &str,
        registers: &[NamedRegister<'t>],
    ) -> Option<()> {
        let in_bank = |bank: char| {
            let family = |number| format!("{bank}{number}");
            let held = |family: String| registers.iter().find(|it| it.register.family == family);
            (0..).map(family).map_while(held).map(|it| it.value.clone()).collect::<Vec<_>>()
        };
        // The routine gets bits, so the parts of its result cannot each read an undef anew.
        let [ints, floats] = ['x', 'q']
            .map(|bank| in_bank(bank).into_iter().map(|it| self.settle(it)).collect::<Vec<_>>());
        let returned = match block_opcode(name) {
            Some(opcode) => self.block_call(opcode, &ints)?,
            None => self.compute_call(name, call, ints, floats)?,
        };
        self.registers.pass_library_call();
        for (name, value) in returned {
            let register = Physical::named(name)?;
            let is_float = register.family.starts_with('q');
            self.registers.write(
                register,
                value,
                if is_float { Reading::Float } else { Reading::Integer },
            );
        }
        Some(())
    }

    fn block_call(&mut self, opcode: Opcode, ints: &[Value<'t>]) -> Option<Returned<'t>> {
        let widths: &[u32] = match opcode {
            Bzero => &[64, 64],
            Memset => &[64, 8, 64],
            _ => &[64, 64, 64],
        };
        let argument = |(position, &width)| {
            Some(self.read(recut(ints.get::<usize>(position)?, 0, 1, width)?)[0])
        };
        let args: Vec<_> = widths.iter().enumerate().map(argument).collect::<Option<_>>()?;
        self.block_operation(opcode, &args, &[])?;
        Some(Vec::from_iter((opcode != Bzero).then(|| ("x0", vec![args[0]]))))
    }

    fn compute_call(
        &mut self,
        name: &str,
        call: &Operation<'t>,
        ints: Vec<Value<'t>>,
        floats: Vec<Value<'t>>,
    ) -> Option<Returned<'t>> {
        let Signature { opcode, args, results, returned } = signature(name)?;
        let (mut ints, mut floats) = (ints.into_iter(), floats.into_iter());
        let mut take = |kind: Kind| {
            let (registers, count) = match kind {
                Kind::Int(bits) => (&mut ints, bits.div_ceil(64)),
                Kind::Float(_) => (&mut floats, 1),
            };
            let lanes: Value = registers.take(count as usize).flatten().collect();
            recut(&lanes, 0, 1, kind.bits())
        };
        let args: Vec<_> = args.into_iter().map(&mut take).collect::<Option<_>>()?;
        let pointers = results[returned..].iter().map(|_| take(Kind::Int(64)));
        let pointers: Vec<_> = pointers.collect::<Option<_>>()?;
        let args: Vec<_> = args.into_iter().map(|value| self.read(value)).collect();
        let types = results.iter().map(|kind| Ty::scalar(kind.bits())).collect();
        let operation = Operation {
            opcode,
            flags: Flags::NONE,
            inst: call.inst,
            types,
            args,
            bfloats: Bfloats::default(),
        };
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
                vec![("x0", vec![halves[0]]), ("x1", vec![halves[1]])]
            }
            [Kind::Int(_)] => vec![("x0", values[0].clone())],
            [Kind::Float(_)] => vec![("q0", values[0].clone())],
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
        Some(Lane::made_from(bits, [a, b]))
    }
}

impl Kind {
    fn bits(self) -> u32 {
        let (Self::Int(bits) | Self::Float(bits)) = self;
        bits
    }
}

pub(super) fn is_library_function(name: &str) -> bool {
    block_opcode(name).is_some() || signature(name).is_some()
}

fn block_opcode(name: &str) -> Option<Opcode> {
    let known = [("memcpy", Memcpy), ("memmove", Memmove), ("memset", Memset), ("bzero", Bzero)];
    known.into_iter().find(|it| it.0 == name).map(|it| it.1)
}

fn signature(name: &str) -> Option<Signature> {
    match name.strip_prefix("__") {
        Some(name) => runtime_signature(name),
        None => math_signature(name, 64)
            .or_else(|| math_signature(name.strip_suffix('f')?, 32))
            .or_else(|| math_signature(name.strip_suffix('l').or(name.strip_suffix("f128"))?, 128)),
    }
}

/// The functions whose opcode is their name in capitals, after `G_F`.
const MATH: &str = "acos asin atan atan2 ceil copysign cos cosh exp exp10 exp2 floor frexp ldexp log log10 log2 modf nearbyint pow rint sin sincos sinh sqrt tan tanh";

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
        _ if MATH.split(' ').any(|known| known == name) => {
            Opcode::named(&format!("G_F{}", name.to_uppercase()))?
        }
        _ => return None,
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
