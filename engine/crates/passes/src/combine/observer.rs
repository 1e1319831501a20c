//! Deciding what to look at again after a combine, and erasing what it left dead.

use gisel_mir::edit::{Editor, Event, Worklist};
use gisel_mir::mir::{Function, InstId, Reg};

#[derive(Default)]
pub struct Observer {
    pub worklist: Worklist,
    /// Instructions that the combine created or changed.
    touched: Worklist,
    /// Registers that may have lost a use, each once.
    released: Vec<Reg>,
    is_released: Vec<bool>,
}

impl Observer {
    pub fn new(function: &Function) -> Self {
        Self { worklist: Worklist::sized_for(function), ..Self::default() }
    }

    /// LLVM's basic observer: whatever was created or changed is looked at again.
    pub fn revisit_changes(&mut self, editor: &mut Editor) {
        for event in editor.drain_events() {
            match event {
                Event::Created(inst, _) | Event::Changed(inst, _) => self.worklist.push(inst),
                Event::Erased(inst) => self.worklist.remove(inst),
                Event::LostUse(_) => {}
            }
        }
    }

    /// LLVM's single-pass observer, which also looks at the neighbours of each change, so that one
    /// pass over the function nearly reaches a fixed point.
    pub fn revisit_neighbours(&mut self, editor: &mut Editor) {
        self.collect(editor);
        while let Some(inst) = self.touched.pop() {
            if !self.erase_if_dead(editor, inst) {
                let users = editor[inst].results().flat_map(|result| editor.users(result));
                users.chain([inst]).for_each(|inst| self.worklist.push(inst));
            }
        }
        while let Some(reg) = self.released.pop() {
            self.is_released[reg.index()] = false;
            if let Some(def) = editor.def(reg)
                && !self.erase_if_dead(editor, def)
            {
                // A rule that wants one use may apply to the user that is left.
                editor
                    .only_user(reg)
                    .into_iter()
                    .chain([def])
                    .for_each(|it| self.worklist.push(it));
            }
        }
    }

    fn erase_if_dead(&mut self, editor: &mut Editor, inst: InstId) -> bool {
        let is_dead = editor.is_dead(inst);
        if is_dead {
            editor.erase_dead(inst);
            self.collect(editor);
        }
        is_dead
    }

    fn collect(&mut self, editor: &mut Editor) {
        self.is_released.resize(editor.regs().len(), false);
        for event in editor.drain_events() {
            match event {
                Event::Created(inst, _) | Event::Changed(inst, _) => self.touched.push(inst),
                Event::Erased(inst) => {
                    self.worklist.remove(inst);
                    self.touched.remove(inst);
                }
                Event::LostUse(reg) => {
                    if !std::mem::replace(&mut self.is_released[reg.index()], true) {
                        self.released.push(reg);
                    }
                }
            }
        }
    }
}
