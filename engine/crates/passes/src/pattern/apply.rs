//! Carrying out an apply pattern.

use gisel_mir::config::RuleFlags;
use gisel_mir::edit::{Dst, Editor};
use gisel_mir::mir::{Flags, Inst, InstId, Name, Opcode, Operand, Reg, Traits, Ty};
use gisel_mir::num::Int;
use gisel_mir::trace::Fact;
use smallvec::SmallVec;

use super::fragment::written;
use super::rule::*;
use super::{Matcher, Question, Rewrite};

impl Matcher<'_> {
    pub(super) fn rewrite_by(&self, plan: &Plan) -> Option<Rewrite> {
        let ty = |ty| match ty {
            TypeOf::Fixed(ty) => ty,
            TypeOf::Operand(place) => self.ty(self.reg_at(place)),
        };
        for step in &plan.steps {
            match *step {
                PlanStep::Replace { old, new: Value::Matched(new) } => {
                    self.replaceable(self.reg_at(old), self.reg_at(new))?;
                }
                PlanStep::Replace { old, new: Value::Temporary(index) } => {
                    let (old, new) = (self.reg_at(old), ty(plan.temporaries[index]));
                    let words = || {
                        format!("{} is {}, and its replacement {new}", self.name(old), self.ty(old))
                    };
                    self.unless((self.ty(old) == new).then_some(()), words)?;
                }
                _ => {}
            }
        }
        let literal_types = plan.operands().filter_map(|value| match value {
            Value::Constant(ty, _) | Value::Literal(ty, _) => Some(ty),
            _ => None,
        });
        let are_typed =
            literal_types.chain(plan.temporaries.iter().copied()).all(|it| ty(it).is_some());
        self.unless(are_typed.then_some(()), || {
            "a type is taken from an operand that has none".into()
        })?;
        self.wonder_about_flags(plan);
        let names = self.nodes.iter().map(|node| node.name.clone());
        let matched = self.insts.iter().copied().zip(names).collect();
        let plan = plan.clone();
        self.edit(move |editor, _| {
            let (temporaries, constants, built) = Default::default();
            Builder { editor, plan: &plan, matched, temporaries, constants, built }.run();
        })
    }

    fn wonder_about_flags(&self, plan: &Plan) {
        for step in &plan.steps {
            let PlanStep::Build { opcode, flags, .. } = step else { continue };
            let wonder = |node: usize, copied: Flags| {
                self.context
                    .wonder(Question::Flags(self.insts[node], copied & opcode.info().flags));
            };
            flags.copied_from.iter().for_each(|&node| wonder(node, Flags::all()));
            if !plan.applied_in_cxx {
                wonder(0, self.context.config.rule_flags.inherited(Flags::all()));
            }
        }
    }
}

struct Builder<'a> {
    editor: &'a mut Editor,
    plan: &'a Plan,
    /// Each node's instruction and name.
    matched: SmallVec<[(InstId, Option<Name>); 4]>,
    temporaries: SmallVec<[Reg; 4]>,
    /// The constants that were built ahead, the next one to be read last.
    constants: SmallVec<[Reg; 4]>,
    built: SmallVec<[InstId; 4]>,
}

