//! Inputs made from a rule's match pattern, so that the rule can be checked with no MIR at hand.

use std::fmt::Write;

use gisel_aarch64::combines::Example;
use gisel_check::semantics::notation::{gives_float, takes_float};
use gisel_mir::analysis::verify;
use gisel_mir::diag::Diagnostic;
use gisel_mir::mir::ty::{P0, S1, S8, S16, S32, S64, V2S32};
use gisel_mir::mir::{Flags, Opcode, Predicate, Slot, Ty};
use gisel_mir::num::{Float, FloatFormat};
use gisel_mir::text::parse_function;
use gisel_passes::pattern::rule::{Node, Place, Rule};

/// One way to fill in a pattern.
pub struct Instance {
    /// The root's type and flags, and any on another instruction: "s32 nuw, nsw G_SHL".
    pub label: String,
    /// Instructions, in the form that [`Example`] grows into a function.
    pub lines: Vec<String>,
}

/// What the constants that a pattern leaves open are given, each starting one further along.
const NUMBERS: [i64; 8] = [1, 2, 0, -1, 3, 4, 7, -128];
const FLOATS: [f64; 6] = [1.0, 0.0, -0.0, 2.0, f64::INFINITY, f64::NAN];
/// The most alternatives to fill in, and the most typings to try for each type.
const ALTERNATIVES: usize = 24;
const TYPINGS: u32 = 300;

/// The plainest come first.
pub fn instances(rule: &Rule) -> Vec<Instance> {
    let mut found = Vec::new();
    for alternative in rule.alternatives.iter().take(ALTERNATIVES) {
        let shape = Shape::new(&alternative.nodes);
        let mut typings: Vec<Vec<Ty>> = Vec::new();
        for base in [S32, S8, S64, V2S32] {
            let base = if base == S8 && shape.holds_float(0) { S16 } else { base };
            let mut types = Vec::new();
            if shape.assign(base, &mut types, &mut TYPINGS.clone()) && !typings.contains(&types) {
                typings.push(types);
            }
        }
        // A guard may want an operand to be a constant.
        let leaves = shape.leaves().filter(|_| !alternative.guards.is_empty());
        let constants =
            leaves.flat_map(|leaf| (0..NUMBERS.len()).map(move |turn| (turn, Some(leaf))));
        let fillings = (0..shape.variants()).map(|turn| (turn, None)).chain(constants);
        for (rank, (turn, constant)) in fillings.enumerate() {
            for types in &typings {
                let instance = |flags: Vec<Flags>| {
                    (rank, shape.instance(types, &flags, Filling { turn, constant }))
                };
                found.extend(shape.flag_sets().into_iter().map(instance));
            }
        }
    }
    found.sort_by_key(|&(rank, _)| rank);
    found.into_iter().map(|(_, instance)| instance).collect()
}

/// How to fill in what a pattern leaves open.
#[derive(Clone, Copy, Default)]
struct Filling {
    /// Which of the constants and predicates to take.
    turn: usize,
    /// A register that is a constant, though the pattern does not ask for one.
    constant: Option<Place>,
}

/// A pattern's operands, grouped by which must have the same type.
struct Shape<'a> {
    nodes: &'a [Node],
    /// For each node, each operand's slot and the group of its type.
    operands: Vec<Vec<(Slot, usize)>>,
    /// For each group, the type that the pattern gives it.
    fixed: Vec<Option<Ty>>,
}

impl<'a> Shape<'a> {
    fn new(nodes: &'a [Node]) -> Self {
        let mut operands: Vec<Vec<(Slot, usize)>> = Vec::new();
        for (index, node) in nodes.iter().enumerate() {
            operands.push(
                slots(node)
                    .into_iter()
                    .map(|slot| (slot, 3 * index + slot.type_index().unwrap_or(0)))
                    .collect(),
            );
        }
        let mut merge = |a: Place, b: Place| {
            let group = |place: Place| operands[place.node].get(place.operand).map(|it| it.1);
            if let (Some(a), Some(b)) = (group(a), group(b)) {
                operands
                    .iter_mut()
                    .flatten()
                    .filter(|it| it.1 == a.max(b))
                    .for_each(|it| it.1 = a.min(b));
            }
        };
        for (node, Node { operands: tests, .. }) in nodes.iter().enumerate() {
            for (operand, test) in tests.iter().enumerate() {
                let defined = test.def.map(|node| Place { node, operand: 0 });
                test.same_as
                    .or(defined)
                    .into_iter()
                    .for_each(|other| merge(Place { node, operand }, other));
            }
        }
        let mut groups = Vec::new();
        for (_, group) in operands.iter_mut().flatten() {
            groups.extend((!groups.contains(group)).then_some(*group));
            *group = groups.iter().position(|it| it == group).unwrap_or(0);
        }
        let mut fixed = vec![None; groups.len()];
        for (node, operands) in nodes.iter().zip(&operands) {
            for (test, &(_, group)) in
                node.operands.iter().zip(operands).filter(|(_, it)| is_register(it.0))
            {
                fixed[group] = test.ty.or(fixed[group]);
            }
        }
        Self { nodes, operands, fixed }
    }

