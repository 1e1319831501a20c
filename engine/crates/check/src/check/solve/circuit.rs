//! Gates, shared where they are equal, and the SAT solver that decides them.

use std::cell::Cell;
use std::ops::Not;

use batsat::{Callbacks, ClauseKind, Lit, Solver, SolverInterface, SolverOpts, lbool};
use rustc_hash::FxHashMap;

/// A gate's output, or with the low bit set its negation.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Wire(u32);

pub const FALSE: Wire = Wire(0);
pub const TRUE: Wire = Wire(1);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Gate {
    Input,
    And(Wire, Wire),
    Xor(Wire, Wire),
    Mux(Wire, Wire, Wire),
}

pub struct Circuit {
    gates: Vec<Gate>,
    known: FxHashMap<Gate, Wire>,
}

/// The solver stops after this many conflicts, or fewer in a circuit where each costs more.
const CONFLICTS: usize = 12_000;
const GATE_CONFLICTS: usize = 12_000_000;
/// Writing a gate's clauses takes as long as this many propagations.
const STEPS_OF_A_GATE: u64 = 6;

impl Not for Wire {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

impl Wire {
    fn gate(self) -> usize {
        self.0 as usize / 2
    }

    fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }
}

impl Circuit {
    pub fn new() -> Self {
        Self { gates: vec![Gate::Input], known: FxHashMap::default() }
    }

    pub fn size(&self) -> usize {
        self.gates.len()
    }

    pub fn input(&mut self) -> Wire {
        self.gates.push(Gate::Input);
        Wire(2 * (self.gates.len() as u32 - 1))
    }

    fn gate(&mut self, gate: Gate) -> Wire {
        *self.known.entry(gate).or_insert_with(|| {
            self.gates.push(gate);
            Wire(2 * (self.gates.len() as u32 - 1))
        })
    }

    pub fn and(&mut self, a: Wire, b: Wire) -> Wire {
        match (a.min(b), a.max(b)) {
            (a, b) if a == FALSE || a == !b => FALSE,
            (a, b) if a == TRUE || a == b => b,
            (a, b) => self.gate(Gate::And(a, b)),
        }
    }

    pub fn or(&mut self, a: Wire, b: Wire) -> Wire {
        !self.and(!a, !b)
    }

    pub fn xor(&mut self, a: Wire, b: Wire) -> Wire {
        let plain = match (Wire(a.min(b).0 & !1), Wire(a.max(b).0 & !1)) {
            (a, b) if a == b => FALSE,
            (FALSE, b) => b,
            (a, b) => self.gate(Gate::Xor(a, b)),
        };
        if a.is_negated() == b.is_negated() { plain } else { !plain }
    }

    pub fn mux(&mut self, condition: Wire, yes: Wire, no: Wire) -> Wire {
        match (yes, no) {
            _ if condition.is_negated() => self.mux(!condition, no, yes),
            _ if condition == FALSE || yes == no => no,
            (TRUE, _) => self.or(condition, no),
            (FALSE, _) => self.and(!condition, no),
            (_, TRUE) => self.or(!condition, yes),
            (_, FALSE) => self.and(condition, yes),
            _ if yes == !no => self.xor(condition, no),
            _ if yes.is_negated() => !self.gate(Gate::Mux(condition, !yes, !no)),
            _ => self.gate(Gate::Mux(condition, yes, no)),
        }
    }

    /// Values for `inputs` that make `goal` true. `Some(None)` if there are none, and `None` if
    /// the budget runs out.
    pub fn solve(
        &self,
        goal: Wire,
        inputs: &[Wire],
        effort: u32,
        steps: &mut u64,
    ) -> Option<Option<Vec<bool>>> {
        if goal == FALSE {
            return Some(None);
        }
        let needed = self.cone(goal);
        let size = needed.iter().filter(|&&needed| needed).count();
        let conflicts = CONFLICTS.min(GATE_CONFLICTS / size) * effort as usize;
        let budget = Budget { conflicts, decisions: Cell::new(100 * conflicts + 4 * size) };
        let mut solver = Solver::new(SolverOpts::default(), budget);
        let variable = |&needed: &bool| needed.then(|| solver.new_var_default());
        let variables: Vec<_> = needed.iter().map(variable).collect();
        let literal =
            |wire: Wire| variables[wire.gate()].map(|it| Lit::new(it, !wire.is_negated()));
        let mut clause = Vec::new();
        let mut add = |clauses: &[&[Wire]]| {
            for wires in clauses {
                clause.clear();
                clause.extend(wires.iter().filter_map(|&wire| literal(wire)));
                solver.add_clause_reuse(&mut clause);
            }
        };
        add(&[&[TRUE], &[goal]]);
        for (index, &gate) in self.gates.iter().enumerate().filter(|&(index, _)| needed[index]) {
            let out = Wire(2 * index as u32);
            match gate {
                Gate::Input => {}
                Gate::And(a, b) => add(&[&[!out, a], &[!out, b], &[out, !a, !b]]),
                Gate::Xor(a, b) => {
                    add(&[&[!out, a, b], &[!out, !a, !b], &[out, !a, b], &[out, a, !b]])
                }
                Gate::Mux(c, a, b) => {
                    add(&[&[!c, !a, out], &[!c, a, !out], &[c, !b, out], &[c, b, !out]]);
                    add(&[&[!a, !b, out], &[a, b, !out]]);
                }
            }
        }
        let answer = solver.solve_limited(&[]);
        *steps += solver.num_propagations() + STEPS_OF_A_GATE * size as u64;
        let value =
            |&wire: &Wire| literal(wire).is_some_and(|it| solver.value_lit(it) == lbool::TRUE);
        (answer != lbool::UNDEF)
            .then(|| (answer == lbool::TRUE).then(|| inputs.iter().map(value).collect()))
    }

    /// Which gates `goal` depends on.
    fn cone(&self, goal: Wire) -> Vec<bool> {
        let mut needed = vec![false; self.gates.len()];
        (needed[FALSE.gate()], needed[goal.gate()]) = (true, true);
        for index in (0..self.gates.len()).rev() {
            let inputs = match self.gates[index] {
                Gate::And(a, b) | Gate::Xor(a, b) if needed[index] => [a, b, b],
                Gate::Mux(c, a, b) if needed[index] => [c, a, b],
                _ => continue,
            };
            inputs.iter().for_each(|input| needed[input.gate()] = true);
        }
        needed
    }
}

/// What the solver may still spend. It counts work and not time, so verdicts are repeatable.
struct Budget {
    conflicts: usize,
    decisions: Cell<usize>,
}

impl Callbacks for Budget {
    fn on_new_clause(&mut self, _: &[Lit], kind: ClauseKind) {
        self.conflicts = self.conflicts.saturating_sub(matches!(kind, ClauseKind::Learnt).into());
    }

    fn stop(&self) -> bool {
        self.decisions.set(self.decisions.get().saturating_sub(1));
        self.conflicts == 0 || self.decisions.get() == 0
    }
}
