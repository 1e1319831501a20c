//! For each virtual register, the operands that define it and use it, in LLVM's order.

use super::{InstId, Reg};

/// Doubly linked lists through one arena. An instruction owns one link for each operand.
#[derive(Clone, Debug, Default)]
pub struct UseLists {
    links: Vec<Link>,
    lists: Vec<Lists>,
    /// Each register's first definition again, since nothing is asked for more often.
    defs: Vec<Option<InstId>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Def,
    Use,
    DebugUse,
}

#[derive(Clone, Copy, Debug)]
struct Link {
    inst: InstId,
    previous: u32,
    next: u32,
}

/// Those of a physical register stay empty.
#[derive(Clone, Copy, Debug)]
struct Lists {
    by_role: [List; 3],
    is_virtual: bool,
}

#[derive(Clone, Copy, Debug)]
struct List {
    first: u32,
    last: u32,
    len: u32,
}

const END: u32 = u32::MAX;
const EMPTY: List = List { first: END, last: END, len: 0 };

impl UseLists {
    /// Makes room for this many more registers, and instructions of the usual size.
    pub fn reserve(&mut self, count: usize) {
        self.links.reserve(3 * count);
        self.lists.reserve(count);
        self.defs.reserve(count);
    }

    /// Takes note of the next register.
    pub fn push_reg(&mut self, is_virtual: bool) {
        self.lists.push(Lists { by_role: [EMPTY; 3], is_virtual });
        self.defs.push(None);
    }

    /// Reserves `count` consecutive links for `inst`, and returns the first.
    #[inline]
    pub fn allocate(&mut self, inst: InstId, count: usize) -> u32 {
        let first = self.links.len();
        self.links.extend(std::iter::repeat_n(Link { inst, previous: END, next: END }, count));
        first as u32
    }

    /// A use goes last. A definition goes first, so that a replacement hides the one it replaces.
    #[inline]
    pub fn add(&mut self, reg: Reg, role: Role, link: u32) {
        let Lists { by_role, is_virtual: true } = &mut self.lists[reg.index()] else { return };
        let list = &mut by_role[role as usize];
        let (previous, next) = if role == Role::Def { (END, list.first) } else { (list.last, END) };
        list.len += 1;
        match self.links.get_mut(previous as usize) {
            Some(neighbour) => neighbour.next = link,
            None => list.first = link,
        }
        match self.links.get_mut(next as usize) {
            Some(neighbour) => neighbour.previous = link,
            None => list.last = link,
        }
        let own = &mut self.links[link as usize];
        (own.previous, own.next) = (previous, next);
        if role == Role::Def {
            self.defs[reg.index()] = Some(own.inst);
        }
    }

    pub fn remove(&mut self, reg: Reg, role: Role, link: u32) {
        let Lists { by_role, is_virtual: true } = &mut self.lists[reg.index()] else { return };
        let Link { previous, next, .. } = self.links[link as usize];
        let list = &mut by_role[role as usize];
        list.len -= 1;
        match self.links.get_mut(previous as usize) {
            Some(neighbour) => neighbour.next = next,
            None => list.first = next,
        }
        match self.links.get_mut(next as usize) {
            Some(neighbour) => neighbour.previous = previous,
            None => list.last = previous,
        }
        if role == Role::Def {
            self.defs[reg.index()] = self.links.get(list.first as usize).map(|first| first.inst);
        }
    }

    pub fn def(&self, reg: Reg) -> Option<InstId> {
        *self.defs.get(reg.index())?
    }

    fn list(&self, reg: Reg, role: Role) -> Option<&List> {
        Some(&self.lists.get(reg.index())?.by_role[role as usize])
    }

    pub fn len(&self, reg: Reg, role: Role) -> usize {
        self.list(reg, role).map_or(0, |list| list.len as usize)
    }

    /// Whether it is virtual, and nothing but debug information reads it.
    pub fn is_unread(&self, reg: Reg) -> bool {
        let Lists { by_role, is_virtual } = &self.lists[reg.index()];
        by_role[Role::Use as usize].len == 0 && *is_virtual
    }

    /// Each operand's instruction and link.
    pub fn iter(&self, reg: Reg, role: Role) -> impl Iterator<Item = (InstId, u32)> + Clone {
        let mut next = self.list(reg, role).map_or(END, |list| list.first);
        std::iter::from_fn(move || {
            let link = self.links.get(next as usize)?;
            Some((link.inst, std::mem::replace(&mut next, link.next)))
        })
    }
}
