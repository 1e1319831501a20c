//! One instruction, run by the checker's meaning of it.

use std::rc::Rc;

use gisel_check::semantics::term::{Term, Terms};
use gisel_check::semantics::{
    EventKind, HazardKind, Lane, Machine, Mode, Physical, Reading, Side, World,
};
use gisel_mir::mir::{Function, RegClass, TargetOpcode, Traits};
use gisel_mir::num::Int;
use gisel_mir::text::parse_function;

use super::{Dice, State};

/// An instruction that reads `%a0` and so on, and writes `%r0` and so on.
pub struct Subject {
    pub opcode: TargetOpcode,
    pub text: String,
    pub results: Vec<RegClass>,
    pub sources: Vec<RegClass>,
    pub immediates: Vec<i64>,
    function: Function,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Failure {
    NoMeaning,
    NoEncoding,
}

impl Subject {
    /// With immediates that the checker says can be encoded.
    pub fn draw(opcode: TargetOpcode, dice: &mut Dice) -> Option<Self> {
        let (traits, classes) = (opcode.traits(), opcode.operands().iter().flat_map(|it| it.class));
        let is_plain = |it: RegClass| {
            ["gpr", "fpr", "qq", "dd"].iter().any(|kind| it.name().starts_with(kind))
        };
        let shows = opcode.result_count() > 0
            || traits.contains(Traits::STORES)
            || opcode.implicit().defs == ["nzcv"];
        let is_small =
            opcode.result_count() <= 3 && opcode.operands().len() <= opcode.result_count() + 5;
        (shows && is_small && classes.clone().all(is_plain) && !opcode.is_variadic())
            .then_some(())?;
        for _ in 0..500 {
            let subject = Self::new(opcode, dice)?;
            match subject.run(&State::draw(&subject, dice)) {
                Ok(_) => return Some(subject),
                Err(Failure::NoMeaning) => return None,
                Err(Failure::NoEncoding) => {}
            }
        }
        panic!("no immediates were found for {}", opcode.name())
    }

    fn new(opcode: TargetOpcode, dice: &mut Dice) -> Option<Self> {
        let (defs, uses) = opcode.operands().split_at(opcode.result_count());
        let results: Vec<_> = defs.iter().map(|it| it.class).collect::<Option<_>>()?;
        let (mut sources, mut immediates, mut operands) = (Vec::new(), Vec::new(), Vec::new());
        for info in uses {
            operands.push(match info.class {
                Some(class) => {
                    sources.push(class);
                    format!("%a{}:{}", sources.len() - 1, class.name())
                }
                None => {
                    immediates.push(dice.immediate(opcode.name(), opcode.traits()));
                    immediates.last()?.to_string()
                }
            });
        }
        let implicit = opcode.implicit();
        operands.extend(implicit.defs.iter().map(|name| format!("implicit-def ${name}")));
        operands.extend(implicit.uses.iter().map(|name| format!("implicit ${name}")));
        let written = |(index, class): (usize, &RegClass)| {
            let mark = if defs[index].is_early_clobber { "early-clobber " } else { "" };
            format!("{mark}%r{index}:{}", class.name())
        };
        let names: Vec<_> = results.iter().enumerate().map(written).collect();
        let start = if names.is_empty() { String::new() } else { names.join(", ") + " = " };
        let text = format!("{start}{} {}", opcode.name(), operands.join(", "));
        let function = parse_function(&text).ok().filter(|_| sources.len() <= 4)?;
        Some(Self { opcode, text, results, sources, immediates, function })
    }

    /// The results that mean something. `CMP_SWAP`'s second is a register for it to work in.
    pub fn shown_results(&self) -> &[RegClass] {
        if self.opcode.name().starts_with("CMP_SWAP") { &self.results[..1] } else { &self.results }
    }

    pub fn run(&self, before: &State) -> Result<State, Failure> {
        let (terms, mut after) = (Terms::default(), before.clone());
        let world = Rc::new(World::new(&terms, Mode::Concrete, false, &[]));
        let mut machine = Machine::new(world.clone(), &self.function, Side::New);
        let flags = terms.int(4, (before.0[State::FLAGS + 3] >> 4).into());
        machine.registers.write(Physical::flags(), vec![Lane::defined(flags)], Reading::Flags);
        let has_memory = self.opcode.traits().intersects(Traits::LOADS | Traits::STORES);
        let reach = if has_memory { State::MEMORY } else { 0..0 };
        let pointer =
            |offset| world.resolve(terms.int(64, i128::from(State::ADDRESS) + offset as i128));
        let byte = |value: u8| Lane::defined(terms.int(8, value.into()));
        reach
            .clone()
            .for_each(|offset| machine.memory.write(&pointer(offset), byte(before.0[offset])));

        let mut slots = before.0.chunks(State::SLOT).zip(&self.sources);
        let operand = |_| {
            let (slot, class) = slots.next().unwrap();
            let part = |&bytes| terms.constant(Int::new(128, u128::from_le_bytes(bytes)));
            let parts: Vec<_> = slot.as_chunks().0[..class.bits().div_ceil(128) as usize]
                .iter()
                .map(part)
                .collect();
            Ok(vec![Lane::defined(Term::join(&parts).unwrap().zext(class.bits()))])
        };
        let id = self.function.insts().next().unwrap();
        let results = machine.execute(id, 0, operand).map_err(|_| Failure::NoMeaning)?;
        let is_unknown = machine.events.iter().any(|it| matches!(it.kind, EventKind::Opaque(_)));
        if is_unknown || !machine.opaque.is_empty() {
            return Err(Failure::NoMeaning);
        }
        if machine.hazards.iter().any(|it| it.kind == HazardKind::Undefined) {
            return Err(Failure::NoEncoding);
        }

        for (index, (_, value)) in results.iter().take(self.shown_results().len()).enumerate() {
            let slot = &mut after.0[State::RESULTS + index * State::SLOT..];
            slot.iter_mut().zip(value.iter().flat_map(bytes_of)).for_each(|(to, byte)| *to = byte);
        }
        for offset in reach.filter(|_| self.opcode.traits().contains(Traits::STORES)) {
            after.0[offset] = bytes_of(&machine.memory.read(&pointer(offset), byte(0)))[0];
        }
        after.0[State::FLAGS + 3] =
            bytes_of(&machine.held(&Physical::flags()).unwrap().value[0])[0] << 4;
        Ok(after)
    }
}

fn bytes_of(lane: &Lane) -> Vec<u8> {
    let bits = lane.bits.as_int().unwrap();
    let bits = bits.zext(bits.width().max(8));
    (0..bits.width()).step_by(8).map(|offset| bits.extract(offset, 8).low_u128() as u8).collect()
}
