//! Debug information: where variables are, and where labels are.

use gisel_mir::mir::{Inst, Name, Operand, Reg};
use gisel_mir::target_opcode;
use gisel_mir::text::Parsed;
use smol_str::format_smolstr;

use super::Translator;
use crate::ir::syntax::{DebugKind, Instruction, Kind, Value};

impl Translator<'_> {
    pub(super) fn debug_record(
        &mut self,
        it: &Instruction,
        kind: DebugKind,
        nodes: &[Name],
    ) -> Parsed<()> {
        match (kind, nodes, it.operands.first()) {
            _ if !self.has_debug_info => {}
            (DebugKind::Label, [label, ..], _) => {
                let label = Operand::verbatim(label.clone());
                self.e.insert(Inst::target(target_opcode!(DBG_LABEL), [label]));
            }
            (DebugKind::Value, [variable, expression, ..], value) => {
                self.debug_value(value, variable, &self.spelt_out(expression))?;
            }
            (DebugKind::Declare, [variable, expression, ..], Some(address)) => {
                self.debug_address(it, address, variable, &self.spelt_out(expression))?;
            }
            _ => {}
        }
        Ok(())
    }

    /// MIR writes an expression where it is used.
    fn spelt_out(&self, node: &str) -> Name {
        self.scope.file.outline.node(node).unwrap_or(node).trim().into()
    }

    /// With an offset, the variable is in memory at `place`.
    fn locate(&mut self, place: Operand, has_offset: bool, variable: &Name, expression: &Name) {
        let offset = if has_offset { Operand::Imm(0) } else { Reg::NONE.into() };
        let nodes = [variable, expression].map(|node| Operand::verbatim(node.clone()));
        let operands = [place, offset].into_iter().chain(nodes);
        self.e.insert(Inst::target(target_opcode!(DBG_VALUE), operands));
    }

    /// `value` is `None` for one that is computed from several.
    fn debug_value(
        &mut self,
        value: Option<&Value>,
        variable: &Name,
        expression: &Name,
    ) -> Parsed<()> {
        let place = match value.map(|it| (it, &it.kind)) {
            Some((value, Kind::Local(name))) => {
                let rest = expression.strip_prefix("!DIExpression(DW_OP_deref");
                let rest = rest.filter(|it| it.starts_with([',', ')']));
                if let Some((slot, rest)) = rest.and_then(|it| Some((self.static_slot(name)?, it)))
                {
                    let expression =
                        format_smolstr!("!DIExpression({}", rest.trim_start_matches([',', ' ']));
                    self.locate(Operand::Stack(slot), true, variable, &expression);
                    return Ok(());
                }
                for reg in self.regs(value)? {
                    self.locate(reg.into(), false, variable, expression);
                }
                return Ok(());
            }
            Some((_, Kind::Int(wide))) if wide.width() > 64 => Operand::int(wide.clone()),
            Some((_, Kind::Int(flag))) if flag.width() == 1 => Operand::Imm(flag.is_one().into()),
            Some((_, Kind::Int(value))) => Operand::Imm(value.sext(64).low_u128() as i64),
            Some((_, Kind::Float(value))) => Operand::float(*value),
            Some((value, Kind::Zero)) if !value.ty.is_aggregate() => Operand::Imm(0),
            Some((_, Kind::Expression(it))) if it.text.starts_with("inttoptr") => {
                return self.debug_value(it.instruction.operands.first(), variable, expression);
            }
            _ => Reg::NONE.into(),
        };
        self.locate(place, true, variable, expression);
        Ok(())
    }

    /// A variable that has a stack object of its own is noted on that, and takes no instruction.
    fn debug_address(
        &mut self,
        it: &Instruction,
        address: &Value,
        variable: &Name,
        expression: &Name,
    ) -> Parsed<()> {
        if let Some(slot) = address.local().and_then(|name| self.static_slot(name)) {
            let fields = [
                ("variable", Some(variable)),
                ("expression", Some(expression)),
                ("location", it.node("dbg")),
            ];
            let field = |(key, node): (&str, Option<&Name>)| {
                Some((format_smolstr!("debug-info-{key}"), format_smolstr!("'{}'", node?)))
            };
            self.e.change_stack_object(slot, |object| {
                object.carried = fields.into_iter().filter_map(field).collect()
            });
        } else if !address.is_undef_or_poison() && !expression.contains("DW_OP_LLVM_entry_value") {
            let reg = self.reg(address)?;
            self.locate(reg.into(), true, variable, expression);
        }
        Ok(())
    }
}
