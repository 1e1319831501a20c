//! Operations that become calls to the C library or to the compiler's run-time library.

use gisel_mir::config::{Os, Subtarget};
use gisel_mir::edit::Editor;
use gisel_mir::mir::ty::{I32, I64, P0};
use gisel_mir::mir::{
    AtomicOrdering, Function, InstId, Opcode, Opcode::*, Operand, Predicate, Reg, SymbolKind,
    Traits, Ty,
};

use super::Done::Replaced;
use super::memory::Temporary;
use super::{Applied, Root, require};
use crate::target::{Abi, Argument, Call};

fn int(reg: Reg) -> Argument {
    Argument::new(reg, false)
}

fn float(reg: Reg) -> Argument {
    Argument::new(reg, true)
}

fn external(name: &str) -> Operand {
    Operand::symbol(SymbolKind::External, name)
}

struct Caller<'a> {
    e: &'a mut Editor,
    root: &'a Root,
    abi: &'a dyn Abi,
}

pub(super) fn libcall(e: &mut Editor, root: &Root, abi: &dyn Abi) -> Applied {
    let [result, source, second] = root.regs();
    let (to, from) = (e.ty(result), e.ty(source));
    let subtarget = e.config.subtarget;
    require(!to.is_vector() && !from.is_vector())?;
    let mut caller = Caller { e, root, abi };
    match root.opcode {
        Mul => {
            let name = format!("__mul{}3", int_mode(to)?);
            caller.call_last(&name, &[int(source), int(second)], Some(int(result)));
        }
        CtlzZeroUndef => {
            require(to == from)?;
            caller.call_last(
                &format!("__clz{}2", int_mode(to)?),
                &[int(source)],
                Some(int(result)),
            );
        }
        Sdiv | Udiv | Srem | Urem => {
            let sign = if matches!(root.opcode, Udiv | Urem) { "u" } else { "" };
            let operation = if matches!(root.opcode, Sdiv | Udiv) { "div" } else { "mod" };
            let name = format!("__{sign}{operation}{}3", int_mode(to)?);
            caller.call_last(&name, &[int(source), int(second)], Some(int(result)));
        }
        Fpext | Fptrunc => {
            let operation = if root.opcode == Fpext { "extend" } else { "trunc" };
            let name = format!("__{operation}{}{}2", float_mode(from)?, float_mode(to)?);
            caller.call_last(&name, &[float(source)], Some(float(result)));
        }
        Fptosi | Fptoui => {
            let sign = if root.opcode == Fptoui { "uns" } else { "" };
            let name = format!("__fix{sign}{}{}", float_mode(from)?, int_mode(to)?);
            caller.call_last(&name, &[float(source)], Some(int(result)));
        }
        Sitofp | Uitofp => {
            let sign = if root.opcode == Uitofp { "un" } else { "" };
            let name = format!("__float{sign}{}{}", int_mode(from)?, float_mode(to)?);
            caller.call_last(&name, &[int(source)], Some(float(result)));
        }
        Lround | Llround | IntrinsicLrint | IntrinsicLlrint => {
            caller.call_last(
                &float_function(&subtarget, root.opcode, from)?,
                &[float(source)],
                Some(int(result)),
            );
        }
        Fpowi | Fldexp => {
            let name = float_function(&subtarget, root.opcode, to)?;
            let exponent = Argument { extend: Sext, ..int(second) };
            caller.call_last(&name, &[float(source), exponent], Some(float(result)));
        }
        Fsincos => {
            let name = float_function(&subtarget, Fsincos, to)?;
            let [sine, cosine] = [(); 2].map(|()| Temporary::new(caller.e, to));
            caller.call(&name, &[float(second), int(sine.address), int(cosine.address)], None);
            sine.load_as(caller.e, result, to.untyped());
            cosine.load_as(caller.e, source, to.untyped());
        }
        Fmodf => {
            let name = float_function(&subtarget, Fmodf, to)?;
            let whole = Temporary::new(caller.e, to);
            caller.call(&name, &[float(second), int(whole.address)], Some(float(result)));
            whole.load_as(caller.e, source, to.untyped());
        }
        Fcmp => caller.compare()?,
        Memcpy | Memmove | Memset | Bzero => caller.memory()?,
        GetFpenv | SetFpenv | ResetFpenv | GetFpmode | SetFpmode | ResetFpmode => {
            caller.environment()
        }
        opcode if opcode.has(Traits::STORES) => caller.atomic()?,
        opcode => {
            let arguments: Vec<Argument> = root.sources().map(float).collect();
            caller.call_last(
                &float_function(&subtarget, opcode, to)?,
                &arguments,
                Some(float(result)),
            );
        }
    }
    Some(Replaced)
}

