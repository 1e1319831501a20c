//! Calls of intrinsics.

mod memory;
mod opaque;
mod opcodes;
mod vectors;

use gisel_mir::config::FpContract;
use gisel_mir::mir::ty::{F16, S16};
use gisel_mir::mir::{
    Access, Flags, Inst, Intrinsic, Opcode, Operand, Predicate, Slot, SymbolKind, Ty,
};
use gisel_mir::num::Int;
use gisel_mir::target_opcode;
use gisel_mir::text::Parsed;
use gisel_mir::text::llvm::Type;
use opcodes::opcode_of;

use super::{Translator, invalid};
use crate::ir::refuse;
use crate::ir::syntax::{Call, Instruction, Kind, Value};
use crate::target::Argument;

/// Those that leave no code.
const IGNORED: [&str; 6] = [
    "assume",
    "sideeffect",
    "experimental.noalias.scope.decl",
    "var.annotation",
    "invariant.end",
    "va_end",
];

/// How the names begin of those whose translation does not say all that they mean.
const UNMODELLED: [&str; 9] = [
    "allow.",
    "eh.",
    "stackguard",
    "stackprotector",
    "localescape",
    "read_",
    "write_",
    "objectsize",
    "is.constant",
];

/// Those that give back their first argument.
const IDENTITIES: [&str; 6] = [
    "expect",
    "expect.with.probability",
    "annotation",
    "ptr.annotation",
    "launder.invariant.group",
    "strip.invariant.group",
];

