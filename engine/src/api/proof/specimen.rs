//! An input to a rule, with the places in it that may hold something else.

use gisel_mir::analysis::{verify, verify_meaning};
use gisel_mir::config::Release;
use gisel_mir::diag::Diagnostic;
use gisel_mir::mir::{Flags, Function, Inst, InstId, Opcode, Operand, Predicate, Reg, RegName};
use gisel_mir::num::{Float, Int};
use gisel_mir::text::{parse_function_for, readable_body};

use super::drawing::Drawing;
use super::sketch::Sketch;

const BODY: &str = "body: |\n";
/// The classes of floats are a mask of ten bits.
const FLOAT_CLASSES: usize = 1 << 10;

/// Some of a specimen's free flags, a bit for each.
pub type FlagSet = u128;

pub type OperandTest = fn(&Operand) -> bool;

#[derive(Clone)]
pub struct Specimen {
    /// The text before the function's blocks.
    head: String,
    pub function: Function,
    pub root: InstId,
    /// The root and what feeds it, up to the registers that may hold anything.
    pub insts: Vec<InstId>,
    pub inputs: Vec<Reg>,
    /// The constants that stand for every value.
    pub constants: Vec<InstId>,
    /// Each flag that an instruction may have or lack.
    pub flags: Vec<(InstId, Flags)>,
    choices: Vec<Choice>,
}

/// A predicate, an immediate, or a lane of a mask.
#[derive(Clone, Copy)]
struct Choice {
    inst: InstId,
    position: usize,
    lane: usize,
    count: usize,
}

impl Specimen {
    /// `None` if it is not valid MIR.
    pub fn drawn(sketch: &Sketch, drawing: &Drawing, release: Release) -> Option<Self> {
        let function = valid(&drawing.mir, release)?;
        let regs = |names: &[String]| names.iter().filter_map(|it| named(&function, it)).collect();
        let (inputs, literals): (Vec<_>, Vec<_>) = (regs(&drawing.inputs), regs(&drawing.literals));
        let find = |index: usize| match &drawing.results[index] {
            Some(name) => function.def(named(&function, name)?),
            None => function
                .insts()
                .filter(|&it| function[it].opcode == sketch.insts[index].opcode)
                .last(),
        };
        let outlined: Vec<_> = (0..sketch.insts.len()).map(find).collect::<Option<_>>()?;
        let mut specimen = Self::new(&drawing.mir, function, outlined[0], &[], inputs);
        specimen.constants.retain(|&it| !literals.contains(&specimen.function[it].result()));
        for (&inst, outline) in outlined.iter().zip(&sketch.insts) {
            specimen.free_flags(inst, outline.forbidden);
        }
        Some(specimen)
    }

    /// `function` is what `text` says, and a rule has been seen to match `matched` in it.
    pub fn seen(text: &str, function: Function, root: InstId, matched: &[InstId]) -> Self {
        let is_argument = |it: &Inst| it.sources().any(|reg| !function.is_virtual(reg));
        let copies = function.insts().map(|id| &function[id]).filter(|it| is_argument(it));
        let inputs = copies.flat_map(Inst::results).collect();
        let mut specimen = Self::new(text, function, root, matched, inputs);
        specimen.insts.clone().into_iter().for_each(|inst| specimen.free_flags(inst, Flags::NONE));
        specimen
    }

    fn new(text: &str, f: Function, root: InstId, matched: &[InstId], inputs: Vec<Reg>) -> Self {
        let (mut waiting, mut insts) = ([matched, &[root]].concat(), Vec::new());
        while let Some(inst) = waiting.pop() {
            if !insts.contains(&inst) {
                insts.push(inst);
                let computed =
                    f[inst].sources().filter(|it| f.is_virtual(*it) && !inputs.contains(it));
                waiting.extend(computed.rev().filter_map(|reg| f.def(reg)));
            }
        }
        let has_number = |&id: &InstId| f[id].int().is_some() || f[id].float().is_some();
        Self {
            head: text.split_inclusive(BODY).next().unwrap_or_default().into(),
            constants: f.insts().filter(|it| insts.contains(it)).filter(has_number).collect(),
            choices: insts.iter().flat_map(|&inst| choices_in(&f, inst)).collect(),
            flags: Vec::new(),
            function: f,
            root,
            insts,
            inputs,
        }
    }

    fn free_flags(&mut self, id: InstId, forbidden: Flags) {
        let (inst, release) = (&self.function[id], self.function.release);
        let ty = self.function.ty(inst.result());
        let may_be_float = match release.has_typed_scalars() && ty.holds_integers() {
            true => false,
            false => ty.float_format().is_some() && !ty.holds_pointers(),
        };
        if may_be_float || !matches!(inst.opcode, Opcode::Select | Opcode::Phi) {
            let free = inst.opcode.info().flags - inst.flags - forbidden;
            let room = FlagSet::BITS as usize - self.flags.len();
            self.flags.extend(free.iter().take(room).map(|flag| (id, flag)));
        }
    }

    /// In how many ways its predicates, immediates and masks can be chosen.
    pub fn fillings(&self) -> u64 {
        self.choices.iter().fold(1, |product, it| product.saturating_mul(it.count as u64))
    }

    pub fn chooses(&self, is_wanted: OperandTest) -> bool {
        self.choices.iter().any(|it| is_wanted(&self.function[it.inst].operands[it.position]))
    }

