//! Intrinsics. Most are an opcode of nearly the same name.

use gisel_mir::config::{FpContract, Os};
use gisel_mir::diag::Diagnostic;
use gisel_mir::mir::ty::{F16, I64, S8, S16};
use gisel_mir::mir::{
    Access, Flags, Inst, Intrinsic, Opcode, Operand, Position, Predicate, Reg, Slot, SymbolKind, Ty,
};
use gisel_mir::num::Int;
use gisel_mir::target_opcode;
use gisel_mir::text::Parsed;
use gisel_mir::text::llvm::Type;

use super::blocks::ENTRY;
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

/// Those whose opcode is their name in capitals, and those where it has an `F` before that.
const SAME_NAME: &str = "abs bitreverse bswap ctlz ctpop cttz fshl fshr smax smin umax umin scmp ucmp ptrmask \
    fabs fma lround llround fptosi.sat fptoui.sat is.fpclass stacksave stackrestore trap debugtrap ubsantrap \
    readcyclecounter readsteadycounter get.fpenv set.fpenv reset.fpenv get.fpmode set.fpmode reset.fpmode \
    get.rounding set.rounding";
const FLOAT_NAME: &str = "acos asin atan atan2 canonicalize ceil copysign cos cosh exp exp2 exp10 floor frexp ldexp \
    log log2 log10 maximum maximumnum maxnum minimum minimumnum minnum modf nearbyint pow powi rint sin sincos \
    sinh sqrt tan tanh";

