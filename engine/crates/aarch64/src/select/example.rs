//! A function that one pattern matches, made from the pattern itself.
//!
//! A pattern leaves out the types that follow from its others, so those are worked out here.

use std::fmt::Write;

use gisel_mir::config::Release;
use gisel_mir::mir::ty::{I32, I64, P0};
use gisel_mir::mir::{Intrinsic as IntrinsicInfo, Opcode, Opcode::*, Slot, Traits, Ty};
use gisel_mir::num::{Float, FloatFormat};
use gisel_passes::select::pattern::{Complex, Condition, Node, Operation, Pattern, Shape};

/// Tried in turn for an immediate. The last four are floats.
const CONSTANTS: [i64; 8] = [3, 1, 0, 0xff, 0x3c00, 0x3f80_0000, 0x4f00_0000, 0x3ff0 << 48];

pub struct Example {
    pub mir: String,
    /// The flags that its conditions need.
    pub flags: Vec<String>,
}

/// `None` for a hook that has no sample, or a type that does not follow.
pub fn example(name: &str, pattern: &Pattern, release: Release) -> Option<Example> {
    let mut draft =
        Draft { release, body: String::new(), values: 0, inputs: [0; 2], named: Vec::new() };
    let root = &pattern.root;
    match root.class {
        Some(_) => {
            let result = draft.value(root, None, false)?;
            let register = physical(&result, 0)?;
            _ = writeln!(
                draft.body,
                "    ${register} = COPY {}\n    RET_ReallyLR implicit ${register}",
                result.name
            );
        }
        None => {
            draft.operation(pattern.operation(), None)?;
            draft.body += if pattern.operation().opcode.has(Traits::TERMINATOR) {
                ""
            } else {
                "    RET_ReallyLR\n"
            };
        }
    }
    let needed =
        pattern.common.requires.iter().filter(|(name, holds)| *holds && name != "optimizing");
    let flag = |(name, _): &(gisel_mir::mir::Name, bool)| match name.as_str() {
        "big-endian" => "-mtriple=aarch64_be".into(),
        feature => format!("-mattr=+{feature}"),
    };
    let mir = format!(
        "---\nname: {name}\nlegalized: true\nregBankSelected: true\nbody: |\n  bb.0:\n{}...\n",
        draft.body
    );
    Some(Example { mir, flags: needed.map(flag).collect() })
}

#[derive(Clone)]
struct Value {
    name: String,
    ty: Ty,
    is_fpr: bool,
}

struct Draft {
    release: Release,
    body: String,
    values: usize,
    /// How many registers of each bank have been read.
    inputs: [usize; 2],
    /// By the pattern's slot.
    named: Vec<(usize, Value)>,
}

impl Draft {
    /// `hint` and `is_fpr` are what its user expects of it.
    fn value(&mut self, node: &Node, hint: Option<Ty>, is_fpr: bool) -> Option<Value> {
        if let Some((_, earlier)) = self.named.iter().find(|(slot, _)| Some(*slot) == node.slot) {
            return Some(earlier.clone());
        }
        let fitting = hint.filter(|ty| node.class.is_none_or(|class| class.bits() == ty.bits()));
        let ty = fitting
            .filter(|ty| ty.is_pointer())
            .or(stated_type(node))
            .or(fitting)
            .or_else(|| usual_type(node))?;
        let bank = node.class.and_then(|class| class.bank()).map(|bank| bank.holds_vectors());
        let is_general =
            node.operation().is_some_and(|it| matches!(it.opcode, Zextload | Sextload));
        let is_fpr = bank.unwrap_or(
            ty.is_vector() || ty.holds_floats() || is_fpr && !ty.is_pointer() && !is_general,
        );
        let value = match &node.shape {
            Shape::Any | Shape::OrZero(_) => self.input(ty, is_fpr)?,
            Shape::Literal(_) | Shape::Immediate(_) => self.constant(ty, number(node)?),
            Shape::Complex(complex) => self.sample(complex, ty)?,
            Shape::Operation(operation) => self.operation(operation, Some((ty, is_fpr)))?,
        };
        self.named.extend(node.slot.map(|slot| (slot, value.clone())));
        Some(value)
    }

