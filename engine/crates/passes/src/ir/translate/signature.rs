//! A function's arguments and results, described for the target's calling convention.

use gisel_mir::config::Os;
use gisel_mir::mir::ty::P0;
use gisel_mir::mir::{Access, MemOperand, Opcode, Pointee, Reg};
use gisel_mir::text::Parsed;
use gisel_mir::text::llvm::Type;

use super::{Translator, invalid, refuse};
use crate::ir::syntax::{Instruction, Value, ValueAttributes};
use crate::target::{Argument, Entry, Purpose};

/// One for each of `regs`, which hold a value of type `ty`.
pub fn describe(
    regs: &[Reg],
    ty: &Type,
    attributes: &ValueAttributes,
    source: Pointee,
) -> Parsed<Vec<Argument>> {
    let refused = ["inalloca", "preallocated"];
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
        is_in_aggregate: ty.is_aggregate(),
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

pub fn address_of_result(reg: Reg) -> Argument {
    Argument { purpose: Some(Purpose::ResultAddress), ..Argument::new(reg, false) }
}

impl Translator<'_> {
    pub(super) fn fits_in_registers(&self, results: &[Argument]) -> bool {
        self.target.abi().fits_in_registers(self.e, results)
    }

    /// The checker knows only the conventions that pass arguments and preserve registers as C's.
    pub(super) fn check_convention(&self, name: &str) -> Parsed<()> {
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
}
