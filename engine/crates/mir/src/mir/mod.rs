//! Generic machine IR as data. Only [`crate::edit`] changes a function once it has been read.

mod block;
mod block_order;
mod class;
mod constants;
mod data;
mod flags;
mod frame;
mod function;
mod inst;
mod intrinsic;
mod ir_pointers;
mod layout;
mod location;
mod memory;
mod module;
mod opcode;
mod opcode_set;
mod opcode_table;
mod operand;
mod predicate;
pub mod promises;
mod reg;
mod target_opcode;
pub mod ty;
mod uses;

pub use block::{Block, BlockId};
pub use block_order::BlockOrder;
pub use class::{Bank, Constraint, RegClass};
pub use data::{Data, DataAddress, DataItem, PooledConstant};
pub use flags::Flags;
pub use frame::{Frame, StackObject, StackSlot, VarArgs};
pub use function::{Function, Position, Properties};
pub use inst::{Inst, InstId};
pub use intrinsic::{Intrinsic, IntrinsicParameter, IntrinsicTraits};
pub use ir_pointers::{IrText, ObjectKind};
pub use location::{DebugLocation, Locations};
pub use memory::{Access, AtomicOrdering, MemOperand, Pointee, ValueRange};
pub use module::{Attributes, DataLayout, Global, Linkage, Module};
pub use opcode::{Slot, Traits};
pub use opcode_set::OpcodeSet;
pub use opcode_table::Opcode;
pub use operand::{Marks, Operand, RegState, Symbol, SymbolKind};
pub use predicate::Predicate;
pub use reg::{Reg, RegData, RegName};
pub use target_opcode::{Implicit, OperandInfo, TargetOpcode};
pub use ty::{ScalarKind, Ty};

pub use crate::aarch64::{CC, FPR, GPR, physical_bits};

/// Short text that is cheap to clone.
pub type Name = smol_str::SmolStr;