    fn operation(&mut self, operation: &Operation, result: Option<(Ty, bool)>) -> Option<Value> {
        let Operation { mut opcode, condition, operands, .. } = operation.clone();
        let (ty, is_fpr) = result.unwrap_or_default();
        let (mut texts, mut flags, mut first) = (Vec::new(), String::new(), None);
        let intrinsic = if let Condition::Intrinsic(name, _) = &condition {
            Some(IntrinsicInfo::named(name, self.release)?)
        } else {
            None
        };
        for (at, node) in operands.iter().enumerate() {
            let is_written =
                intrinsic.and_then(|it| it.parameters().nth(at)).is_some_and(|it| it.is_immediate);
            texts.push(match slot(opcode, at) {
                Slot::Int => format!("i{} {}", ty.bits(), number(node)?),
                Slot::Float => self.float(ty, number(node)?)?,
                Slot::Block => "%bb.0".into(),
                slot if is_written
                    || matches!(slot, Slot::Imm | Slot::Other)
                        && opcode != Ext
                        && intrinsic.is_none() =>
                {
                    number(node)?.to_string()
                }
                _ => {
                    let value = self.value(
                        node,
                        operand_type(operation, at, ty),
                        is_fpr || opcode == Store,
                    )?;
                    first.get_or_insert(value.ty);
                    value.name
                }
            });
        }
        let mut memory = String::new();
        match &condition {
            Condition::None => {}
            Condition::Compares(predicate) => {
                texts.insert(0, format!("intpred({})", predicate.name()))
            }
            Condition::Flagged(flag) => flags = format!("{flag} "),
            Condition::Intrinsic(name, bytes) => {
                opcode = intrinsic?.opcode();
                texts.insert(0, format!("intrinsic(@{name})"));
                let verb = if operands.len() > 1 { "store" } else { "load" };
                memory.extend(
                    (*bytes > 0).then(|| format!(" :: (volatile {verb} (s{}))", bytes * 8)),
                );
            }
            Condition::Accesses { bytes, orderings } => {
                let whole = if opcode == Store { first? } else { ty };
                let moved = if *bytes == 0 { whole } else { Ty::integer(bytes * 8) };
                let verbs = [(Traits::LOADS, "load "), (Traits::STORES, "store ")];
                let verbs: String =
                    verbs.iter().filter(|it| opcode.has(it.0)).map(|it| it.1).collect();
                let ordering =
                    orderings.first()?.map_or(String::new(), |it| format!("{} ", it.name()));
                let failure = if opcode == AtomicCmpxchg { "monotonic " } else { "" };
                memory =
                    format!(" :: ({verbs}{ordering}{failure}({}))", moved.in_release(self.release));
            }
        }
        let text = format!("{flags}{} {}{memory}", opcode.name_in(self.release), texts.join(", "));
        if result.is_some() {
            return Some(self.define(ty, is_fpr, &text));
        }
        _ = writeln!(self.body, "    {text}");
        Some(Value { name: String::new(), ty, is_fpr })
    }

    /// Code that a hook folds.
    fn sample(&mut self, complex: &Complex, ty: Ty) -> Option<Value> {
        let number = i64::from(complex.hook.1);
        let with = |draft: &mut Self, opcode: Opcode, value: Value, constant| {
            let constant = draft.constant(if opcode == And { value.ty } else { I64 }, constant);
            draft.define(value.ty, false, &format!("{opcode} {}, {}", value.name, constant.name))
        };
        Some(match &*complex.hook_name {
            "arithmetic_immediate" => self.constant(ty, 40),
            "negated_immediate" => self.constant(ty, -40),
            "shifted" | "shifted_or_rotated" => {
                self.input(ty, false).map(|it| with(self, Lshr, it, 3))?
            }
            "extended" => self.input(ty, false).map(|it| with(self, And, it, 0xff))?,
            "clear_from" => {
                self.input(ty, false).map(|it| with(self, And, it, (1 << (number - 1)) - 1))?
            }
            "scaled_offset" => {
                self.input(P0, false).map(|it| with(self, PtrAdd, it, 3 * number))?
            }
            "unscaled_offset" => self.input(P0, false).map(|it| with(self, PtrAdd, it, -3))?,
            "register_offset" | "extended_offset" => {
                let is_word = complex.hook_name == "extended_offset";
                let (base, mut index) =
                    (self.input(P0, false)?, self.input(if is_word { I32 } else { I64 }, false)?);
                if is_word {
                    index = self.define(I64, false, &format!("G_SEXT {}", index.name));
                }
                self.define(P0, false, &format!("G_PTR_ADD {}, {}", base.name, index.name))
            }
            "high_half" => {
                let whole = self.input(ty.with_lanes(ty.lanes() * 2), true)?.name;
                match ty.is_vector() && self.release.has_typed_scalars() {
                    true => self.define(
                        ty,
                        true,
                        &format!("G_EXTRACT_SUBVECTOR {whole}, {}", ty.lanes()),
                    ),
                    false => {
                        _ = write!(
                            self.body,
                            "    %low{}:fpr({}),",
                            self.values,
                            ty.in_release(self.release)
                        );
                        self.define(ty, true, &format!("G_UNMERGE_VALUES {whole}"))
                    }
                }
            }
            "all_zeros" => self.repeated(ty, 0)?,
            "all_ones" => self.repeated(ty, -1)?,
            "left_shift_amount" => self.repeated(ty, 3)?,
            _ => return None,
        })
    }

