//! LLVM's API for combines. Each section has calls in Rust, and a header with calls in C++.

mod builder;
mod instructions;
mod registers;
mod target;

use std::cell::{Cell, Ref, RefCell, RefMut};
use std::sync::LazyLock;

use gisel_cxx::{
    Call, Entry, Handle, Host, Listing, Program, Result, Section, Value, error, require,
};
use gisel_mir::analysis::verify_inst;
use gisel_mir::edit::{Editor, Event};
use gisel_mir::mir::{Function, Inst, InstId};
use gisel_mir::text::inst_text;

use crate::pattern::{Context, Matcher, Question};

type Native = fn(&Combine, &mut Call) -> Result<Value>;

static SECTIONS: [Section<Native>; 6] = [
    instructions::SECTION,
    registers::SECTION,
    Section { title: "mi_match", header: include_str!("matchers.h"), calls: &[] },
    builder::SECTION,
    target::SECTION,
    Section { title: "CombinerHelper", header: include_str!("helper.h"), calls: &[] },
];

pub static LIBRARY: LazyLock<Program> = LazyLock::new(|| Program::library(&SECTIONS));

/// Every call that a rule's code can make.
pub fn listing() -> Vec<Listing> {
    SECTIONS.iter().map(Section::listing).chain(gisel_cxx::common_listing()).collect()
}

/// One attempt of a rule's code on an instruction.
pub struct Combine<'a> {
    access: RefCell<Access<'a>>,
    context: &'a Context<'a>,
    root: InstId,
    wanted_editor: Cell<bool>,
    /// What was changed in place, of which the observer may not have been told.
    changed: RefCell<Vec<InstId>>,
    pub looked_at: RefCell<Vec<InstId>>,
}

enum Access<'a> {
    Read(&'a Function),
    Edit(&'a mut Editor),
}

impl<'a> Combine<'a> {
    pub fn reading(function: &'a Function, context: &'a Context<'a>, root: InstId) -> Self {
        Self::new(Access::Read(function), context, root)
    }

    pub fn editing(editor: &'a mut Editor, context: &'a Context<'a>, root: InstId) -> Self {
        Self::new(Access::Edit(editor), context, root)
    }

    fn new(access: Access<'a>, context: &'a Context<'a>, root: InstId) -> Self {
        let (wanted_editor, changed, looked_at) = Default::default();
        Self { access: RefCell::new(access), context, root, wanted_editor, changed, looked_at }
    }

    /// Whether code that could only read tried to change the function.
    pub fn wanted_editor(&self) -> bool {
        self.wanted_editor.get()
    }

    pub fn f(&self) -> Ref<'_, Function> {
        Ref::map(self.access.borrow(), |access| -> &Function {
            match access {
                Access::Read(function) => function,
                Access::Edit(editor) => editor,
            }
        })
    }

    fn editor(&self) -> Result<RefMut<'_, Editor>> {
        let editor = RefMut::filter_map(self.access.borrow_mut(), |access| match access {
            Access::Read(_) => None,
            Access::Edit(editor) => Some(&mut **editor),
        });
        editor.map_err(|_| {
            self.wanted_editor.set(true);
            error("this changes the function, which the guard of a pattern may not do")
        })
    }

    fn edit<T: Into<Value>>(&self, edit: impl FnOnce(&mut Editor) -> T) -> Result<Value> {
        let mut editor = self.editor()?;
        Ok(edit(&mut editor).into())
    }

    /// Code that only reads builds nothing, so it needs no editor for this.
    fn move_builder(&self, go: impl FnOnce(&mut Editor)) -> Result<Value> {
        let is_reading = matches!(*self.access.borrow(), Access::Read(_));
        if is_reading { Ok(Value::Void) } else { self.edit(go) }
    }

    /// Changes an instruction. As in LLVM, it is the code's business to tell the observer.
    fn change(&self, inst: InstId, change: impl FnOnce(&mut Inst)) -> Result<Value> {
        self.alive(inst)?;
        self.changed.borrow_mut().push(inst);
        self.edit(|editor| editor.change_quietly(inst, change))
    }

    fn ask<T: Into<Value>>(&self, question: impl FnOnce(&Matcher) -> T) -> Result<Value> {
        let function = self.f();
        let answer = question(&Matcher::new(&function, self.context, self.root));
        Ok(answer.into())
    }

    fn wonder(&self, question: Question) {
        self.context.wonder(question);
    }

    fn alive(&self, inst: InstId) -> Result<InstId> {
        require(self.f().contains(inst), || "this uses an instruction that was erased".into())?;
        Ok(inst)
    }

    fn inst(&self, value: &Value) -> Result<InstId> {
        match *value {
            Value::Handle(_, Handle::Inst(inst)) => self.alive(inst),
            _ => Err(value.is_not("an instruction")),
        }
    }

    /// Counts a definition that the code found as a part of the match.
    fn found(&self, def: Option<InstId>) -> Option<InstId> {
        self.looked_at.borrow_mut().extend(def);
        def
    }

    /// Looks for what an apply can get wrong and a pattern cannot.
    pub fn verify(&self) -> Result<()> {
        let editor = self.editor()?;
        let f: &Function = &editor;
        for &inst in self.changed.borrow().iter().filter(|&&inst| f.contains(inst)) {
            if let Err(invalid) = verify_inst(f, inst) {
                let problem = error(format!("the apply left invalid MIR: {}", invalid.message));
                return Err(problem
                    .with_help(format!("it made {}", inst_text(f, &f[inst])))
                    .into());
            }
        }
        for event in editor.events() {
            let (Event::Created(inst, _) | Event::Erased(inst)) = *event else { continue };
            for reg in f[inst].results().filter(|&reg| f.is_virtual(reg)) {
                let (count, name) = (f.defs(reg).count(), &f.reg(reg).name);
                require(count < 2, || format!("the apply left two definitions of {name}"))?;
                require(count == 1 || f.users(reg).all(|user| f.is_dead(user)), || {
                    format!("the apply erased the definition of {name}, which is still used")
                })?;
            }
        }
        Ok(())
    }
}

