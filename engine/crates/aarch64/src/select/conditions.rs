//! The conditions that instructions test the flags N, Z, C and V for.

use gisel_mir::mir::{Operand, Predicate};

/// In the order of their encodings, in which each is next to its opposite.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub enum Condition { Eq, Ne, Hs, Lo, Mi, Pl, Vs, Vc, Hi, Ls, Ge, Lt, Gt, Le, Al, Nv }

use Condition::*;

impl Condition {
    /// After a compare, the predicate holds where this does, or where the second one does.
    pub fn any_of(predicate: Predicate) -> (Self, Option<Self>) {
        use Predicate as P;
        let only = match predicate {
            P::FOne => return (Mi, Some(Gt)),
            P::FUeq => return (Eq, Some(Vs)),
            P::Eq | P::FOeq => Eq,
            P::Ne | P::FUne => Ne,
            P::Sgt | P::FOgt => Gt,
            P::Sge | P::FOge => Ge,
            P::Slt | P::FUlt => Lt,
            P::Sle | P::FUle => Le,
            P::Ugt | P::FUgt => Hi,
            P::Ule | P::FOle => Ls,
            P::Uge => Hs,
            P::Ult => Lo,
            P::FOlt => Mi,
            P::FUge => Pl,
            P::FOrd => Vc,
            P::FUno => Vs,
            P::FTrue => Al,
            P::FFalse => Nv,
        };
        (only, None)
    }

    /// The same where both must hold.
    pub fn all_of(predicate: Predicate) -> (Self, Option<Self>) {
        match predicate {
            Predicate::FOne => (Vc, Some(Ne)),
            Predicate::FUeq => (Pl, Some(Le)),
            _ => Self::any_of(predicate),
        }
    }

    pub fn opposite(self) -> Self {
        const ALL: [Condition; 16] =
            [Eq, Ne, Hs, Lo, Mi, Pl, Vs, Vc, Hi, Ls, Ge, Lt, Gt, Le, Al, Nv];
        ALL[self as usize ^ 1]
    }

    pub fn opposite_if(self, is_opposite: bool) -> Self {
        if is_opposite { self.opposite() } else { self }
    }

    /// NZCV as four bits, with the fewest set for which it holds.
    pub fn satisfying_flags(self) -> u32 {
        match self {
            Mi | Lt => 0b1000,
            Eq | Le => 0b0100,
            Hs | Hi => 0b0010,
            Vs => 0b0001,
            _ => 0,
        }
    }
}

impl From<Condition> for Operand {
    fn from(condition: Condition) -> Self {
        Self::Imm(condition as i64)
    }
}