    /// Extends `types` to every group, in the first way that makes each instruction valid.
    fn assign(&self, base: Ty, types: &mut Vec<Ty>, fuel: &mut u32) -> bool {
        let group = types.len();
        let Some(fixed) = self.fixed.get(group) else { return true };
        let (bits, lanes) = (base.element_bits(), base.lanes());
        let resized =
            [2 * bits, bits / 2, 4 * bits, bits / 4].map(|bits| base.with_element_bits(bits));
        let reshaped = [base.with_lanes(2 * lanes), base.element(), Ty::scalar(base.bits())];
        let mut candidates = [&[base][..], &resized, &reshaped].concat();
        if let Some(natural) = self.natural_type(group, base) {
            candidates.insert(0, natural);
        }
        candidates.retain(|ty| {
            !self.holds_float(group) || FloatFormat::of_width(ty.element_bits()).is_some()
        });
        for ty in fixed.map_or(candidates, |ty| vec![ty]) {
            let Some(left) = fuel.checked_sub(1) else { return false };
            *fuel = left;
            types.push(ty);
            let is_complete =
                |&node: &usize| self.operands[node].iter().map(|it| it.1).max() == Some(group);
            let is_valid =
                (0..self.nodes.len()).filter(is_complete).all(|node| self.is_valid(node, types));
            if is_valid && self.assign(base, types, fuel) {
                return true;
            }
            types.pop();
        }
        false
    }

    /// The verifier lets a condition or an index have any width, but people expect these.
    fn natural_type(&self, group: usize, base: Ty) -> Option<Ty> {
        use Opcode::*;
        let places = self.nodes.iter().zip(&self.operands);
        let mut places =
            places.flat_map(|(node, operands)| operands.iter().map(move |it| (node.opcode, *it)));
        places.find_map(|(opcode, (slot, own))| match (opcode, slot) {
            _ if own != group => None,
            (Icmp | Fcmp | IsFpclass | Brcond, Slot::T0) | (Select, Slot::T1) => {
                Some(base.with_element(S1))
            }
            (Uaddo | Saddo | Usubo | Ssubo | Umulo | Smulo, Slot::T1) => {
                Some(base.with_element(S1))
            }
            (Uadde | Sadde | Usube | Ssube, Slot::T1) => Some(base.with_element(S1)),
            (PtrAdd | Ptrmask | Inttoptr, Slot::T0) | (Ptrtoint, Slot::T1) => {
                Some(base.with_element(P0))
            }
            (Load | Sextload | Zextload | Store, Slot::T1) => Some(P0),
            (PtrAdd, Slot::T1) => Some(base.with_element(S64)),
            (ExtractVectorElt | InsertVectorElt, Slot::T2) => Some(S64),
            _ => None,
        })
    }

    fn holds_float(&self, group: usize) -> bool {
        let is_float = |node: &Node, slot: Slot| match slot.type_index() {
            Some(0) => gives_float(node.opcode),
            _ => slot == Slot::T1 && takes_float(node.opcode),
        };
        let mut nodes = self.nodes.iter().zip(&self.operands);
        nodes.any(|(node, operands)| {
            operands.iter().any(|&(slot, own)| own == group && is_float(node, slot))
        })
    }

    fn is_valid(&self, node: usize, types: &[Ty]) -> bool {
        let mut lines = Vec::new();
        let line = self.line(node, types, Flags::NONE, Filling::default(), &mut lines);
        lines.push(line);
        let lines: Vec<&str> = lines.iter().map(String::as_str).collect();
        let function = parse_function(&Example::new("f", &lines, false).mir);
        function.is_ok_and(|function| !verify(&function).iter().any(Diagnostic::is_error))
    }

