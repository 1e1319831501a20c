//! The memory that NEON's structured accesses and the exclusives touch.

use gisel_mir::mir::ty::{I8, I64, I128};
use gisel_mir::mir::{Access, Ty};
use gisel_mir::text::llvm::Type;
use gisel_passes::target::translation::{IntrinsicAccess, IntrinsicCall};

/// `name` follows `llvm.aarch64.`.
pub fn access(name: &str, call: &IntrinsicCall) -> Option<IntrinsicAccess> {
    let last = call.arguments.len().checked_sub(1)?;
    let (load, store) = (Access::LOAD | Access::VOLATILE, Access::STORE | Access::VOLATILE);
    let (access, ty) = match name {
        "ldxr" | "ldaxr" => (load, call.element?.ty()),
        "stxr" | "stlxr" => (store, call.element?.ty()),
        "ldxp" | "ldaxp" => (load, I128),
        "stxp" | "stlxp" => (store, I128),
        "mops.memset.tag" => {
            return Some(IntrinsicAccess {
                pointer: 0,
                access: Access::STORE,
                ty: I8,
                align: None,
            });
        }
        _ if name.starts_with("neon.ld") => {
            let vectors: Vec<&Type> = call.result.leaves().into_iter().map(|it| it.0).collect();
            (Access::LOAD, structure(name, &vectors)?)
        }
        _ if name.starts_with("neon.st") => {
            let count = call.arguments.iter().take_while(|it| matches!(it, Type::Vector { .. }));
            (Access::STORE, structure(name, &call.arguments[..count.count()])?)
        }
        _ => return None,
    };
    let align = Some(u64::from(ty.bytes()).next_power_of_two());
    Some(IntrinsicAccess { pointer: last, access, ty, align })
}

/// All of the vectors as so many doublewords, or one lane of each.
fn structure(name: &str, vectors: &[&Type]) -> Option<Ty> {
    let (first, count) = (vectors.first()?.ty(), vectors.len() as u32);
    if name.ends_with("lane") || name.ends_with('r') {
        return Some(Ty::vector(count, first.element()));
    }
    match count * first.bits() / 64 {
        // LLVM has no machine type for six of them.
        doublewords @ (0 | 6) => Some(Ty::scalar(64 * doublewords.max(1))),
        doublewords => Some(Ty::vector(doublewords, I64)),
    }
}
