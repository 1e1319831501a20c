//! The bank for each operand: first by its type and its instruction, then by its neighbours.

use gisel_mir::edit::Editor;
use gisel_mir::mir::Opcode::*;
use gisel_mir::mir::{Inst, InstId, Pointee, Reg, Traits, Ty};
use gisel_mir::reg_class;
use gisel_passes::target::{Banks, Mapping, Wish};

use super::floats::{Signs, is_float_operation, is_rounding, own_intrinsic};
use super::{FPR, GPR};
use crate::{AArch64, immediates};

const SCALAR: Wish = Wish::new(GPR, "{} takes it for an integer");
const ADDRESS: Wish = Wish::new(GPR, "it is an address");
const VECTOR: Wish = Wish::new(FPR, "it is a vector");
const WIDE: Wish = Wish::new(FPR, "it is wider than a general register");
const FLOAT: Wish = Wish::new(FPR, "{} works on floats");
const RESULT: Wish = Wish::new(FPR, "{} leaves its result there");
const OPERAND: Wish = Wish::new(FPR, "{} reads it from there");
const STAYS: Wish = Wish::new(FPR, "{} can read it where it is");
const INDEX: Wish = Wish::new(GPR, "it is an index");
const UNSIGNALLED: Wish = Wish::new(GPR, "nothing near it shows that it is a float");

/// The widest register, a tuple of four.
const MOST_BITS: u32 = 512;

pub fn fill(e: &Editor, target: &AArch64, id: InstId, mapping: &mut Mapping) -> Option<()> {
    let inst = &e[id];
    let mut mapper = Mapper { signs: Signs::new(e, target), id, inst, mapping };
    if inst.opcode == Copy {
        mapper.mapping.push(Some(mapper.copy()));
        return Some(());
    }
    mapper.by_type()?;
    mapper.by_neighbours();
    Some(())
}

fn by_type(ty: Ty) -> Wish {
    match () {
        () if ty.is_vector() => VECTOR,
        () if ty.bits() > 64 => WIDE,
        () if ty.is_pointer() => ADDRESS,
        () => SCALAR,
    }
}

struct Mapper<'a> {
    signs: Signs<'a>,
    id: InstId,
    inst: &'a Inst,
    mapping: &'a mut Mapping,
}

