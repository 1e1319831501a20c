//! A sketch and its types, as MIR.

use gisel_aarch64::combines::Example;
use gisel_mir::config::Release;
use gisel_mir::mir::ty::{S8, S32, S64, S128};
use gisel_mir::mir::{Flags, Opcode, Slot, Ty};
use gisel_mir::num::{Float, FloatFormat, Int};
use gisel_passes::pattern::Knowledge;

use super::sketch::{Operand, Origin, Sketch};

#[derive(Clone, Copy)]
pub struct Paper<'a> {
    pub name: &'a str,
    pub release: Release,
    pub is_legalized: bool,
    /// Whether code may look at what defines an input, which must then tell it nothing.
    pub hides_inputs: bool,
}

/// Registers are named without their `%`.
#[derive(Default)]
pub struct Drawing {
    pub mir: String,
    /// The registers that may hold anything.
    pub inputs: Vec<String>,
    /// The constants that have a value of their own. Any other stands for every value.
    pub literals: Vec<String>,
    /// For each instruction of the sketch, its first result, if any.
    pub results: Vec<Option<String>>,
}

struct Pen<'a> {
    paper: Paper<'a>,
    sketch: &'a Sketch,
    /// By value.
    types: &'a [Ty],
    lines: Vec<String>,
    is_drawn: Vec<bool>,
    constants: i64,
    drawing: Drawing,
}

/// `types` has the type of each value.
pub fn draw(sketch: &Sketch, types: &[Ty], paper: Paper) -> Drawing {
    let (lines, drawing) = Default::default();
    let is_drawn = vec![false; sketch.values.len()];
    let mut pen = Pen { paper, sketch, types, lines, is_drawn, constants: 0, drawing };
    pen.inst(0);
    let lines: Vec<_> = pen.lines.iter().map(String::as_str).collect();
    let first_results = sketch.insts.iter().map(|it| it.values().take(it.results).next());
    Drawing {
        mir: Example::new(paper.name, &lines, paper.is_legalized).mir,
        results: first_results.map(|value| Some(pen.name(value?).to_owned())).collect(),
        ..pen.drawing
    }
}