    /// The function in one of those ways, if that is valid.
    pub fn filled(&self, mut number: u64) -> Option<Function> {
        let mut function = self.function.clone();
        for &Choice { inst, position, lane, count } in &self.choices {
            let pick = (number % count as u64) as usize;
            number /= count as u64;
            change(&mut function, inst, |it| {
                it.operands[position] = match &it.operands[position] {
                    Operand::Pred(like) => Operand::Pred(predicates(*like)[pick]),
                    Operand::Mask(mask) => {
                        let mut mask = mask.to_vec();
                        mask[lane] = if pick + 1 == count { -1 } else { pick as i32 };
                        Operand::mask(mask)
                    }
                    _ => Operand::Imm(pick as i64),
                };
            });
        }
        let is_valid = |it: &Choice| verify_meaning(&function, &function[it.inst]).is_ok();
        self.choices.iter().all(is_valid).then_some(function)
    }

    pub fn with_flags(&self, function: &Function, set: FlagSet) -> Function {
        let mut function = function.clone();
        for (bit, &(inst, flag)) in self.flags.iter().enumerate() {
            if set >> bit & 1 == 1 {
                change(&mut function, inst, |it| it.flags |= flag);
            }
        }
        function
    }

    pub fn flags_among(&self, is_wanted: impl Fn(InstId, Flags) -> bool) -> FlagSet {
        let wanted = self.flags.iter().enumerate().filter(|(_, it)| is_wanted(it.0, it.1));
        wanted.map(|(bit, _)| 1 << bit).sum()
    }

    /// The bits of its constants.
    pub fn point(&self) -> Vec<Int> {
        let bits = |inst: &Inst| inst.int().cloned().or(inst.float().map(Float::bitcast));
        self.constants.iter().filter_map(|&inst| bits(&self.function[inst])).collect()
    }

    pub fn at_point(&self, function: &Function, point: &[Int]) -> Function {
        let mut function = function.clone();
        for (&inst, bits) in self.constants.iter().zip(point) {
            change(&mut function, inst, |it| {
                it.operands[1] = match it.float() {
                    Some(old) => Operand::float(Float::of_int(old.format(), bits)),
                    None => Operand::int(bits.clone()),
                };
            });
        }
        function
    }

    /// A `G_VSCALE`, for one, cannot have every constant.
    pub fn has_valid_constants(&self, function: &Function) -> bool {
        self.constants.iter().all(|&it| verify_meaning(function, &function[it]).is_ok())
    }

    /// The same with nothing to hide what defines its inputs, if anything does.
    pub fn without_barriers(&self, function: &Function) -> Option<Function> {
        let barriers = self.inputs.iter().filter_map(|&input| function.def(input));
        let barriers = barriers.filter(|&it| function[it].opcode == Opcode::ConstantFoldBarrier);
        let mut plain = None;
        for barrier in barriers {
            let (plain, [input, hidden]) =
                (plain.get_or_insert_with(|| function.clone()), function[barrier].regs());
            let definition = function.def(hidden)?;
            plain.detach(barrier);
            change(plain, definition, |it| it.set_reg(0, input));
        }
        plain
    }

    pub fn text_of(&self, function: &Function) -> String {
        format!("{}{}...\n", self.head, readable_body(function))
    }
}

pub fn valid(text: &str, release: Release) -> Option<Function> {
    let f = parse_function_for(release, text).ok()?;
    let has_meaning = f.insts().all(|id| verify_meaning(&f, &f[id]).is_ok());
    (has_meaning && !verify(&f).iter().any(Diagnostic::is_error)).then_some(f)
}

pub fn named(function: &Function, name: &str) -> Option<Reg> {
    function.regs().find(|&reg| name_of(function, reg) == Some(name))
}

pub fn name_of(function: &Function, reg: Reg) -> Option<&str> {
    if let RegName::Named(name) = &function.reg(reg).name { Some(name) } else { None }
}

pub fn change(function: &mut Function, id: InstId, change: impl FnOnce(&mut Inst)) {
    let mut inst = function[id].clone();
    change(&mut inst);
    function.overwrite(id, inst);
}

fn choices_in(function: &Function, id: InstId) -> Vec<Choice> {
    let inst = &function[id];
    let widest =
        inst.operands.iter().filter_map(Operand::as_reg).map(|reg| function.ty(reg).bits());
    let widest = widest.max().unwrap_or(0) as usize;
    let mut choices = Vec::new();
    for (position, operand) in inst.operands.iter().enumerate() {
        let (lanes, count) = match operand {
            Operand::Pred(like) => (1, predicates(*like).len()),
            Operand::Mask(mask) => (mask.len(), 2 * function.ty(inst.reg(1)).lanes() as usize + 1),
            Operand::Imm(_) if inst.opcode == Opcode::IsFpclass => (1, FLOAT_CLASSES),
            Operand::Imm(_) if inst.opcode.is_generic() => (1, widest + 1),
            _ => continue,
        };
        choices.extend((0..lanes).map(|lane| Choice { inst: id, position, lane, count }));
    }
    choices
}

fn predicates(like: Predicate) -> &'static [Predicate] {
    let (of_floats, of_integers) = Predicate::ALL.split_at(Predicate::Eq as usize);
    if like.is_float() { of_floats } else { of_integers }
}
