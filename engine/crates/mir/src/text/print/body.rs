//! Blocks.

use super::Printer;
use crate::mir::BlockId;

impl Printer<'_> {
    pub(super) fn body(&mut self) {
        let function = self.function;
        for (index, &block) in function.blocks().iter().enumerate() {
            if index > 0 {
                self.margin().text("\n");
            }
            let has_lists = self.block_header(block, function.blocks().get(index + 1).copied());
            if has_lists && function.insts_in(block).next().is_some() {
                self.margin().text("\n");
            }
            for inst in function.insts_in(block) {
                self.margin().text("  ").instruction(&function[inst]);
                self.text("\n");
            }
        }
    }

    /// Returns whether it printed more than the label.
    pub(super) fn block_header(&mut self, id: BlockId, next: Option<BlockId>) -> bool {
        let function = self.function;
        let block = function.block(id);
        self.margin().text("bb.").short(id.0).text(&block.label).text(":\n");

        let probabilities = block.probabilities();
        let shows_odds = !self.style.simplify || probabilities.windows(2).any(|it| it[0] != it[1]);
        let lists_successors = (shows_odds && !block.successors.is_empty())
            || !function.successors(id).eq(function.evident_successors(id, next));
        if lists_successors {
            self.margin().text("  successors:");
            self.text(if block.successors.is_empty() { "" } else { " " });
            self.list(function.successors(id).zip(probabilities), |printer, (successor, odds)| {
                printer.text("%bb.").short(successor.0);
                if shows_odds {
                    printer.text("(0x").hexadecimal(odds).text(")");
                }
            });
            self.text("\n");
        }
        if !block.live_ins.is_empty() {
            self.margin().text("  liveins: ");
            self.list(&block.live_ins, |printer, (reg, lanes)| {
                _ = printer.reg_name(*reg).text(lanes)
            });
            self.text("\n");
        }
        lists_successors || !block.live_ins.is_empty()
    }
}
