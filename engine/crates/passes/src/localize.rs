//! The localizer, which brings cheap values close to their uses.
//!
//! The translator puts every constant in the entry block, where it would hold a register until its
//! last use. So each block that reads one gets its own, and then each sinks to its first reader.

use gisel_mir::diag::Diagnostic;
use gisel_mir::edit::Editor;
use gisel_mir::mir::{BlockId, Function, InstId, Opcode, Operand, Position, Reg, Traits};
use gisel_mir::target_opcode;
use gisel_mir::trace::StepKind;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use crate::pass::Job;

/// A phi that takes a value on more edges than this is left to share one.
const MOST_PHI_EDGES: usize = 2;

pub fn run(Job { editor, target, .. }: Job) -> Result<(), Diagnostic> {
    let Some(&entry) = editor.blocks().first() else { return Ok(()) };
    let mut localizer = Localizer { e: editor, to_sink: Vec::new(), ends: FxHashMap::default() };
    // Going upwards, a repeated instruction's operands are repeated after it.
    for id in localizer.e.insts_backwards_in(entry).collect::<Vec<_>>() {
        let (function, inst) = (&**localizer.e, &localizer.e[id]);
        if function.is_virtual(inst.result()) && target.costs().is_worth_repeating(function, inst) {
            localizer.spread(id, entry);
        }
    }
    for id in std::mem::take(&mut localizer.to_sink) {
        localizer.sink(id);
    }
    Ok(())
}

struct Localizer<'a> {
    e: &'a mut Editor,
    to_sink: Vec<InstId>,
    /// Each block's first terminator, once it has been looked for.
    ends: FxHashMap<BlockId, Position>,
}

/// An operand: its instruction and its position.
type Use = (InstId, usize);

impl Localizer<'_> {
    /// Gives every other block that reads the result of `id` an instruction of its own.
    fn spread(&mut self, id: InstId, entry: BlockId) {
        let reg = self.e[id].result();
        let mut uses = movable_uses(self.e, reg, entry);
        let total = self.e.use_count(reg) + self.e.debug_users(reg).count();
        if uses.iter().any(|&(_, block)| block == entry) {
            self.to_sink.push(id);
        }
        uses.retain(|&(_, block)| block != entry);
        // The use that would be the only one left gets its repeat right before it.
        let last = uses.last().map(|it| it.0).filter(|_| uses.len() == total);
        for (block, uses) in by_block(uses) {
            let (first, _) = uses[0];
            let is_last = Some(uses[0]) == last && !self.e[first].has(Traits::PHI);
            self.repeat(id, if is_last { self.e.before(first) } else { top(self.e, block) }, &uses);
        }
    }

    fn repeat(&mut self, id: InstId, at: Position, uses: &[Use]) {
        let e = &mut *self.e;
        e.begin_step(StepKind::Localize, Some(id), |e| format!("repeat {}", e[id].mnemonic()));
        e.summarize(|e| {
            format!(
                "{} is cheap to compute, so bb.{} gets its own, and no register is held on the \
                 way there.",
                e.reg(e[id].result()).name,
                at.block.0
            )
        });
        let mut inst = e[id].clone();
        let repeat = e.clone_reg(inst.result());
        inst.set_reg(0, repeat);
        self.to_sink.push(e.at(id).move_to(at).insert(inst));
        for &(user, position) in uses {
            e.set_reg_quietly(user, position, repeat);
        }
        e.drain_events();
    }

    /// Moves `id` to just before its first reader, or to the end if only phis read it.
    fn sink(&mut self, id: InstId) {
        let e = &mut *self.e;
        let (reg, block) = (e[id].result(), e.before(id).block);
        let readers = || e.users(reg).filter(|&user| !e[user].has(Traits::PHI));
        let first = readers().filter(|&user| e.precedes(id, user)).min_by_key(|&it| e.rank(it));
        let is_only_reader = readers().all(|user| Some(user) == first);
        let to = match first {
            Some(first) => e.before(first),
            None => *self.ends.entry(block).or_insert_with(|| {
                let next = e.insts_in(block).find(|&it| e[it].has(Traits::TERMINATOR));
                Position { block, next }
            }),
        };
        e.begin_step(StepKind::Localize, Some(id), |e| format!("sink {}", e[id].mnemonic()));
        e.summarize(|e| {
            let name = &e.reg(reg).name;
            let place = match first {
                Some(_) => "the first instruction that reads it",
                None => "the end of its block, since only a phi reads it",
            };
            format!("{name} moves down to {place}, to hold a register for less time.")
        });
        e.note_matched(first);
        if e.next(id) != to.next {
            e.relocate(id, to);
        }
        if let Some(reader) = first.filter(|_| is_only_reader)
            && has_line(e, reader)
            && !has_line(e, id)
        {
            let location = e[reader].debug_location.clone();
            e.change_quietly(id, |inst| inst.debug_location = location);
        }
    }
}

/// The uses of `reg` that a repeat could serve, each with the block that needs the value.
fn movable_uses(function: &Function, reg: Reg, entry: BlockId) -> Vec<(Use, BlockId)> {
    let in_debug = function.debug_users(reg).flat_map(|user| {
        let operands = function[user].operands.iter().enumerate();
        operands.filter(move |(_, it)| it.as_use() == Some(reg)).map(move |(at, _)| (user, at))
    });
    let mut phi_edges = FxHashMap::<InstId, usize>::default();
    for (phi, _) in function.uses(reg).filter(|&(user, _)| function[user].opcode == Opcode::Phi) {
        *phi_edges.entry(phi).or_default() += 1;
    }
    let placed = function.uses(reg).chain(in_debug).map(|(user, position)| {
        let block = match function[user].operands.get(position + 1) {
            Some(&Operand::Block(from)) if function[user].has(Traits::PHI) => from,
            _ => function.before(user).block,
        };
        ((user, position), block)
    });
    let is_shared = |user| phi_edges.get(&user).is_some_and(|&edges| edges > MOST_PHI_EDGES);
    let mut movable = Vec::with_capacity(function.use_count(reg));
    movable.extend(placed.filter(|&((user, _), block)| block == entry || !is_shared(user)));
    movable
}

/// In the order in which the blocks first turn up.
fn by_block(uses: Vec<(Use, BlockId)>) -> Vec<(BlockId, SmallVec<[Use; 2]>)> {
    let mut groups = Vec::with_capacity(uses.len());
    let mut places = FxHashMap::with_capacity_and_hasher(uses.len(), FxBuildHasher);
    for (operand, block) in uses {
        let place = *places.entry(block).or_insert_with(|| {
            groups.push((block, SmallVec::new()));
            groups.len() - 1
        });
        groups[place].1.push(operand);
    }
    groups
}

/// The first place after a block's phis and labels.
fn top(function: &Function, block: BlockId) -> Position {
    let is_heading =
        |id: InstId| function[id].has(Traits::PHI) || function[id].is(target_opcode!(EH_LABEL));
    Position { block, next: function.insts_in(block).find(|&id| !is_heading(id)) }
}

fn has_line(function: &Function, id: InstId) -> bool {
    let location =
        function[id].debug_location.as_ref().and_then(|it| function.module.locations.get(it));
    location.is_some_and(|it| it.line != 0)
}