fn opcode_of(name: &str) -> Option<Opcode> {
    let is_in = |list: &str| list.split_whitespace().any(|word| word == name);
    let spelling = match name.split('.').collect::<Vec<_>>()[..] {
        _ if is_in(SAME_NAME) => name.replace('.', "_"),
        _ if is_in(FLOAT_NAME) => format!("f{name}"),
        ["trunc" | "round" | "roundeven" | "lrint" | "llrint"] => format!("intrinsic_{name}"),
        [operation, "with", "overflow"] => format!("{operation}o"),
        [_, "sat"] | [_, "fix"] | [_, "fix", "sat"] => name.replace('.', ""),
        ["vector", "reduce", operation] => format!("vecreduce_{operation}"),
        ["experimental", "vector", "compress"] => "vector_compress".into(),
        ["experimental", "constrained", operation @ ("sqrt" | "ldexp")] => {
            format!("strict_f{operation}")
        }
        ["experimental", "constrained", operation] => format!("strict_{operation}"),
        _ => return None,
    };
    Opcode::named(&format!("G_{}", spelling.to_ascii_uppercase()))
}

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
                self.build_on(Opcode::Vscale, &[result], &[Operand::Int(one)], Flags::NONE)
            }
            ("stepvector", []) => {
                let (result, one) = (self.result(it)?, Int::one(it.ty.ty().element_bits()));
                self.e.insert(Inst::new(
                    Opcode::StepVector,
                    [Operand::def(result), Operand::Int(one)],
                ));
                Ok(())
            }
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
                let mut operands = vec![Operand::Verbatim(register.to_string().into())];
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
            ("objectsize" | "is.constant", _) => {
                let message = format!(
                    "GlobalISel cannot translate llvm.{name}, which an earlier pass answers"
                );
                let help = "without -start-before=irtranslator, gisel runs that pass";
                Err(Diagnostic::warning(message).with_help(help).into())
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

    fn ordered_reduction(
        &mut self,
        it: &Instruction,
        is_sum: bool,
        start: &Value,
        vector: &Value,
    ) -> Parsed<()> {
        use Opcode::*;
        let [step, in_order, in_any_order] = if is_sum {
            [Fadd, VecreduceSeqFadd, VecreduceFadd]
        } else {
            [Fmul, VecreduceSeqFmul, VecreduceFmul]
        };
        if !vector.ty.ty().is_vector() || !it.flags.contains(Flags::REASSOC) {
            let opcode = if vector.ty.ty().is_vector() { in_order } else { step };
            return self.apply(it, opcode, &[start, vector], it.flags);
        }
        let (result, start, vector) = (self.result(it)?, self.reg(start)?, self.reg(vector)?);
        let reduced = self.e.op_with(in_any_order, it.ty.ty(), &[vector], it.flags);
        self.build(step, &[result], &[start, reduced], it.flags)
    }

    fn subvectors(&mut self, it: &Instruction, name: &str) -> Parsed<()> {
        let values = it.operands.iter().take_while(|it| it.int().is_none()).count();
        let (results, sources) = (self.results(it), self.each_reg(&it.operands[..values])?);
        let index =
            it.operands.get(values).and_then(Value::int).map_or(0, |it| it.low_u128() as i64);
        let is_vector = |reg| self.e.ty(reg).is_vector();
        let lanes = sources.first().map_or(0, |&first| self.e.ty(first).lanes() as i32);
        let mask = |lanes: &mut dyn Iterator<Item = i32>| Operand::Mask(lanes.collect());
        let (opcode, last) = match (name, &results[..], &sources[..]) {
            ("vector.interleave2", ..) => {
                (Opcode::ShuffleVector, mask(&mut (0..lanes).flat_map(|it| [it, it + lanes])))
            }
            ("vector.deinterleave2", &[even, odd], &[source]) => {
                let unused = self.e.undef(self.e.ty(source));
                return [(0, even), (1, odd)].into_iter().try_for_each(|(first, result)| {
                    let operands =
                        [source.into(), unused.into(), mask(&mut (first..lanes).step_by(2))];
                    self.build_on(Opcode::ShuffleVector, &[result], &operands, Flags::NONE)
                });
            }
            // LLVM 22 copies the first operand even when it is inserted into.
            (_, &[result], &[first, ..]) if !is_vector(result) && !is_vector(first) => {
                self.e.copy(result, first);
                return Ok(());
            }
            (_, &[result], &[.., part]) if !is_vector(result) || !is_vector(part) => {
                let opcode = if is_vector(result) {
                    Opcode::InsertVectorElt
                } else {
                    Opcode::ExtractVectorElt
                };
                (opcode, self.int(Int::signed(64, index.into()))?.into())
            }
            ("vector.insert", ..) => (Opcode::InsertSubvector, Operand::Imm(index)),
            _ => (Opcode::ExtractSubvector, Operand::Imm(index)),
        };
        let operands: Vec<Operand> = sources.into_iter().map(Operand::from).chain([last]).collect();
        self.build_on(opcode, &results, &operands, Flags::NONE)
    }

    fn lifetime(&mut self, name: &str, pointer: &'t Value) {
        let object =
            self.scope.underlying(pointer).local().filter(|_| self.optimizes || self.is_literal);
        if let Some(slot) = object.and_then(|name| self.static_slot(name)) {
            let marker = if name.ends_with("start") {
                target_opcode!(LIFETIME_START)
            } else {
                target_opcode!(LIFETIME_END)
            };
            self.e.insert(Inst::target(marker, [Operand::Stack(slot)]));
        }
    }

    fn memory_call(&mut self, it: &Instruction, call: &Call, name: &str) -> Parsed<()> {
        let (destination, source, size) = (&it.operands[0], &it.operands[1], &it.operands[2]);
        if source.is_undef_or_poison() && !self.is_literal {
            return Ok(());
        }
        let opcode = Opcode::named(&format!("G_{}", name.replace('.', "_").to_ascii_uppercase()))
            .unwrap_or(Opcode::Memcpy);
        let mut regs: Vec<Reg> = self.each_reg(&it.operands[..3])?;
        if self.e.ty(regs[2]).is_scalar() && self.e.ty(regs[2]) != I64 {
            regs[2] = self.e.resize(Opcode::Zext, I64, regs[2]);
        }
        let is_tail = (!name.ends_with("inline"))
            .then(|| Operand::Imm(matches!(&*call.tail, "tail" | "musttail").into()));
        let mut inst = Inst::new(opcode, regs.into_iter().map(Operand::from).chain(is_tail));
        let is_volatile = it.operands.last().and_then(Value::int).is_some_and(|it| it.is_one());
        let volatile = if is_volatile { Access::VOLATILE } else { Access::empty() };
        let align = |position: usize| call.arguments[position].align.unwrap_or(1);
        inst.memory.push(self.memory_operand(
            it,
            destination,
            Access::STORE | volatile,
            S8,
            align(0),
        ));
        if !name.starts_with("memset") {
            let mut access = Access::LOAD | volatile;
            access.set(
                Access::INVARIANT | Access::DEREFERENCEABLE,
                size.int().is_some() && self.is_constant_memory(source),
            );
            inst.memory.push(self.memory_operand(it, source, access, S8, align(1)));
        }
        self.e.insert(inst);
        Ok(())
    }

    fn start_variable_arguments(&mut self, it: &Instruction, list: &'t Value) -> Parsed<()> {
        let ty = Ty::scalar(self.target.abi().va_list_bits());
        let memory =
            self.memory_operand(it, list, Access::STORE, ty, self.scope.known_alignment(list));
        let list = self.reg(list)?;
        self.e.insert(Inst::new(Opcode::Vastart, [list.into()]).with_memory(memory));
        Ok(())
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

    /// `llvm.localescape`: a symbol for the offset of each of some stack objects.
    fn escape(&mut self, objects: &[Value]) {
        let position = self.e.position();
        for (object, number) in objects.iter().zip(0..) {
            let Some(slot) = object.local().and_then(|name| self.static_slot(name)) else {
                continue;
            };
            let prefix = if self.e.config.subtarget.os == Os::Darwin { "L" } else { ".L" };
            let symbol = format!("<mcsymbol {prefix}{}$frame_escape_{number}>", self.e.name);
            let operands = [Operand::Verbatim(symbol.into()), Operand::Stack(slot)];
            let first = self.e.insts_in(ENTRY).next();
            self.e.move_to(Position { block: ENTRY, next: first });
            let escape = self.e.insert(Inst::target(target_opcode!(LOCAL_ESCAPE), operands));
            self.prologue.0.get_or_insert(escape);
        }
        self.e.move_to(position);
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