impl<'a> Pen<'a> {
    fn name(&self, value: usize) -> &'a str {
        let it = &self.sketch.values[value];
        if it.has_other_uses && it.origin == Origin::Inst(0) { "unused" } else { &it.name }
    }

    fn spelling(&self, ty: Ty) -> Ty {
        ty.in_release(self.paper.release)
    }

    fn read(&self, name: &str, ty: Ty) -> String {
        format!("%{name}({})", self.spelling(ty))
    }

    /// Adds a line, and returns how to read its result.
    fn define(&mut self, name: &str, ty: Ty, definition: &str) -> String {
        self.lines.push(format!("%{name}:_({}) = {definition}", self.spelling(ty)));
        self.read(name, ty)
    }

    fn inst(&mut self, index: usize) {
        let inst = &self.sketch.insts[index];
        inst.values().take(inst.results).for_each(|value| self.is_drawn[value] = true);
        inst.sources().for_each(|value| self.value(value));
        let own = inst.values().next().map_or(S32, |value| self.types[value]);
        let mut texts = Vec::new();
        for (position, &(slot, operand)) in inst.operands.iter().enumerate() {
            texts.push(match operand {
                Operand::Value(it) if position < inst.results => {
                    format!("%{}:_({})", self.name(it), self.spelling(self.types[it]))
                }
                Operand::Value(it) => self.read(self.name(it), self.types[it]),
                Operand::Literal(number) => {
                    let name = inst.values().next().map(|it| self.name(it).to_owned());
                    self.drawing.literals.extend(name);
                    self.number(inst.opcode, slot, own, Some(number))
                }
                Operand::Open => self.number(inst.opcode, slot, own, None),
            });
        }
        let (results, sources) = texts.split_at(inst.results);
        let results = if results.is_empty() { String::new() } else { results.join(", ") + " = " };
        let (flags, memory) = (spaced(inst.required), self.memory(inst.opcode, own));
        self.lines.push(format!("{results}{flags}{} {}{memory}", inst.opcode, sources.join(", ")));
        if index > 0 {
            inst.values().take(inst.results).for_each(|value| self.other_use(value));
        }
    }

    /// What is open gets a plain value, which is where a search starts.
    fn number(&mut self, opcode: Opcode, slot: Slot, ty: Ty, given: Option<i64>) -> String {
        let mut next = || {
            self.constants += 1;
            given.unwrap_or(self.constants)
        };
        match slot {
            Slot::Int => {
                format!("i{} {}", ty.bits(), Int::signed(ty.bits(), next().into()))
            }
            Slot::Float => {
                let format = ty.float_format().unwrap_or(FloatFormat::Single);
                let value = Float::from_f64(format, next() as f64);
                format!("{} {}", format.name(), value.readable_literal(self.paper.release))
            }
            Slot::Pred if opcode == Opcode::Icmp => "intpred(eq)".into(),
            Slot::Pred => "floatpred(oeq)".into(),
            Slot::Mask => format!("shufflemask({})", vec!["0"; ty.lanes() as usize].join(", ")),
            _ if opcode == Opcode::SextInreg || opcode.name().starts_with("G_ASSERT") => "1".into(),
            _ => "0".into(),
        }
    }

    fn memory(&self, opcode: Opcode, ty: Ty) -> String {
        match opcode {
            Opcode::Load => format!(" :: (load ({}))", self.spelling(ty)),
            Opcode::Store => format!(" :: (store ({}))", self.spelling(ty)),
            Opcode::Sextload | Opcode::Zextload => format!(" :: (load ({S8}))"),
            _ => String::new(),
        }
    }

    fn value(&mut self, value: usize) {
        if std::mem::replace(&mut self.is_drawn[value], true) {
            return;
        }
        let (name, ty) = (self.name(value), self.types[value]);
        match self.sketch.values[value].origin {
            Origin::Inst(inst) => return self.inst(inst),
            Origin::Input(ref knowledge) => self.known_input(name, ty, knowledge),
            Origin::Literal(number) => self.splat(name, ty, Some(number)),
            Origin::Constant { is_float } => {
                self.by_lane(name, ty, |pen, name| pen.constant(name, ty.element(), is_float, None))
            }
        };
        self.other_use(value);
    }

    fn other_use(&mut self, value: usize) {
        if self.sketch.values[value].has_other_uses {
            let (name, ty) = (self.name(value), self.types[value]);
            self.define(&format!("{name}_kept"), ty, &format!("COPY {}", self.read(name, ty)));
        }
    }

    fn constant(&mut self, name: &str, ty: Ty, is_float: bool, given: Option<i64>) -> String {
        let (opcode, slot) = match is_float {
            true => (Opcode::Fconstant, Slot::Float),
            false => (Opcode::Constant, Slot::Int),
        };
        self.drawing.literals.extend(given.map(|_| name.to_owned()));
        let number = self.number(opcode, slot, ty, given);
        self.define(name, ty, &format!("{opcode} {number}"))
    }

    fn splat(&mut self, name: &str, ty: Ty, given: Option<i64>) -> String {
        let mut first = None;
        self.by_lane(name, ty, |pen, name| {
            first.get_or_insert_with(|| pen.constant(name, ty.element(), false, given)).clone()
        })
    }

    fn by_lane(
        &mut self,
        name: &str,
        ty: Ty,
        mut lane: impl FnMut(&mut Self, &str) -> String,
    ) -> String {
        if ty.is_vector() { self.vector(name, name, ty, lane) } else { lane(self, name) }
    }

    fn vector(
        &mut self,
        name: &str,
        stem: &str,
        ty: Ty,
        mut lane: impl FnMut(&mut Self, &str) -> String,
    ) -> String {
        let lanes: Vec<_> = (0..ty.lanes()).map(|it| lane(self, &format!("{stem}_{it}"))).collect();
        self.define(name, ty, &format!("G_BUILD_VECTOR {}", lanes.join(", ")))
    }

    /// An assumption is made true by the most general code that value tracking sees through. So a
    /// counterexample that needs one is still an input that llc takes the same step on.
    fn known_input(&mut self, name: &str, ty: Ty, knowledge: &[Knowledge]) -> String {
        let Some((outer, inner)) = knowledge.split_last() else { return self.input(name, ty) };
        let any = self.known_input(&format!("{name}_any"), ty, inner);
        let mut splat = |role, given| self.splat(&format!("{name}_{role}"), ty, given);
        let definition = match outer {
            Knowledge::NeverPoison => format!("G_FREEZE {any}"),
            Knowledge::NeverNan => format!("nnan G_FNEG {any}"),
            Knowledge::PowerOfTwo => format!("G_SHL {}, {any}", splat("one", Some(1))),
            Knowledge::SignBits => format!("G_ASHR {any}, {}", splat("signs", None)),
            Knowledge::KnownBits => {
                let (mask, ones) = (splat("mask", None), splat("ones", None));
                let masked =
                    self.define(&format!("{name}_masked"), ty, &format!("G_AND {any}, {mask}"));
                format!("G_OR {masked}, {ones}")
            }
        };
        self.define(name, ty, &definition)
    }

    fn input(&mut self, name: &str, ty: Ty) -> String {
        self.drawing.inputs.push(name.to_owned());
        if fills_a_register(ty) || !self.paper.hides_inputs {
            return self.argument(name, name, ty);
        }
        let argument = self.argument(&format!("{name}_hidden"), name, ty);
        self.define(name, ty, &format!("G_CONSTANT_FOLD_BARRIER {argument}"))
    }

    /// [`Example`] makes an argument of any register that is read and not defined. What it is
    /// made from is named after `stem`.
    fn argument(&mut self, name: &str, stem: &str, ty: Ty) -> String {
        if fills_a_register(ty) {
            return self.read(name, ty);
        }
        if ty.is_vector() {
            return self.vector(name, stem, ty, |pen, name| pen.argument(name, name, ty.element()));
        }
        let wide = match [S32, S64, S128].into_iter().find(|wide| wide.bits() > ty.bits()) {
            Some(wide) => self.read(&format!("{stem}_wide"), wide.as_integers()),
            None => {
                let count = ty.bits() / S128.bits() + 1;
                let parts =
                    (0..count).map(|it| self.read(&format!("{stem}_{it}"), S128.as_integers()));
                let merge = format!("G_MERGE_VALUES {}", parts.collect::<Vec<_>>().join(", "));
                self.define(&format!("{stem}_wide"), Ty::integer(count * S128.bits()), &merge)
            }
        };
        self.define(name, ty, &format!("G_TRUNC {wide}"))
    }
}

fn fills_a_register(ty: Ty) -> bool {
    match ty.is_vector() {
        true => matches!(ty.bits(), 64 | 128) && !ty.holds_pointers(),
        false => matches!(ty.bits(), 8 | 16 | 32 | 64 | 128),
    }
}

fn spaced(flags: Flags) -> String {
    flags.mir_names().map(|name| format!("{name} ")).collect()
}
