//! Where arguments and results go.

use gisel_mir::config::{Os, Subtarget};
use gisel_mir::mir::ty::{S32, S64, S128, V2S64};
use gisel_mir::mir::{Function, Name, Ty};
use gisel_passes::target::{Argument, Purpose};
use smol_str::format_smolstr;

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
    /// How many general registers, and how many vector registers, are used up.
    pub used: [u32; 2],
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

pub fn assign(
    function: &Function,
    subtarget: &Subtarget,
    arguments: &[Argument],
    are_results: bool,
) -> Assignment {
    let mut assigner = Assigner {
        result: Assignment::default(),
        is_apple: subtarget.os == Os::Darwin,
        are_results,
        is_in_array: false,
    };
    for argument in arguments {
        let parts = assigner.parts(argument, function.ty(argument.reg));
        assigner.result.parts.push(parts);
    }
    assigner.result
}

struct Assigner {
    result: Assignment,
    is_apple: bool,
    are_results: bool,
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
        if let Some(purpose) = argument.purpose {
            let name = match purpose {
                Purpose::ResultAddress => "x8",
                Purpose::StaticChain => "x15",
                Purpose::SwiftSelf => "x20",
                Purpose::SwiftAsync => "x22",
            };
            return vec![Part { piece: ty, held: ty, location: Location::Register(name.into()) }];
        }
        let (piece, count) = piece_type(argument, ty);
        let is_vector =
            argument.is_float || argument.is_lone_lane && ty.bits() == 64 || piece.is_vector();
        let is_on_stack = self.is_apple && argument.is_variadic;
        let is_member =
            argument.members_left > 0 && !self.are_results && (is_vector || piece.bits() == 64);
        let starts_array = is_member && !self.is_in_array;
        self.is_in_array = is_member && argument.members_left > 1;
        // A value of several general registers starts in an even one, except on Apple's systems.
        let is_pair = piece == S64 && count > 1 && !is_vector && !is_member && !self.are_results;

        let used = &mut self.result.used[usize::from(is_vector)];
        if is_pair && !self.is_apple {
            *used = used.next_multiple_of(2);
        }
        let together =
            if starts_array { argument.members_left * count } else { 2 * u32::from(is_pair) };
        if *used + together > REGISTERS && !is_on_stack {
            *used = REGISTERS;
        }

        let part = |index| {
            let (piece, held) = self.carriers(argument, ty, piece);
            let used = &mut self.result.used[usize::from(is_vector)];
            if *used < REGISTERS && !is_on_stack {
                *used += 1;
                return Part {
                    piece,
                    held,
                    location: Location::Register(register_name(held, is_vector, *used - 1)),
                };
            }
            let is_packed = is_member || self.is_apple && !argument.is_variadic;
            let size = u64::from(if is_packed { piece.bytes() } else { piece.bytes().max(8) });
            let align = match index {
                0 if is_pair => 16,
                0 if starts_array => {
                    argument.align.min(16).max(if self.is_apple && !is_on_stack { 1 } else { 8 })
                }
                _ if is_member => 1,
                _ => size,
            };
            Part { piece, held, location: self.result.stack_slot(size, align) }
        };
        (0..count).map(part).collect()
    }

    /// The piece as it is cut, and as it is held.
    fn carriers(&self, argument: &Argument, ty: Ty, piece: Ty) -> (Ty, Ty) {
        let is_apple_variadic = self.is_apple && argument.is_variadic;
        let is_small = ty.is_scalar()
            && matches!(ty.bits(), 1 | 8 | 16)
            && piece == S32
            && !argument.is_lone_lane;
        match piece {
            _ if piece == S32 && is_apple_variadic && !argument.is_float => (piece, S64),
            // These take only their own bytes of the stack.
            _ if is_small && !self.are_results && !argument.is_variadic => {
                (Ty::scalar(8 * ty.bytes()), S32)
            }
            _ if piece == S128 && self.is_apple && !self.are_results => (piece, V2S64),
            _ if argument.is_float
                && piece.bits() == 128
                && matches!(piece.element_bits(), 32 | 64) =>
            {
                (piece, V2S64)
            }
            _ => (piece, piece),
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