impl Host for Combine<'_> {
    fn library(&self) -> &'static Program {
        &LIBRARY
    }

    fn call(&self, entry: Entry, call: &mut Call) -> Result<Value> {
        SECTIONS[entry.section].calls[entry.index].1(self, call)
    }

    fn note_comparison(&self, a: &Value, b: &Value) {
        match (a, b, a.as_opcode().zip(b.as_opcode())) {
            (&Value::Reg(a), &Value::Reg(b), _) => self.wonder(Question::Same(a, b)),
            (.., Some((a, b))) if a != b => {
                self.wonder(Question::Opcodes(a, b));
                self.wonder(Question::Opcodes(b, a));
            }
            _ => {}
        }
    }

    fn show(&self, value: &Value) -> Option<String> {
        let f = self.f();
        Some(match *value {
            Value::Reg(reg) => f.reg(reg).name.to_string(),
            Value::Handle(_, Handle::Inst(inst)) => inst_text(&f, &f[inst]),
            Value::Handle(_, Handle::Block(block)) => format!("%bb.{}", block.index()),
            Value::Handle(_, Handle::Operand(inst, position)) => {
                let operand = f[inst].operands.get(position as usize)?;
                Matcher::new(&f, self.context, self.root).show(operand)
            }
            _ => return None,
        })
    }
}

#[cfg(test)]
#[test]
fn the_library_uses_only_what_it_defines() {
    assert_eq!(LIBRARY.problems, []);
    let survey = |code: &&std::sync::Arc<gisel_cxx::Function>| {
        gisel_cxx::Survey::new(&LIBRARY, &LIBRARY).code(code).err()
    };
    let unknown: Vec<_> = LIBRARY.functions().iter().filter_map(survey).collect();
    assert_eq!(unknown, []);
}
