//! What AArch64 answers to the translator, apart from its calling conventions.

mod assembly;
mod atomics;
mod intrinsics;

use gisel_mir::config::Release;
use gisel_mir::mir::Ty;
use gisel_mir::{feature, reg_class};
use gisel_passes::target::translation::{
    Atomic, Constraint, Exclusive, Expansion, IntrinsicAccess, IntrinsicCall, Place,
    PointerClasses, Translation,
};

use crate::AArch64;

impl Translation for AArch64 {
    fn intrinsic_access(&self, name: &str, call: &IntrinsicCall) -> Option<IntrinsicAccess> {
        intrinsics::access(name.strip_prefix("aarch64.")?, call)
    }

    fn atomic_expansion(&self, atomic: &Atomic) -> Expansion {
        atomics::expansion(&self.0, atomic)
    }

    fn exclusive(&self, step: Exclusive, is_ordered: bool, is_pair: bool) -> &'static str {
        atomics::exclusive(step, is_ordered, is_pair)
    }

    fn constraint(&self, code: &str) -> Constraint {
        assembly::constraint(code)
    }

    fn assembly_place(&self, code: &str, ty: Ty, release: Release) -> Option<Place> {
        assembly::place(&self.0, code, ty, release)
    }

    fn exception_registers(&self) -> [&'static str; 2] {
        ["x0", "x1"]
    }

    fn pointer_classes(&self) -> PointerClasses {
        PointerClasses { any: reg_class!(gpr64all), guard: reg_class!(gpr64sp) }
    }

    fn jump_table_entries(&self, is_minsize: bool) -> (usize, u64) {
        let is_limited = self.0.has(feature!("exynosm3")) || self.0.has(feature!("exynosm4"));
        (if is_minsize { 4 } else { 10 }, if is_limited { 20 } else { u64::MAX })
    }
}
