//! What a rule wanted to know of its input. A proof of the rule then tries each other answer.

use gisel_mir::mir::{Flags, InstId, Opcode, Reg};

use super::Context;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    /// Whether this instruction has these flags. To copy them is to ask, too.
    Flags(InstId, Flags),
    /// Which opcode defines it. An [`Self::Opcodes`] after this may be about it.
    Opcode(Reg),
    /// Whether the first is the second.
    Opcodes(Opcode, Opcode),
    DefinedBy(Reg, Opcode),
    Same(Reg, Reg),
    /// Whether two instructions compute them alike.
    Alike(Reg, Reg),
    Uses(Reg),
    Knows(Reg, Knowledge),
    /// Something of which no other answer is tried, as in "it looks at …".
    Other(&'static str),
}

/// What value tracking may know of a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Knowledge {
    NeverPoison,
    NeverNan,
    PowerOfTwo,
    SignBits,
    KnownBits,
}

impl Context<'_> {
    pub(super) fn wonder(&self, question: Question) {
        if let Some(questions) = &self.questions {
            questions.borrow_mut().push(question);
        }
    }
}
