//! Unmerges of what was merged, and merges of what was unmerged.

use gisel_mir::mir::{InstId, Opcode, Opcode::*, Reg, Ty};

use super::Combiner;
use crate::legality::Action;
use crate::legalize::parts::common_multiple;
use crate::legalize::{Applied, require};

impl Combiner<'_> {
    pub(super) fn unmerge(&mut self) -> Applied {
        let source = self.e[self.id].sources().next()?;
        let (origin, def) = (self.e.origin(source), self.e.origin_def(source)?);
        let inner = self.e[def].opcode;
        if self.forward_results() {
            return self
                .folded(inner, "Each part that is used is already in a register of its own.");
        }
        let results: Vec<Reg> = self.e[self.id].results().collect();
        let (part, whole) = (self.e.ty(results[0]), self.e.ty(source));
        if inner == UnmergeValues {
            self.unmerge_at_once(&results, origin, def)?;
            return self.folded(inner, "One unmerge does the work of two.");
        }
        let cast = Some(inner).filter(|&it| it == Trunc || it.is_extend());
        let merge = if cast.is_some() { self.e.origin_def(self.e[def].reg(1)) } else { Some(def) };
        if let Some(merge) =
            merge.filter(|&it| can_see_through(self.e[it].opcode, cast, whole, part))
        {
            self.regroup(&results, merge, cast, whole)?;
            return self.folded(inner, "The parts are taken straight from those that were joined.");
        }
        require(inner == Trunc)?;
        self.unmerge_before_truncating(&results, whole, self.e[def].reg(1))?;
        self.folded(inner, "The value is taken apart before it is truncated.")
    }

    /// Replaces each result that is found elsewhere. Returns whether none is left in use.
    fn forward_results(&mut self) -> bool {
        let mut all = true;
        for position in 0..self.e[self.id].result_count() {
            let result = self.e[self.id].reg(position);
            if self.e.use_count(result) == 0 {
                continue;
            }
            let Some(found) = self.find_elsewhere(result) else {
                all = false;
                continue;
            };
            if !self.e.can_replace(result, found) {
                // A copy is about to define it.
                let unused = self.e.new_reg(self.e.ty(result));
                self.e.change_quietly(self.id, |inst| inst.set_reg(position, unused));
                self.e.at(self.id);
            }
            self.replace(result, found);
            self.e.touch(self.id);
        }
        all
    }

    fn unmerge_at_once(&mut self, results: &[Reg], middle: Reg, outer: InstId) -> Option<()> {
        let original = self.e[outer].sources().next()?;
        let (part, middle_ty, whole) =
            (self.e.ty(results[0]), self.e.ty(middle), self.e.ty(original));
        // Legalizing the new unmerge must not bring these two back.
        require(match self.table.action_for(UnmergeValues, &[middle_ty, whole]) {
            Action::Legal => {
                middle_ty.is_vector() && self.table.is_legal(UnmergeValues, &[part, whole])
            }
            Action::Lower
            | Action::Unsupported
            | Action::Narrow(0, _)
            | Action::FewerElements(0, _) => true,
            _ => false,
        })?;
        let skipped = self.e[outer].result_position(middle)? * results.len();
        for (&result, new) in
            results.iter().zip(self.e.unmerge(part, original).into_iter().skip(skipped))
        {
            self.replace(result, new);
        }
        Some(())
    }

    /// Defines `results` from the operands of `merge`, which `cast` may have made into `whole`.
    fn regroup(
        &mut self,
        results: &[Reg],
        merge: InstId,
        cast: Option<Opcode>,
        whole: Ty,
    ) -> Option<()> {
        let parts: Vec<Reg> = self.e[merge].sources().collect();
        self.e.move_to(self.e.before(self.id));
        if parts.len() < results.len() {
            require(results.len().is_multiple_of(parts.len()))?;
            for (&part, results) in parts.iter().zip(results.chunks(results.len() / parts.len())) {
                let part = cast.map_or(part, |cast| {
                    let piece =
                        self.e.new_reg(whole.with_lanes(whole.lanes() / parts.len() as u32));
                    self.e.op(cast, piece, &[part])
                });
                self.e.unmerge_into(results, part);
                self.updated.extend_from_slice(results);
            }
        } else if parts.len() > results.len() {
            require(cast.is_none() && parts.len().is_multiple_of(results.len()))?;
            for (&result, parts) in results.iter().zip(parts.chunks(parts.len() / results.len())) {
                self.e.merge(result, parts);
                self.updated.push(result);
            }
        } else {
            let cast = cast.or(match (self.e.ty(results[0]), self.e.ty(parts[0])) {
                (to, from) if to == from => None,
                (to, _) if to.is_pointer() => Some(Inttoptr),
                (_, from) if from.is_pointer() => Some(Ptrtoint),
                _ => Some(Bitcast),
            });
            for (&result, &part) in results.iter().zip(&parts) {
                match cast {
                    None => self.replace(result, part),
                    Some(cast) if self.is_named(result) => self.define(cast, result, &[part]),
                    Some(_) => {}
                }
            }
        }
        Some(())
    }

    fn is_named(&self, reg: Reg) -> bool {
        self.e.use_count(reg) > 0 || self.e.debug_users(reg).next().is_some()
    }

    fn unmerge_before_truncating(
        &mut self,
        results: &[Reg],
        whole: Ty,
        original: Reg,
    ) -> Option<()> {
        let (part, wide) = (self.e.ty(results[0]), self.e.ty(original));
        self.e.move_to(self.e.before(self.id));
        if whole.is_vector() {
            let wide_part = wide.with_lanes(part.lanes());
            let would_be_padded = matches!(
                self.table.action_for(Trunc, &[part, wide_part]),
                Action::MoreElements(..)
            );
            require(whole.element() == part.element() && !would_be_padded)?;
            require(self.table.supports(UnmergeValues, &[wide_part, wide]))?;
            for (&result, wide_part) in results.iter().zip(self.e.unmerge(wide_part, original)) {
                self.define(Trunc, result, &[wide_part]);
            }
        } else {
            require(!part.is_vector() && wide.bits().is_multiple_of(part.bits()))?;
            require(self.table.supports(UnmergeValues, &[part, wide]))?;
            let mut results = results.to_vec();
            results.resize_with((wide.bits() / part.bits()) as usize, || self.e.new_reg(part));
            self.e.unmerge_into(&results, original);
            self.updated.extend(results);
        }
        Some(())
    }

    pub(super) fn merge(&mut self) -> Applied {
        let result = self.e[self.id].result();
        let mut best = None;
        let (unmerge, first) = self.find_unmerge(self.e[self.id].reg(1), &mut best)?;
        let parts: Vec<Reg> = self.e[self.id].sources().collect();
        let original = self.e[unmerge].sources().next()?;
        let (ty, whole) = (self.e.ty(result), self.e.ty(original));
        let is_alike = ty.is_vector() == whole.is_vector();
        let summary = if ty == whole && first == 0 {
            require(self.is_run(&parts, (unmerge, 0), ty.is_vector(), &mut best))?;
            self.e.at(self.id);
            self.replace(result, original);
            "It joins the parts that a value was taken into, and so is that value."
        } else if is_alike
            && (!ty.is_vector() || ty.element() == whole.element())
            && first.is_multiple_of(parts.len())
            && common_multiple(whole, ty) == whole
        {
            require(self.is_run(&parts, (unmerge, first), false, &mut best))?;
            let pieces = self.e.at(self.id).unmerge(ty, original);
            self.replace(result, *pieces.get(first / parts.len())?);
            "It joins neighbouring parts of a value, which can be cut into larger ones."
        } else {
            require(is_alike && common_multiple(ty, whole) == ty)?;
            let count = self.e[unmerge].result_count();
            let mut wholes = Vec::new();
            for run in parts.chunks(count) {
                let (unmerge, _) = self.find_unmerge(run[0], &mut best).filter(|it| it.1 == 0)?;
                require(self.e[unmerge].result_count() == count && run.len() == count)?;
                require(self.is_run(run, (unmerge, 0), false, &mut best))?;
                wholes.push(self.e[unmerge].sources().next()?);
            }
            match wholes[..] {
                [only] => self.e.at(self.id).cast(result, only),
                _ => self.e.at(self.id).merge(result, &wholes),
            };
            "It joins all the parts of several values, which can be joined whole."
        };
        self.folded(UnmergeValues, summary)
    }

    /// Whether `parts` are consecutive results of an unmerge, from `first` on.
    fn is_run(
        &mut self,
        parts: &[Reg],
        (unmerge, first): (InstId, usize),
        allow_undef: bool,
        best: &mut Option<Reg>,
    ) -> bool {
        parts.iter().enumerate().all(|(index, &part)| match self.find_unmerge(part, best) {
            Some((found, position)) if found == unmerge => position == first + index,
            _ => allow_undef && self.may_hold_padding(part),
        })
    }

    /// Whether a lane is so undefined that padding may take its place. Poison may not replace undef.
    fn may_hold_padding(&self, lane: Reg) -> bool {
        self.e.def_inst(lane).is_some_and(|def| self.e.config.padding.opcode().admits(def.opcode))
    }
}

/// Whether parts of type `part` can be taken from the operands of `merge`, in spite of `cast`.
fn can_see_through(merge: Opcode, cast: Option<Opcode>, whole: Ty, part: Ty) -> bool {
    match (merge, cast) {
        (_, None) => merge.is_merge_like(),
        (BuildVector | MergeValues, _) => whole.is_vector() && part == whole.element(),
        (ConcatVectors, Some(Trunc)) => part.is_vector() && part.bits() <= whole.element_bits(),
        (ConcatVectors, _) => part.is_vector() && part.bits() >= whole.element_bits(),
        _ => false,
    }
}
