//! The choices that code may make: undef, a freeze, the bits that an opcode leaves free.

use gisel_mir::mir::{InstId, Opcode, Reg};

use super::machine::{Machine, Side};
use super::term::{Taint, Term, Var};
use super::value::{Lane, Value};
use super::world::key_of;

/// One execution of an instruction.
#[derive(Clone, Copy)]
pub struct Site {
    inst: InstId,
    /// Tells apart the executions of one instruction.
    visit: u64,
    choices: u32,
    reads: u32,
    undefs: u32,
}

impl<'t> Machine<'t> {
    /// Says which instruction the next choices and hazards belong to.
    pub fn begin(&mut self, inst: InstId, visit: u64) {
        self.site = Some(Site { inst, visit, choices: 0, reads: 0, undefs: 0 });
    }

    pub fn current(&self) -> Option<InstId> {
        self.site.map(|site| site.inst)
    }

    /// One read of a value, in which whatever is undef falls anew.
    pub fn read(&mut self, value: Value<'t>) -> Value<'t> {
        self.choose_again(value, |_| false, Taint::UNDEF)
    }

    /// One read of a value, after which it no longer changes.
    pub fn settle(&mut self, value: Value<'t>) -> Value<'t> {
        self.choose_again(value, |_| false, self.lasting())
    }

    /// A second look from outside, at which only what was frozen must be as it was.
    ///
    /// LLVM lets other free choices become undef, such as the high bits of `G_ANYEXT`.
    pub fn read_again(&mut self, value: Value<'t>) -> Value<'t> {
        let is_loose =
            |taint: Taint| taint.contains(Taint::OLD_CHOICE) && !taint.contains(Taint::FROZEN);
        self.choose_again(value, is_loose, Taint::UNDEF)
    }

    fn lasting(&self) -> Taint {
        let freezes = self.current().is_some_and(|id| self.function[id].opcode == Opcode::Freeze);
        if freezes { Taint::FROZEN } else { Taint::empty() }
    }

    /// Makes anew each choice that is undef or `is_loose`, with this `taint`.
    fn choose_again(
        &mut self,
        value: Value<'t>,
        is_loose: fn(Taint) -> bool,
        taint: Taint,
    ) -> Value<'t> {
        let Some(site) = self.site.as_mut() else { return value };
        site.reads += 1;
        let mut varying = Taint::UNDEF;
        varying.set(Taint::OLD_CHOICE, is_loose(Taint::OLD_CHOICE));
        if !value.iter().any(|lane| lane.has(varying)) {
            return value;
        }
        // The key must not depend on which other undefs were folded away.
        let (Site { inst, visit, reads, .. }, mut count) = (*site, 0);
        let roots: Vec<_> = value.iter().flat_map(|lane| [lane.bits, lane.poison]).collect();
        let new = self.terms.substitute(&roots, varying, |old, var| {
            if !var.taint.contains(Taint::UNDEF) && !is_loose(var.taint) {
                return old;
            }
            count += 1;
            let var = Var { key: key_of((inst, visit, reads, var.key)), taint };
            self.choice(var, old.width(), format_args!("undef {reads}.{count}"))
        });
        let lane =
            |(pair, old): (&[Term<'t>], Lane<'t>)| Lane { bits: pair[0], poison: pair[1], ..old };
        new.chunks(2).zip(value).map(lane).collect()
    }

    /// Any value, chosen once.
    pub fn choose(&mut self, width: u32) -> Term<'t> {
        let (key, number) = self.next_choice();
        self.choice(Var { key, taint: self.lasting() }, width, format_args!("choice {number}"))
    }

    /// The `width` bits above the lowest `start` of the register that holds `reg`.
    pub(super) fn rest_of(&mut self, reg: Reg, start: u32, width: u32) -> Term<'t> {
        let key = key_of((reg, start, self.site.map_or(0, |site| site.visit)));
        let var = Var { key, taint: Taint::empty() };
        self.choice(var, width, format_args!("bits above {} in the code", self.name(reg)))
    }

    /// Any value, chosen at each read.
    pub fn undef(&mut self, width: u32) -> Term<'t> {
        let key = self.site.as_mut().map_or(0, |site| {
            site.undefs += 1;
            key_of((site.inst, site.visit, site.undefs))
        });
        self.terms.var(Var { key, taint: Taint::UNDEF }, width)
    }

    fn choice(&self, var: Var, width: u32, what: std::fmt::Arguments) -> Term<'t> {
        let Some(Site { inst, visit, .. }) = self.site else { return self.terms.int(width, 0) };
        let (opcode, result) = (self.function[inst].opcode, self.function[inst].results().next());
        let name = format!(
            "{what} of {}",
            result.map_or(self.function[inst].mnemonic().into(), |reg| self.name(reg))
        );
        if self.shares_freezes && opcode == Opcode::Freeze {
            let name = if visit == 0 { name } else { format!("{name} ({visit})") };
            return self.world.plain_input(&name, width);
        }
        let side = if self.side == Side::Old { Taint::OLD_CHOICE } else { Taint::NEW_CHOICE };
        self.world.choose(Var { taint: var.taint | side, ..var }, width, name)
    }

    /// A key for the current instruction's next choice, and its number.
    fn next_choice(&mut self) -> (u64, u32) {
        self.site.as_mut().map_or((0, 0), |site| {
            site.choices += 1;
            (key_of((site.inst, site.visit, site.choices)), site.choices)
        })
    }
}