impl<'t> Translator<'t> {
    pub(super) fn intrinsic(
        &mut self,
        it: &'t Instruction,
        call: &Call,
        intrinsic: Intrinsic,
    ) -> Parsed<()> {
        let name = intrinsic.name();
        if self.is_literal {
            self.keep_promises_to_intrinsic(it, &call.arguments)?;
        }
        if IGNORED.contains(&name) {
            return Ok(());
        }
        self.refuse_bfloat(it)?;
        if self.is_literal && UNMODELLED.iter().any(|it| name.starts_with(it)) {
            return refuse(format_args!("the meaning of llvm.{name}"), None);
        }
        match (name, &it.operands[..]) {
            (_, [value, ..]) if IDENTITIES.contains(&name) => {
                self.apply(it, Opcode::Copy, &[value], Flags::NONE)
            }
            ("threadlocal.address", [global])
                if self.e.release.copies_thread_local_addresses() && !self.is_literal =>
            {
                self.apply(it, Opcode::Copy, &[global], Flags::NONE)
            }
            ("vscale", []) => {
                let (result, one) = (self.result(it)?, Int::one(it.ty.ty().bits().max(1)));
                self.build_on(Opcode::Vscale, &[result], &[Operand::int(one)], Flags::NONE)
            }
            ("stepvector", []) => refuse("llvm.stepvector, for which llc writes invalid MIR", None),
            ("allow.runtime.check" | "allow.ubsan.check", _) => {
                self.apply(it, Opcode::Copy, &[&Value::of_int(Int::one(1))], Flags::NONE)
            }
            ("eh.typeid.for", [type_info]) => {
                let (result, number) = (self.result(it)?, self.type_number(type_info));
                self.e.iconst(result, number);
                Ok(())
            }
            ("stackguard", []) => self.result(it).map(|result| _ = self.load_secret(result.into())),
            ("stackprotector", [secret, slot]) => self.store_guard(secret, slot),
            ("localescape", objects) => {
                self.escape(objects);
                Ok(())
            }
            ("fake.use", values) => {
                let regs = values.iter().map(|it| self.regs(it)).collect::<Parsed<Vec<_>>>()?;
                let operands = regs.into_iter().flatten().map(Operand::from);
                self.e.insert(Inst::target(target_opcode!(FAKE_USE), operands));
                Ok(())
            }
            (
                "read_register" | "read_volatile_register" | "write_register",
                [register, value @ ..],
            ) => {
                let opcode =
                    if value.is_empty() { Opcode::ReadRegister } else { Opcode::WriteRegister };
                let mut operands = vec![Operand::verbatim(register.to_string())];
                operands.extend(self.each_reg(value)?.into_iter().map(Operand::from));
                let results = self.results(it);
                self.build_on(opcode, &results, &operands, Flags::NONE)
            }
            ("fptrunc.round", [value, mode]) => {
                let Some(mode) = rounding_mode(mode) else {
                    return invalid("there is no such rounding mode");
                };
                let (result, operands) =
                    (self.result(it)?, [self.reg(value)?.into(), Operand::Imm(mode)]);
                self.build_on(Opcode::IntrinsicFptruncRound, &[result], &operands, it.flags)
            }
            ("trap" | "debugtrap" | "ubsantrap", _) if call.attributes.has("trap-func-name") => {
                self.trap_by_call(it, call.attributes.get("trap-func-name").unwrap_or_default())
            }
            _ if name.starts_with("experimental.gc.")
                || name.starts_with("experimental.patchpoint")
                || name == "experimental.stackmap" =>
            {
                refuse(format_args!("llvm.{name}, as GlobalISel does not"), None)
            }
            ("memset.inline", [_, _, _, _]) if Opcode::MemsetInline.is_in(self.e.release) => {
                self.memory_call(it, call, name)
            }
            ("invariant.start", _) => self.apply(it, Opcode::ImplicitDef, &[], Flags::NONE),
            ("lifetime.start" | "lifetime.end", [.., pointer]) => {
                self.lifetime(name, pointer);
                Ok(())
            }
            ("memcpy" | "memcpy.inline" | "memmove" | "memset", [_, _, _, _, ..]) => {
                self.memory_call(it, call, name)
            }
            ("va_start", [list]) => self.start_variable_arguments(it, list),
            ("prefetch", [pointer, is_write, ..]) => {
                let access = if is_write.int().is_some_and(|it| it.is_one()) {
                    Access::STORE
                } else {
                    Access::LOAD
                };
                let operands =
                    self.operands_for(Opcode::Prefetch, &it.operands.iter().collect::<Vec<_>>())?;
                let memory = self.memory_operand(it, pointer, access, Ty::NONE, 1);
                self.e.insert(Inst::new(Opcode::Prefetch, operands).with_memory(memory));
                Ok(())
            }
            ("fmuladd" | "experimental.constrained.fmuladd", [a, b, c, ..]) => {
                self.multiply_add(it, [a, b, c])
            }
            ("ctlz" | "cttz", [value, is_poison_at_zero])
                if is_poison_at_zero.int().is_some_and(|it| it.is_one()) =>
            {
                let opcode =
                    if name == "ctlz" { Opcode::CtlzZeroUndef } else { Opcode::CttzZeroUndef };
                self.apply(it, opcode, &[value], Flags::NONE)
            }
            ("vector.reduce.fadd" | "vector.reduce.fmul", [start, vector]) => {
                self.ordered_reduction(it, name.ends_with("add"), start, vector)
            }
            (_, [vector])
                if name.contains("vector.reduce")
                    && !vector.ty.ty().is_vector()
                    && self.is_literal =>
            {
                self.reg(vector).map(|lane| self.alias(it, vec![lane]))
            }
            ("convert.to.fp16", [value]) => self.apply(it, Opcode::Fptrunc, &[value], it.flags),
            ("convert.from.fp16", [value]) if value.ty.ty() == S16 => {
                self.apply(it, Opcode::Fpext, &[value], it.flags)
            }
            (
                "vector.insert" | "vector.extract" | "vector.interleave2" | "vector.deinterleave2",
                _,
            ) => self.subvectors(it, name),
            _ => match opcode_of(name) {
                Some(opcode) => {
                    self.apply(it, opcode, &it.operands.iter().collect::<Vec<_>>(), flags_of(it))
                }
                None => self.opaque_intrinsic(it, call, intrinsic),
            },
        }
    }

    fn apply(
        &mut self,
        it: &Instruction,
        opcode: Opcode,
        arguments: &[&Value],
        flags: Flags,
    ) -> Parsed<()> {
        let results = self.results(it);
        let operands = self.operands_for(opcode, arguments)?;
        self.build_on(opcode, &results, &operands, flags)
    }

