//! The objects on a function's stack.

use super::Name;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Frame {
    pub objects: Vec<StackObject>,
    /// Objects at a fixed place, such as incoming arguments. LLVM prints them newest first.
    pub fixed: Vec<StackObject>,
    /// Known only to a variadic function that was translated in this run, since MIR leaves it out.
    pub var_args: Option<VarArgs>,
}

/// Where the unnamed arguments are: on the stack, and saved from each bank.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VarArgs {
    pub stack: StackSlot,
    pub gpr: StackSlot,
    pub fpr: StackSlot,
    pub gpr_size: u32,
    pub fpr_size: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StackSlot {
    pub is_fixed: bool,
    /// The position in [`Frame::objects`] or [`Frame::fixed`].
    pub index: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct StackObject {
    /// The name of its `alloca`, or empty.
    pub name: Name,
    /// `None` where it is known only at run time.
    pub size: Option<u64>,
    pub align: u64,
    pub offset: i64,
    /// The other YAML fields, carried through as key and value.
    pub carried: Vec<(Name, Name)>,
}

impl Frame {
    pub fn get(&self, slot: StackSlot) -> Option<&StackObject> {
        if slot.is_fixed { &self.fixed } else { &self.objects }.get(slot.index as usize)
    }

    pub fn list_mut(&mut self, is_fixed: bool) -> &mut Vec<StackObject> {
        if is_fixed { &mut self.fixed } else { &mut self.objects }
    }

    /// The number that follows `%stack.` or `%fixed-stack.`.
    pub fn printed_id(&self, slot: StackSlot) -> usize {
        let index = slot.index as usize;
        if slot.is_fixed { self.fixed.len().saturating_sub(index + 1) } else { index }
    }
}

impl StackObject {
    /// The name that the stack protector gives its slot.
    pub const GUARD: &str = "StackGuardSlot";

    pub fn new(size: u64, align: u64) -> Self {
        Self { size: Some(size), align, ..Self::default() }
    }
}
