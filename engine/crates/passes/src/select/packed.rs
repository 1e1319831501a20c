//! Compiled patterns as bytes. A build script packs the built-in ones, since compiling even a few
//! takes longer than all the rest of a small run.
//!
//! The bytes are read only by the build that wrote them, so they have no version, and are trusted.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

use gisel_mir::diag::Span;
use gisel_mir::mir::{
    AtomicOrdering, Bank, Flags, Name, Opcode, Predicate, RegClass, ScalarKind, TargetOpcode, Ty,
};

use super::built_in::{Body, BuiltIn, Head};
use super::pattern::{
    Common, Complex, Condition, Immediate, Node, Operation, Output, Pattern, Shape,
};
use super::screen::Screen;
use super::{Hooks, Rule, Theme};

/// A section for each opcode that a theme's patterns are rooted in. `ranked` are the patterns of
/// every theme, by priority.
pub fn pack(rules: &[Rule], ranked: &[&Pattern]) -> Vec<u8> {
    let mut sections = BTreeMap::<Opcode, Vec<u8>>::new();
    for rule in rules {
        for pattern in &rule.patterns {
            let out = sections.entry(pattern.operation().opcode).or_default();
            rule.name.write(out);
            Head::of(rule, pattern).write(out);
            ranked.partition_point(|other| other.priority(pattern).is_lt()).write(out);
            let mut body = Vec::new();
            pattern.write(&mut body);
            write_block(&body, out);
        }
    }
    let mut out = Vec::new();
    for (root, section) in sections {
        root.write(&mut out);
        write_block(&section, &mut out);
    }
    out
}

/// Those of a theme's patterns that are rooted in `root`, still packed.
pub fn patterns_on(
    theme: &'static Theme,
    root: Opcode,
    hooks: &'static Hooks,
) -> impl Iterator<Item = BuiltIn> {
    let mut input = Input { bytes: theme.packed, hooks };
    while input.read::<Opcode>() != root {
        input.block();
    }
    input.bytes = input.block();
    std::iter::from_fn(move || {
        input.bytes.first()?;
        let (name, head, rank, bytes) = (input.text(), input.read(), input.read(), input.block());
        let body = Body::Packed { rank, bytes, hooks, unpacked: OnceLock::new() };
        Some(BuiltIn { name, text: theme.text, head, body })
    })
}

pub fn pattern(bytes: &[u8], hooks: &Hooks) -> Box<Pattern> {
    Input { bytes, hooks }.read()
}

fn write_block(bytes: &[u8], out: &mut Vec<u8>) {
    bytes.len().write(out);
    out.extend(bytes);
}

struct Input<'a> {
    bytes: &'a [u8],
    hooks: &'a Hooks,
}

impl<'a> Input<'a> {
    fn take(&mut self, count: usize) -> &'a [u8] {
        self.bytes.split_off(..count).expect(AS_WRITTEN)
    }

    fn block(&mut self) -> &'a [u8] {
        let length = self.read();
        self.take(length)
    }

    fn text(&mut self) -> &'a str {
        str::from_utf8(self.block()).expect(AS_WRITTEN)
    }

    fn read<T: Packed>(&mut self) -> T {
        T::read(self)
    }
}

const AS_WRITTEN: &str = "the bytes are as they were written";

trait Packed {
    fn write(&self, out: &mut Vec<u8>);
    fn read(input: &mut Input) -> Self;
}

/// Seven bits to a byte, lowest first. The top bit says that more follow.
impl Packed for u64 {
    fn write(&self, out: &mut Vec<u8>) {
        let mut rest = *self;
        while rest >= 0x80 {
            out.push(rest as u8 | 0x80);
            rest >>= 7;
        }
        out.push(rest as u8);
    }

    #[inline]
    fn read(input: &mut Input) -> Self {
        let (mut value, mut shift) = (0, 0);
        loop {
            let byte = input.take(1)[0];
            value |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return value;
            }
            shift += 7;
        }
    }
}

impl Packed for Name {
    fn write(&self, out: &mut Vec<u8>) {
        write_block(self.as_bytes(), out);
    }

    fn read(input: &mut Input) -> Self {
        input.text().into()
    }
}

impl<T: Packed> Packed for Option<T> {
    fn write(&self, out: &mut Vec<u8>) {
        self.is_some().write(out);
        self.iter().for_each(|value| value.write(out));
    }

    fn read(input: &mut Input) -> Self {
        bool::read(input).then(|| input.read())
    }
}

impl<T: Packed> Packed for Vec<T> {
    fn write(&self, out: &mut Vec<u8>) {
        self.len().write(out);
        self.iter().for_each(|item| item.write(out));
    }

    fn read(input: &mut Input) -> Self {
        (0..usize::read(input)).map(|_| input.read()).collect()
    }
}

impl<A: Packed, B: Packed> Packed for (A, B) {
    fn write(&self, out: &mut Vec<u8>) {
        self.0.write(out);
        self.1.write(out);
    }

    fn read(input: &mut Input) -> Self {
        (input.read(), input.read())
    }
}

macro_rules! pointers {
    ($($pointer:ident),*) => {$(
        impl<T: Packed> Packed for $pointer<T> {
            fn write(&self, out: &mut Vec<u8>) {
                T::write(self, out);
            }

            fn read(input: &mut Input) -> Self {
                Self::new(input.read())
            }
        }
    )*};
}

