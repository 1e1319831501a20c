//! Where arguments and results go.

use gisel_mir::config::{Os, Subtarget};
use gisel_mir::mir::ty::{I32, I64};
use gisel_mir::mir::{Function, Name, Ty};
use gisel_passes::target::{Argument, Purpose};
use smol_str::format_smolstr;

use super::convention::Convention;
use super::pieces::piece_type;

/// Of each kind: general, and vector.
pub const REGISTERS: u32 = 8;

/// As much of an argument as one register or stack slot holds.
#[derive(Clone, Debug)]
pub struct Part {
    /// What a caller cuts the argument into.
    pub piece: Ty,
    /// What the register or slot holds, which may be wider or have other lanes.
    pub held: Ty,
    pub location: Location,
}

#[derive(Clone, Debug)]
pub enum Location {
    /// Without its `$`.
    Register(Name),
    /// The offset from the stack pointer at the call.
    Stack(u64),
}

#[derive(Default)]
pub struct Assignment {
    /// For each argument, its parts, lowest first.
    pub parts: Vec<Vec<Part>>,
    pub stack_bytes: u64,
    /// How many general registers, and how many vector registers, are used up. Haskell
    /// counts three kinds of vector register.
    pub used: [u32; 4],
}

impl Assignment {
    pub fn registers(&self) -> impl Iterator<Item = &Name> {
        self.parts.iter().flatten().filter_map(|part| match &part.location {
            Location::Register(name) => Some(name),
            Location::Stack(_) => None,
        })
    }

    fn stack_slot(&mut self, size: u64, align: u64) -> Location {
        let offset = self.stack_bytes.next_multiple_of(align.max(1));
        self.stack_bytes = offset + size;
        Location::Stack(offset)
    }
}

/// The variant of the rules that one list of values is assigned by.
#[derive(Clone, Copy, Default)]
pub struct Rules {
    convention: Convention,
    is_apple: bool,
    is_windows: bool,
    /// Windows passes every float of a variadic function in a general register.
    floats_are_general: bool,
    are_results: bool,
}

impl Rules {
    pub fn for_arguments(subtarget: &Subtarget, convention: Convention, is_variadic: bool) -> Self {
        let is_windows = convention.is_windows(subtarget);
        Self {
            convention: match convention {
                Convention::PreserveNone if is_variadic => Convention::C,
                _ => convention,
            },
            is_apple: subtarget.os == Os::Darwin && !is_windows,
            is_windows,
            floats_are_general: is_windows && is_variadic,
            are_results: false,
        }
    }

    pub fn for_results(subtarget: &Subtarget) -> Self {
        Self { is_apple: subtarget.os == Os::Darwin, are_results: true, ..Self::default() }
    }

    /// The numbers of the registers of one kind, in the order in which they are taken.
    fn registers(&self, is_vector: bool, bits: u32) -> &'static [u32] {
        match (self.convention, is_vector, bits) {
            (Convention::Ghc, false, _) => &[19, 20, 21, 22, 23, 24, 25, 26, 27, 28],
            (Convention::Ghc, true, ..=32) => &[8, 9, 10, 11],
            (Convention::Ghc, true, 64) => &[12, 13, 14, 15],
            (Convention::Ghc, true, _) => &[4, 5],
            (Convention::PreserveNone, false, _) => {
                &[20, 21, 22, 23, 24, 25, 26, 27, 28, 0, 1, 2, 3, 4, 5, 6, 7, 10, 11, 12, 13, 14, 9]
            }
            _ => &[0, 1, 2, 3, 4, 5, 6, 7],
        }
    }
}

pub fn assign(function: &Function, rules: Rules, arguments: &[Argument]) -> Assignment {
    let mut assigner = Assigner { result: Assignment::default(), rules, is_in_array: false };
    for argument in arguments {
        let parts = assigner.parts(argument, function.ty(argument.reg));
        assigner.result.parts.push(parts);
    }
    assigner.result
}

/// Whether two registers that pass values are parts of one.
pub fn overlap(a: &str, b: &str) -> bool {
    let is_general = |name: &str| name.starts_with(['w', 'x']);
    is_general(a) == is_general(b) && a[1..] == b[1..]
}

struct Assigner {
    result: Assignment,
    rules: Rules,
    /// The argument before was a member of an array that goes on.
    is_in_array: bool,
}

