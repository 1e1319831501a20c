//! Where variables are kept. No slot is used twice, so a dangling reference is always noticed.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::syntax::Global;
use crate::{Result, Value, error, require};

#[derive(Clone, Default)]
pub struct Memory {
    /// `None` once its variable has gone out of scope.
    slots: Vec<Option<Value>>,
    pub(super) globals: Vec<(Arc<Global>, Place)>,
}

/// A variable, or an element or a field within one.
#[derive(Clone, PartialEq, Eq)]
pub struct Place {
    slot: u32,
    path: SmallVec<[u32; 2]>,
}

impl Place {
    pub fn part(&self, index: usize) -> Self {
        let mut part = self.clone();
        part.path.push(index as u32);
        part
    }

    /// The list that it is in, and its index there.
    pub(crate) fn split(&self) -> Result<(Self, usize)> {
        let mut whole = self.clone();
        let index = whole.path.pop().ok_or_else(|| error("this pointer is not into a list"))?;
        Ok((whole, index as usize))
    }

    pub(super) fn moved(&self, distance: i128) -> Result<Self> {
        let (whole, index) = self.split()?;
        let index = u32::try_from(index as i128 + distance);
        Ok(whole.part(index.map_err(|_| error("this iterator leaves its list"))? as usize))
    }
}

const DANGLING: &str = "this uses a variable whose scope has ended: capture it by value";
const NO_ELEMENT: &str = "this uses an element that is not there";

impl Memory {
    pub fn allocate(&mut self, value: Value) -> Place {
        self.slots.push(Some(value));
        Place { slot: self.slots.len() as u32 - 1, path: SmallVec::new() }
    }

    pub(super) fn end(&mut self, place: &Place) {
        self.slots[place.slot as usize] = None;
    }

    pub fn get(&self, place: &Place) -> Result<&Value> {
        let whole = self.slots.get(place.slot as usize).and_then(Option::as_ref);
        let whole = whole.ok_or_else(|| error(DANGLING))?;
        let part = place.path.iter().try_fold(whole, |it, &index| it.parts().get(index as usize));
        part.ok_or_else(|| error(NO_ELEMENT))
    }

    pub fn get_mut(&mut self, place: &Place) -> Result<&mut Value> {
        let whole = self.slots.get_mut(place.slot as usize).and_then(Option::as_mut);
        let whole = whole.ok_or_else(|| error(DANGLING))?;
        let part = place.path.iter().try_fold(whole, |it, &at| it.parts_mut().get_mut(at as usize));
        part.ok_or_else(|| error(NO_ELEMENT))
    }
}

/// How many parts a value has in all.
pub(super) fn weight(value: &Value, depth: usize) -> Result<usize> {
    const DEEPEST: usize = 16;
    require(depth <= DEEPEST, || "this value nests too deeply".into())?;
    let own = if let Value::ApInt(wide) = value { wide.width() as usize / 128 } else { 0 };
    value.parts().iter().try_fold(own, |sum, part| Ok(sum + 1 + weight(part, depth + 1)?))
}