/// Each type is written as another: how it becomes that, and how it comes back.
macro_rules! converted {
    ($($ty:ty as $stored:ty: $to:expr, $from:expr;)*) => {$(
        impl Packed for $ty {
            fn write(&self, out: &mut Vec<u8>) {
                let to: fn(&Self) -> $stored = $to;
                to(self).write(out);
            }

            fn read(input: &mut Input) -> Self {
                let from: fn($stored) -> Self = $from;
                from(input.read())
            }
        }
    )*};
}

macro_rules! structs {
    ($($ty:ident { $($field:ident),* })*) => {$(
        impl Packed for $ty {
            fn write(&self, out: &mut Vec<u8>) {
                $(self.$field.write(out);)*
            }

            fn read(input: &mut Input) -> Self {
                Self { $($field: input.read()),* }
            }
        }
    )*};
}

macro_rules! enums {
    ($($ty:ident {
        $($tag:literal $variant:ident $(($($item:ident),*))? $({ $($field:ident),* })?),*
    })*) => {$(
        impl Packed for $ty {
            fn write(&self, out: &mut Vec<u8>) {
                match self {$(
                    Self::$variant $(($($item),*))? $({ $($field),* })? => {
                        out.push($tag);
                        $($($item.write(out);)*)?
                        $($($field.write(out);)*)?
                    }
                )*}
            }

            fn read(input: &mut Input) -> Self {
                match input.take(1)[0] {
                    $($tag => {
                        $($(let $item = input.read();)*)?
                        Self::$variant $(($($item),*))? $({ $($field: input.read()),* })?
                    })*
                    _ => unreachable!("{AS_WRITTEN}"),
                }
            }
        }
    )*};
}

pointers!(Box, Arc);

converted! {
    bool as u64: |&it| it.into(), |it| it != 0;
    u8 as u64: |&it| it.into(), |it| it as u8;
    u32 as u64: |&it| it.into(), |it| it as u32;
    usize as u64: |&it| it as u64, |it| it as usize;
    i64 as u64: |&it| it as u64, |it| it as i64;
    [u32; 2] as (u32, u32): |&it| it.into(), Into::into;
    RangeInclusive<i64> as (i64, i64): |it| (*it.start(), *it.end()), |(low, high)| low..=high;
    Arc<[Option<AtomicOrdering>]> as Vec<Option<AtomicOrdering>>: |it| it.to_vec(), Arc::from;
    Flags as u32: Flags::bits, Flags::from_bits_retain;
    Opcode as usize: |&it| it as usize, |it| Opcode::ALL[it];
    Predicate as usize: |&it| it as usize, |it| Predicate::ALL[it];
    Bank as u32: |it| it.number(), |it| Bank::numbered(it).expect(AS_WRITTEN);
    RegClass as u32: |it| it.number(), |it| RegClass::numbered(it).expect(AS_WRITTEN);
    TargetOpcode as u32: |it| it.number(), |it| TargetOpcode::numbered(it).expect(AS_WRITTEN);
    Ty as (ScalarKind, (u32, u32)):
        |it| (it.scalar_kind().expect("no pattern has a pointer"), (it.lanes(), it.element_bits())),
        |(kind, (lanes, bits))| Ty::vector(lanes, Ty::of_kind(kind, bits));
}

structs! {
    Span { start, end }
    Head { span, screen, releases }
    Screen { value, memory_bits, orderings, definitions }
    Pattern { root, score, variant, common }
    Common { result, names, requires, ignores_copies, inherits_flags, releases }
    Node { slot, ty, class, shape }
    Operation { opcode, condition, has_one_use, operands }
}

enums! {
    ScalarKind { 0 Untyped, 1 Integer, 2 Ieee, 3 Bfloat }
    AtomicOrdering { 0 Unordered, 1 Monotonic, 2 Acquire, 3 Release, 4 AcqRel, 5 SeqCst }
    Shape { 0 Any, 1 OrZero(zero), 2 Literal(value), 3 Immediate(it), 4 Complex(it), 5 Operation(it) }
    Condition {
        0 None, 1 Intrinsic(name, bytes), 2 Compares(predicate), 3 Flagged(flags),
        4 Accesses { bytes, orderings }
    }
    Output {
        0 Bound(slot, class), 1 Imm(value), 2 Physical(name), 3 SubRegister(name),
        4 Inst { opcode, class, operands }, 5 Copy { source, part, class }
    }
}

/// A hook is written as its name.
fn hook<F: Copy>(hooks: &[(&str, F)], name: &str, number: u32) -> (F, u32) {
    let found = hooks.iter().find(|hook| hook.0 == name);
    (found.expect("a test compiles each built-in pattern with its hooks").1, number)
}

impl Packed for Immediate {
    fn write(&self, out: &mut Vec<u8>) {
        self.noun.write(out);
        self.range.write(out);
        self.hook_name.write(out);
        self.hook.map(|(_, number)| number).write(out);
    }

    fn read(input: &mut Input) -> Self {
        let (noun, range, name) = (input.read(), input.read(), input.text());
        let hook = Option::read(input).map(|number| hook(input.hooks.immediates, name, number));
        Self { noun, range, hook_name: name.into(), hook }
    }
}

impl Packed for Complex {
    fn write(&self, out: &mut Vec<u8>) {
        self.noun.write(out);
        self.hook_name.write(out);
        self.hook.1.write(out);
        (self.count, self.complexity).write(out);
    }

    fn read(input: &mut Input) -> Self {
        let (noun, name) = (input.read(), input.text());
        let hook = hook(input.hooks.operands, name, input.read());
        let (count, complexity) = input.read();
        Self { noun, hook_name: name.into(), hook, count, complexity }
    }
}
