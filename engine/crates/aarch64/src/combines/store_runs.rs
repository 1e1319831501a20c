//! The postlegalizer combiner's last act: neighbouring stores whose offsets are too large for `stp`
//! are addressed from the first of them, so that they can still pair up.

use gisel_mir::edit::Editor;
use gisel_mir::mir::{BlockId, Function, InstId, Opcode, Reg, Ty, ty};
use gisel_mir::trace::{Fact, StepKind};
use rustc_hash::FxHashSet;

/// A store to `base + offset`, through a `G_PTR_ADD` of its own.
#[derive(Clone, Copy)]
struct Store {
    inst: InstId,
    base: Reg,
    offset: i64,
    ty: Ty,
}

pub fn rebase(editor: &mut Editor) {
    let runs: Vec<_> = editor.blocks().iter().flat_map(|&block| runs(editor, block)).collect();
    for run in runs {
        let first = run[0];
        editor.begin_step(StepKind::Combine, Some(first.inst), |_| {
            "rebase consecutive stores".into()
        });
        let summary =
            "Stores too far from their base to pair up are addressed from the first of them.";
        editor.note(|_| Fact::Summary(summary.into()));
        let base = editor[first.inst].reg(1);
        for store in run {
            let offset = editor.at(store.inst).iconst(ty::I64, store.offset - first.offset);
            let address = editor.ptr_add(editor.ty(base), base, offset);
            editor.set_reg(store.inst, 1, address);
        }
    }
}

/// The runs that are worth rebasing.
fn runs(f: &Function, block: BlockId) -> Vec<Vec<Store>> {
    let (mut runs, mut run) = (Vec::new(), Vec::<Store>::new());
    if f.insts_in(block).filter(|&inst| f[inst].opcode == Opcode::Store).nth(1).is_none() {
        return runs;
    }
    // A store of what was loaded since the last one cannot pair up with that.
    let mut loaded = FxHashSet::default();
    for inst in f.insts_in(block) {
        if f[inst].opcode == Opcode::Load {
            loaded.insert(f[inst].result());
        }
        let Some(store) = Store::at(f, inst) else { continue };
        if !run.is_empty() {
            if loaded.contains(&f[inst].reg(0)) || !store.continues(&run) {
                runs.extend(is_worthwhile(&run).then(|| run.clone()));
                run.clear();
            }
            loaded = FxHashSet::default();
        }
        run.push(store);
    }
    runs.extend(is_worthwhile(&run).then_some(run));
    runs
}

impl Store {
    fn at(f: &Function, inst: InstId) -> Option<Self> {
        let [value, address] = Some(&f[inst]).filter(|it| it.opcode == Opcode::Store)?.regs();
        let ty = Some(f.ty(value)).filter(|ty| ty.bits() >= 32 && !ty.is_scalable())?;
        let sum = f.def_inst(address).filter(|it| it.opcode == Opcode::PtrAdd)?;
        let offset = f.direct_constant(sum.reg(2))?.to_i64()?;
        let fits = f[inst].memory.first()?.ty.bits() == ty.bits() && f.use_count(address) == 1;
        fits.then_some(Self { inst, base: sum.reg(1), offset, ty })
    }

    fn continues(&self, run: &[Self]) -> bool {
        let (first, last, size) = (run[0], run[run.len() - 1], i64::from(self.ty.bytes()));
        let reach = 63 * size;
        (self.base, self.ty, Some(self.offset))
            == (last.base, last.ty, last.offset.checked_add(size))
            && self.offset >= reach
            && self.offset - first.offset <= reach
    }
}

/// Each pair saves an instruction, and a base that no `add` can make costs one.
fn is_worthwhile(run: &[Store]) -> bool {
    let Some(distance) = run.first().map(|first| first.offset.unsigned_abs()) else { return false };
    let fits_add = distance < 1 << 12 || (distance % (1 << 12) == 0 && distance < 1 << 24);
    run.len() > 2 && run.len() / 2 > usize::from(!fits_add)
}
