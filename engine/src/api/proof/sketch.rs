//! The outline of an input to a rule: its instructions, with no types, flags or numbers yet.
//!
//! The first sketches are the rule's patterns. Others grow from what its code asks of them.

use gisel_mir::mir::{Flags, Opcode, Slot, Ty};
use gisel_passes::pattern::Knowledge;
use gisel_passes::pattern::rule::{Node, OperandTest, Place, Rule};

/// How many registers an instruction that takes any number is given.
const PART_COUNTS: [usize; 2] = [2, 3];

#[derive(Clone, Debug, Default)]
pub struct Sketch {
    /// The root comes first.
    pub insts: Vec<Outline>,
    pub values: Vec<Value>,
    /// How many of its instructions the pattern has. The others were grown.
    pub in_pattern: usize,
}

#[derive(Clone, Debug)]
pub struct Outline {
    pub opcode: Opcode,
    pub required: Flags,
    pub forbidden: Flags,
    pub results: usize,
    pub operands: Vec<(Slot, Operand)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    Value(usize),
    Literal(i64),
    /// Any number, predicate or mask.
    Open,
}

#[derive(Clone, Debug)]
pub struct Value {
    pub name: String,
    pub ty: Option<Ty>,
    pub origin: Origin,
    /// Whether it has one more use than is plain, or none if it is a result of the root.
    pub has_other_uses: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    /// Any value of which this much can be known.
    Input(Vec<Knowledge>),
    Literal(i64),
    Constant {
        is_float: bool,
    },
    Inst(usize),
}

/// Another answer to something that the rule asked, about the values of these names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Wish {
    DefinedBy(String, Opcode),
    Same(String, String),
    Alike(String, String),
    OtherUses(String),
    Knows(String, Knowledge),
}

const ANYTHING: Origin = Origin::Input(Vec::new());

impl Sketch {
    pub fn of_rule(rule: &Rule) -> Vec<Self> {
        let mut sketches = Vec::new();
        for nodes in rule.alternatives.iter().map(|it| &it.nodes) {
            let is_open = |node: &Node| node.opcode.is_variadic() && node.arity.0 != node.arity.1;
            let counts = if nodes.iter().any(is_open) { &PART_COUNTS[..] } else { &[0] };
            sketches.extend(counts.iter().map(|&parts| Self::of_pattern(nodes, parts)));
        }
        sketches
    }

    fn of_pattern(nodes: &[Node], parts: usize) -> Self {
        let (mut sketch, mut values) = (Self::default(), Vec::new());
        for (index, node) in nodes.iter().enumerate() {
            let count = (parts + 1).max(node.operands.len()).clamp(node.arity.0, node.arity.1);
            let (required, forbidden) = (node.required, node.forbidden);
            let mut inst = Outline { required, forbidden, ..Outline::new(node.opcode, count) };
            for (position, (slot, operand)) in inst.operands.iter_mut().enumerate() {
                let test = node.operands.get(position).cloned().unwrap_or_default();
                let (source, place) =
                    (position.checked_sub(inst.results), Place { node: index, operand: position });
                if slot.type_index().is_none() {
                    *operand = test.literal.map_or(Operand::Open, Operand::Literal);
                    continue;
                }
                let name = test.name.as_deref().and_then(plain_name);
                let name = name.unwrap_or_else(|| unused_name(nodes, source));
                let value =
                    sketch.value_at(test.same_as.unwrap_or(place), &test, name, &mut values);
                *operand = Operand::Value(value);
                if source.is_none() {
                    sketch.values[value].origin = Origin::Inst(index);
                }
            }
            sketch.insts.push(inst);
        }
        Self { in_pattern: nodes.len(), ..sketch }
    }

    /// The value whose name first stands at `first`. `places` has that place of each so far.
    fn value_at(
        &mut self,
        first: Place,
        test: &OperandTest,
        name: String,
        places: &mut Vec<Place>,
    ) -> usize {
        let value = places.iter().position(|&it| it == first).unwrap_or_else(|| {
            places.push(first);
            self.add_value(name, ANYTHING)
        });
        let known = &mut self.values[value];
        known.ty = known.ty.or(test.ty);
        if let Some(literal) = test.literal {
            known.origin = Origin::Literal(literal);
        }
        value
    }