impl Caller<'_> {
    fn call(&mut self, name: &str, arguments: &[Argument], result: Option<Argument>) {
        let (callee, results) = (external(name), result.as_slice());
        self.emit(&Call { callee, arguments, results, returns_first: false, is_tail: false });
    }

    /// A call after which the root has nothing more to do, so that it may be a tail call.
    fn call_last(&mut self, name: &str, arguments: &[Argument], result: Option<Argument>) {
        let is_tail = is_in_tail_position(self.e, self.root.id, result.as_ref());
        let (callee, results) = (external(name), result.as_slice());
        self.emit(&Call { callee, arguments, results, returns_first: false, is_tail });
    }

    fn emit(&mut self, call: &Call) {
        self.abi.call(self.e, call);
        while let Some(next) = self.e.next(self.root.id).filter(|_| call.is_tail) {
            self.e.erase(next);
        }
    }

    fn memory(&mut self) -> Option<()> {
        let name = match self.root.opcode {
            Memcpy => "memcpy",
            Memmove => "memmove",
            Memset => "memset",
            _ => require(self.e.config.subtarget.os == Os::Darwin).map(|()| "bzero")?,
        };
        let arguments: Vec<Argument> = self.root.sources().map(int).collect();
        let is_tail =
            self.root.imm(arguments.len())? != 0 && is_in_tail_position(self.e, self.root.id, None);
        let returns_first = self.root.opcode != Bzero;
        let callee = external(name);
        self.emit(&Call { callee, arguments: &arguments, results: &[], returns_first, is_tail });
        Some(())
    }

    /// The state is passed in memory, and the address -1 stands for the default.
    fn environment(&mut self) {
        let state = self.root.reg(0);
        let is_mode = matches!(self.root.opcode, GetFpmode | SetFpmode | ResetFpmode);
        let [get, set] =
            if is_mode { ["fegetmode", "fesetmode"] } else { ["fegetenv", "fesetenv"] };
        if matches!(self.root.opcode, ResetFpenv | ResetFpmode) {
            let minus_one = self.e.iconst(I64, -1);
            let default = self.e.inttoptr(P0, minus_one);
            return self.call_last(set, &[int(default)], None);
        }
        let temporary = Temporary::new(self.e, self.e.ty(state));
        if matches!(self.root.opcode, GetFpenv | GetFpmode) {
            self.call(get, &[int(temporary.address)], None);
            temporary.load(self.e, state);
        } else {
            temporary.store(self.e, state);
            self.call(set, &[int(temporary.address)], None);
        }
    }

    fn compare(&mut self) -> Option<()> {
        use Predicate::*;
        let (result, predicate) = (self.root.result(), self.root.predicate()?);
        let (first, second, join) = match predicate {
            FUeq => (FOeq, FUno, Or),
            FOne => (FUne, FOrd, And),
            _ => return self.compare_once(predicate, Some(result)).map(drop),
        };
        let tests = [self.compare_once(first, None)?, self.compare_once(second, None)?];
        self.e.op(join, result, &tests);
        Some(())
    }

    /// Each function gives an integer whose comparison with zero is the answer.
    fn compare_once(&mut self, predicate: Predicate, result: Option<Reg>) -> Option<Reg> {
        use Predicate::*;
        let (stem, test) = match predicate {
            // As one of two tests, LLVM negates "equal" in place of asking "not equal".
            FUne if result.is_none() => ("eq", Ne),
            FOeq => ("eq", Eq),
            FUne => ("ne", Ne),
            FOge => ("ge", Sge),
            FUlt => ("ge", Slt),
            FOgt => ("gt", Sgt),
            FUle => ("gt", Sle),
            FOle => ("le", Sle),
            FUgt => ("le", Sgt),
            FOlt => ("lt", Slt),
            FUge => ("lt", Sge),
            FUno => ("unord", Ne),
            FOrd => ("unord", Eq),
            _ => return None,
        };
        let [flag, _, a, b] = self.root.regs();
        require(!self.e.ty(a).is_vector())?;
        let name = format!("__{stem}{}2", float_mode(self.e.ty(a)).filter(|&it| it != "hf")?);
        let order = self.e.new_reg(I32);
        self.call(&name, &[float(a), float(b)], Some(int(order)));
        let zero = self.e.iconst(I32, 0);
        let result = result.unwrap_or_else(|| self.e.new_reg(self.e.ty(flag)));
        Some(self.e.compare(test, result, order, zero))
    }

    /// The outlined atomics, which choose at run time between one instruction and a loop.
    fn atomic(&mut self) -> Option<()> {
        let [result, address, value, new] = self.root.regs();
        let (memory, ty) = (self.root.memory.first()?, self.e.ty(value));
        let (stem, mut arguments) = match self.root.opcode {
            AtomicCmpxchg => ("cas", vec![value, new]),
            AtomicrmwXchg => ("swp", vec![value]),
            AtomicrmwAdd => ("ldadd", vec![value]),
            AtomicrmwSub => ("ldadd", vec![self.e.neg(ty, value)]),
            AtomicrmwOr => ("ldset", vec![value]),
            AtomicrmwXor => ("ldeor", vec![value]),
            opcode => {
                require(opcode == AtomicrmwAnd)?;
                let ones = self.e.iconst(ty, -1);
                ("ldclr", vec![self.e.xor(ty, ones, value)])
            }
        };
        arguments.push(address);
        let model = match memory.merged_ordering()? {
            AtomicOrdering::Unordered => return None,
            AtomicOrdering::Monotonic => "relax",
            AtomicOrdering::Acquire => "acq",
            AtomicOrdering::Release => "rel",
            AtomicOrdering::AcqRel | AtomicOrdering::SeqCst => "acq_rel",
        };
        let most = if self.root.opcode == AtomicCmpxchg { 16 } else { 8 };
        require(memory.ty.bytes().is_power_of_two() && memory.ty.bytes() <= most)?;
        let prefix = self.abi.outlined_atomics()?;
        let name = format!("{prefix}{stem}{}_{model}", memory.ty.bytes());
        self.call(&name, &arguments.into_iter().map(int).collect::<Vec<_>>(), Some(int(result)));
        Some(())
    }
}

