//! Arguments, calls and returns, described for the target's calling convention.

use gisel_mir::config::Os;
use gisel_mir::mir::ty::{I8, P0};
use gisel_mir::mir::{
    Access, Flags, Global, Intrinsic, Linkage, MemOperand, Opcode, Operand, Pointee, Reg,
    StackObject, StackSlot, SymbolKind,
};
use gisel_mir::text::Parsed;
use gisel_mir::text::llvm::Type;

use super::{Translator, invalid, refuse};
use crate::ir::syntax::{Call, Instruction, Kind, Op, Value, ValueAttributes};
use crate::target::{self, Argument, Entry, Purpose, Site};

/// One for each of `regs`, which hold a value of type `ty`.
fn describe(
    regs: &[Reg],
    ty: &Type,
    attributes: &ValueAttributes,
    source: Pointee,
) -> Parsed<Vec<Argument>> {
    let refused = ["inalloca", "preallocated", "byref"];
    if let Some(word) = refused.into_iter().find(|word| attributes.has(word)) {
        return refuse(format_args!("{word} arguments"), None);
    }
    let purposes = [
        ("sret", Purpose::ResultAddress),
        ("nest", Purpose::StaticChain),
        ("swiftself", Purpose::SwiftSelf),
        ("swiftasync", Purpose::SwiftAsync),
        ("swifterror", Purpose::SwiftError),
    ];
    let purpose = purposes.into_iter().find(|(word, _)| attributes.has(word)).map(|it| it.1);
    let extensions = [("signext", Opcode::Sext), ("zeroext", Opcode::Zext)];
    let extend = extensions
        .into_iter()
        .find(|(word, _)| attributes.has(word))
        .map_or(Opcode::Anyext, |it| it.1);
    let copied = attributes.pointee.as_ref().filter(|_| attributes.has("byval"));
    if copied.is_some_and(|it| it.size() > u64::from(u32::MAX >> 3))
        || !ty.is_sized() && *ty != Type::Void
    {
        return invalid(format!(
            "{} cannot be passed, or is over the limit of what can",
            copied.unwrap_or(ty)
        ));
    }
    let align = attributes.stack_align.or(attributes.align.filter(|_| copied.is_some()));
    let leaves = ty.leaves();
    let is_array = matches!(ty, Type::Array(..))
        && leaves.len() > 1
        && leaves.iter().all(|it| it.0 == leaves[0].0);
    let describe = |(position, (&reg, (leaf, _))): (usize, (&Reg, &(&Type, u64)))| Argument {
        is_lone_lane: matches!(leaf, Type::Vector { lanes: 1, .. }),
        extend,
        purpose: purpose.filter(|_| leaf.ty().bits() == 64),
        is_in_register: attributes.has("inreg"),
        members_left: if is_array { (leaves.len() - position) as u32 } else { 0 },
        align: align.unwrap_or(copied.unwrap_or(ty).align()),
        copied: copied.map(|it| (it.size(), source.clone())),
        ..Argument::new(reg, matches!(leaf.element(), Type::Float(_)))
    };
    Ok(regs.iter().zip(&leaves).enumerate().map(describe).collect())
}

fn address_of_result(reg: Reg) -> Argument {
    Argument { purpose: Some(Purpose::ResultAddress), ..Argument::new(reg, false) }
}

impl<'t> Translator<'t> {
    fn fits_in_registers(&self, results: &[Argument]) -> bool {
        self.target.abi().fits_in_registers(self.e, results)
    }

    /// The checker knows only the conventions that pass arguments and preserve registers as C's.
    fn check_convention(&self, name: &str) -> Parsed<()> {
        let is_like_c = matches!(name, "" | "ccc" | "fastcc" | "coldcc" | "swiftcc");
        match self.target.abi().has_convention(name) && (is_like_c || !self.is_literal) {
            true => Ok(()),
            false => refuse(format_args!("the calling convention {name}"), None),
        }
    }

