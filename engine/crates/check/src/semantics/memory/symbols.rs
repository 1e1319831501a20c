//! The objects that an operand can name: globals, stack slots and the caller's arguments.

use gisel_mir::mir::{DataItem, Frame, Global, Linkage, Operand, StackSlot, Symbol};
use gisel_mir::text::llvm::Initializer;

use super::objects::{Object, ObjectId, ObjectKind};
use crate::semantics::machine::Machine;
use crate::semantics::term::Term;

/// Which object each of a function's stack slots is.
#[derive(Clone, Copy)]
pub enum Slots<'t> {
    /// Those before `first_fresh` were in use before the run starts, and may have escaped.
    Own { frame: &'t Frame, first_fresh: u32 },
    /// By index, where some are the same objects as those of another function.
    Listed(&'t [Object]),
}

const STACK_ALIGN: u64 = 16;
/// LLVM refuses a cycle of aliases, but gisel only carries the module through.
const ALIAS_DEPTH: usize = 16;

impl Object {
    pub fn slot(frame: &Frame, index: u32) -> Option<Self> {
        let slot = frame.objects.get(index as usize)?;
        let size = slot.size.unwrap_or(0);
        let object = Self::new(format!("%stack.{index}"), ObjectKind::Slot, size, slot.align);
        Some(Self { is_bounded: size > 0, ..object })
    }

    fn global(name: &str, global: Option<&Global>) -> Self {
        let name = format!("@{name}");
        let Some(global) = global.filter(|it| !it.is_alias) else {
            return Self { may_be_null: true, ..Self::new(name, ObjectKind::Unknown, 0, 1) };
        };
        let is_final = !global.is_declaration && global.linkage != Linkage::Weak;
        let kind = match global.is_constant {
            true => ObjectKind::Constant(
                global.initializer.as_ref().and_then(|it| it.bytes()).unwrap_or_default(),
            ),
            false => ObjectKind::Shared,
        };
        let size = global.size.unwrap_or(global.is_function.into());
        Self {
            is_bounded: is_final && global.size.is_some(),
            may_be_null: global.linkage == Linkage::ExternWeak,
            may_be_merged: global.is_unnamed_addr && (global.is_constant || global.is_function),
            ..Self::new(name, kind, size, global.align)
        }
    }
}

impl<'t> Machine<'t> {
    pub(in crate::semantics) fn slot_object(&self, index: u32) -> Option<ObjectId> {
        let object = match self.slots {
            Slots::Listed(objects) => objects.get(index as usize)?.clone(),
            Slots::Own { frame, first_fresh } if index < first_fresh => {
                Object { kind: ObjectKind::Shared, ..Object::slot(frame, index)? }
            }
            Slots::Own { frame, .. } => Object::slot(frame, index)?,
        };
        Some(self.world.add_object(object))
    }

    pub(in crate::semantics) fn stack_address(&self, slot: StackSlot) -> Option<Term<'t>> {
        if !slot.is_fixed {
            return Some(self.world.address_of(self.slot_object(slot.index)?));
        }
        let ends = self
            .function
            .frame
            .fixed
            .iter()
            .filter_map(|it| it.size?.checked_add_signed(it.offset));
        let arguments = Object::new(
            "the stack arguments",
            ObjectKind::Shared,
            ends.max().unwrap_or(0),
            STACK_ALIGN,
        );
        let start = self.world.address_of(self.world.add_object(arguments));
        Some(start + start.like(self.function.frame.get(slot)?.offset.into()))
    }

    /// The address of an entry of the constant pool, or of a jump table.
    pub(in crate::semantics) fn data_address(&self, operand: &Operand) -> Option<Term<'t>> {
        let (Operand::Data(data), own) = (operand, &self.function.data) else { return None };
        let object = match data.item {
            DataItem::JumpTable(_) => Object::new(data.item.to_string(), ObjectKind::Shared, 0, 1),
            DataItem::Constant(index) => {
                let constant = own.constants.get(index as usize)?;
                let (bytes, align) = Initializer::of_pool(&constant.value, self.world.big_endian)?;
                let (size, align) = (bytes.len() as u64, constant.align.unwrap_or(align));
                // Two functions may number their constants differently.
                let name = format!("the constant {} aligned to {align}", constant.value);
                Object {
                    is_bounded: true,
                    ..Object::new(name, ObjectKind::Constant(bytes), size, align)
                }
            }
        };
        let address = self.world.address_of(self.world.add_object(object));
        Some(address + address.like(data.offset.into()))
    }

    pub(in crate::semantics) fn stack_pointer(&self) -> Term<'t> {
        let outgoing = Object::new("the top of the stack", ObjectKind::Outgoing, 0, STACK_ALIGN);
        self.world.address_of(self.world.add_object(outgoing))
    }

    pub(in crate::semantics) fn symbol_address(&mut self, symbol: &Symbol, width: u32) -> Term<'t> {
        let globals = &self.function.module.globals;
        let (mut name, mut offset) = (&symbol.name, symbol.offset);
        for _ in 0..ALIAS_DEPTH {
            let Some((target, further)) = globals.get(name).and_then(|it| it.aliasee.as_ref())
            else {
                break;
            };
            (name, offset) = (target, offset.wrapping_add(*further));
        }
        if globals.get(name).is_some_and(|it| it.is_alias) {
            self.doubt(format!("gisel cannot tell what @{name} is another name for"));
        }
        if globals.get(name).is_some_and(|it| it.is_thread_local) {
            self.doubt("gisel does not implement how a thread finds its own variables");
        }
        let object = self.world.add_object(Object::global(name, globals.get(name)));
        let address = self.world.address_of(object);
        (address + address.like(offset.into())).zext(width)
    }
}
