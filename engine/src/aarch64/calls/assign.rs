//! Where arguments and results go, under AAPCS64 and under Apple's variant of it.

use smol_str::format_smolstr;

use crate::config::{Os, Target};
use crate::mir::ty::{S32, S64};
use crate::mir::{Function, Name, Opcode, Reg, Ty};

const REGISTERS: u32 = 8;

/// One argument or result, or one member of an aggregate.
#[derive(Clone, Copy, Debug)]
pub struct Argument {
    pub reg: Reg,
    /// It is a float, or a vector of them.
    pub is_float: bool,
    /// How it fills a wider register: `Anyext`, or `Sext` or `Zext` for `signext` or `zeroext`.
    pub extend: Opcode,
    /// It is passed for a `...`.
    pub is_variadic: bool,
    /// The register that an attribute gives it, such as `x8` for `sret`.
    pub register: Option<&'static str>,
    /// On the first member of an array, how many it has: all go in registers, or none do.
    pub members: u32,
}

impl Argument {
    pub fn new(reg: Reg, is_float: bool) -> Self {
        Self {
            reg,
            is_float,
            extend: Opcode::Anyext,
            is_variadic: false,
            register: None,
            members: 1,
        }
    }
}

/// As much of an argument as one register or stack slot holds.
#[derive(Clone, Debug)]
pub struct Part {
    /// What is copied or stored, which may be wider than the argument.
    pub ty: Ty,
    pub location: Location,
}

#[derive(Clone, Debug)]
pub enum Location {
    /// Without its `$`.
    Register(Name),
    /// The offset from the stack pointer at the call.
    Stack(u32),
}

pub struct Assignment {
    /// For each argument, its parts, lowest first.
    pub parts: Vec<Vec<Part>>,
    pub stack_bytes: u32,
}

/// Results that are given any stack do not fit in registers, and must be returned through memory.
pub fn assign(
    function: &Function,
    target: &Target,
    arguments: &[Argument],
    are_results: bool,
) -> Assignment {
    let is_apple = target.os == Os::Darwin;
    // The next free general register, and the next free vector register.
    let (mut next, mut stack) = ([0; 2], 0_u32);
    let mut members_left = 0_u32;
    let mut parts = Vec::new();
    for argument in arguments {
        let ty = function.ty(argument.reg);
        let (part, count) = register_parts(ty, argument.is_float);
        let is_vector = argument.is_float || part.is_vector();
        let free = &mut next[usize::from(is_vector)];
        let is_pair = part == S64 && count > 1 && !ty.is_vector() && !are_results;
        if is_pair && !is_apple && *free < REGISTERS {
            *free = free.next_multiple_of(2);
        }
        let is_first_member = members_left == 0;
        members_left = members_left.max(argument.members * u32::from(is_first_member));
        let together = if is_pair { 2 } else { members_left };
        if is_first_member && *free + together > REGISTERS && together > 1 {
            *free = REGISTERS;
        }
        let is_packed =
            (is_apple && !argument.is_variadic) || argument.members > 1 || !is_first_member;
        members_left = members_left.saturating_sub(1);

        let locate = |index: u32| {
            if let Some(name) = argument.register {
                return Part { ty: part, location: Location::Register(name.into()) };
            }
            if *free < REGISTERS && !(is_apple && argument.is_variadic) {
                *free += 1;
                return Part {
                    ty: part,
                    location: Location::Register(register_name(part, is_vector, *free - 1)),
                };
            }
            let stored = match () {
                () if is_apple && argument.is_variadic && part.bits() < 64 => S64,
                () if ty.is_scalar() && ty.bits() <= 16 => Ty::scalar(8 * ty.bytes()),
                () => part,
            };
            let size = if is_packed { stored.bytes() } else { stored.bytes().max(8) };
            let align = match () {
                () if is_pair && index == 0 => 16,
                () if is_first_member && !is_apple => size.max(8),
                () => size,
            };
            let offset = stack.next_multiple_of(align);
            stack = offset + size;
            Part { ty: stored, location: Location::Stack(offset) }
        };
        parts.push((0..count).map(locate).collect());
    }
    Assignment { parts, stack_bytes: stack }
}

/// The type that registers hold a value in, and how many of them it takes.
fn register_parts(ty: Ty, is_float: bool) -> (Ty, u32) {
    if !ty.is_vector() {
        return match ty.bits() {
            _ if is_float || ty.is_pointer() => (ty, 1),
            ..=32 => (S32, 1),
            bits => (S64, bits.div_ceil(64)),
        };
    }
    let (lanes, bits) =
        (ty.lanes().next_power_of_two(), ty.element_bits().next_power_of_two().max(8));
    let element = if bits == ty.element_bits() { ty.element() } else { Ty::scalar(bits) };
    match lanes * bits {
        // A short vector of floats gains lanes, and one of integers gains width.
        ..64 if is_float => (Ty::vector(64 / bits, element), 1),
        ..64 => (Ty::vector(lanes, Ty::scalar(64 / lanes)), 1),
        64 | 128 => (Ty::vector(lanes, element), 1),
        total if lanes == ty.lanes() && bits <= 64 => {
            (Ty::vector(128 / bits, element), total / 128)
        }
        _ => {
            let (part, count) = register_parts(ty.element(), is_float);
            (part, count * ty.lanes())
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
