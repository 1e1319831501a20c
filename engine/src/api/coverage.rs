//! What a check of a rule tried, read from the instructions that the rule really matched.

use gisel_mir::mir::{Inst, Operand};
use gisel_mir::trace::{Replay, Trace};

#[derive(Clone, Debug, Default)]
pub struct Tried {
    /// By the headings in [`KINDS`].
    words: [Vec<String>; 4],
}

const KINDS: [&str; 4] = ["types", "constants", "predicates", "flags"];

impl Tried {
    pub fn of(trace: &Trace, step: usize) -> Self {
        let mut replay = Replay::new(trace);
        let (function, step) = (replay.seek(trace, step), &trace.steps[step]);
        let matched: Vec<&Inst> =
            step.root.iter().chain(&step.matched).map(|&id| &function[id]).collect();
        let operands = || matched.iter().flat_map(|inst| &inst.operands);

        let types = operands().filter_map(Operand::as_reg).map(|reg| function.ty(reg));
        let types = types.filter(|ty| ty.is_some()).map(|ty| ty.to_string());
        // A guard may have looked at a constant that the pattern does not name.
        let literals =
            function.insts().flat_map(|id| &function[id].operands).filter_map(|operand| {
                match operand {
                    Operand::Int(value) => Some(value.to_string()),
                    Operand::Float(value) => Some(format!("{:?}", value.to_f64())),
                    Operand::Imm(value) => Some(value.to_string()),
                    _ => None,
                }
            });
        let predicates = matched.iter().filter_map(|inst| Some(inst.predicate()?.name().into()));
        let flags = matched.iter().flat_map(|inst| {
            inst.flags.mir_names().map(|flag| format!("{flag} on {}", inst.opcode))
        });
        Self { words: [types.collect(), literals.collect(), predicates.collect(), flags.collect()] }
    }

    pub fn describe<'a>(cases: impl Iterator<Item = &'a Self> + Clone) -> String {
        let mut lines = Vec::new();
        for (index, kind) in KINDS.into_iter().enumerate() {
            let mut words: Vec<&str> = Vec::new();
            for word in cases.clone().flat_map(|case| &case.words[index]) {
                words.extend((!words.contains(&&**word)).then_some(&**word));
            }
            match &words[..] {
                [] if kind == "predicates" => {}
                [] => lines.push(format!("{kind} tried: none")),
                _ => lines.push(format!("{kind} tried: {}", words.join(", "))),
            }
        }
        lines.push("Nothing else was tried, nor every combination of these.".into());
        lines.join("\n")
    }
}
