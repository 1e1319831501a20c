//! Reductions in order, and parts of vectors.

use gisel_mir::mir::{Flags, Opcode, Operand};
use gisel_mir::num::Int;
use gisel_mir::text::Parsed;

use super::Translator;
use crate::ir::syntax::{Instruction, Value};

impl Translator<'_> {
    pub(super) fn ordered_reduction(
        &mut self,
        it: &Instruction,
        is_sum: bool,
        start: &Value,
        vector: &Value,
    ) -> Parsed<()> {
        use Opcode::*;
        let [step, in_order, in_any_order] = if is_sum {
            [Fadd, VecreduceSeqFadd, VecreduceFadd]
        } else {
            [Fmul, VecreduceSeqFmul, VecreduceFmul]
        };
        if !vector.ty.ty().is_vector() || !it.flags.contains(Flags::REASSOC) {
            let opcode = if vector.ty.ty().is_vector() { in_order } else { step };
            return self.apply(it, opcode, &[start, vector], it.flags);
        }
        let (result, start, vector) = (self.result(it)?, self.reg(start)?, self.reg(vector)?);
        let reduced = self.e.op_with(in_any_order, it.ty.ty(), &[vector], it.flags);
        self.build(step, &[result], &[start, reduced], it.flags)
    }

    pub(super) fn subvectors(&mut self, it: &Instruction, name: &str) -> Parsed<()> {
        let values = it.operands.iter().take_while(|it| it.int().is_none()).count();
        let (results, sources) = (self.results(it), self.each_reg(&it.operands[..values])?);
        let index =
            it.operands.get(values).and_then(Value::int).map_or(0, |it| it.low_u128() as i64);
        let is_vector = |reg| self.e.ty(reg).is_vector();
        let lanes = sources.first().map_or(0, |&first| self.e.ty(first).lanes() as i32);
        let mask = |lanes: &mut dyn Iterator<Item = i32>| Operand::mask(lanes.collect());
        let (opcode, last) = match (name, &results[..], &sources[..]) {
            ("vector.interleave2", ..) => {
                (Opcode::ShuffleVector, mask(&mut (0..lanes).flat_map(|it| [it, it + lanes])))
            }
            ("vector.deinterleave2", &[even, odd], &[source]) => {
                let unused = self.e.undef(self.e.ty(source));
                return [(0, even), (1, odd)].into_iter().try_for_each(|(first, result)| {
                    let operands =
                        [source.into(), unused.into(), mask(&mut (first..lanes).step_by(2))];
                    self.build_on(Opcode::ShuffleVector, &[result], &operands, Flags::NONE)
                });
            }
            // LLVM 22 copies the first operand even when it is inserted into.
            (_, &[result], &[first, ..]) if !is_vector(result) && !is_vector(first) => {
                self.e.copy(result, first);
                return Ok(());
            }
            (_, &[result], &[.., part]) if !is_vector(result) || !is_vector(part) => {
                let opcode = if is_vector(result) {
                    Opcode::InsertVectorElt
                } else {
                    Opcode::ExtractVectorElt
                };
                (opcode, self.int(Int::signed(64, index.into()))?.into())
            }
            ("vector.insert", ..) => (Opcode::InsertSubvector, Operand::Imm(index)),
            _ => (Opcode::ExtractSubvector, Operand::Imm(index)),
        };
        let operands: Vec<Operand> = sources.into_iter().map(Operand::from).chain([last]).collect();
        self.build_on(opcode, &results, &operands, Flags::NONE)
    }
}
