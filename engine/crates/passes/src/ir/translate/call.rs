//! Calls of functions.

use gisel_mir::config::Os;
use gisel_mir::mir::ty::{I8, P0};
use gisel_mir::mir::{
    Access, Flags, Global, Intrinsic, Linkage, MemOperand, Opcode, Operand, Pointee, Reg,
    StackObject, StackSlot, SymbolKind,
};
use gisel_mir::text::Parsed;
use gisel_mir::text::llvm::Type;

use super::signature::{address_of_result, describe};
use super::{Translator, refuse};
use crate::ir::syntax::{Call, Instruction, Kind, Value, ValueAttributes};
use crate::target::{self, Argument, Site};

impl<'t> Translator<'t> {
    /// A call of a function of the run time that returns nothing.
    pub(super) fn call_runtime(&mut self, callee: Operand, arguments: &[Argument]) {
        let call =
            target::Call { callee, arguments, results: &[], returns_first: false, is_tail: false };
        self.target.abi().call_at(self.e, &call, &Site::plain(&self.received));
    }

    /// Returns whether it became a tail call.
    pub(super) fn call(
        &mut self,
        it: &'t Instruction,
        call: &'t Call,
        after: &[Instruction],
    ) -> Parsed<bool> {
        if let Kind::Assembly(assembly) = &call.callee.kind {
            self.refuse_bfloat(it)?;
            return self.assembly(it, call, assembly).map(|()| false);
        }
        if let Some(name) = it.callee().filter(|name| name.starts_with("llvm.")) {
            let current = name.replacen(".experimental.vector.", ".vector.", 1).replacen(
                ".experimental.stepvector",
                ".stepvector",
                1,
            );
            let named = |name: &str| Intrinsic::named(name, self.e.release);
            return match named(name).or_else(|| named(&current)) {
                Some(intrinsic) => self.intrinsic(it, call, intrinsic).map(|()| false),
                None if name.contains(".fp16") && it.operands.len() == 1 => {
                    self.half_conversion(it, &it.operands[0]).map(|()| false)
                }
                None => refuse(format_args!("the intrinsic {name}"), None),
            };
        }
        self.refuse_bfloat(it)?;
        self.check_call(it, call)?;
        self.ordinary_call(it, call, after)
    }

    fn check_call(&self, it: &Instruction, call: &Call) -> Parsed<()> {
        self.check_convention(&call.convention)?;
        let declared = it.callee().and_then(|name| self.module().globals.get(name));
        let attributes: Vec<_> =
            [&call.attributes].into_iter().chain(declared.map(|it| &it.attributes)).collect();
        if let Some(kind) = self.target.abi().untranslated_call(self.e, &attributes) {
            return refuse(kind, None);
        }
        let is_windows = self.e.config.subtarget.os == Os::Windows;
        let is_imported =
            |it: &Global| it.is_dll_import || is_windows && it.linkage == Linkage::ExternWeak;
        if declared.is_some_and(|it| it.is_function && is_imported(it)) {
            return refuse("calls through Windows's import table, as GlobalISel does not", None);
        }
        match ["deopt", "cfguardtarget"].into_iter().find(|tag| call.bundle(tag).is_some()) {
            Some(tag) => refuse(format_args!("the bundle {tag}, as GlobalISel does not"), None),
            None => Ok(()),
        }
    }

    /// Each argument's own, with those that the callee declares.
    pub(super) fn argument_attributes(
        &self,
        it: &Instruction,
        call: &Call,
    ) -> Vec<ValueAttributes> {
        let declared = it.callee().and_then(|name| self.scope.file.signature_of(name));
        let merged = |(position, own): (usize, &ValueAttributes)| {
            own.clone().with(declared.and_then(|it| it.parameters.get(position)))
        };
        call.arguments.iter().enumerate().map(merged).collect()
    }

