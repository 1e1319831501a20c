//! Printing MIR as llc does. Registers keep the names that the user gave them.

mod body;
mod document;
mod frame_info;
mod instruction;

use std::fmt::{Display, Write};

pub use document::{ir_document, print_function};

use crate::mir::{BlockId, Function, Inst};

#[derive(Clone, Copy, Debug, Default)]
pub struct Style {
    /// Leaves out the successors that a reader can work out, as `-simplify-mir` does.
    pub simplify: bool,
    /// Prints `G_POISON` as `G_IMPLICIT_DEF`.
    pub for_llc: bool,
    /// Avoids what llc prints but cannot read: `%a:_(s8), %b:_ =`, and `+inf` in LLVM 23.
    pub is_readable_by_llc: bool,
}

/// One line, with no indentation and no line end.
pub fn inst_text(function: &Function, inst: &Inst) -> String {
    printed(function, |printer| printer.instruction(inst))
}

/// The label's line, then those of any successors and live-in registers.
pub fn block_header(function: &Function, block: BlockId) -> String {
    printed(function, |printer| _ = printer.block_header(block, None)).trim_end().to_owned()
}

/// The blocks, with their labels in the first column.
pub fn body_text(function: &Function) -> String {
    printed(function, |printer| printer.body())
}

/// The blocks as they stand under `body:` in a file that llc can read.
pub fn readable_body(function: &Function) -> String {
    printed(function, |printer| {
        printer.style = Style { simplify: true, is_readable_by_llc: true, ..Style::default() };
        printer.is_in_yaml = true;
        printer.body();
    })
}

fn printed(function: &Function, print: impl FnOnce(&mut Printer)) -> String {
    // Room for a usual line saves growing it four times.
    let mut out = String::with_capacity(80);
    print(&mut Printer { out: &mut out, function, style: Style::default(), is_in_yaml: false });
    out
}

struct Printer<'a> {
    out: &'a mut String,
    function: &'a Function,
    style: Style,
    /// Whether the body is indented under its key.
    is_in_yaml: bool,
}

impl Printer<'_> {
    // Most texts are a constant byte or two, for which a call to `memcpy` is slow, in wasm above all.
    #[inline(always)]
    fn text(&mut self, text: &str) -> &mut Self {
        self.out.push_str(text);
        self
    }

    fn number(&mut self, number: impl itoa::Integer) -> &mut Self {
        self.out.push_str(itoa::Buffer::new().format(number));
        self
    }

    /// The same for a register's or block's number or a width, which nearly always have few digits.
    fn short(&mut self, number: u32) -> &mut Self {
        match number {
            0..10 => self.digit(number),
            10..100 => self.two_digits(number),
            100..1000 => self.digit(number / 100).two_digits(number % 100),
            1000..10_000 => self.two_digits(number / 100).two_digits(number % 100),
            _ => self.number(number),
        }
    }

    #[inline]
    fn digit(&mut self, digit: u32) -> &mut Self {
        self.out.push(char::from(b'0' + (digit % 10) as u8));
        self
    }

    #[inline]
    fn two_digits(&mut self, number: u32) -> &mut Self {
        const PAIRS: &str = "00010203040506070809101112131415161718192021222324\
            25262728293031323334353637383940414243444546474849\
            50515253545556575859606162636465666768697071727374\
            75767778798081828384858687888990919293949596979899";
        let start = 2 * number as usize;
        self.text(&PAIRS[start..start + 2])
    }

    #[inline]
    fn margin(&mut self) -> &mut Self {
        if self.is_in_yaml { self.text("  ") } else { self }
    }

    /// With all eight digits.
    fn hexadecimal(&mut self, number: u32) -> &mut Self {
        let digit = |place: u32| b"0123456789abcdef"[(number >> (4 * place) & 15) as usize];
        self.out.extend((0..8).rev().map(digit).map(char::from));
        self
    }

    fn display(&mut self, value: impl Display) -> &mut Self {
        _ = write!(self.out, "{value}");
        self
    }

    fn list<T>(&mut self, items: impl IntoIterator<Item = T>, mut print: impl FnMut(&mut Self, T)) {
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.text(", ");
            }
            print(self, item);
        }
    }
}
