//! Keeping a variable visible to a debugger when the instruction that gave its value dies.

use smol_str::format_smolstr;

use super::{Editor, substitute};
use crate::mir::{InstId, Name, Opcode, Operand};

impl Editor {
    /// Makes debug information name the source of a copy or a truncation in place of its result.
    pub(super) fn salvage_debug_values(&mut self, id: InstId) {
        let [result, source] = self[id].regs();
        let widths = match self[id].opcode {
            Opcode::Copy => None,
            Opcode::Trunc if self.ty(source).is_scalar() => {
                Some([source, result].map(|reg| self.ty(reg).bits()))
            }
            _ => return,
        };
        for user in self.debug_users(result).collect::<Vec<_>>() {
            let expression = match (widths, &self[user].operands[..]) {
                (None, [_, Operand::Reg(..), ..]) => None,
                (Some(widths), [_, Operand::Reg(..), _, Operand::Verbatim(old)]) => {
                    truncating(old, widths)
                }
                _ => continue,
            };
            if expression.is_some() == widths.is_some() {
                self.change_by(user, |function| {
                    substitute(function, user, result, source);
                    if let Some(expression) = expression {
                        function.modify(user, |it| it.operands[3] = Operand::verbatim(expression));
                    }
                });
            }
        }
    }
}

/// The same expression, applied to a value that is first cut from one width to the other.
fn truncating(expression: &str, widths: [u32; 2]) -> Option<Name> {
    const COMPUTED: &str = "DW_OP_stack_value";
    let old = expression.strip_prefix("!DIExpression(")?.strip_suffix(')')?;
    // A fragment stays last.
    let (old, fragment) = old.split_at(old.find("DW_OP_LLVM_fragment").unwrap_or(old.len()));
    let [from, to] = widths.map(|bits| format!("DW_OP_LLVM_convert, {bits}, DW_ATE_unsigned"));
    let computed = if old.contains(COMPUTED) { "" } else { COMPUTED };
    let parts = [&from, &to, old.trim_end_matches([',', ' ']), computed, fragment];
    let parts: Vec<_> = parts.into_iter().filter(|part| !part.is_empty()).collect();
    Some(format_smolstr!("!DIExpression({})", parts.join(", ")))
}