/// Whether all that follows `id` is a return, of its first operand if of anything.
fn is_in_tail_position(function: &Function, id: InstId, result: Option<&Argument>) -> bool {
    let returned =
        function.module.globals.get(&function.name).map(|it| it.returned).unwrap_or_default();
    let is_returned =
        |it: &Argument| (function.ty(it.reg), it.is_float) == (returned.ty, returned.is_float);
    if returned.has_attributes || !result.is_none_or(is_returned) {
        return false;
    }
    let rest = std::iter::successors(function.next(id), |&it| function.next(it));
    let mut rest = rest.map(|it| &function[it]).filter(|it| !it.has(Traits::DEBUG));
    match (rest.next(), rest.next()) {
        (Some(copy), Some(ret)) if copy.opcode == Copy => {
            function[id].opcode != Bzero
                && copy.reg(1) == function[id].reg(0)
                && !function.is_virtual(copy.result())
                && ret.is_return()
                && ret.sources().eq([copy.result()])
        }
        (next, _) => next.is_some_and(|it| it.is_return()),
    }
}

/// GCC's names for machine modes, which the run-time library's names are made of.
fn int_mode(ty: Ty) -> Option<&'static str> {
    [(32, "si"), (64, "di"), (128, "ti")].into_iter().find(|it| it.0 == ty.bits()).map(|it| it.1)
}

fn float_mode(ty: Ty) -> Option<&'static str> {
    let modes = [(16, "hf"), (32, "sf"), (64, "df"), (128, "tf")];
    modes.into_iter().find(|it| it.0 == ty.bits()).map(|it| it.1)
}

fn float_function(subtarget: &Subtarget, opcode: Opcode, ty: Ty) -> Option<String> {
    let mode = float_mode(ty).filter(|_| ty.bits() > 16)?;
    let stem = match opcode {
        Fadd => return Some(format!("__add{mode}3")),
        Fsub => return Some(format!("__sub{mode}3")),
        Fmul => return Some(format!("__mul{mode}3")),
        Fdiv => return Some(format!("__div{mode}3")),
        Fpowi => return (subtarget.os != Os::Windows).then(|| format!("__powi{mode}2")),
        Fsincos if subtarget.os != Os::Linux => return None,
        Fexp10 if subtarget.os == Os::Darwin => {
            require(subtarget.has_os_version && ty.bits() <= 64).map(|()| "__exp10".into())?
        }
        Fldexp if subtarget.os == Os::Windows && ty.bits() != 64 => return None,
        Frem => "fmod".into(),
        Fma => "fma".into(),
        Fminnum => "fmin".into(),
        Fmaxnum => "fmax".into(),
        Fminimumnum => "fminimum_num".into(),
        Fmaximumnum => "fmaximum_num".into(),
        // These are named as in C, after `G_F`, `G_INTRINSIC_` or `G_`.
        Fcos | Fsin | Ftan | Facos | Fasin | Fatan | Fatan2 | Fcosh | Fsinh | Ftanh | Fsincos
        | Fpow | Fsqrt | Flog | Flog2 | Flog10 | Fexp | Fexp2 | Fexp10 | Fldexp | Fmodf | Fceil
        | Ffloor | Frint | Fnearbyint | IntrinsicTrunc | IntrinsicRound | IntrinsicRoundeven
        | Lround | Llround | IntrinsicLrint | IntrinsicLlrint => {
            let name = opcode.name();
            ["G_INTRINSIC_", "G_F", "G_"]
                .iter()
                .find_map(|it| name.strip_prefix(it))?
                .to_lowercase()
        }
        _ => return None,
    };
    let suffix = match ty.bits() {
        32 => "f",
        64 => "",
        _ => "l",
    };
    Some(stem + suffix)
}
