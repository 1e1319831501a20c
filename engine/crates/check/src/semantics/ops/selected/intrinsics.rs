//! NEON's intrinsics, each of which means what the instruction of its name does.

use gisel_mir::mir::Ty;

use super::moves::look_up;
use super::names::{Arrangement, number};
use super::structures::{Layout, Structure};
use super::vectors::{Simd, combining, shift_range};
use super::{Operation, Results};
use crate::semantics::machine::Machine;
use crate::semantics::value::{Lane, Value};

impl<'t> Machine<'t> {
    pub(in crate::semantics) fn neon_intrinsic(
        &mut self,
        operation: &Operation<'t>,
    ) -> Results<'t> {
        let full = operation.inst.intrinsic()?.strip_prefix("llvm.aarch64.")?;
        let mut words = full.strip_prefix("neon.").or(full.strip_prefix("sisd."))?.split('.');
        let name = words.next()?;
        if name.starts_with("ld") || name.starts_with("st") {
            return self.structure_intrinsic(operation, name);
        }
        let &[ty] = &operation.types[..] else { return None };
        let mut args = operation.args.clone();
        if name.starts_with("tb") {
            return Some(vec![table(name, &args)?]);
        }
        if matches!(words.next(), Some("lane" | "laneq")) {
            let index = constant(&args.pop()?)?;
            let lane = *args.pop()?.get(index as usize)?;
            args.push(vec![lane; ty.lanes() as usize]);
        }
        let name = instruction_of(name);
        let takes_amount = name.contains("SHR") || name.ends_with("CVTF") || full.contains("fp2fx");
        let mut amount = None;
        if takes_amount {
            let given = operation.small_imm().or_else(|| constant(&args.pop()?))?;
            shift_range(&name, ty.element_bits()).contains(&given.into()).then_some(())?;
            amount = Some(given);
        }
        // These are also given a half with a wider integer, and LLVM does not say what that means.
        let is_of_one_size = takes_amount && name.contains("CVT") || name.starts_with("FAC");
        (!is_of_one_size || args.first()?[0].bits.width() == ty.element_bits()).then_some(())?;
        let is_across = combining(&name, 'V').is_some();
        let width = if is_across { args.first()?[0].bits.width() } else { ty.element_bits() };
        let value = self.simd(&Simd { operation, name: &name, args, amount, width })?;
        let fits = value.len() == ty.lanes() as usize && width == ty.element_bits();
        fits.then(|| vec![value])
    }

    /// `ld2`, `ld1x2`, `ld2r`, `ld2lane` and their stores.
    fn structure_intrinsic(&mut self, operation: &Operation<'t>, name: &str) -> Results<'t> {
        let (members, rest) = number(&name[2..])?;
        let (address, mut vectors) = operation.args.split_last()?;
        let (layout, count) = match rest {
            "" => (Layout::Interleaved, members),
            "r" => (Layout::Repeated, members),
            "lane" => {
                let (index, others) = vectors.split_last()?;
                vectors = others;
                (Layout::Lane(constant(index)?), members)
            }
            _ => (Layout::Consecutive, rest.strip_prefix('x')?.parse().ok()?),
        };
        let first = operation.inst.sources().next().map(|reg| self.function.ty(reg));
        let ty: Ty = operation.types.first().copied().or(first)?;
        let arrangement = Arrangement { lanes: ty.lanes(), width: ty.element_bits() };
        let is_in_range = !matches!(layout, Layout::Lane(index) if index >= ty.lanes());
        (is_in_range && (1..=4).contains(&count) && matches!(ty.bits(), 64 | 128)).then_some(())?;
        let structure = Structure { layout, vectors: count, arrangement };
        // Poison is not followed through them, so they have a meaning only where there is none.
        let given: Value = vectors.concat();
        (given.iter().all(|lane| lane.poison.is_never()) && self.world.is_without_poison())
            .then_some(())?;
        let (lanes, stated): (Vec<_>, _) =
            (given.iter().map(|it| it.bits).collect(), &operation.inst.memory);
        self.undefined_if(address[0].poison, "it dereferences poison");
        if name.starts_with("st") {
            return self
                .store_structure(structure, &lanes, address[0].bits, stated)
                .map(|()| Vec::new());
        }
        let loaded = self.load_structure(structure, &lanes, address[0].bits, stated)?;
        let loaded: Value = loaded.into_iter().map(Lane::defined).collect();
        Some(loaded.chunks(ty.lanes() as usize).map(<[_]>::to_vec).collect())
    }
}

fn instruction_of(intrinsic: &str) -> String {
    match intrinsic {
        "vcvtfp2fxs" => "FCVTZS".into(),
        "vcvtfp2fxu" => "FCVTZU".into(),
        "vcvtfxs2fp" => "SCVTF".into(),
        "vcvtfxu2fp" => "UCVTF".into(),
        "sqdmulls" => "SQDMULL".into(),
        _ => intrinsic.to_uppercase(),
    }
}

fn constant(value: &[Lane]) -> Option<u32> {
    let [lane] = value else { return None };
    u32::try_from(lane.bits.as_int()?.to_u64()?).ok()
}

/// `tbl2` takes its tables and its indices, and `tbx2` takes before them what a miss gives.
fn table<'t>(name: &str, args: &[Value<'t>]) -> Option<Value<'t>> {
    let (indices, sources) = args.split_last()?;
    let (kept, tables) = sources.split_at_checked(name.starts_with("tbx").into())?;
    let entries = tables.concat();
    let (bits, poison): (Vec<_>, Vec<_>) = entries.iter().map(|it| (it.bits, it.poison)).unzip();
    let lane = |(position, index): (usize, &Lane<'t>)| {
        let zero = Lane::defined(index.bits.like(0));
        let missed = kept.first().map_or(Some(&zero), |old| old.get(position))?;
        let poison = look_up(&poison, index.bits, missed.poison) | index.poison;
        Some(Lane::new(look_up(&bits, index.bits, missed.bits), poison))
    };
    indices.iter().enumerate().map(lane).collect()
}