    /// As many of the arguments as the opcode takes, each as the kind of operand that it takes.
    fn operands_for(&mut self, opcode: Opcode, arguments: &[&Value]) -> Parsed<Vec<Operand>> {
        let (mut values, mut metadata) = (Vec::new(), Vec::new());
        for &argument in arguments {
            match &argument.kind {
                Kind::Metadata(text) => metadata.push(text.trim_matches(['!', '"'])),
                _ => values.push(argument),
            }
        }
        let mut values = values.into_iter();
        let operand = |slot: &Slot| {
            let operand = match slot {
                Slot::Pred => metadata
                    .first()
                    .and_then(|name| Predicate::named(name, true))
                    .map(Operand::Pred),
                Slot::Imm => {
                    values.next().and_then(Value::int).map(|it| Operand::Imm(it.low_u128() as i64))
                }
                _ => values.next().map(|value| self.reg(value)).transpose()?.map(Operand::from),
            };
            operand
                .map_or_else(|| invalid("these are not the arguments that the intrinsic takes"), Ok)
        };
        opcode.info().operands.iter().map(operand).collect()
    }

    fn multiply_add(&mut self, it: &Instruction, arguments: [&Value; 3]) -> Parsed<()> {
        use Opcode::*;
        let is_strict = it.operands.len() > arguments.len();
        let [fused, multiply, add] =
            if is_strict { [StrictFma, StrictFmul, StrictFadd] } else { [Fma, Fmul, Fadd] };
        let (ty, mut flags) = (it.ty.ty(), flags_of(it));
        // That it may be fused or not is what the flag says.
        flags |= if self.is_literal { Flags::CONTRACT } else { Flags::NONE };
        let may_fuse = self.e.config.subtarget.fp_contract != FpContract::Off;
        if may_fuse && self.target.costs().fuses_fmuladd(ty) {
            return self.apply(it, fused, &arguments, flags);
        }
        let (result, sources) = (self.result(it)?, self.each_reg(&it.operands[..3])?);
        if sources.iter().any(|&source| self.e.ty(source) != ty) {
            return invalid("the arguments must have the type of the result");
        }
        let product = self.e.op_with(multiply, ty, &sources[..2], flags);
        self.build(add, &[result], &[product, sources[2]], flags)
    }

    /// `llvm.convert.to.fp16` or `llvm.convert.from.fp16`, in a release that reads them as two casts.
    pub(super) fn half_conversion(&mut self, it: &Instruction, value: &Value) -> Parsed<()> {
        let (source, result) = (self.reg(value)?, self.result(it)?);
        let [first, second] = match it.ty {
            Type::Int(_) => [Opcode::Fptrunc, Opcode::Bitcast],
            _ => [Opcode::Bitcast, Opcode::Fpext],
        };
        let half = self.e.new_reg(F16);
        self.build(first, &[half], &[source], Flags::NONE)?;
        self.build(second, &[result], &[half], Flags::NONE)
    }

    /// A trap is a call, if the call site names a function for that.
    fn trap_by_call(&mut self, it: &Instruction, function: &str) -> Parsed<()> {
        let codes = it.operands.iter().map(|code| Ok(Argument::new(self.reg(code)?, false)));
        let arguments = codes.collect::<Parsed<Vec<_>>>()?;
        self.call_runtime(Operand::symbol(SymbolKind::External, function), &arguments);
        Ok(())
    }
}

/// LLVM's number for a rounding mode that metadata names.
fn rounding_mode(mode: &Value) -> Option<i64> {
    let Kind::Metadata(text) = &mode.kind else { return None };
    let name = text.trim_matches(['!', '"']).strip_prefix("round.")?;
    let modes = ["towardzero", "tonearest", "upward", "downward", "tonearestaway"];
    modes.iter().position(|it| *it == name).map(|it| it as i64)
}

/// A constrained operation that may ignore exceptions raises none that matter.
fn flags_of(it: &Instruction) -> Flags {
    let is_ignored = |value: &Value| matches!(&value.kind, Kind::Metadata(text) if text.contains("fpexcept.ignore"));
    it.flags | if it.operands.iter().any(is_ignored) { Flags::NOFPEXCEPT } else { Flags::NONE }
}
