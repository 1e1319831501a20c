//! Operations that make values, or move lanes and bits about without computing.

use gisel_mir::mir::Opcode::{self, *};
use gisel_mir::mir::{Flags, Ty};

use super::{Operation, Results, Slice, bfloat};
use crate::semantics::float::Ieee;
use crate::semantics::machine::{HazardKind, Machine, Side};
use crate::semantics::term::Term;
use crate::semantics::value::{Lane, Value, recut, reshape, total_bits};

impl<'t> Machine<'t> {
    pub(super) fn rearrange(&mut self, operation: &Operation<'t>) -> Results<'t> {
        let (terms, inst, &ty) = (self.terms, operation.inst, operation.types.first()?);
        let (lanes, width) = (ty.lanes() as usize, ty.element_bits());
        let all = || operation.args.concat();
        let value = match (operation.opcode, &operation.args[..]) {
            (Constant, _) => {
                vec![Lane::defined(self.world.constant(inst.int()?.sext(width))); lanes]
            }
            (Fconstant, _) => {
                vec![Lane::defined(self.world.constant(inst.float()?.bitcast())); lanes]
            }
            (ImplicitDef, _) => (0..lanes).map(|_| Lane::defined(self.undef(width))).collect(),
            (Poison, _) => {
                let why = if self.is_from_ir { "the IR makes it poison" } else { "it is G_POISON" };
                self.poison_if(terms.truth(true), why);
                vec![Lane::poison(terms, width); lanes]
            }
            (Vscale, _) => {
                let scale = self.world.plain_input("vscale - 1", 4).zext(width);
                vec![
                    Lane::defined(
                        (scale + scale.like(1)) * self.world.constant(inst.int()?.sext(width))
                    );
                    lanes
                ]
            }
            (Freeze, [value]) => {
                let value = self.settle(value.clone());
                let freeze = |lane: Lane<'t>| {
                    let bits = lane.poison.pick(self.choose(width), lane.bits);
                    Lane::defined(bits).licensed(lane.licences)
                };
                value.into_iter().map(freeze).collect()
            }
            (Select, [condition, yes, no]) => self.select(operation, condition, yes, no)?,
            (Bitcast, [value]) => self.bitcast(value, ty)?,
            (MergeValues | BuildVector | ConcatVectors, _) => reshape(&all(), ty)?,
            (BuildVectorTrunc, _) => {
                all().into_iter().map(|it| it.map(|it| it.zext(width))).collect()
            }
            (SplatVector | Dup, [value]) => {
                (0..lanes).map(|_| self.repeated(value[0].map(|bits| bits.zext(width)))).collect()
            }
            (ScalarToVector, [value]) => {
                let mut vector = vec![Lane::poison(terms, width); lanes];
                vector[0] = value[0].map(|bits| bits.zext(width));
                vector
            }
            (UnmergeValues, [value]) => {
                let parts = recut(value, 0, ty.lanes() * operation.types.len() as u32, width)?;
                return Some(parts.chunks(lanes).map(<[_]>::to_vec).collect());
            }
            (Extract, [value]) => recut(value, operation.small_imm()?, ty.lanes(), width)?,
            (Insert, [whole, part]) => insert(whole, part, operation.small_imm()?, ty)?,
            (ExtractSubvector, [value]) => {
                value.get(operation.small_imm()? as usize..)?.get(..lanes)?.to_vec()
            }
            (InsertSubvector, [whole, part]) => {
                insert(whole, part, operation.small_imm()?.checked_mul(width)?, ty)?
            }
            (ExtractVectorElt, [vector, index]) => {
                let outside = self.outside(index[0], vector.len());
                let lane = lane_at(vector, index[0].bits)?.poisoned_if(outside);
                vec![lane.map(|bits| self.any_extend(bits, width))]
            }
            (InsertVectorElt, [vector, element, index]) => {
                let outside = self.outside(index[0], vector.len());
                let element = element[0].map(|bits| bits.zext(width));
                let lane = |(position, &old)| {
                    Lane::pick(is_index(index[0].bits, position), element, old).poisoned_if(outside)
                };
                vector.iter().enumerate().map(lane).collect()
            }
            (ShuffleVector, _) => {
                let sources = all();
                let lane = |&index: &i32| match usize::try_from(index) {
                    Ok(index) => Some(self.repeated(*sources.get(index)?)),
                    Err(_) => Some(self.unselected_lane(width)),
                };
                inst.mask().iter().map(lane).collect::<Option<_>>()?
            }
            (VectorCompress, [vector, mask, rest]) => {
                if mask[0].bits.width() > 1 {
                    self.doubt("LLVM does not say how a wide mask is read");
                }
                compress(vector, mask, rest)
            }
            (opcode, _) => vec![self.reduce(operation, reduced_by(opcode)?)?],
        };
        Some(vec![value])
    }

