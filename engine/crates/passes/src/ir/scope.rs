//! A function's text and syntax, and what each name in it stands for.

use std::borrow::Cow;

use gisel_mir::analysis::{Graph, post_order_of};
use gisel_mir::diag::{Diagnostic, Span};
use gisel_mir::mir::{BlockId, Name};
use gisel_mir::text::Parsed;
use gisel_mir::text::llvm::Type;

use super::IrFile;
use super::lower::History;
use super::names::Names;
use super::syntax::{Block, Instruction, Op, Parameter, Signature, Value};

/// A function's blocks, as written or after some lowerings.
pub struct Body<'t> {
    /// What the spans in `blocks` point into.
    pub text: Cow<'t, str>,
    pub blocks: Vec<Block>,
    /// Where each part of a lowered text starts, and what it came from in the file.
    pub sources: Vec<(u32, Span)>,
    pub history: History,
}

impl Body<'_> {
    /// The text in the file that a span of the body stands for.
    pub fn source(&self, span: Span) -> Span {
        let after = self.sources.partition_point(|it| it.0 <= span.start);
        after.checked_sub(1).map_or(span, |index| self.sources[index].1)
    }
}

/// Blocks are known by their index. As a [`Graph`], it has that index in a [`BlockId`].
pub struct Scope<'t> {
    pub file: &'t IrFile<'t>,
    /// The function's name, as written after the `@`.
    pub name: &'t str,
    pub signature: &'t Signature,
    pub body: &'t Body<'t>,
    pub blocks: &'t [Block],
    /// The parameters, and then the instructions that have a result.
    pub locals: Vec<Local<'t>>,
    local_names: Names,
    block_names: Names,
    /// For each block, one for each of its terminator's labels.
    pub successors: Vec<Vec<usize>>,
    /// For each block, one for each edge into it.
    pub predecessors: Vec<Vec<usize>>,
    /// The blocks that can be reached, each before its successors but for loops.
    pub order: Vec<usize>,
}

pub struct Local<'t> {
    pub name: &'t Name,
    pub ty: &'t Type,
    pub origin: Origin<'t>,
    pub uses: usize,
}

#[derive(Clone, Copy)]
pub enum Origin<'t> {
    Parameter(&'t Parameter),
    /// With the index of its block.
    Instruction(&'t Instruction, usize),
}

impl Graph for Scope<'_> {
    fn entry(&self) -> Option<BlockId> {
        Some(BlockId(0))
    }

    fn block_capacity(&self) -> usize {
        self.blocks.len()
    }

    fn successors(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        self.successors[block.index()].iter().map(|&it| BlockId(it as u32))
    }
}

impl<'t> Scope<'t> {
    /// Checks that each name is defined once, and used as it is defined.
    pub fn new(
        file: &'t IrFile<'t>,
        name: &'t str,
        signature: &'t Signature,
        body: &'t Body<'t>,
    ) -> Parsed<Self> {
        let (successors, order) = Default::default();
        let blocks = &body.blocks[..];
        let instructions: usize = blocks.iter().map(|block| block.instructions.len()).sum();
        let most_locals = signature.parameters.len() + instructions;
        let mut scope = Self {
            file,
            name,
            signature,
            body,
            blocks,
            locals: Vec::with_capacity(most_locals),
            local_names: Names::with_capacity_and_hasher(most_locals, <_>::default()),
            block_names: Names::with_capacity_and_hasher(blocks.len(), <_>::default()),
            successors,
            predecessors: vec![Vec::new(); blocks.len()],
            order,
        };
        scope.declare()?;
        for it in blocks.iter().flat_map(|block| &block.instructions) {
            scope.resolve(it)?;
        }
        let targets = |block: &Block| {
            let labels = block.terminator().labels.iter();
            labels.filter_map(|(name, _)| scope.block_named(name)).collect()
        };
        scope.successors = blocks.iter().map(targets).collect();
        for (block, successors) in scope.successors.iter().enumerate() {
            successors.iter().for_each(|&it| scope.predecessors[it].push(block));
        }
        scope.order = post_order_of(&scope).into_iter().rev().map(BlockId::index).collect();
        Ok(scope)
    }