    fn ordinary_call(
        &mut self,
        it: &Instruction,
        call: &Call,
        after: &[Instruction],
    ) -> Parsed<bool> {
        let declared = it.callee().and_then(|name| self.scope.file.signature_of(name));
        let result_attributes = call.result.clone().with(declared.map(|it| &it.result));
        let attributes = self.argument_attributes(it, call);
        let regs = self.results(it);
        let mut results = describe(&regs, &it.ty, &result_attributes, Pointee::Unknown)?;
        let (mut arguments, swift_error) = self.arguments(it, call, &attributes)?;
        let (callee, signature) = self.signed_callee(call)?;
        let in_memory = (!self.fits_in_registers(&results)).then(|| {
            let object = StackObject::new(it.ty.size(), self.preferred_align(&it.ty));
            let slot = self.e.new_stack_object(object, false);
            let address = self.e.frame_index(P0, slot);
            arguments.insert(0, address_of_result(address));
            results.clear();
            (slot, address)
        });
        let callee = self.callee(callee)?;
        for argument in &mut arguments {
            if argument.is_plain_flag(self.e) {
                argument.reg = self.e.zext(I8, argument.reg);
            }
        }

        let first_of = |tag| call.bundle(tag).and_then(<[Value]>::first);
        let type_hash = first_of("kcfi").and_then(Value::int).filter(|_| callee.as_reg().is_some());
        let site = Site {
            caller: &self.received,
            convention: &call.convention,
            is_variadic: call.named_count.is_some(),
            forwards: call.forwards,
            returns_twice: self.scope.call_has(it, "returns_twice"),
            swift_error,
            signature,
            attached: first_of("clang.arc.attachedcall").and_then(symbol),
            type_hash: type_hash.map(|hash| hash.low_u128() as u32),
        };
        let is_tail = in_memory.is_none()
            && !self.is_literal
            && self.may_be_tail_call(it, call, &attributes, after)
            && self.target.abi().can_reuse_frame(self.e, &arguments, &site);
        if call.tail == "musttail" && !is_tail && !self.is_literal {
            return refuse(
                "a musttail call that needs a frame of its own, as GlobalISel does not",
                None,
            );
        }
        let promised = result_attributes.align.filter(|&align| align > 1 && !is_tail);
        let aligned = promised.zip(results.first_mut()).map(|(align, result)| {
            (align, std::mem::replace(&mut result.reg, self.e.new_reg(it.ty.ty())))
        });
        let returns_first =
            attributes.first().is_some_and(|it| it.has("returned") && !it.has("swiftself"));
        let described = target::Call {
            callee,
            arguments: &arguments,
            results: &results,
            returns_first,
            is_tail,
        };
        self.target.abi().call_at(self.e, &described, &site);

        if let Some((align, result)) = aligned {
            self.e.op_imm(Opcode::AssertAlign, result, results[0].reg, align as i64);
        }
        if let Some((slot, base)) = in_memory {
            self.load_result(&it.ty, regs, slot, base);
        }
        Ok(is_tail)
    }

    fn load_result(&mut self, ty: &Type, regs: Vec<Reg>, slot: StackSlot, base: Reg) {
        for (reg, (leaf, offset)) in regs.into_iter().zip(ty.leaves()) {
            let address = self.e.object_offset(base, offset as i64);
            let align = 1 << (self.preferred_align(ty) | offset).trailing_zeros();
            let memory = MemOperand::new(Access::LOAD, leaf.ty(), Pointee::Stack(slot), align);
            self.e.load(Opcode::Load, reg, address, memory);
        }
    }

    pub(super) fn global(&self, value: &Value) -> Option<&'t Global> {
        if let Kind::Global(name) = &value.kind { self.module().globals.get(name) } else { None }
    }

    /// A symbol, or the register that holds the address.
    fn callee(&mut self, callee: &Value) -> Parsed<Operand> {
        let global = self.global(callee);
        Ok(match symbol(callee).filter(|_| global.is_none_or(|it| it.is_function || it.is_alias)) {
            Some(symbol) if global.is_some_and(|it| it.attributes.has("nonlazybind")) => {
                self.e.value(Opcode::GlobalValue, P0.into(), &[symbol], Flags::NONE).into()
            }
            Some(symbol) => symbol,
            None => self.reg(callee)?.into(),
        })
    }

    /// Also gives the register for the `swifterror` value that comes back, if one is passed.
    fn arguments(
        &mut self,
        it: &Instruction,
        call: &Call,
        attributes: &[ValueAttributes],
    ) -> Parsed<(Vec<Argument>, Option<Reg>)> {
        let (mut arguments, mut error) = (Vec::new(), None);
        for (position, (value, attributes)) in it.operands.iter().zip(attributes).enumerate() {
            let is_variadic = call.named_count.is_some_and(|count| position >= count);
            let source =
                if attributes.has("byval") { self.pointee(value) } else { Pointee::Unknown };
            let regs = if let Some(variable) = self.swift_errors.variable(value) {
                let (copy, old) =
                    (self.e.new_reg(P0), self.read_swift_error(self.here(), variable));
                error = Some(self.write_swift_error(self.here(), variable));
                vec![self.e.copy(copy, old)]
            } else {
                self.regs(value).map(|regs| self.promised(regs, attributes))?
            };
            let members = describe(&regs, &value.ty, attributes, source)?;
            arguments.extend(members.into_iter().map(|member| Argument { is_variadic, ..member }));
        }
        Ok((arguments, error))
    }
}

fn symbol(value: &Value) -> Option<Operand> {
    let Kind::Global(name) = &value.kind else { return None };
    Some(Operand::symbol(SymbolKind::Global, name.clone()))
}