impl Mapper<'_> {
    fn ty(&self, position: usize) -> Ty {
        self.signs.f.ty(self.inst.reg(position))
    }

    fn set(&mut self, position: usize, wish: Wish) {
        if let Some(slot) = self.mapping.get_mut(position) {
            *slot = Some(wish);
        }
    }

    fn set_all(&mut self, wish: Wish) {
        self.mapping.iter_mut().flatten().for_each(|slot| *slot = wish);
    }

    fn is_gpr(&self, position: usize) -> bool {
        self.mapping.get(position).copied().flatten().is_some_and(|wish| wish.bank == GPR)
    }

    /// A copy can cross banks, so only its result needs one.
    fn copy(&self) -> Wish {
        let (Signs { f, target, .. }, [to, from]) = (&self.signs, self.inst.regs());
        let is_generic = f.ty(to).is_some() && f.ty(from).is_some();
        match target.of(f, to).or(target.of(f, from)).filter(|_| !is_generic) {
            Some(bank) => Wish::new(bank, "the register that it copies is there"),
            None => by_type(f.ty(to)),
        }
    }

    /// `None` if a value is too wide for any register.
    fn by_type(&mut self) -> Option<()> {
        let (signs, id) = (&self.signs, self.id);
        let is_float = is_float_operation(self.inst.opcode);
        let (writes, reads) = (signs.writes_fpr(id), signs.reads_fpr(id));
        for operand in &self.inst.operands {
            let ty = operand.as_reg().map_or(Ty::NONE, |reg| signs.f.ty(reg));
            self.mapping.push(match operand.is_def() {
                _ if !ty.is_some() => None,
                _ if ty.bits() > MOST_BITS => return None,
                _ if ty.is_vector() => Some(VECTOR),
                _ if is_float => Some(FLOAT),
                true if writes => Some(RESULT),
                false if reads => Some(OPERAND),
                _ => Some(by_type(ty)),
            });
        }
        Some(())
    }

    fn by_neighbours(&mut self) {
        let is_scalar = !self.ty(0).is_vector();
        match self.inst.opcode {
            Load | IndexedLoad if self.is_gpr(0) => self.set(0, self.load()),
            Store if self.is_gpr(0) => self.stored(0),
            IndexedStore if self.is_gpr(1) => self.stored(1),
            Fconstant if self.signs.f.release.builds_floats_in_gpr() => self.float_constant(),
            Bitcast => self.bitcast(),
            Select if self.is_gpr(0) => self.select(),
            Trunc if self.ty(1).is_scalar() && self.ty(1).bits() == 128 => {
                self.set(0, Wish::new(FPR, "it is the low part of a value that is there"));
            }
            Sitofp | Uitofp if is_scalar => {
                let is_same_size = self.ty(0).bits() == self.ty(1).bits();
                let stays = is_same_size && self.signs.is_in_fpr(self.inst.reg(1));
                self.set(1, if stays { STAYS } else { SCALAR });
            }
            Fptosi | Fptoui | FptosiSat | FptouiSat if is_scalar => self.rounded(1),
            IntrinsicLrint | IntrinsicLlrint | Lround | Llround if is_scalar => self.rounded(1),
            Intrinsic if is_scalar && is_rounding(self.inst) => self.rounded(2),
            Intrinsic if own_intrinsic(self.inst).starts_with("neon.vcvtf") => {
                self.set(0, RESULT);
                self.set(2, OPERAND);
            }
            Dup => self.set(1, self.duplicated()),
            InsertVectorElt => {
                let stays = self.signs.is_in_fpr(self.inst.reg(2));
                self.set(2, if stays { STAYS } else { SCALAR });
                self.set(3, INDEX);
            }
            SqshluI => {
                self.set(0, RESULT);
                self.set(1, OPERAND);
            }
            BuildVector if self.is_gpr(1) => self.lanes(),
            UnmergeValues if self.is_gpr(0) => self.parts(),
            Extract if self.ty(1).bits() == 128 => {
                let is_pair =
                    self.signs.f.reg(self.inst.reg(1)).class() == Some(reg_class!(xseqpairsclass));
                self.set_all(match is_pair {
                    true => Wish::new(GPR, "{} reads a pair of general registers"),
                    false => Wish::new(FPR, "{} reads a value that only a vector register holds"),
                });
            }
            opcode if opcode.is_reduction() => self.set_all(RESULT),
            _ => {}
        }
    }

    fn user_of(&self, reg: Reg, wanted: impl Fn(InstId) -> bool) -> Option<InstId> {
        self.signs.f.users(reg).find(|&user| wanted(user))
    }

    /// Either bank can be loaded, so the result goes where it is likely to be wanted.
    fn load(&self) -> Wish {
        let (signs, memory) = (&self.signs, self.inst.memory.first());
        if memory.is_some_and(|it| it.is_atomic()) {
            return Wish::new(GPR, "only a general register is loaded atomically");
        }
        if let Some(Pointee::Ir(pointer)) = memory.map(|it| &it.base)
            && signs.f.points_to_float(pointer)
        {
            return Wish::new(FPR, "the IR has a float at this address");
        }
        let wants_fpr = |user| signs.leads_to_fpr(user, 0) || signs.welcomes_fpr(user);
        match self.user_of(self.inst.result(), wants_fpr).filter(|_| self.inst.opcode == Load) {
            Some(user) => {
                Wish::new(FPR, "it goes on to a {} that wants it there").witnessed_by(user)
            }
            None if self.ty(0).is_pointer() => ADDRESS,
            None => UNSIGNALLED,
        }
    }

    fn stored(&mut self, position: usize) {
        let wish = match self.signs.fpr_source(self.inst.reg(position)) {
            Some(def) => RESULT.witnessed_by(def),
            None => UNSIGNALLED,
        };
        self.set(position, wish);
    }

    fn float_constant(&mut self) {
        let (Signs { f, target, .. }, Some(value)) = (&self.signs, self.inst.float()) else {
            return;
        };
        let bits = value.format().width();
        // `movi` sets a word that has only its top byte.
        let has_own_move = immediates::fits_fmov(value) || bits == 32 && value.bits() << 104 == 0;
        if bits <= 64 && self.user_of(self.inst.result(), |it| !f[it].has(Traits::STORES)).is_none()
        {
            self.set(0, Wish::new(GPR, "it is only stored, and integers are easier to build"));
        } else if matches!(bits, 32 | 64) && !has_own_move && target.builds_float(f, value) {
            self.set(0, Wish::new(GPR, "fmov cannot give it, and integer moves beat a load"));
        }
    }

    fn bitcast(&mut self) {
        let Signs { f, target, .. } = self.signs;
        match target.of(f, self.inst.reg(1)).filter(|_| f.release.bitcasts_keep_their_bank()) {
            Some(bank) => self.set_all(Wish::new(bank, "a bitcast leaves its value where it is")),
            None => self.set(1, by_type(self.ty(1))),
        }
    }

    /// Both banks can select, so the result and the two choices vote.
    fn select(&mut self) {
        let (signs, [result, _, a, b]) = (&self.signs, self.inst.regs());
        let is_float = |reg| signs.is_in_fpr(reg) || signs.fpr_source(reg).is_some();
        let votes =
            [self.user_of(result, |it| signs.reads_fpr(it)).is_some(), is_float(a), is_float(b)];
        let wish = match votes.into_iter().filter(|&vote| vote).count() {
            0 | 1 => Wish::new(GPR, "at most one of the select's three values is wanted in fpr"),
            _ => Wish::new(FPR, "most of the select's three values are wanted there"),
        };
        [0, 2, 3].into_iter().for_each(|position| self.set(position, wish));
    }

    /// A float that is rounded to an integer can stay in `fpr`, if the machine has that form.
    fn rounded(&mut self, source: usize) {
        let (signs, bits) = (&self.signs, self.ty(0).bits());
        let can_stay =
            bits == self.ty(source).bits() || signs.target.0.has(gisel_mir::feature!("fprcvt"));
        let is_welcome =
            || self.user_of(self.inst.result(), |it| !signs.welcomes_fpr(it)).is_none();
        let wish = match () {
            () if bits == 16 => Wish::new(FPR, "no general register is that small"),
            () if can_stay && is_welcome() => Wish::new(FPR, "all its users can read it there"),
            () => Wish::new(GPR, "it is an integer"),
        };
        self.set(0, wish);
        self.set(source, OPERAND);
    }

    fn duplicated(&self) -> Wish {
        let (signs, scalar) = (&self.signs, self.inst.reg(1));
        let is_float = signs.is_in_fpr(scalar) || signs.fpr_source(scalar).is_some();
        match signs.f.def(scalar) {
            Some(load) if signs.f[load].opcode == Load => {
                Wish::new(FPR, "ld1r can load and duplicate it at once").witnessed_by(load)
            }
            _ if self.ty(1).bits() == 8 => Wish::new(GPR, "a byte is duplicated from there"),
            _ if is_float => STAYS,
            _ => SCALAR,
        }
    }

    /// The lanes of a new vector follow the first. Constants stay in `gpr`, where patterns expect them.
    fn lanes(&mut self) {
        let (f, first) = (self.signs.f, self.inst.reg(1));
        let is_float = f.def_inst(first).is_some_and(|def| is_float_operation(def.opcode));
        if self.inst.sources().all(|lane| f.direct_constant(lane).is_some()) {
            return;
        }
        let wish = match () {
            () if is_float || self.signs.is_in_fpr(first) => {
                Wish::new(FPR, "the first lane is there")
            }
            () if self.ty(1).bits() < 32 => Wish::new(FPR, "no general register is that small"),
            () => return,
        };
        (1..self.mapping.len()).for_each(|position| self.set(position, wish));
    }

    fn parts(&mut self) {
        let whole = self.ty(self.inst.result_count());
        if whole.is_vector() || whole.bits() == 128 {
            self.set_all(Wish::new(FPR, "{} takes a vector register apart"));
        } else if let Some(user) = self.user_of(self.inst.result(), |it| self.signs.reads_fpr(it)) {
            self.set_all(Wish::new(FPR, "{} reads the first part there").witnessed_by(user));
        }
    }
}