    fn declare(&mut self) -> Parsed<()> {
        for it in &self.signature.parameters {
            let span = self.blocks[0].instructions[0].span;
            self.define(&it.name, &it.ty, Origin::Parameter(it), span)?;
        }
        for (index, block) in self.blocks.iter().enumerate() {
            if self.local_names.contains(&*block.name)
                || !self.block_names.insert(block.name.clone())
            {
                return self.defined_twice(&block.name, block.instructions[0].span);
            }
            for it in block.instructions.iter().filter(|it| !it.name.is_empty()) {
                self.define(&it.name, &it.ty, Origin::Instruction(it, index), it.span)?;
            }
        }
        Ok(())
    }

    fn define(&mut self, name: &'t Name, ty: &'t Type, origin: Origin<'t>, at: Span) -> Parsed<()> {
        if self.block_names.contains(&**name) || !self.local_names.insert(name.clone()) {
            return self.defined_twice(name, at);
        }
        self.locals.push(Local { name, ty, origin, uses: 0 });
        Ok(())
    }

    fn defined_twice(&self, name: &str, span: Span) -> Parsed<()> {
        self.fail(format!("%{name} is defined twice"), span)
    }

    pub fn fail<T>(&self, message: impl Into<String>, span: Span) -> Parsed<T> {
        Err(Diagnostic::error(message).at(self.body.source(span)).into())
    }

    fn resolve(&mut self, it: &Instruction) -> Parsed<()> {
        if let Some((name, span)) = it.labels.iter().find(|it| self.block_named(&it.0).is_none()) {
            let error = Diagnostic::error(format!("there is no block %{name}"));
            let error = error.suggesting(name, self.blocks.iter().map(|it| &*it.name));
            return Err(error.at(self.body.source(*span)).into());
        }
        for value in it.inputs() {
            let Some(name) = value.local() else { continue };
            let Some(index) = self.index_of(name) else {
                return self.fail(format!("%{name} is not defined"), it.span);
            };
            let ty = self.locals[index].ty;
            // A callee may be in any address space, which its call does not repeat.
            let is_callee = it.call().is_some_and(|call| std::ptr::eq(&call.callee, value));
            if *ty != value.ty && !(is_callee && matches!(ty, Type::Pointer(_))) {
                return self
                    .fail(format!("%{name} is used as {}, but it is {ty}", value.ty), it.span);
            }
            self.locals[index].uses += usize::from(!matches!(it.op, Op::Debug(..)));
        }
        Ok(())
    }

    pub fn is_taken(&self, name: &str) -> bool {
        self.local_names.contains(name) || self.block_names.contains(name)
    }

    pub fn index_of(&self, name: &str) -> Option<usize> {
        self.local_names.get_index_of(name)
    }

    pub fn block_named(&self, name: &str) -> Option<usize> {
        self.block_names.get_index_of(name)
    }

    pub fn origin(&self, value: &Value) -> Option<Origin<'t>> {
        Some(self.locals[self.index_of(value.local()?)?].origin)
    }

    pub fn definition(&self, value: &Value) -> Option<&'t Instruction> {
        match self.origin(value)? {
            Origin::Instruction(instruction, _) => Some(instruction),
            Origin::Parameter(_) => None,
        }
    }

    /// How often its result is used, apart from debug information.
    pub fn uses(&self, it: &Instruction) -> usize {
        self.index_of(&it.name).map_or(0, |index| self.locals[index].uses)
    }

    /// Each with its place: the index of its block, and its own within that.
    pub fn instructions(&self) -> impl Iterator<Item = (Place, &'t Instruction)> + use<'t> {
        self.blocks.iter().enumerate().flat_map(|(block, it)| {
            it.instructions.iter().enumerate().map(move |(index, it)| (Place { block, index }, it))
        })
    }

    /// Those of the parameters, blocks and instructions, in the order in which LLVM numbers them.
    pub fn names(&self) -> impl Iterator<Item = &'t Name> + use<'t> {
        let own = |block: &'t Block| {
            [&block.name].into_iter().chain(block.instructions.iter().map(|it| &it.name))
        };
        let parameters = self.signature.parameters.iter().map(|it| &it.name);
        parameters.chain(self.blocks.iter().flat_map(own)).filter(|name| !name.is_empty())
    }

    /// As written, up to its metadata.
    pub fn text_of(&self, it: &Instruction) -> &'t str {
        &self.body.text[it.span.range()]
    }

    /// Whether a call, or the function that it names, has this attribute.
    pub fn call_has(&self, it: &Instruction, attribute: &str) -> bool {
        let Some(call) = it.call() else { return false };
        let callee = it.callee().and_then(|name| self.file.module.globals.get(name));
        call.attributes.has(attribute) || callee.is_some_and(|it| it.attributes.has(attribute))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub block: usize,
    pub index: usize,
}