    /// The registers that may be anything.
    fn leaves(&self) -> impl Iterator<Item = Place> {
        let places = |(node, it): (usize, &Node)| {
            (results(it)..it.operands.len()).map(move |operand| Place { node, operand })
        };
        self.nodes.iter().enumerate().flat_map(places).filter(|place| {
            let (test, slot) = (
                &self.nodes[place.node].operands[place.operand],
                self.operands[place.node].get(place.operand),
            );
            slot.is_some_and(|it| is_register(it.0))
                && (test.literal, test.def, test.same_as) == (None, None, None)
        })
    }

    fn instance(&self, types: &[Ty], flags: &[Flags], filling: Filling) -> Instance {
        let mut constants = Vec::new();
        let line = |node: usize| self.line(node, types, flags[node], filling, &mut constants);
        let code: Vec<_> = (0..self.nodes.len()).rev().map(line).collect();
        let root = format!("{} {}", types.first().unwrap_or(&S32), flags[0]);
        let others = self.nodes.iter().zip(flags).skip(1).filter(|(_, flags)| !flags.is_empty());
        let others = others.map(|(node, flags)| format!(", {flags} {}", node.opcode));
        let label = [root.trim_end().to_string()].into_iter().chain(others).collect();
        Instance { label, lines: [constants, code].concat() }
    }

    /// How many ways to fill in what is neither a register nor given.
    fn variants(&self) -> usize {
        let open = self.nodes.iter().zip(&self.operands).flat_map(|(node, operands)| {
            node.operands
                .iter()
                .zip(operands)
                .filter(|(test, _)| test.literal.is_none())
                .map(|(_, it)| it.0)
        });
        let count = |slot| match slot {
            Slot::Pred => 14,
            Slot::Int | Slot::Float | Slot::Imm | Slot::Mask => NUMBERS.len(),
            _ => 1,
        };
        open.map(count).max().unwrap_or(1)
    }

    /// The flags of each node: none that the pattern does not ask for, then one node at a time with
    /// each flag and with all, and last every node with all.
    fn flag_sets(&self) -> Vec<Vec<Flags>> {
        let allowed = |node: &Node| (node.opcode.info().flags - node.forbidden) | node.required;
        let least: Vec<_> = self.nodes.iter().map(|node| node.required).collect();
        let with = |index: usize, flags: Flags| {
            let mut set = least.clone();
            set[index] |= flags;
            set
        };
        let on_one = self.nodes.iter().enumerate().flat_map(|(index, node)| {
            allowed(node).iter().chain([allowed(node)]).map(move |flags| with(index, flags))
        });
        let sets = [least.clone()].into_iter().chain(on_one);
        let mut found = Vec::new();
        for set in sets.chain([self.nodes.iter().map(allowed).collect()]) {
            found.extend((!found.contains(&set)).then_some(set));
        }
        found
    }

