//! Arguments, calls and returns, described for the target's calling convention.

use gisel_mir::config::Os;
use gisel_mir::mir::ty::{P0, S8};
use gisel_mir::mir::{Access, Linkage, MemOperand, Opcode, Pointee, Reg, StackObject};
use gisel_mir::text::Parsed;
use gisel_mir::text::llvm::Type;

use super::{Translator, invalid};
use crate::ir::refuse;
use crate::ir::syntax::{Call, Instruction, Kind, Op, Value, ValueAttributes};
use crate::target::{self, Abi, Argument, Purpose};

fn check_convention(abi: &dyn Abi, convention: &str) -> Parsed<()> {
    if abi.has_convention(convention) {
        Ok(())
    } else {
        refuse(format_args!("the calling convention {convention}"), None)
    }
}

/// One for each of `regs`, which hold a value of type `ty`.
fn describe(
    regs: &[Reg],
    ty: &Type,
    attributes: &ValueAttributes,
    source: Pointee,
) -> Parsed<Vec<Argument>> {
    let refused = ["swifterror", "inalloca", "preallocated", "byref"];
    if let Some(word) = refused.into_iter().find(|word| attributes.has(word)) {
        return refuse(format_args!("{word} arguments"), None);
    }
    let purposes = [
        ("sret", Purpose::ResultAddress),
        ("nest", Purpose::StaticChain),
        ("swiftself", Purpose::SwiftSelf),
        ("swiftasync", Purpose::SwiftAsync),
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

    pub(super) fn receive_arguments(&mut self) -> Parsed<()> {
        let signature = self.signature;
        check_convention(self.target.abi(), &signature.convention)?;
        if signature.is_variadic && self.e.config.subtarget.os == Os::Windows {
            return refuse("variable arguments on Windows", None);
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
        self.stack_argument_bytes =
            self.target.abi().receive_arguments(self.e, &arguments, signature.is_variadic);
        Ok(())
    }

    pub(super) fn return_from(&mut self, value: Option<&Value>) -> Parsed<()> {
        let result = &self.signature.result;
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
        self.target.abi().return_values(
            self.e,
            &describe(&regs, &result.ty, &result.attributes, Pointee::Unknown)?,
        );
        Ok(())
    }

    /// Whether a call, or the function that it names, has this attribute.
    pub(super) fn call_has(&self, it: &Instruction, attribute: &str) -> bool {
        let callee = it.callee().and_then(|name| self.file.module.globals.get(name));
        matches!(&it.op, Op::Call(call) if call.attributes.has(attribute))
            || callee.is_some_and(|callee| callee.attributes.has(attribute))
    }

    /// Returns whether it became a tail call.
    pub(super) fn call(
        &mut self,
        it: &'t Instruction,
        call: &Call,
        after: &[Instruction],
    ) -> Parsed<bool> {
        if let Some(name) = it.callee().and_then(|name| name.strip_prefix("llvm.")) {
            return self.intrinsic(it, call, name).map(|()| false);
        }
        check_convention(self.target.abi(), &call.convention)?;
        if call.named_count.is_some() && self.e.config.subtarget.os == Os::Windows {
            return refuse("variable arguments on Windows", None);
        }
        let declared = it.callee().and_then(|name| self.file.signature_of(name));
        let result_attributes = call.result.clone().with(declared.as_ref().map(|it| &it.result));
        let attributes = call.arguments.iter().enumerate();
        let attributes: Vec<ValueAttributes> = attributes
            .map(|(position, own)| {
                own.clone().with(declared.as_ref().and_then(|it| it.parameters.get(position)))
            })
            .collect();

        let regs = self.results(it);
        let mut results = describe(&regs, &it.ty, &result_attributes, Pointee::Unknown)?;
        let mut arguments = self.arguments(it, call, &attributes)?;
        let callee = match it.callee() {
            Some(name)
                if self
                    .file
                    .module
                    .globals
                    .get(name)
                    .is_none_or(|it| it.is_function || it.is_alias) =>
            {
                self.global(name)?
            }
            _ => self.reg(&call.callee)?.into(),
        };
        let in_memory = (!self.fits_in_registers(&results)).then(|| {
            let slot = self.e.new_stack_object(
                StackObject::new(it.ty.size(), self.preferred_align(&it.ty)),
                false,
            );
            let address = self.e.frame_index(P0, slot);
            arguments.insert(0, address_of_result(address));
            results.clear();
            (slot, address)
        });
        for argument in &mut arguments {
            if argument.is_plain_flag(self.e) {
                argument.reg = self.e.zext(S8, argument.reg);
            }
        }
        let is_tail = in_memory.is_none()
            && !self.is_literal
            && self.is_last_act(it, &result_attributes, &attributes, after)
            && self.can_reuse_frame(it, call, &attributes, &arguments);
        if call.tail == "musttail" && !is_tail && !self.is_literal {
            return refuse("a musttail call that needs a frame of its own", None);
        }
        let promised = call.result.align.or(declared.and_then(|it| it.result.attributes.align));
        let aligned = promised.filter(|&align| align > 1 && !is_tail).zip(results.first_mut());
        let aligned = aligned.map(|(align, result)| {
            (align, std::mem::replace(&mut result.reg, self.e.new_reg(it.ty.ty())))
        });

        let returns_first = attributes
            .first()
            .is_some_and(|first| first.has("returned") && !first.has("swiftself"));
        self.target.abi().call(
            self.e,
            &target::Call {
                callee,
                arguments: &arguments,
                results: &results,
                returns_first,
                is_tail,
            },
        );
        if let Some((align, result)) = aligned {
            self.e.op_imm(Opcode::AssertAlign, result, results[0].reg, align as i64);
        }
        if let Some((slot, base)) = in_memory {
            for (reg, (leaf, offset)) in regs.into_iter().zip(it.ty.leaves()) {
                let address = self.e.object_offset(base, offset as i64);
                let align = 1 << (self.preferred_align(&it.ty) | offset).trailing_zeros();
                self.e.load(
                    Opcode::Load,
                    reg,
                    address,
                    MemOperand::new(Access::LOAD, leaf.ty(), Pointee::Stack(slot), align),
                );
            }
        }
        Ok(is_tail)
    }

    fn arguments(
        &mut self,
        it: &Instruction,
        call: &Call,
        attributes: &[ValueAttributes],
    ) -> Parsed<Vec<Argument>> {
        let mut arguments = Vec::new();
        for (position, (value, attributes)) in it.operands.iter().zip(attributes).enumerate() {
            let is_variadic = call.named_count.is_some_and(|count| position >= count);
            let source =
                if attributes.has("byval") { self.pointee(value) } else { Pointee::Unknown };
            let regs = self.regs(value).map(|regs| self.promised(regs, attributes))?;
            let members = describe(&regs, &value.ty, attributes, source)?;
            arguments.extend(members.into_iter().map(|member| Argument { is_variadic, ..member }));
        }
        Ok(arguments)
    }

    /// Whether the function does nothing after this call but return what it gave, or nothing.
    fn is_last_act(
        &self,
        it: &Instruction,
        result: &ValueAttributes,
        arguments: &[ValueAttributes],
        after: &[Instruction],
    ) -> bool {
        let Some((Instruction { op: Op::Return, operands, .. }, between)) = after.split_last()
        else {
            return false;
        };
        let is_harmless = |it: &Instruction| match it.op {
            Op::Plain(opcode) => !matches!(
                opcode,
                Opcode::Sdiv | Opcode::Udiv | Opcode::Srem | Opcode::Urem | Opcode::Vaarg
            ),
            Op::Compare(_)
            | Op::ExtractValue(_)
            | Op::InsertValue(_)
            | Op::ElementPointer(_)
            | Op::DebugValue(_) => true,
            _ => it.callee().is_some_and(|name| {
                ["llvm.lifetime.end", "llvm.assume", "llvm.dbg.", "llvm.experimental.noalias"]
                    .iter()
                    .any(|it| name.starts_with(it))
            }),
        };
        let returns_it = |value: &Value| {
            let value = match self.definition(value) {
                Some(Instruction { op: Op::Plain(Opcode::Bitcast), operands, .. }) => &operands[0],
                _ => value,
            };
            let own = &self.signature.result.attributes;
            let is_unused = self.locals.get(&*it.name).is_none_or(|local| local.uses == 0);
            let extends_alike = ["signext", "zeroext"]
                .iter()
                .all(|it| own.has(it) == result.has(it) || is_unused && !own.has(it));
            let is_passed_through = arguments
                .iter()
                .zip(&it.operands)
                .any(|(it, passed)| it.has("returned") && passed == value);
            value.is_undef_or_poison()
                || extends_alike && (value.local() == Some(&it.name) || is_passed_through)
        };
        between.iter().all(is_harmless) && operands.iter().all(returns_it)
    }

    fn can_reuse_frame(
        &self,
        it: &Instruction,
        call: &Call,
        attributes: &[ValueAttributes],
        arguments: &[Argument],
    ) -> bool {
        let is_allowed = call.tail == "musttail"
            || call.tail == "tail" && !self.e.attributes.has("disable-tail-calls");
        let callee = it.callee().and_then(|name| self.file.module.globals.get(name));
        let may_be_absent = callee.is_some_and(|it| it.linkage == Linkage::ExternWeak)
            && self.e.config.subtarget.os != Os::Windows;
        let owns_copies = self
            .signature
            .parameters
            .iter()
            .any(|it| it.attributes.has("byval") || it.attributes.has("inreg"));
        // A result's address may be in this frame, and the register of `swiftself` must be left as it was found.
        let needs_frame = |(value, attributes): (&Value, &ValueAttributes)| match self.origin(value)
        {
            Some(super::Origin::Parameter(own)) => {
                attributes.has("swiftself") && !own.attributes.has("swiftself")
            }
            _ => {
                attributes.has("swiftself")
                    || attributes.has("sret") && matches!(value.kind, Kind::Local(_))
            }
        };
        let room = if call.named_count.is_some() { 0 } else { self.stack_argument_bytes };
        is_allowed
            && !may_be_absent
            && !owns_copies
            && !it.operands.iter().zip(attributes).any(needs_frame)
            && self.target.abi().stack_bytes(self.e, arguments) <= room
    }
}