impl Builder<'_> {
    fn run(mut self) {
        if !self.plan.applied_in_cxx {
            // LLVM's match table builds the literals before anything else, last first.
            for value in self.plan.operands().rev() {
                if let Value::Constant(ty, value) = value {
                    let reg = self.editor.new_reg(self.ty(ty));
                    self.constants.push(self.editor.iconst(reg, value));
                }
            }
        }
        for step in &self.plan.steps {
            match step {
                &PlanStep::Replace { old, new } => {
                    let new = self.operands(&[new]).first().and_then(Operand::as_reg);
                    self.editor.replace_reg(self.reg(old), new.unwrap_or(Reg::NONE));
                }
                PlanStep::Build { opcode, results, operands, flags } => {
                    self.build(*opcode, results, operands, flags);
                }
            }
        }
        self.editor.erase(self.matched[0].0);
        if !self.plan.applied_in_cxx {
            self.inherit_flags();
        }
    }

    fn build(
        &mut self,
        opcode: Opcode,
        results: &[Value],
        operands: &[Value],
        recipe: &FlagRecipe,
    ) {
        let dst = |result: &Value| match *result {
            Value::Temporary(index) => Dst::Ty(self.ty(self.plan.temporaries[index])),
            Value::Matched(place) => Dst::Reg(self.reg(place)),
            _ => Dst::Reg(Reg::NONE),
        };
        let dsts: SmallVec<[Dst; 2]> = results.iter().map(dst).collect();
        let copied = recipe.copied_from.iter().map(|&node| self.inst(node).flags);
        let flags = (copied.collect::<Flags>() | recipe.set) - recipe.cleared;
        let defined: SmallVec<[Reg; 2]> = match (self.plan.applied_in_cxx, opcode, operands) {
            (true, Opcode::Constant, &[Value::Literal(_, value)]) => {
                [self.editor.iconst(dsts[0], value)].into_iter().collect()
            }
            (true, Opcode::Fconstant, &[Value::Literal(_, value)]) => {
                [self.editor.fconst(dsts[0], value as f64)].into_iter().collect()
            }
            (in_cxx, ..) => {
                let operands = self.operands(operands);
                let id = match in_cxx {
                    true => self.editor.build(opcode, &dsts, &operands, flags),
                    false => self.insert(opcode, &dsts, operands, flags),
                };
                self.tell_flags(id, recipe);
                self.editor[id].results().collect()
            }
        };
        let new = results.iter().zip(defined).filter(|(it, _)| matches!(it, Value::Temporary(_)));
        self.temporaries.extend(new.map(|(_, reg)| reg));
    }

    fn insert(
        &mut self,
        opcode: Opcode,
        dsts: &[Dst],
        operands: SmallVec<[Operand; 3]>,
        flags: Flags,
    ) -> InstId {
        let results = dsts.iter().map(|&dst| Operand::def(self.editor.dst_reg(dst)));
        let mut inst = Inst::new(opcode, results.chain(operands)).with_flags(flags);
        if opcode.has(Traits::LOADS | Traits::STORES) {
            let accesses = (0..self.matched.len()).flat_map(|node| &self.inst(node).memory);
            inst.memory = accesses.cloned().collect();
        }
        let id = self.editor.insert(inst);
        self.built.push(id);
        id
    }

    fn operands(&mut self, values: &[Value]) -> SmallVec<[Operand; 3]> {
        let read =
            |operand: &Operand| operand.as_reg().map_or_else(|| operand.clone(), Operand::from);
        let mut operands = SmallVec::new();
        for &value in values {
            match value {
                Value::Matched(at) => operands.push(read(&self.inst(at.node).operands[at.operand])),
                Value::Remaining(at) => {
                    operands.extend(self.inst(at.node).operands[at.operand..].iter().map(read));
                }
                Value::Temporary(index) => operands.push(self.temporaries[index].into()),
                Value::Constant(ty, value) => {
                    let ty = self.ty(ty);
                    let reg = self.constants.pop().unwrap_or_else(|| self.editor.iconst(ty, value));
                    operands.push(reg.into());
                }
                Value::Literal(ty, value) => {
                    operands
                        .push(Operand::int(Int::signed(self.ty(ty).element_bits(), value.into())));
                }
                Value::Immediate(value) => operands.push(Operand::Imm(value)),
            }
        }
        operands
    }

    /// Gives what was built the root's flags, as far as the policy goes.
    fn inherit_flags(&mut self) {
        let (root, policy) = (self.inst(0), self.editor.config.rule_flags);
        let inherited = policy.inherited(root.flags);
        let raised_nothing = !root.has(Traits::STRICT) && policy != RuleFlags::Explicit;
        for &inst in &self.built {
            let quiet = raised_nothing && self.editor[inst].has(Traits::STRICT);
            let added = if quiet { inherited | Flags::NOFPEXCEPT } else { inherited };
            let flags = added - self.editor[inst].flags;
            if !flags.is_empty() {
                self.editor.note(|_| Fact::FlagOrigin {
                    inst,
                    flags,
                    origin: "inherited from the root".into(),
                });
                self.editor.change_quietly(inst, |it| it.flags |= flags);
            }
            self.editor.revisit(inst);
        }
    }

    fn tell_flags(&mut self, inst: InstId, recipe: &FlagRecipe) {
        let mut untold = self.editor[inst].flags;
        let copies = recipe.copied_from.iter().map(|&node| (self.inst(node).flags, Some(node)));
        let origins: SmallVec<[_; 2]> = [(recipe.set, None)].into_iter().chain(copies).collect();
        for (given, node) in origins {
            let flags = given & untold;
            untold -= flags;
            let origin = || match node.map(|node| &self.matched[node].1) {
                None => "set by the rule".into(),
                Some(None) => "copied from the root".into(),
                Some(Some(name)) => format!("copied from ${}", written(name)),
            };
            if !flags.is_empty() {
                self.editor.note(|_| Fact::FlagOrigin { inst, flags, origin: origin() });
            }
        }
    }

    fn inst(&self, node: usize) -> &Inst {
        &self.editor[self.matched[node].0]
    }

    fn reg(&self, place: Place) -> Reg {
        self.inst(place.node).reg(place.operand)
    }

    fn ty(&self, ty: TypeOf) -> Ty {
        match ty {
            TypeOf::Fixed(ty) => ty,
            TypeOf::Operand(place) => self.editor.ty(self.reg(place)),
        }
    }
}