    /// One instruction. The constants that it reads are added to `constants`.
    fn line(
        &self,
        index: usize,
        types: &[Ty],
        flags: Flags,
        filling: Filling,
        constants: &mut Vec<String>,
    ) -> String {
        let node = &self.nodes[index];
        let own_type = self.operands[index].first().map_or(S32, |it| types[it.1]);
        let mut texts = Vec::new();
        for (operand, &(slot, group)) in self.operands[index].iter().enumerate() {
            let (place, test) = (Place { node: index, operand }, node.operands.get(operand));
            let first = test.and_then(|test| test.same_as).unwrap_or(place);
            let (literal, turn) =
                (test.and_then(|test| test.literal), filling.turn + first.node * filling.turn / 2);
            let number = literal.unwrap_or(NUMBERS[turn % NUMBERS.len()]);
            let real = literal.map_or(FLOATS[turn % FLOATS.len()], |it| it as f64);
            let (name, ty) = (self.name(place), types[group]);
            texts.push(match slot {
                Slot::Int => format!("i{} {number}", own_type.bits()),
                Slot::Float => float(own_type, real),
                Slot::Imm => number.unsigned_abs().to_string(),
                Slot::Pred => predicate(node.opcode, literal, turn),
                Slot::Mask => {
                    let lanes =
                        (0..own_type.lanes() as usize).map(|lane| ((lane + turn) % 4).to_string());
                    format!("shufflemask({})", lanes.collect::<Vec<_>>().join(", "))
                }
                _ if operand < results(node) => format!("{name}:_({ty})"),
                _ => {
                    let definition = match literal.is_none() && self.holds_float(group) {
                        true => format!("G_FCONSTANT {}", float(ty.element(), real)),
                        false => format!("G_CONSTANT i{} {number}", ty.element_bits()),
                    };
                    if literal.is_some() || filling.constant == Some(place) {
                        constants.extend(splat(&name, ty, &definition));
                    }
                    format!("{name}({ty})")
                }
            });
        }
        let (defined, read) = texts.split_at(results(node).min(texts.len()));
        let mut line = if defined.is_empty() { String::new() } else { defined.join(", ") + " = " };
        flags.mir_names().for_each(|flag| _ = write!(line, "{flag} "));
        _ = write!(line, "{} {}", node.opcode, read.join(", "));
        if let Some(access) =
            [(node.opcode.is_load(), "load"), (node.opcode == Opcode::Store, "store")]
                .iter()
                .find(|it| it.0)
        {
            let extends = matches!(node.opcode, Opcode::Sextload | Opcode::Zextload);
            _ = write!(line, " :: ({} ({}))", access.1, if extends { S8 } else { own_type });
        }
        line.trim_end().into()
    }

    /// The pattern's own name for an operand, as far as it is letters and digits.
    fn name(&self, place: Place) -> String {
        let test = self.nodes[place.node].operands.get(place.operand);
        let usable = |name: &&gisel_mir::mir::Name| {
            name.starts_with(char::is_alphabetic)
                && name.chars().all(|it| it.is_ascii_alphanumeric())
        };
        match test.map(|test| (test.name.as_ref().filter(usable), test.same_as, test.def)) {
            Some((Some(name), ..)) => format!("%{name}"),
            Some((_, Some(first), _)) if first != place => self.name(first),
            Some((_, _, Some(node))) if node > place.node => format!("%v{node}x0"),
            _ if place.operand == 0 => format!("%v{}x0", place.node),
            _ => format!("%v{}x{}", place.node, place.operand),
        }
    }
}

fn is_register(slot: Slot) -> bool {
    slot.type_index().is_some()
}

fn results(node: &Node) -> usize {
    match node.opcode {
        Opcode::UnmergeValues => slots(node).len() - 1,
        opcode => opcode.info().results.len(),
    }
}

/// The slot of each operand. An opcode that takes any number has at least two.
fn slots(node: &Node) -> Vec<Slot> {
    let count = node.operands.len().max(node.arity.0).clamp(3, 17);
    match node.opcode {
        Opcode::Copy => vec![Slot::T0; 2],
        Opcode::UnmergeValues => [vec![Slot::T0; count - 1], vec![Slot::T1]].concat(),
        opcode if opcode.is_variadic() => [vec![Slot::T0], vec![Slot::T1; count - 1]].concat(),
        opcode => opcode.slots().collect(),
    }
}

fn splat(name: &str, ty: Ty, definition: &str) -> Vec<String> {
    let scalar = |name: &str| format!("{name}:_({}) = {definition}", ty.element());
    if !ty.is_vector() {
        return vec![scalar(name)];
    }
    let lanes = vec![format!("{name}lane"); ty.lanes() as usize];
    vec![scalar(&lanes[0]), format!("{name}:_({ty}) = G_BUILD_VECTOR {}", lanes.join(", "))]
}

fn float(ty: Ty, value: f64) -> String {
    let format = FloatFormat::of_width(ty.bits()).unwrap_or(FloatFormat::Single);
    format!("{:?}", Float::from_f64(format, value))
}

/// LLVM numbers the float predicates from 0 and the integer ones from 32.
fn predicate(opcode: Opcode, literal: Option<i64>, turn: usize) -> String {
    let (kind, first, count) =
        if opcode == Opcode::Icmp { ("int", 16, 10) } else { ("float", 1, 14) };
    let given = literal.and_then(|it| {
        Predicate::ALL.get(usize::try_from(if it < 32 { it } else { it - 16 }).ok()?)
    });
    format!("{kind}pred({})", given.unwrap_or(&Predicate::ALL[first + turn % count]).name())
}
