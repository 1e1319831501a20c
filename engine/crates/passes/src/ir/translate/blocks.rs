//! The machine blocks: their labels, their order, and the edges between them.

use gisel_mir::mir::{Block, BlockId, Inst, Name, Opcode, Operand, Reg};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use smol_str::{ToSmolStr, format_smolstr};

use super::Translator;
use crate::ir::odds::Chance;
use crate::ir::scope::Scope;
use crate::ir::syntax::{Op, is_unnamed};

/// LLVM gathers arguments and constants in a `bb.0` that it then merges into the entry block.
pub const ENTRY: BlockId = BlockId(1);

pub type Edge = (BlockId, Chance);

pub fn machine_block(index: usize) -> BlockId {
    BlockId(ENTRY.0 + index as u32)
}

pub struct Layout<'t> {
    /// For the values and blocks that have no name, where the number written is not LLVM's.
    numbers: FxHashMap<&'t str, usize>,
    /// By block, the one after it.
    following: Vec<Option<BlockId>>,
    /// For an IR block and a successor, the machine blocks that lead from one to the other.
    pub edges: FxHashMap<(usize, BlockId), SmallVec<[BlockId; 1]>>,
    /// Each edge, in the order in which they were made.
    pub links: Vec<[BlockId; 2]>,
}

impl<'t> Layout<'t> {
    pub fn new(scope: &Scope<'t>) -> Self {
        let unnamed = scope.names().filter(|name| is_unnamed(name)).map(Name::as_str).zip(0..);
        let later_blocks = (1..scope.blocks.len()).map(|it| Some(machine_block(it)));
        Self {
            numbers: unnamed.filter(|(name, number)| name.parse() != Ok(*number)).collect(),
            following: [None].into_iter().chain(later_blocks).collect(),
            edges: FxHashMap::default(),
            links: Vec::new(),
        }
    }

    pub fn printed(&self, name: &Name) -> Name {
        self.numbers.get(&**name).map_or_else(|| name.clone(), ToSmolStr::to_smolstr)
    }
}

/// The name as it may follow `bb.1.` or `%stack.0.`, where MIR has no quotes.
pub fn bare(name: &str) -> Option<&str> {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"_-.$".contains(&byte);
    Some(name.trim_matches('"')).filter(|it| !is_unnamed(name) && it.bytes().all(is_plain))
}

impl Translator<'_> {
    pub(super) fn make_blocks(&mut self) {
        // The passes make about this many of each instruction.
        self.e.reserve(3 * self.scope.instructions().count());
        self.e.new_block(Block::default());
        let mut is_reached = vec![false; self.scope.blocks.len()];
        self.scope.order.iter().for_each(|&block| is_reached[block] = true);
        for (block, is_reached) in self.scope.blocks.iter().zip(is_reached) {
            let is_pad =
                is_reached && block.code().next().is_some_and(|it| matches!(it.op, Op::LandingPad));
            let is_named = self.scope.file.takes_address_of(self.scope.name, &block.name);
            let address =
                || format!("ir-block-address-taken %ir-block.{}", self.printed(&block.name));
            let marks = [is_named.then(address), is_pad.then(|| "landing-pad".into())];
            let label = self.label(&block.name, marks.into_iter().flatten());
            let id = self.e.new_block(Block { label, ..Block::default() });
            self.e.place_block(id, None);
        }
    }

    fn label(&self, name: &Name, marks: impl IntoIterator<Item = String>) -> Name {
        let (dot, shown) = bare(name).map_or(("", ""), |name| (".", name));
        let reference = dot.is_empty().then(|| format!("%ir-block.{}", self.printed(name)));
        match reference.into_iter().chain(marks).collect::<Vec<_>>().join(", ") {
            marks if marks.is_empty() => format_smolstr!("{dot}{shown}"),
            marks => format_smolstr!("{dot}{shown} ({marks})"),
        }
    }

    pub(super) fn here(&self) -> BlockId {
        self.e.position().block
    }

    pub(super) fn block_after(&self, block: BlockId) -> Option<BlockId> {
        *self.layout.following.get(block.index())?
    }

    /// A further machine block for the current IR block, with no place yet.
    pub(super) fn extra_block(&mut self) -> BlockId {
        let label = self.label(&self.scope.blocks[self.current].name, []);
        self.e.new_block(Block { label, ..Block::default() })
    }

    pub(super) fn place_after(&mut self, previous: BlockId, block: BlockId) {
        self.e.place_block(block, Some(previous));
        let following = &mut self.layout.following;
        following.resize(self.e.block_capacity(), None);
        following[block.index()] = following[previous.index()].replace(block);
    }

    /// The block that the current terminator names at this position.
    pub(super) fn successor(&self, position: usize) -> BlockId {
        machine_block(self.scope.successors[self.current][position])
    }

    /// The same, with the chance that the terminator goes there by any of its labels.
    pub(super) fn edge(&self, position: usize) -> Edge {
        let targets = &self.scope.successors[self.current];
        let alike =
            targets.iter().zip(&self.odds[self.current]).filter(|it| *it.0 == targets[position]);
        (self.successor(position), alike.map(|it| *it.1).sum())
    }

    /// Gives a block all its successors. Without the optimiser, they have no probabilities.
    pub(super) fn link(&mut self, from: BlockId, edges: &[Edge]) {
        let mut seen = FxHashSet::default();
        let (targets, mut chances): (Vec<_>, Vec<_>) =
            edges.iter().copied().filter(|edge| seen.insert(edge.0)).unzip();
        Chance::normalize(&mut chances);
        let known = chances.into_iter().map(|it| self.optimizes.then_some(it.0));
        self.set_successors(from, targets.into_iter().zip(known).collect());
    }

    pub(super) fn set_successors(&mut self, from: BlockId, edges: Vec<(BlockId, Option<u32>)>) {
        for &(to, _) in &edges {
            self.layout.edges.entry((self.current, to)).or_default().push(from);
            self.layout.links.push([from, to]);
        }
        self.e.change_block(from, |block| block.successors = edges.into());
    }

    /// Ends the block with a branch to one of two others.
    pub(super) fn fork(&mut self, condition: Reg, [yes, no]: [Edge; 2]) {
        self.link(self.here(), &[yes, no]);
        self.jump_if(condition, yes.0);
        self.jump(no.0);
    }

    /// Ends the block by going to one other.
    pub(super) fn go_to(&mut self, to: BlockId) {
        self.link(self.here(), &[(to, Chance::ALWAYS)]);
        self.jump_or_fall(to);
    }

    pub(super) fn jump(&mut self, to: BlockId) {
        self.e.insert(Inst::new(Opcode::Br, [Operand::Block(to)]));
    }

    pub(super) fn jump_or_fall(&mut self, to: BlockId) {
        if self.block_after(self.here()) != Some(to) {
            self.jump(to);
        }
    }

    pub(super) fn jump_if(&mut self, condition: Reg, to: BlockId) {
        self.e.insert(Inst::new(Opcode::Brcond, [condition.into(), Operand::Block(to)]));
    }
}
