//! The constraints of inline assembly.

use gisel_mir::config::{Release, Subtarget};
use gisel_mir::mir::{RegClass, Ty};
use gisel_mir::reg_class;
use gisel_passes::target::translation::{Constraint, Place};

use crate::subtarget::feature::SVE;

pub fn constraint(code: &str) -> Constraint {
    match code {
        "r" | "w" | "x" | "y" => Constraint::Class,
        "m" => Constraint::Memory(4),
        "o" => Constraint::Memory(5),
        "Q" => Constraint::Memory(8),
        _ if code.starts_with('{') && !code.starts_with("{@") => Constraint::Register,
        _ => Constraint::Other,
    }
}

pub fn place(subtarget: &Subtarget, code: &str, ty: Ty, release: Release) -> Option<Place> {
    let class = match (code, ty.bits()) {
        ("r", 64) => reg_class!(gpr64common),
        ("r", _) => reg_class!(gpr32common),
        ("w", bits @ 16..) => vector_class(bits)?,
        ("x", 128) => reg_class!(fpr128_lo),
        _ => {
            let name = code.strip_prefix('{')?.strip_suffix('}')?.to_ascii_lowercase();
            return register(subtarget, &name, ty, release);
        }
    };
    Some(Place::Class(class))
}

fn vector_class(bits: u32) -> Option<RegClass> {
    RegClass::named(&format!("fpr{bits}"))
}

/// The bank of each width of vector register.
const VECTOR_BANKS: [(&str, u32); 5] = [("b", 8), ("h", 16), ("s", 32), ("d", 64), ("q", 128)];

fn register(subtarget: &Subtarget, name: &str, ty: Ty, release: Release) -> Option<Place> {
    let name = match name {
        "x29" if release.numbers_frame_registers() => "fp",
        "x30" if release.numbers_frame_registers() => "lr",
        _ => name,
    };
    let (bank, digits) = name.split_at(name.trim_end_matches(char::is_numeric).len());
    let vector = |bits| {
        let (bank, _) = VECTOR_BANKS.into_iter().find(|it| it.1 == bits)?;
        Some(Place::Register { name: format!("{bank}{digits}").into(), class: vector_class(bits) })
    };
    let class = match (bank, digits.parse::<u8>().ok()) {
        ("x", Some(..=7)) => Some(reg_class!(gpr64arg)),
        ("x", Some(..=28)) | ("fp" | "lr", None) => Some(reg_class!(gpr64common)),
        ("sp" | "xzr", None) => Some(reg_class!(gpr64all)),
        ("w", Some(..=7)) => Some(reg_class!(gpr32arg)),
        ("w", Some(..=30)) => Some(reg_class!(gpr32common)),
        ("wsp" | "wzr", None) => Some(reg_class!(gpr32all)),
        ("v", Some(..=31)) if ty.bits() == 64 => return vector(64),
        ("v", Some(..=31)) if release.sizes_assembly_registers() && ty.is_some() => {
            return vector(ty.bits());
        }
        ("v", Some(..=31)) => return vector(128),
        ("z", Some(..=31)) if !subtarget.has(SVE) => return vector(128),
        ("cc", None) => return Some(Place::Register { name: "nzcv".into(), class: None }),
        ("z", Some(..=31)) | ("p" | "pn", Some(..=15)) | ("zt", Some(0)) => None,
        ("nzcv" | "za" | "ffr", None) => None,
        (_, Some(..=31)) => return vector(VECTOR_BANKS.into_iter().find(|it| it.0 == bank)?.1),
        _ => return None,
    };
    Some(Place::Register { name: name.into(), class })
}
