//! The intrinsics that have no opcode of their own, and stay `G_INTRINSIC` or one of its kin.

use gisel_mir::mir::{Inst, Intrinsic, IntrinsicTraits, Operand};
use gisel_mir::text::Parsed;
use gisel_mir::text::llvm::Type;

use super::Translator;
use crate::ir::refuse;
use crate::ir::syntax::{Call, Instruction, Kind, Value};
use crate::target::translation::IntrinsicCall;

/// Generic ones that the checker takes for some function of their arguments, or knows.
const MODELLED: [&str; 7] = [
    "returnaddress",
    "frameaddress",
    "addressofreturnaddress",
    "sponentry",
    "thread.pointer",
    "threadlocal.address",
    "va_copy",
];

impl Translator<'_> {
    pub(super) fn opaque_intrinsic(
        &mut self,
        it: &Instruction,
        call: &Call,
        intrinsic: Intrinsic,
    ) -> Parsed<()> {
        let name = intrinsic.name();
        let is_pure = !intrinsic.has(IntrinsicTraits::READS | IntrinsicTraits::WRITES);
        let is_arithmetic = is_pure
            && [".neon.", ".crc32", ".crypto.", ".sisd."].iter().any(|it| name.contains(it));
        if self.is_literal && !is_arithmetic && !MODELLED.contains(&name) {
            return refuse(format_args!("the meaning of llvm.{name}"), None);
        }
        let mut operands: Vec<Operand> = self.results(it).into_iter().map(Operand::def).collect();
        operands.push(Operand::intrinsic(format!("llvm.{name}")));
        let mut parameters = intrinsic.parameters();
        for argument in &it.operands {
            let is_immediate = parameters.next().is_some_and(|it| it.is_immediate);
            let Some(operand) = self.intrinsic_operand(argument, is_immediate)? else {
                return refuse(format_args!("llvm.{name}, as GlobalISel does not"), None);
            };
            operands.push(operand);
        }
        let mut inst = Inst::new(intrinsic.opcode(), operands).with_flags(it.flags);

        let arguments: Vec<&Type> = it.operands.iter().map(|it| &it.ty).collect();
        let element = call.arguments.iter().find_map(|it| it.element.as_ref());
        let described = IntrinsicCall { result: &it.ty, arguments: &arguments, element };
        if let Some(touched) = self.target.translation().intrinsic_access(name, &described) {
            let align = touched.align.or(call.arguments[touched.pointer].align).unwrap_or(1);
            let pointer = &it.operands[touched.pointer];
            inst.memory.push(self.memory_operand(it, pointer, touched.access, touched.ty, align));
        }
        self.e.insert(inst);
        // LLVM reads an old call that gives a named struct as one that fills it member by member.
        if call.names_its_type && !self.is_literal {
            self.regs(&Value { ty: it.ty.clone(), kind: Kind::Poison })?;
        }
        Ok(())
    }

    /// `None` for a string of metadata or an aggregate, which no operand can hold.
    fn intrinsic_operand(
        &mut self,
        argument: &Value,
        is_immediate: bool,
    ) -> Parsed<Option<Operand>> {
        Ok(match &argument.kind {
            Kind::Int(value) if is_immediate => value.to_i64().map(Operand::Imm),
            Kind::Float(value) if is_immediate => Some(Operand::float(*value)),
            Kind::Metadata(text) if text.starts_with("!\"") || !text.starts_with('!') => None,
            Kind::Metadata(node) => Some(Operand::verbatim(node.clone())),
            _ => match self.regs(argument)?[..] {
                [reg] => Some(reg.into()),
                _ => None,
            },
        })
    }
}
