//! How the address of a global is reached.

use gisel_mir::config::{CodeModel, Os, Subtarget};
use gisel_mir::mir::{Global, Linkage};

use crate::subtarget::feature;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reference {
    /// By its distance from the code.
    Direct,
    /// The same, with a tag then put in the top byte.
    Tagged,
    /// Through a table that the loader fills.
    Indirect,
}

pub fn reference(subtarget: &Subtarget, global: &Global) -> Reference {
    let is_local = global.is_dso_local
        || match subtarget.os {
            _ if global.is_dll_import => false,
            Os::Windows if subtarget.is_mingw && global.is_declaration && !global.is_function => {
                false
            }
            Os::Windows => global.linkage != Linkage::ExternWeak,
            Os::Darwin => !global.is_declaration && global.linkage != Linkage::Weak,
            Os::Linux | Os::Unknown => false,
        };
    let is_far = subtarget.code_model == CodeModel::Large;
    // A weak symbol may be null, which is out of reach of the code's own address.
    if !is_local
        || global.is_tagged
        || (is_far && subtarget.os == Os::Darwin)
        || (!is_far && global.linkage == Linkage::ExternWeak)
    {
        Reference::Indirect
    } else if subtarget.has(feature::TAGGED_GLOBALS) && !global.is_function {
        Reference::Tagged
    } else {
        Reference::Direct
    }
}