    fn repeated(&mut self, ty: Ty, number: i64) -> Option<Value> {
        let lane = match ty.holds_floats() {
            true => self.define(
                ty.element(),
                true,
                &format!("G_FCONSTANT {}", self.float(ty.element(), number)?),
            ),
            false => self.constant(ty.element(), number),
        };
        Some(self.define(
            ty,
            true,
            &format!("G_BUILD_VECTOR {}", vec![lane.name; ty.lanes() as usize].join(", ")),
        ))
    }

    fn float(&self, ty: Ty, bits: i64) -> Option<String> {
        let format = FloatFormat::of_width(ty.bits())?;
        Some(format!(
            "{} {}",
            format.name(),
            Float::from_bits(format, (bits as u64).into()).literal(self.release)
        ))
    }

    fn constant(&mut self, ty: Ty, number: i64) -> Value {
        self.define(ty, false, &format!("G_CONSTANT i{} {number}", ty.bits()))
    }

    fn input(&mut self, ty: Ty, is_fpr: bool) -> Option<Value> {
        let count = &mut self.inputs[usize::from(is_fpr)];
        let register = physical(
            &Value { name: String::new(), ty, is_fpr },
            std::mem::replace(count, *count + 1),
        )?;
        Some(self.define(ty, is_fpr, &format!("COPY ${register}")))
    }

    fn define(&mut self, ty: Ty, is_fpr: bool, text: &str) -> Value {
        let (name, bank) = (format!("%{}", self.values), if is_fpr { "fpr" } else { "gpr" });
        _ = writeln!(
            self.body,
            "    {name}:{bank}({}) = {}",
            ty.in_release(self.release),
            text.trim_end()
        );
        self.values += 1;
        Value { name, ty, is_fpr }
    }
}

fn physical(value: &Value, number: usize) -> Option<String> {
    let letters = if value.is_fpr {
        &[(8, 'b'), (16, 'h'), (32, 's'), (64, 'd'), (128, 'q')][..]
    } else {
        &[(32, 'w'), (64, 'x')]
    };
    let (_, letter) = letters.iter().find(|(bits, _)| *bits == value.ty.bits())?;
    (number < 8).then(|| format!("{letter}{number}"))
}

fn number(node: &Node) -> Option<i64> {
    match &node.shape {
        Shape::Literal(value) => Some(*value),
        Shape::Immediate(immediate) => {
            let lowest = immediate.range.as_ref().map(|range| *range.start());
            CONSTANTS.into_iter().chain(lowest).find(|&value| immediate.encode(value).is_some())
        }
        _ => None,
    }
}

fn slot(opcode: Opcode, operand: usize) -> Slot {
    let slots = opcode.info().operands.iter().filter(|&&slot| slot != Slot::Pred);
    slots.copied().nth(operand).unwrap_or(Slot::Rest)
}

/// AArch64's opcodes that say nothing true about their types.
fn widens(opcode: Opcode) -> bool {
    matches!(opcode, Smull | Umull | Pmull | Saddlp | Uaddlp | Saddlv | Uaddlv)
}

