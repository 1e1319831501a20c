//! What passes need to know of the IR module that functions belong to.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{IrText, Locations, Name, Ty, ValueRange};
use crate::num::Int;
use crate::text::llvm::Initializer;

#[derive(Debug, Default)]
pub struct Module {
    pub triple: Option<Name>,
    pub data_layout: DataLayout,
    /// By name as written after the `@`.
    pub globals: FxHashMap<Name, Global>,
    /// The module flags whose value is an integer, such as `"PIC Level"`.
    pub flags: FxHashMap<Name, u64>,
    /// The metadata nodes that are lists of integers, as `!range` needs, by number.
    pub integer_lists: FxHashMap<u32, Vec<Int>>,
    pub locations: Locations,
}

/// What a data layout says of address spaces.
#[derive(Debug, Default)]
pub struct DataLayout {
    /// Each address space with the width of its pointers.
    pointers: Vec<(u32, u32)>,
    non_integral: Vec<u32>,
}

#[derive(Clone, Debug, Default)]
pub struct Global {
    pub is_function: bool,
    /// An `alias` or an `ifunc`.
    pub is_alias: bool,
    pub is_declaration: bool,
    pub is_constant: bool,
    pub is_thread_local: bool,
    /// Marked `dso_local`, or local by its linkage or visibility.
    pub is_dso_local: bool,
    pub is_dll_import: bool,
    /// Marked `sanitize_memtag`, so that only the loader knows the tag in its address.
    pub is_tagged: bool,
    /// Marked `unnamed_addr`, so that it may share its address with another of the same content.
    pub is_unnamed_addr: bool,
    pub linkage: Linkage,
    pub address_space: u32,
    /// The bytes that its value takes. `None` for a function or an opaque type.
    pub size: Option<u64>,
    /// The alignment that its address is known to have.
    pub align: u64,
    /// The value of a constant, if the linker cannot replace it.
    pub initializer: Option<Initializer>,
    /// The global that an alias names, with an offset, if the linker cannot change that.
    pub aliasee: Option<(Name, i64)>,
    /// Its value is a float, or the first member of it is.
    pub starts_with_float: bool,
    /// For a function with a body.
    pub ir_text: Option<Arc<IrText>>,
    pub attributes: Attributes,
    pub returned: Returned,
}

/// What a function returns, as far as a tail call depends on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Returned {
    /// [`Ty::NONE`] for `void` and for aggregates.
    pub ty: Ty,
    pub is_float: bool,
    /// It is marked with more than `noalias` and `nonnull`.
    pub has_attributes: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Linkage {
    #[default]
    External,
    /// `internal` or `private`.
    Local,
    /// `weak`, `linkonce`, `common` and their kin, which the linker may replace.
    Weak,
    ExternWeak,
}

/// A function's attributes as key and value, without quotes. A bare one has an empty value.
#[derive(Clone, Debug, Default)]
pub struct Attributes(pub Vec<(Name, Name)>);

impl Attributes {
    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().find(|(name, _)| name == key).map(|(_, value)| value.as_str())
    }

    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_some_and(|value| value != "false")
    }

    /// `optsize` or `minsize`.
    pub fn optimize_for_size(&self) -> bool {
        self.has("optsize") || self.has("minsize")
    }
}

impl Module {
    /// The integers in the node written as `!7`. Empty if it holds anything else.
    pub fn integers(&self, node: &str) -> &[Int] {
        let number = node.strip_prefix('!').and_then(|digits| digits.parse().ok());
        number.and_then(|it| self.integer_lists.get(&it)).map_or(&[], |it| it)
    }

    /// What the `!range` node written as `!7` says. One that is not known has no intervals.
    pub fn range(&self, node: &str) -> ValueRange {
        let bounds = self.integers(node);
        let intervals = bounds.as_chunks().0.iter().map(|[low, high]| (low.clone(), high.clone()));
        ValueRange { node: node.into(), intervals: intervals.collect() }
    }

    /// The width of pointers in an address space, where the data layout names one.
    pub fn pointer_bits(&self, address_space: u32) -> Option<u32> {
        self.data_layout
            .pointers
            .iter()
            .find(|(space, _)| *space == address_space)
            .map(|&(_, bits)| bits)
    }

    pub fn is_non_integral(&self, address_space: u32) -> bool {
        self.data_layout.non_integral.contains(&address_space)
    }
}

impl DataLayout {
    pub fn parse(text: &str) -> Self {
        let pointer = |spec: &str| {
            let mut fields = spec.strip_prefix('p')?.split(':');
            Some((fields.next()?.parse().unwrap_or(0), fields.next()?.parse().ok()?))
        };
        let non_integral = text
            .split('-')
            .filter_map(|spec| spec.strip_prefix("ni:"))
            .flat_map(|it| it.split(':'));
        Self {
            pointers: text.split('-').filter_map(pointer).collect(),
            non_integral: non_integral.filter_map(|space| space.parse().ok()).collect(),
        }
    }
}