    fn add_value(&mut self, wanted: String, origin: Origin) -> usize {
        let numbered = (2..).map(|number| format!("{wanted}{number}"));
        let mut names = [wanted.clone()].into_iter().chain(numbered);
        let name = names.find(|name| self.named(name).is_none()).unwrap_or_default();
        self.values.push(Value { name, ty: None, origin, has_other_uses: false });
        self.values.len() - 1
    }

    fn named(&self, name: &str) -> Option<usize> {
        self.values.iter().position(|value| value.name == name)
    }

    /// The sketches in which `wish` is granted. There are none if it already is, or cannot be.
    pub fn granting(&self, wish: &Wish) -> Vec<Self> {
        let granted = match wish {
            Wish::DefinedBy(name, opcode) => return self.defining(name, *opcode),
            Wish::Same(a, b) => self.joining(a, b).or_else(|| self.joining(b, a)),
            Wish::Alike(a, b) => self.twinning(a, b).or_else(|| self.twinning(b, a)),
            Wish::OtherUses(name) => self.with_other_uses(name),
            Wish::Knows(name, knowledge) => self.knowing(name, *knowledge),
        };
        granted.into_iter().collect()
    }

    fn free_input(&self, name: &str) -> Option<usize> {
        self.named(name).filter(|&value| self.values[value].origin == ANYTHING)
    }

    fn defining(&self, name: &str, opcode: Opcode) -> Vec<Self> {
        let Some(value) = self.free_input(name) else { return Vec::new() };
        if let Opcode::Constant | Opcode::Fconstant = opcode {
            let mut sketch = self.clone();
            sketch.values[value].origin = Origin::Constant { is_float: opcode != Opcode::Constant };
            return vec![sketch];
        }
        let counts = if opcode.is_variadic() { &PART_COUNTS[..] } else { &[0] };
        let outlines = counts.iter().map(|parts| Outline::new(opcode, parts + 1));
        let places = outlines.flat_map(|it| (0..it.results).map(move |place| (it.clone(), place)));
        places.map(|(outline, place)| self.with_definition(value, outline, place)).collect()
    }

    /// `value` is result number `place` of `outline`, whose other registers are new.
    fn with_definition(&self, value: usize, mut outline: Outline, place: usize) -> Self {
        let (mut sketch, defined) = (self.clone(), Origin::Inst(self.insts.len()));
        for (position, (slot, operand)) in outline.operands.iter_mut().enumerate() {
            let stem = &self.values[value].name;
            *operand = match position.checked_sub(outline.results) {
                _ if slot.type_index().is_none() => Operand::Open,
                _ if position == place => Operand::Value(value),
                None => Operand::Value(sketch.add_value(format!("{stem}r"), defined.clone())),
                Some(source) => {
                    Operand::Value(sketch.add_value(stem.clone() + &letter(source), ANYTHING))
                }
            };
        }
        sketch.values[value].origin = defined;
        sketch.insts.push(outline);
        sketch
    }

    fn joining(&self, kept: &str, dropped: &str) -> Option<Self> {
        let (kept, dropped) = (self.named(kept)?, self.free_input(dropped)?);
        if self.feeding(kept).contains(&dropped) {
            return None;
        }
        let mut sketch = self.clone();
        for (_, operand) in sketch.insts.iter_mut().flat_map(|inst| &mut inst.operands) {
            if *operand == Operand::Value(dropped) {
                *operand = Operand::Value(kept);
            }
        }
        Some(sketch)
    }

    /// Defines `twin` as `model` is defined. Two that could be anything become subtractions, which
    /// can have any value and can differ in their flags.
    fn twinning(&self, model: &str, twin: &str) -> Option<Self> {
        let (value, twin_value) = (self.named(model)?, self.free_input(twin)?);
        if self.feeding(value).contains(&twin_value) {
            return None;
        }
        let Origin::Inst(inst) = self.values[value].origin else {
            return self.defining(model, Opcode::Sub).pop()?.twinning(model, twin);
        };
        let mut outline = Some(self.insts[inst].clone()).filter(|it| it.results == 1)?;
        (outline.operands[0].1, outline.required) = (Operand::Value(twin_value), Flags::NONE);
        let mut sketch = self.clone();
        sketch.values[twin_value].origin = Origin::Inst(sketch.insts.len());
        sketch.insts.push(outline);
        Some(sketch)
    }