impl Assigner {
    fn parts(&mut self, argument: &Argument, ty: Ty) -> Vec<Part> {
        if let Some((size, _)) = argument.copied {
            let location =
                self.result.stack_slot(size.max(1).next_multiple_of(8), argument.align.max(8));
            return vec![Part { piece: ty, held: ty, location }];
        }
        if let Some(name) = self.own_register(argument) {
            return vec![Part { piece: ty, held: ty, location: Location::Register(name.into()) }];
        }
        let Rules { is_apple, are_results, floats_are_general, convention, .. } = self.rules;
        let (piece, count) = piece_type(argument, ty);
        // One lane of 64 bits is a vector of its own, and what an odd number of them is cut into.
        let is_lane = (argument.is_lone_lane || ty.is_vector()) && ty.element_bits() == 64;
        let is_scalar_float = argument.is_float && !is_lane && piece.is_scalar();
        let is_vector = match () {
            () if is_scalar_float => !floats_are_general || piece.bits() == 128,
            () => is_lane || piece.is_vector(),
        };
        let is_on_stack = is_apple && argument.is_variadic;
        let is_member =
            argument.members_left > 0 && !are_results && (is_vector || piece.bits() == 64);
        let starts_array = is_member && !self.is_in_array;
        self.is_in_array = is_member && argument.members_left > 1;
        // A value of several general registers starts in an even one, except on Apple's systems.
        let is_usual = !matches!(convention, Convention::Ghc | Convention::PreserveNone);
        let is_pair =
            piece.bits() == 64 && count > 1 && !is_vector && !is_member && !are_results && is_usual;

        let numbers = self.rules.registers(is_vector, piece.bits());
        let available = numbers.len() as u32;
        let kind = match convention {
            // It has other registers for each width of float.
            Convention::Ghc if is_vector => 1 + (piece.bits() / 64) as usize,
            _ => usize::from(is_vector),
        };
        let used = &mut self.result.used[kind];
        if is_pair && !is_apple {
            *used = used.next_multiple_of(2);
        }
        // LLVM ends an array at the first part of its last member, and at each further part again.
        let is_last_member = is_member && argument.members_left == 1;
        let together = match starts_array {
            true => (argument.members_left - 1) * count + 1,
            false => 2 * u32::from(is_pair),
        };
        if *used + together > available && !is_on_stack {
            *used = available;
        }

        let array_align = argument.align.min(16).max(if is_apple && !is_on_stack { 1 } else { 8 });
        let part = |index| {
            let (piece, held) = self.carriers(argument, ty, piece);
            let used = &mut self.result.used[kind];
            if let Some(&number) = numbers.get(*used as usize).filter(|_| !is_on_stack) {
                *used += 1;
                let location = Location::Register(register_name(held, is_vector, number));
                return Part { piece, held, location };
            }
            let is_packed = is_member || is_apple && !argument.is_variadic;
            let size = u64::from(if is_packed { piece.bytes() } else { piece.bytes().max(8) });
            let align = match index {
                0 if is_pair => 16,
                0 if starts_array => array_align,
                1.. if is_last_member && !is_on_stack => array_align,
                _ if is_member => 1,
                _ => size,
            };
            Part { piece, held, location: self.result.stack_slot(size, align) }
        };
        (0..count).map(part).collect()
    }

    /// The register that is set aside for what the argument is for.
    fn own_register(&self, argument: &Argument) -> Option<&'static str> {
        Some(match argument.purpose? {
            // A method's result is its first argument after `this`.
            Purpose::ResultAddress if self.rules.is_windows && argument.is_in_register => None?,
            Purpose::ResultAddress => "x8",
            Purpose::StaticChain => "x15",
            Purpose::SwiftSelf => "x20",
            Purpose::SwiftError => super::SWIFT_ERROR,
            Purpose::SwiftAsync => "x22",
        })
    }

    /// The piece as it is cut, and as it is held.
    fn carriers(&self, argument: &Argument, ty: Ty, piece: Ty) -> (Ty, Ty) {
        let Rules { is_apple, are_results, floats_are_general, convention, .. } = self.rules;
        let is_word = piece.is_scalar() && piece.bits() == 32 && !argument.is_float;
        let is_small =
            is_word && ty.is_scalar() && matches!(ty.bits(), 1 | 8 | 16) && !argument.is_lone_lane;
        let is_quad = piece.bits() == 128;
        let doublewords = Ty::vector(2, I64);
        match () {
            () if is_word
                && (is_apple && argument.is_variadic || convention == Convention::Ghc) =>
            {
                (piece, I64)
            }
            // These take only their own bytes of the stack.
            () if is_small && !are_results && !argument.is_variadic => {
                (Ty::integer(8 * ty.bytes()), I32)
            }
            () if is_quad && piece.is_scalar() && is_apple && !are_results => (piece, doublewords),
            () if is_quad && argument.is_float && matches!(piece.element_bits(), 32 | 64) => {
                (piece, doublewords)
            }
            () if argument.is_float && piece.lanes() == 2 && piece.bits() == 64 => {
                (piece, piece.as_integers())
            }
            () if floats_are_general && argument.is_float && piece.is_scalar() && !is_quad => {
                (piece, Ty::integer(piece.bits().max(32)))
            }
            () => (piece, piece),
        }
    }
}

fn register_name(ty: Ty, is_vector: bool, number: u32) -> Name {
    let bank = match (is_vector, ty.bits()) {
        (false, ..=32) => 'w',
        (false, _) => 'x',
        (true, ..=16) => 'h',
        (true, 32) => 's',
        (true, 64) => 'd',
        (true, _) => 'q',
    };
    format_smolstr!("{bank}{number}")
}