    pub(super) fn receive_arguments(&mut self) -> Parsed<()> {
        let signature = self.scope.signature;
        self.check_convention(&signature.convention)?;
        let subtarget = &self.e.config.subtarget;
        let returns_in_x0 = |it: &ValueAttributes| it.has("sret") && it.has("inreg");
        if signature.is_variadic && subtarget.is_arm64ec {
            return refuse("variable arguments on Arm64EC, as GlobalISel does not", None);
        }
        if subtarget.os == Os::Windows
            && signature.parameters.iter().any(|it| returns_in_x0(&it.attributes))
        {
            return refuse("sret with inreg on Windows, as GlobalISel does not", None);
        }
        if self.is_literal && signature.parameters.iter().any(|it| it.attributes.has("swifterror"))
        {
            return refuse("the meaning of swifterror", None);
        }
        let mut arguments = Vec::new();
        for it in &signature.parameters {
            arguments.extend(describe(
                &self.local_regs(&it.name, &it.ty),
                &it.ty,
                &it.attributes,
                Pointee::Unknown,
            )?);
        }
        let result = &signature.result;
        // Only a result of several registers can be too large for them.
        if result.ty.is_aggregate() || result.ty.ty().bits() > 128 {
            let regs = self.local_regs("", &result.ty);
            if !self.fits_in_registers(&describe(
                &regs,
                &result.ty,
                &result.attributes,
                Pointee::Unknown,
            )?) {
                let address = *self.result_address.insert(self.e.new_reg(P0));
                arguments.insert(0, address_of_result(address));
            }
        }
        let (convention, is_variadic) = (&*signature.convention, signature.is_variadic);
        let is_guaranteed =
            |(_, it): (_, &Instruction)| it.call().is_some_and(|call| call.tail == "musttail");
        let forwards = is_variadic && self.scope.instructions().any(is_guaranteed);
        let entry = Entry { convention, arguments: &arguments, is_variadic, forwards };
        self.received = self.target.abi().receive_arguments(self.e, &entry);
        self.start_swift_errors();
        Ok(())
    }

    pub(super) fn return_from(&mut self, value: Option<&Value>) -> Parsed<()> {
        let result = &self.scope.signature.result;
        if value.map_or(&Type::Void, |value| &value.ty) != &result.ty {
            return invalid(format!("the function must return {}", result.ty));
        }
        let regs = value.map(|value| self.regs(value)).transpose()?.unwrap_or_default();
        let mut regs = self.promised(regs, &result.attributes);
        if let Some(base) = self.result_address {
            for (reg, (leaf, offset)) in regs.drain(..).zip(result.ty.leaves()) {
                let address = self.e.object_offset(base, offset as i64);
                let align = 1 << (self.preferred_align(&result.ty) | offset).trailing_zeros();
                self.e.store(
                    reg,
                    address,
                    MemOperand::new(Access::STORE, leaf.ty(), Pointee::Unknown, align),
                );
            }
        }
        let results = describe(&regs, &result.ty, &result.attributes, Pointee::Unknown)?;
        let swift_error = self.returned_swift_error();
        self.target.abi().return_values(self.e, &results, swift_error);
        Ok(())
    }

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

    /// The callee, and the key and discriminator that it is to be checked with.
    fn signed_callee<'c>(&mut self, call: &'c Call) -> Parsed<(&'c Value, Option<(i64, Reg)>)> {
        let Some([key, discriminator]) = call.bundle("ptrauth") else {
            return Ok((&call.callee, None));
        };
        // Signing a function's address only to check it again is a plain call.
        if let Kind::Signed(parts) = &call.callee.kind
            && self.global(&parts[0]).is_some_and(|it| it.is_function)
            && self.is_signed_with(parts, key, discriminator)
        {
            return Ok((&parts[0], None));
        }
        let key = key.int().map_or(0, |key| key.low_u128() as i64);
        Ok((&call.callee, Some((key, self.reg(discriminator)?))))
    }

    fn is_signed_with(&self, parts: &[Value], key: &Value, discriminator: &Value) -> bool {
        let zero = Value::zero(&Type::Int(64));
        let number = parts.get(2).unwrap_or(&zero);
        let is_address = |value: &Value, address: &Value| {
            let cast = self
                .scope
                .computation(value)
                .filter(|it| matches!(it.op, Op::Plain(Opcode::Ptrtoint)));
            cast.is_some_and(|it| {
                self.scope.base_and_offset(&it.operands[0]) == self.scope.base_and_offset(address)
            })
        };
        let blend =
            self.scope.definition(discriminator).filter(|it| it.calls_intrinsic("ptrauth.blend"));
        parts[1] == *key
            && match (parts.get(3).filter(|it| it.kind != Kind::Zero), blend) {
                (None, _) => discriminator == number,
                (Some(address), _) if *number == zero => is_address(discriminator, address),
                (Some(address), Some(blend)) => {
                    blend.operands[1] == *number && is_address(&blend.operands[0], address)
                }
                (Some(_), None) => false,
            }
    }

    fn global(&self, value: &Value) -> Option<&'t Global> {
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