    fn select(
        &mut self,
        operation: &Operation<'t>,
        conditions: &[Lane<'t>],
        yes: &[Lane<'t>],
        no: &[Lane<'t>],
    ) -> Option<Value<'t>> {
        let lane = |(index, (&yes, &no)): (usize, (&Lane<'t>, &Lane<'t>))| {
            let Lane { bits, mut poison, licences } =
                *conditions.get(index.min(conditions.len() - 1))?;
            if conditions.len() > 1 {
                let why = "a lane of the condition is neither 0 nor all ones";
                poison = poison | self.poison_if(!bits.fits(1, true), why);
            }
            let picked = Lane::pick(bits.bit(0), yes, no).poisoned_if(poison).licensed(licences);
            Some(self.pass_on(operation, picked))
        };
        yes.iter().zip(no).enumerate().map(lane).collect()
    }

    /// The lane that a select or a phi picked, under its fast-math flags.
    pub(in crate::semantics) fn pass_on(
        &mut self,
        operation: &Operation<'t>,
        lane: Lane<'t>,
    ) -> Lane<'t> {
        let is_bfloat = operation.bfloats.result;
        let wide = if is_bfloat { bfloat::as_float(lane.bits) } else { lane.bits };
        let is_integer = operation.types.first().is_some_and(|ty| ty.holds_integers());
        if is_integer || !operation.flags.intersects(Flags::FAST_MATH) {
            return lane;
        }
        let (opcode, width) = (operation.opcode, lane.bits.width());
        let mut slice = Slice { operation, opcode, args: &[lane.bits], width, poison: lane.poison };
        let bits = Ieee::new(wide).map_or(lane.bits, |float| {
            self.fast_math(&mut slice, float).bits.extract(wide.width() - width, width)
        });
        Lane { bits, poison: slice.poison, ..lane }.licensed(self.note_computation(&slice))
    }

    /// A bitcast is a store and a load.
    pub(super) fn bitcast(&mut self, value: &[Lane<'t>], ty: Ty) -> Option<Value<'t>> {
        reshape(&self.in_memory_order(value.to_vec()), ty).map(|lanes| self.in_memory_order(lanes))
    }

    /// In MIR, LLVM reads an `undef` in a mask both as undef and as poison, so either reading passes.
    fn unselected_lane(&mut self, width: u32) -> Lane<'t> {
        match self.side == Side::Old || self.is_from_ir {
            true => Lane::poison(self.terms, width),
            false => Lane::defined(self.undef(width)),
        }
    }

    /// Nothing says whether the copies of an undef lane are equal, so either reading passes.
    fn repeated(&mut self, lane: Lane<'t>) -> Lane<'t> {
        if self.side == Side::Old { self.read(vec![lane])[0] } else { lane }
    }

    fn outside(&mut self, index: Lane<'t>, lanes: usize) -> Term<'t> {
        let outside = !index.bits.below(lanes as u32);
        index.poison | self.hazard(HazardKind::Poison, outside, "the index is out of range")
    }

    fn reduce(&mut self, operation: &Operation<'t>, opcode: Opcode) -> Option<Lane<'t>> {
        if matches!(operation.opcode, VecreduceFadd | VecreduceFmul | VecreduceFmin | VecreduceFmax)
        {
            self.doubt("a float reduction may take its lanes in any order");
        }
        let lanes = operation.args.concat();
        let types = vec![Ty::scalar(lanes.first()?.bits.width())];
        let pairwise = Operation { types, args: Vec::new(), ..*operation };
        let total = lanes[1..].iter().try_fold(lanes[0], |total, &lane| {
            self.one_lane(&pairwise, opcode, &[total, lane])?.pop()
        })?;
        Some(total.map(|bits| self.any_extend(bits, operation.types[0].element_bits())))
    }
}

fn reduced_by(opcode: Opcode) -> Option<Opcode> {
    Some(match opcode {
        VecreduceSeqFadd | VecreduceFadd => Fadd,
        VecreduceSeqFmul | VecreduceFmul => Fmul,
        VecreduceFmax => Fmaxnum,
        VecreduceFmin => Fminnum,
        _ => Opcode::named(&format!("G_{}", opcode.name().strip_prefix("G_VECREDUCE_")?))?,
    })
}

fn is_index(index: Term<'_>, position: usize) -> Term<'_> {
    let wide = index.zext(index.width().max(32));
    wide.equals(wide.like(position as i128))
}

pub(super) fn lane_at<'t>(vector: &[Lane<'t>], index: Term<'t>) -> Option<Lane<'t>> {
    let candidates = vector.iter().enumerate();
    let pick = |found, (position, &lane)| Lane::pick(is_index(index, position), lane, found);
    Some(candidates.fold(*vector.first()?, pick))
}

fn insert<'t>(whole: &[Lane<'t>], part: &[Lane<'t>], offset: u32, ty: Ty) -> Option<Value<'t>> {
    let hole = offset..offset.checked_add(total_bits(part))?;
    let (mut below, mut above) = (Vec::new(), Vec::new());
    for (start, lane) in (0..).step_by(ty.element_bits() as usize).zip(whole) {
        let width = lane.bits.width();
        if start < hole.start {
            below.push(lane.map(|bits| bits.zext(width.min(hole.start - start))));
        }
        if start + width > hole.end {
            let covered = hole.end.saturating_sub(start);
            above.push(lane.map(|bits| bits.extract(covered, width - covered)));
        }
    }
    reshape(&[&below, part, &above].concat(), ty)
}

fn compress<'t>(vector: &[Lane<'t>], mask: &[Lane<'t>], rest: &[Lane<'t>]) -> Value<'t> {
    let terms = vector[0].bits.terms;
    let (mut packed, mut next) = (rest.to_vec(), terms.int(32, 0));
    for (&lane, chosen) in vector.iter().zip(mask).take_while(|_| !terms.is_full()) {
        for (position, place) in packed.iter_mut().enumerate() {
            let lands_here = chosen.bits.bit(0) & is_index(next, position);
            *place = Lane::pick(lands_here, lane, *place).poisoned_if(chosen.poison);
        }
        next = next + chosen.bits.bit(0);
    }
    packed
}