    fn with_other_uses(&self, name: &str) -> Option<Self> {
        let (value, mut sketch) = (self.named(name)?, self.clone());
        let root = &self.insts[0];
        let used = root.values().take(root.results).filter(|&it| !self.values[it].has_other_uses);
        let would_die = self.values[value].origin == Origin::Inst(0) && used.count() < 2;
        let had = std::mem::replace(&mut sketch.values[value].has_other_uses, true);
        (!had && !would_die).then_some(sketch)
    }

    /// Value tracking looks through instructions, so it is their inputs that must be known.
    fn knowing(&self, name: &str, knowledge: Knowledge) -> Option<Self> {
        let (mut sketch, mut is_new) = (self.clone(), false);
        for value in self.feeding(self.named(name)?) {
            if let Origin::Input(known) = &mut sketch.values[value].origin
                && let Err(place) = known.binary_search(&knowledge)
            {
                known.insert(place, knowledge);
                is_new = true;
            }
        }
        is_new.then_some(sketch)
    }

    /// `value`, and all that it is computed from.
    fn feeding(&self, value: usize) -> Vec<usize> {
        let (mut found, mut next) = (vec![value], 0);
        while let Some(&value) = found.get(next) {
            if let Origin::Inst(inst) = self.values[value].origin {
                let sources: Vec<_> = self.insts[inst].sources().collect();
                found.extend(
                    sources.into_iter().filter(|it| !found.contains(it)).collect::<Vec<_>>(),
                );
            }
            next += 1;
        }
        found
    }

    pub fn grown(&self) -> &[Outline] {
        &self.insts[self.in_pattern..]
    }

    /// What two sketches have in common if they are the same, in whatever order they grew.
    pub fn key(&self) -> Vec<String> {
        let value = |value: usize| match &self.values[value] {
            Value { name, ty, origin: Origin::Inst(_), has_other_uses } => {
                format!("{name} {ty:?} {has_other_uses}")
            }
            other => format!("{other:?}"),
        };
        let operand = |(_, operand): &(Slot, Operand)| match *operand {
            Operand::Value(it) => value(it),
            other => format!("{other:?}"),
        };
        let line = |inst: &Outline| {
            let operands: Vec<_> = inst.operands.iter().map(operand).collect();
            format!("{operands:?} {} {} {}", inst.opcode, inst.required, inst.forbidden)
        };
        let mut lines: Vec<_> = self.insts.iter().map(line).collect();
        lines.sort();
        lines
    }
}

impl Outline {
    /// `count` is how many operands it has, results included, if it takes any number.
    pub fn new(opcode: Opcode, count: usize) -> Self {
        let parts = count.saturating_sub(1).clamp(2, 16);
        let (results, slots) = match opcode {
            Opcode::Copy => (1, vec![Slot::T0; 2]),
            Opcode::UnmergeValues => (parts, [vec![Slot::T0; parts], vec![Slot::T1]].concat()),
            _ if opcode.is_variadic() => (1, [vec![Slot::T0], vec![Slot::T1; parts]].concat()),
            _ => (opcode.info().results.len(), opcode.slots().collect()),
        };
        let operands = slots.into_iter().map(|slot| (slot, Operand::Open)).collect();
        Self { opcode, required: Flags::NONE, forbidden: Flags::NONE, results, operands }
    }

    /// Its registers, results first, each with the index of its type.
    pub fn typed_values(&self) -> impl Iterator<Item = (usize, usize)> + Clone {
        self.operands.iter().filter_map(|&(slot, operand)| match operand {
            Operand::Value(value) => Some((value, slot.type_index()?)),
            _ => None,
        })
    }

    pub fn values(&self) -> impl Iterator<Item = usize> + Clone {
        self.typed_values().map(|(value, _)| value)
    }

    pub fn sources(&self) -> impl Iterator<Item = usize> {
        self.values().skip(self.results)
    }
}

/// For a result or a source that the pattern does not name.
fn unused_name(nodes: &[Node], source: Option<usize>) -> String {
    let name = source.map_or("r".into(), letter);
    let mut names =
        nodes.iter().flat_map(|node| &node.operands).filter_map(|it| it.name.as_deref());
    if names.any(|it| it == name) { name + "0" } else { name }
}

fn letter(index: usize) -> String {
    char::from(b'a' + (index % 17) as u8).into()
}

/// Underscores are left out, so that they can mark the registers that a drawing adds.
fn plain_name(name: &str) -> Option<String> {
    let name: String = name.chars().filter(char::is_ascii_alphanumeric).collect();
    (name.starts_with(char::is_alphabetic) && name != "unused").then_some(name)
}
