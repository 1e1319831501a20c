//! Testing an instruction against a pattern.

use std::cell::RefCell;

use gisel_mir::mir::{Function, InstId, Operand, Reg, Traits};
use gisel_mir::num::Int;
use gisel_mir::trace::Fact;

use super::fragment::written;
use super::matcher::{Context, Log, Matcher, Rewrite};
use super::rule::*;

impl Alternative {
    /// What to do to `root`, which has the opcode of this pattern's root, if it matches.
    pub fn try_on(&self, f: &Function, context: &Context, root: InstId) -> Option<Rewrite> {
        Matcher::new(f, context, root).run(self)
    }
}

impl Rule {
    /// Tries the rule on `root`, and tells what matched, or the nearest that it came.
    pub fn explain(&self, f: &Function, context: &Context, root: InstId) -> Result<Log, String> {
        let log = RefCell::default();
        let found = Matcher { log: Some(&log), ..Matcher::new(f, context, root) }.run_any(self);
        let log = log.into_inner();
        if found.is_some() { Ok(log) } else { Err(log.reason()) }
    }
}

impl<'a> Matcher<'a> {
    fn run_any(&self, rule: &Rule) -> Option<Rewrite> {
        let fitting = rule.alternatives.iter().filter(|it| it.root().opcode == self.inst().opcode);
        let mut fitting: Vec<_> = fitting.collect();
        fitting.sort_by_cached_key(|alternative| alternative.rank(self.release));
        fitting.into_iter().find_map(|alternative| {
            let mut matcher =
                Matcher { log: self.log, ..Matcher::new(self.f, self.context, self.root) };
            self.attempt(|| matcher.run(alternative))
        })
    }

    fn run(&mut self, alternative: &'a Alternative) -> Option<Rewrite> {
        self.nodes = &alternative.nodes;
        self.match_node(self.root)?;
        self.insts[1..].iter().try_for_each(|&inst| self.safe_to_fold(inst))?;
        self.record_bindings();
        for guard in &alternative.guards {
            match guard {
                Guard::Cxx(script) => script.test(self)?,
                &Guard::OneUse(place) => self.one_use(self.reg_at(place))?,
                Guard::Rust(_, guard) => guard(self)?,
                Guard::BuiltIn(rule) => self.run_any(rule).map(drop)?,
            }
        }
        match &alternative.action {
            Action::Build(plan) => self.rewrite_by(plan),
            Action::Rust(_, rewrite) => rewrite(self),
            Action::Cxx(script) => script.rewrite(self),
            Action::BuiltIn(rule) => self.run_any(rule),
            Action::Unknown => self.unless(None, || "its C++ cannot run".into()),
        }
    }

    /// Matches `id` against the next node. Nodes are stored in the order that this visits them.
    fn match_node(&mut self, id: InstId) -> Option<()> {
        let (node, inst) = (&self.nodes[self.insts.len()], &self.f[id]);
        self.insts.push(id);
        if !node.required.is_empty() {
            self.has_flags(inst, node.required)?;
        }
        if !node.forbidden.is_empty() {
            let unwanted = inst.flags & node.forbidden;
            self.tell(unwanted.is_empty().then_some(()), |found| match found {
                Some(()) => format!("{} does not have {}", inst.mnemonic(), node.forbidden),
                None => format!("{} must not have {unwanted}", inst.mnemonic()),
            })?;
        }
        let (count, (least, most)) = (inst.operands.len(), node.arity);
        self.unless((least..=most).contains(&count).then_some(()), || {
            let wanted = if count < least { least } else { most };
            format!("{} has {count} operands, not {wanted}", inst.mnemonic())
        })?;
        node.operands
            .iter()
            .zip(&inst.operands)
            .try_for_each(|(test, it)| self.match_operand(test, it))
    }

