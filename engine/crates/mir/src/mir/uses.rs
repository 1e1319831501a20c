//! For each virtual register, the operands that define it and use it, in LLVM's order.

use super::{InstId, Reg};

/// Doubly linked lists through one arena. An instruction owns one link for each operand.
#[derive(Clone, Debug, Default)]
pub struct UseLists {
    links: Vec<Link>,
    lists: Vec<[List; 3]>,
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

#[derive(Clone, Copy, Debug)]
struct List {
    first: u32,
    last: u32,
    len: u32,
}

const END: u32 = u32::MAX;
const EMPTY: List = List { first: END, last: END, len: 0 };

impl UseLists {
    /// Reserves `count` consecutive links for `inst`, and returns the first.
    pub fn allocate(&mut self, inst: InstId, count: usize) -> u32 {
        let first = self.links.len();
        self.links.resize(first + count, Link { inst, previous: END, next: END });
        first as u32
    }

    /// A use goes last. A definition goes first, so that a replacement hides the one it replaces.
    pub fn add(&mut self, reg: Reg, role: Role, link: u32) {
        if self.lists.len() <= reg.index() {
            self.lists.resize((reg.index() + 1).next_multiple_of(64), [EMPTY; 3]);
        }
        let List { first, last, .. } = self.list(reg, role);
        let (previous, next) = if role == Role::Def { (END, first) } else { (last, END) };
        self.join(reg, role, previous, link);
        self.join(reg, role, link, next);
        self.lists[reg.index()][role as usize].len += 1;
    }

    pub fn remove(&mut self, reg: Reg, role: Role, link: u32) {
        let Link { previous, next, .. } = self.links[link as usize];
        self.join(reg, role, previous, next);
        self.lists[reg.index()][role as usize].len -= 1;
    }

    fn join(&mut self, reg: Reg, role: Role, left: u32, right: u32) {
        let list = &mut self.lists[reg.index()][role as usize];
        match self.links.get_mut(left as usize) {
            Some(link) => link.next = right,
            None => list.first = right,
        }
        match self.links.get_mut(right as usize) {
            Some(link) => link.previous = left,
            None => list.last = left,
        }
    }

    fn list(&self, reg: Reg, role: Role) -> List {
        self.lists.get(reg.index()).map_or(EMPTY, |lists| lists[role as usize])
    }

    pub fn len(&self, reg: Reg, role: Role) -> usize {
        self.list(reg, role).len as usize
    }

    /// Each operand's instruction and link.
    pub fn iter(&self, reg: Reg, role: Role) -> impl Iterator<Item = (InstId, u32)> + Clone {
        let mut next = self.list(reg, role).first;
        std::iter::from_fn(move || {
            let link = self.links.get(next as usize)?;
            Some((link.inst, std::mem::replace(&mut next, link.next)))
        })
    }
}