/// What a node says of its type, itself or through an operand that must have the same.
fn stated_type(node: &Node) -> Option<Ty> {
    let shared = || {
        let Operation { opcode, operands, .. } =
            node.operation().filter(|it| !widens(it.opcode))?;
        let is_duplane = matches!(opcode, Duplane8 | Duplane16 | Duplane32 | Duplane64);
        let alike = operands
            .iter()
            .enumerate()
            .filter(|&(at, _)| slot(*opcode, at) == Slot::T0 && !is_duplane);
        alike.into_iter().find_map(|(_, operand)| stated_type(operand))
    };
    node.ty.or_else(shared)
}

/// The type that such a node has where nothing says otherwise.
fn usual_type(node: &Node) -> Option<Ty> {
    let Some(Operation { opcode, operands, .. }) = node.operation() else {
        let bits = node.class.map_or(64, |class| class.bits());
        let is_vector =
            bits >= 64 && node.class.and_then(|it| it.bank()).is_some_and(|it| it.holds_vectors());
        return Some(if is_vector { Ty::vector(bits / 32, I32) } else { Ty::integer(bits) });
    };
    let first = operands
        .iter()
        .find_map(|it| stated_type(it).or_else(|| it.operation().and_then(|_| usual_type(it))));
    let Some(first) = first else {
        return usual_type(&Node { class: node.class, ..Node::default() });
    };
    let (lane, bits) = (first.element_bits(), node.class.map(|class| class.bits()));
    let is_integer = bits.is_some() && !node.class?.bank()?.holds_vectors();
    Some(match (opcode, bits) {
        (_, Some(bits)) if is_integer => Ty::integer(bits),
        (ExtractVectorElt, _) => first.element(),
        (Saddlp | Uaddlp, _) => first.with_element_bits(lane * 2).with_lanes(first.lanes() / 2),
        (Saddlv | Uaddlv, _) => {
            Ty::vector(if lane == 32 { 2 } else { 4 }, Ty::integer(lane.max(16) * 2))
        }
        (ConcatVectors, _) => first.with_lanes(first.lanes() * 2),
        (Sext | Zext | Anyext | Fpext | Smull | Umull | Pmull, _) => {
            first.with_element_bits(lane * 2)
        }
        (Trunc | TruncSsatS | TruncSsatU | TruncUsatU | Fptrunc | FptruncOdd, _) => {
            first.with_element_bits(lane / 2)
        }
        (_, Some(bits)) if bits <= lane || bits < 64 => first.element().with_element_bits(bits),
        (_, Some(bits)) => first.with_element_bits(bits / first.lanes()),
        (_, None) => first,
    })
}

/// What follows for an operand from the result's type, and from the operands beside it.
fn operand_type(operation: &Operation, at: usize, result: Ty) -> Option<Ty> {
    let Operation { opcode, operands, condition, .. } = operation;
    let is_address = match (opcode, condition) {
        (Store | Aarch64Prefetch, _) => at == 1,
        (Intrinsic, _) => operands[at].class.is_some_and(|class| class.name() == "gpr64sp"),
        (Brindirect | Ptrmask, _) | (_, Condition::Accesses { .. }) => at == 0,
        _ => false,
    };
    let is_constant = matches!(operands[at].shape, Shape::Literal(_) | Shape::Immediate(_));
    let beside = || {
        let alike = operands.iter().enumerate().filter(|&(other, _)| {
            *opcode == Intrinsic || slot(*opcode, other) == slot(*opcode, at)
        });
        alike.into_iter().filter_map(|(_, operand)| stated_type(operand)).last()
    };
    match opcode {
        _ if is_address => Some(P0),
        Dup | Ext if is_constant => Some(if result.element_bits() == 64 { I64 } else { I32 }),
        Intrinsic if is_constant => Some(I32),
        Dup => Some(result.element()),
        InsertVectorElt if at == 1 => Some(result.element()),
        ConcatVectors => Some(result.with_lanes(result.lanes() / 2)),
        Shl | Lshr | Ashr if result.is_vector() => Some(result),
        _ if slot(*opcode, at) == Slot::T0 && !widens(*opcode) && result.is_some() => Some(result),
        _ if is_constant => Some(I64),
        _ => beside(),
    }
}
