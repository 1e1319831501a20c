//! Where operands come from: earlier results, constants, arguments and undef.

use super::draft::on;
use super::families::is_float;
use super::{Generator, abi, objects};
use crate::mir::Opcode::*;
use crate::mir::ty::{P0, S1};
use crate::mir::{Access, Flags, Inst, Opcode, Operand, Predicate, Reg, Ty};
use crate::num::FloatFormat;

impl Generator<'_, '_> {
    /// Most often a recent result.
    pub(super) fn value(&mut self, ty: Ty) -> Reg {
        let values = self.scope.values.iter().copied();
        let known: Vec<Reg> = values.filter(|&reg| self.draft.ty(reg) == ty).collect();
        let wants_new = self.choose.percent(if known.len() > 1 { 3 } else { 40 });
        match known.last() {
            Some(&last) if !wants_new && self.choose.percent(45) => last,
            Some(_) if !wants_new => self.choose.pick(&known),
            _ if !self.profile.derives_values => self.input(ty),
            _ => {
                let derives = self.profile.is_defined || self.choose.percent(60);
                let reg = if derives { self.derived(ty) } else { self.input(ty) };
                self.scope.values.push(reg);
                reg
            }
        }
    }

    pub(super) fn values(&mut self, ty: Ty, count: usize) -> Vec<Reg> {
        (0..count).map(|_| self.value(ty)).collect()
    }

    /// Two operands, of which the second is often a constant.
    pub(super) fn operands(&mut self, ty: Ty) -> [Reg; 2] {
        let rates = if self.profile.derives_values { [10, 45] } else { [0, 0] };
        rates.map(|rate| {
            let is_constant = self.choose.percent(rate) && !ty.holds_pointers();
            if is_constant { self.constant(ty) } else { self.value(ty) }
        })
    }

    fn derived(&mut self, ty: Ty) -> Reg {
        if ty.is_vector() {
            let lanes = self.values(ty.element(), ty.lanes() as usize);
            return self.draft.op(BuildVector, ty, &lanes);
        }
        let argument = self.choose.pick(&self.arguments);
        if ty.is_pointer() { self.object() } else { self.resized(argument, ty) }
    }

    /// A value that has nothing to do with any other. Each route meets other artifacts.
    pub(super) fn input(&mut self, ty: Ty) -> Reg {
        let (luck, number) = (self.choose.below(100), self.choose.below(8));
        if luck >= 96 {
            let is_poison = self.profile.has_poison && self.choose.percent(50);
            return self.draft.op(if is_poison { Poison } else { ImplicitDef }, ty, &[]);
        }
        if luck >= 88 && !ty.holds_pointers() {
            return self.constant(ty);
        }
        if let Some(bank) = abi::bank(ty) {
            return self.draft.argument(&format!("{bank}{number}"), ty);
        }
        if ty.is_scalar() && ty.bits() < 128 && luck < 60 {
            let wide = self.input(Ty::scalar(ty.bits().next_power_of_two().max(32)));
            return self.draft.op(Trunc, ty, &[wide]);
        }
        if ty.is_vector() && (luck < 40 || !ty.element_bits().is_multiple_of(8)) {
            let lanes: Vec<Reg> = (0..ty.lanes()).map(|_| self.input(ty.element())).collect();
            return self.draft.op(BuildVector, ty, &lanes);
        }
        let address = self.draft.argument(&format!("x{number}"), P0);
        let memory = objects::aligned_memory(Access::LOAD, ty);
        self.draft.value(ty, on(Load, &[address]).with_memory(memory))
    }

    pub(super) fn constant(&mut self, ty: Ty) -> Reg {
        if ty.is_vector() && self.choose.percent(30) {
            let lanes: Vec<Reg> = (0..ty.lanes()).map(|_| self.constant(ty.element())).collect();
            return self.draft.op(BuildVector, ty, &lanes);
        }
        let value = self.choose.int(ty.element_bits());
        self.draft.int(ty, value)
    }

    pub(super) fn float_constant(&mut self, ty: Ty) -> Option<Reg> {
        let value = Operand::float(self.choose.float(FloatFormat::of_width(ty.element_bits())?));
        let lane = self.draft.value(ty.element(), Inst::new(Fconstant, [value]));
        Some(self.draft.splat(ty, lane))
    }

    pub(super) fn float(&mut self, ty: Ty) -> Reg {
        let is_constant = self.profile.derives_values && self.choose.percent(40);
        is_constant.then(|| self.float_constant(ty)).flatten().unwrap_or_else(|| self.value(ty))
    }

    pub(super) fn resized(&mut self, reg: Reg, ty: Ty) -> Reg {
        let extensions = [Sext, Zext, Sext, Zext, Anyext];
        let count = extensions.len() - usize::from(self.profile.is_defined);
        let extension = self.choose.pick(&extensions[..count]);
        self.draft.resize(extension, ty, reg)
    }

    /// One bit for each lane of `compared`.
    pub(super) fn condition(&mut self, compared: Ty) -> Reg {
        let opcode = if is_float(compared) && self.choose.percent(15) { Fcmp } else { Icmp };
        let test = self.comparison(opcode, compared);
        if !self.choose.percent(20) {
            return test;
        }
        let ty = compared.with_element(S1);
        let other = if self.choose.percent(30) {
            self.draft.number(ty, 1)
        } else {
            self.comparison(opcode, compared)
        };
        let logic = self.choose.pick(&[And, Or, Xor]);
        self.draft.op(logic, ty, &[test, other])
    }

    pub(super) fn comparison(&mut self, opcode: Opcode, ty: Ty) -> Reg {
        use Predicate::*;
        let predicates = Predicate::ALL.into_iter().chain([Eq, Ne]);
        let is_useful = |it: &Predicate| !matches!(it, FFalse | FTrue);
        let predicates =
            predicates.filter(is_useful).filter(|it| it.is_float() == (opcode == Fcmp));
        let predicate = self.choose.any(predicates).unwrap_or(Eq);
        let [a, b] =
            if opcode == Fcmp { [self.value(ty), self.float(ty)] } else { self.operands(ty) };
        let flags = self.flags(opcode);
        self.draft.compare(predicate, flags, a, b)
    }

    /// Promises that may be broken, so a defined function has none of them.
    pub(super) fn flags(&mut self, opcode: Opcode) -> Flags {
        let rate = if self.profile.is_defined { 0 } else { self.profile.flags };
        self.some_of(opcode.info().flags, rate)
    }

    pub(super) fn some_of(&mut self, flags: Flags, percent: u32) -> Flags {
        flags.iter().filter(|_| self.choose.percent(percent)).collect()
    }

    /// Writes an instruction with flags by chance, and offers its results.
    pub(super) fn emit(&mut self, results: &[Ty], inst: Inst) {
        let flags = inst.flags | self.flags(inst.opcode);
        for reg in self.draft.define(results, inst.with_flags(flags)) {
            self.offer(reg);
        }
    }

    /// The same, on any values of the types given.
    pub(super) fn apply(&mut self, opcode: Opcode, results: &[Ty], sources: &[Ty]) {
        let sources: Vec<Reg> = sources.iter().map(|&ty| self.value(ty)).collect();
        self.emit(results, on(opcode, &sources));
    }
}
