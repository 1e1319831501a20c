//! The read-only data that a function owns: its jump tables and its constant pool.

use super::{BlockId, Name};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Data {
    pub constants: Vec<PooledConstant>,
    /// For each table, the block that each index leads to.
    pub jump_tables: Vec<Vec<BlockId>>,
    /// How the tables' entries are encoded, as the input says. `None` for plain addresses.
    pub jump_table_kind: Option<Name>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PooledConstant {
    /// As LLVM IR writes it: `double 1.5`.
    pub value: Name,
    /// `None` for that of its type.
    pub align: Option<u64>,
    pub is_target_specific: bool,
}

/// A position in [`Data::constants`] or in [`Data::jump_tables`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DataItem {
    Constant(u32),
    JumpTable(u32),
}

/// `%const.0 + 8` or `%jump-table.1`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DataAddress {
    pub item: DataItem,
    pub offset: i64,
    /// As written inside `target-flags(…)`. Empty for none.
    pub target_flags: Name,
}

impl std::fmt::Display for DataItem {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Constant(index) => write!(f, "%const.{index}"),
            Self::JumpTable(index) => write!(f, "%jump-table.{index}"),
        }
    }
}
