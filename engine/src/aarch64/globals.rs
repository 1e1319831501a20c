//! How the address of a global is reached.

use gisel_mir::config::{CodeModel, Features, Os, Target};
use gisel_mir::mir::{Global, Linkage};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reference {
    /// By its distance from the code.
    Direct,
    /// The same, with a tag then put in the top byte.
    Tagged,
    /// Through a table that the loader fills.
    Indirect,
}

pub fn reference(target: &Target, global: &Global) -> Reference {
    let is_local = global.is_dso_local
        || match target.os {
            _ if global.is_dll_import => false,
            Os::Windows => global.linkage != Linkage::ExternWeak,
            Os::Darwin => !global.is_declaration && global.linkage != Linkage::Weak,
            Os::Linux | Os::Unknown => false,
        };
    let is_far = target.code_model == CodeModel::Large;
    // A weak symbol may be null, which is out of reach of the code's own address.
    if !is_local
        || (is_far && target.os == Os::Darwin)
        || (!is_far && global.linkage == Linkage::ExternWeak)
    {
        Reference::Indirect
    } else if target.has(Features::TAGGED_GLOBALS) && !global.is_function {
        Reference::Tagged
    } else {
        Reference::Direct
    }
}
