//! Tables of built-ins, and the host that carries them out.

use std::collections::BTreeMap;
use std::sync::Arc;

use gisel_mir::diag::Span;
use gisel_mir::mir::{Opcode, Reg, Ty};
use gisel_mir::num::Int;

use crate::parse::Parser;
use crate::syntax::{Body, Origin};
use crate::{Machine, Place, Program, Result, Type, Value, error};

/// A part of a library.
pub struct Section<F: 'static> {
    pub title: &'static str,
    /// Its classes and constants, and the calls that are written in C++.
    pub header: &'static str,
    /// The calls that are written in Rust, each under its signature.
    ///
    /// The signature chooses among overloads, gives defaults, and converts the arguments and the
    /// result. A parameter `T &` arrives as a pointer. `{a b}` declares two names at once.
    pub calls: &'static [(&'static str, F)],
}

/// Where a call is in a table of sections.
#[derive(Clone, Copy)]
pub struct Entry {
    pub section: usize,
    pub index: usize,
    pub(crate) is_common: bool,
}

/// What the code is about: a function to combine, or a legality table to fill.
pub trait Host {
    fn library(&self) -> &'static Program;

    fn call(&self, entry: Entry, call: &mut Call) -> Result<Value>;

    /// Hears of each test of whether two registers or two opcodes are the same.
    fn note_comparison(&self, _: &Value, _: &Value) {}

    /// Words for a register, a handle or an object.
    fn show(&self, _: &Value) -> Option<String> {
        None
    }
}

/// One call of a built-in.
pub struct Call<'c, 'm> {
    pub machine: &'c mut Machine<'m>,
    pub name: &'c str,
    pub template_arguments: &'c [Type],
    pub receiver: Option<Place>,
    pub args: Vec<Value>,
    /// The user's code that made the call.
    pub span: Option<Span>,
}

impl Call<'_, '_> {
    pub fn this_place(&self) -> Result<Place> {
        self.receiver.clone().ok_or_else(|| error(format!("{} needs an object", self.name)))
    }

    pub fn this(&self) -> Result<&Value> {
        self.machine.memory.get(&self.this_place()?)
    }

    pub fn arg(&self, index: usize) -> &Value {
        self.args.get(index).unwrap_or(&Value::Void)
    }

    pub fn int(&self, index: usize) -> Result<i128> {
        self.arg(index).int()
    }

    pub fn unsigned(&self, index: usize) -> Result<u32> {
        self.arg(index).unsigned()
    }

    pub fn truth(&self, index: usize) -> Result<bool> {
        self.arg(index).truth()
    }

    pub fn ty(&self, index: usize) -> Result<Ty> {
        self.arg(index).ty()
    }

    pub fn reg(&self, index: usize) -> Result<Reg> {
        self.arg(index).reg()
    }

    pub fn ap_int(&self, index: usize) -> Result<Int> {
        self.arg(index).ap_int()
    }

    pub fn opcode(&self, index: usize) -> Result<Opcode> {
        self.arg(index).opcode()
    }

    pub fn list(&self, index: usize) -> Result<&[Value]> {
        self.arg(index).list()
    }

    /// Assigns to a parameter that is a reference.
    pub fn set(&mut self, index: usize, value: impl Into<Value>) -> Result<()> {
        let place = self.arg(index).place()?.clone();
        self.machine.assign(&place, value.into())
    }

    /// The `T` of `call<T>(…)`.
    pub fn template_argument(&self) -> Result<&Type> {
        self.template_arguments
            .first()
            .ok_or_else(|| error(format!("{} needs a <type>", self.name)))
    }
}

/// The calls of a section: by class, their names. Free functions have no class.
pub struct Listing {
    pub title: &'static str,
    pub classes: BTreeMap<String, Vec<String>>,
}

impl<F> Section<F> {
    fn add_to(&self, program: &mut Program, section: usize, is_common: bool) {
        let origin = |text| Arc::new(Origin { text, span: None });
        Parser::new(&origin(self.header.to_owned()), program).file();
        for (index, (signature, _)) in self.calls.iter().enumerate() {
            let head = &signature[..signature.find('(').unwrap_or_default()];
            let (before, names, after) = match (head.find('{'), head.find('}')) {
                (Some(open), Some(close)) => {
                    (&head[..open], &head[open + 1..close], &signature[close + 1..])
                }
                _ => ("", *signature, ""),
            };
            let is_several = !after.is_empty();
            for name in names.split(|it: char| is_several && it.is_whitespace()) {
                if !name.is_empty() {
                    let body = Body::Native(Entry { section, index, is_common });
                    Parser::new(&origin([before, name, after].concat()), program).signature(body);
                }
            }
        }
    }

    pub fn listing(&self) -> Listing {
        let mut program = Program::default();
        self.add_to(&mut program, 0, false);
        let mut classes = BTreeMap::<String, Vec<String>>::new();
        // A name that ends in an underscore is the library's own business.
        for function in program.functions().into_iter().filter(|it| !it.name.ends_with('_')) {
            classes.entry(function.class.to_string()).or_default().push(function.name.to_string());
        }
        for names in classes.values_mut() {
            names.sort();
            names.dedup();
        }
        Listing { title: self.title, classes }
    }
}

impl Program {
    pub fn library<F>(sections: &[Section<F>]) -> Self {
        Self::of_sections(sections, false)
    }

    pub(crate) fn of_sections<F>(sections: &[Section<F>], is_common: bool) -> Self {
        let mut program = Self::default();
        for (index, section) in sections.iter().enumerate() {
            section.add_to(&mut program, index, is_common);
        }
        program
    }
}