    fn match_operand(&mut self, test: &OperandTest, operand: &Operand) -> Option<()> {
        let reg = operand.as_reg().unwrap_or(Reg::NONE);
        if let Some(first) = test.same_as.and_then(|place| self.operand_at(place)) {
            let is_same = match first.as_reg() {
                Some(first) => first == reg || self.origin(first) == self.origin(reg),
                None => first == operand,
            };
            let words = || format!("{} is not {}", self.show(operand), self.show(first));
            self.unless(is_same.then_some(()), words)?;
        }
        if let Some(literal) = test.literal {
            let words = || match self.ty(reg).element_bits() {
                ..=64 => format!("{} is not {literal}", self.show(operand)),
                bits => format!(
                    "{} has {bits} bits, and a literal such as {literal} matches at most 64",
                    self.show(operand)
                ),
            };
            self.unless(self.is_literal(operand, literal).then_some(()), words)?;
            self.f.def(reg).inspect(|&def| self.rely_on(def));
        }
        if let Some(ty) = test.ty {
            let words = || format!("{} is {}, not {ty}", self.show(operand), self.ty(reg));
            self.unless((self.ty(reg) == ty).then_some(()), words)?;
        }
        match test.def {
            Some(node) => self.match_node(self.origin_among(&[self.nodes[node].opcode], reg)?),
            None => Some(()),
        }
    }

    fn is_literal(&self, operand: &Operand, literal: i64) -> bool {
        match *operand {
            Operand::Reg(reg, _) => {
                let (width, literal) = (self.ty(reg).element_bits(), i128::from(literal));
                let value = self.f.constant(reg).or_else(|| self.splat(reg));
                let wanted = || Int::signed(width, literal).to_i64();
                value.is_some_and(|value| (1..=64).contains(&width) && value.to_i64() == wanted())
            }
            // LLVM compares the bits unsigned here, so -1 matches only at 64 bits.
            Operand::Int(ref value) => value.to_u64() == Some(literal as u64),
            _ => false,
        }
    }

    /// Whether what `id` does could as well be done at the root.
    fn safe_to_fold(&self, id: InstId) -> Option<()> {
        let inst = &self.f[id];
        let is_local = self.block_of(id) == self.block_of(self.root);
        let pinning = Traits::STORES | Traits::CALL | Traits::EFFECT | Traits::STRICT;
        let can_move = match () {
            () if self.next(id) == Some(self.root) => true,
            () if inst.has(pinning) || (inst.has(Traits::CONVERGENT) && !is_local) => false,
            () if !inst.has(Traits::LOADS) => true,
            () if inst.memory.first().is_some_and(|memory| memory.is_simple()) => {
                return self.load_can_sink(id, self.root, |it| self.f[it].has(Traits::DEBUG));
            }
            () => false,
        };
        self.unless(can_move.then_some(()), || {
            format!("{} cannot be moved to the root", inst.mnemonic())
        })
    }

    fn record_bindings(&self) {
        let Some(log) = self.log else { return };
        for (node, &inst) in self.nodes.iter().zip(&self.insts) {
            for (position, test) in node.operands.iter().enumerate() {
                let (Some(name), None) = (&test.name, test.same_as) else { continue };
                let operands = &self.f[inst].operands[position..];
                let operands = if test.is_variadic { operands } else { &operands[..1] };
                let value: Vec<_> = operands.iter().map(|operand| self.show(operand)).collect();
                let (name, reg) = (written(name).into(), operands[0].as_reg());
                log.borrow_mut().facts.push(Fact::Binding { name, value: value.join(", "), reg });
            }
        }
    }

    pub(super) fn show(&self, operand: &Operand) -> String {
        match operand {
            &Operand::Reg(reg, _) => self.name(reg).to_string(),
            Operand::Imm(value) => value.to_string(),
            Operand::Int(value) => value.to_string(),
            Operand::Float(value) => value.to_string(),
            Operand::Pred(predicate) => predicate.name().into(),
            Operand::Block(block) => format!("%bb.{}", block.index()),
            Operand::Mask(mask) => format!("{mask:?}"),
            Operand::Symbol(symbol) => symbol.name.to_string(),
            Operand::Data(address) => address.item.to_string(),
            Operand::Intrinsic(text) | Operand::Verbatim(text) => text.to_string(),
            Operand::Stack(_) => "a stack object".into(),
        }
    }
}
