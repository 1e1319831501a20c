//! A list for each opcode, for scalars and for vectors, made when it is first asked for.

use std::sync::OnceLock;

use gisel_mir::mir::Opcode;

pub struct ByRoot<T>(Vec<OnceLock<Box<Lists<T>>>>);

type Lists<T> = [OnceLock<Vec<T>>; 2];

impl<T> Default for ByRoot<T> {
    fn default() -> Self {
        Self(Opcode::ALL.iter().map(|_| OnceLock::new()).collect())
    }
}

impl<T> ByRoot<T> {
    pub fn get_or_init(
        &self,
        opcode: Opcode,
        has_vectors: bool,
        list: impl FnOnce() -> Vec<T>,
    ) -> &[T] {
        let lists = self.0[opcode as usize].get_or_init(Box::default);
        lists[usize::from(has_vectors)].get_or_init(list)
    }
}
