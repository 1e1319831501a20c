//! Calls, arguments, returns and the stack.

use gisel_mir::edit::Editor;
use gisel_mir::mir::{Attributes, Function, Name, Opcode, Operand, Pointee, Reg, Ty};

pub trait Abi {
    /// Why this function cannot be translated for this subtarget, as words after "for".
    fn untranslated(&self, function: &Function) -> Option<&'static str>;

    /// Why a call of a function with these attributes cannot be.
    fn untranslated_call(&self, caller: &Function, callee: &[&Attributes]) -> Option<&'static str>;

    /// Whether it has the convention that IR names so. That of C may have no name.
    fn has_convention(&self, name: &str) -> bool;

    /// Defines a function's arguments in the entry block.
    fn receive_arguments(&self, e: &mut Editor, entry: &Entry) -> Received;

    /// Ends the block with a return. The results must fit in registers.
    fn return_values(&self, e: &mut Editor, results: &[Argument], swift_error: Option<Reg>);

    /// A call by C's convention, with nothing more to say of it.
    fn call(&self, e: &mut Editor, call: &Call) {
        self.call_at(e, call, &Site::plain(&Received::default()));
    }

    fn call_at(&self, e: &mut Editor, call: &Call, site: &Site);

    /// Whether the conventions let a call that is in tail position take over its caller's frame.
    fn can_reuse_frame(&self, function: &Function, arguments: &[Argument], site: &Site) -> bool;

    /// Results that do not fit are returned through memory.
    fn fits_in_registers(&self, function: &Function, results: &[Argument]) -> bool;

    fn stack_pointer(&self) -> &'static str;

    fn stack_align(&self) -> u64;

    /// What an integer variable of this width is aligned to, if that is more than its type needs.
    fn preferred_int_align(&self, bits: u32) -> Option<u64>;

    fn va_list_bits(&self) -> u32;

    /// How the names of the run-time library's outlined atomics begin, if it has them.
    fn outlined_atomics(&self) -> Option<&'static str>;
}

/// One argument or result, or one member of an aggregate.
#[derive(Clone, Debug)]
pub struct Argument {
    pub reg: Reg,
    /// It is a float, or a vector of them.
    pub is_float: bool,
    /// It is a vector of one lane, which its type does not show.
    pub is_lone_lane: bool,
    /// It is a member of an array or of a struct.
    pub is_in_aggregate: bool,
    /// How it fills a wider register: `Anyext`, or `Sext` or `Zext` for `signext` or `zeroext`.
    pub extend: Opcode,
    /// It is passed for a `...`.
    pub is_variadic: bool,
    /// What an attribute says that it is for, which may give it a register of its own.
    pub purpose: Option<Purpose>,
    /// It is marked `inreg`.
    pub is_in_register: bool,
    /// For a member of an array, how many are left, itself included. All go in registers or none.
    pub members_left: u32,
    /// The alignment that it asks of the stack, if it starts an array or is copied there.
    pub align: u64,
    /// For `byval`: how many bytes are copied to the stack, and from what.
    pub copied: Option<(u64, Pointee)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Where a result that is returned through memory goes: `sret`.
    ResultAddress,
    /// A nested function's enclosing frame: `nest`.
    StaticChain,
    SwiftSelf,
    SwiftAsync,
    SwiftError,
}

impl Argument {
    pub fn new(reg: Reg, is_float: bool) -> Self {
        Self {
            reg,
            is_float,
            is_lone_lane: false,
            is_in_aggregate: false,
            extend: Opcode::Anyext,
            is_variadic: false,
            purpose: None,
            is_in_register: false,
            members_left: 0,
            align: 1,
            copied: None,
        }
    }

    /// Whether it is an `i1` with no attribute, which a caller extends to a byte.
    pub fn is_plain_flag(&self, function: &Function) -> bool {
        let stands_alone = !self.is_lone_lane && !self.is_in_aggregate;
        function.ty(self.reg).bits() == 1 && self.extend == Opcode::Anyext && stands_alone
    }

    /// The type that a `part` of it has on the stack. The pointers in an aggregate are integers.
    pub fn stored_type(&self, function: &Function, part: Ty) -> Ty {
        match function.ty(self.reg) {
            own if !own.holds_pointers() => part,
            _ if self.is_in_aggregate => part.as_integers(),
            own => part.with_element(own.element()),
        }
    }
}

pub struct Call<'a> {
    /// A symbol, or the register that holds the address.
    pub callee: Operand,
    pub arguments: &'a [Argument],
    /// They must fit in registers.
    pub results: &'a [Argument],
    /// The first argument is marked `returned`, so that its register survives.
    pub returns_first: bool,
    /// It takes the place of the block's return, and reuses the caller's own stack arguments.
    pub is_tail: bool,
}

/// How a function is entered.
pub struct Entry<'a> {
    pub convention: &'a str,
    pub arguments: &'a [Argument],
    pub is_variadic: bool,
    /// A `musttail` call in it passes its variable arguments on.
    pub forwards: bool,
}

/// What the calls in a function need to know of how it was entered.
#[derive(Default)]
pub struct Received {
    pub convention: Name,
    /// The stack that its arguments take.
    pub stack_bytes: u64,
    pub has_swift_error: bool,
    /// The registers that may hold variable arguments, each with its copy.
    pub forwarded: Vec<(Name, Reg)>,
}

/// What IR may say of a call, beyond its callee, arguments and results.
pub struct Site<'a> {
    pub caller: &'a Received,
    pub convention: &'a str,
    pub is_variadic: bool,
    /// It passes the caller's variable arguments on.
    pub forwards: bool,
    /// The callee is like `setjmp`.
    pub returns_twice: bool,
    /// Where the `swifterror` value that comes back goes.
    pub swift_error: Option<Reg>,
    /// The key and the discriminator that the callee's address is signed with.
    pub signature: Option<(i64, Reg)>,
    /// The function of Objective-C's run time that is given the result.
    pub attached: Option<Operand>,
    /// The hash of the type that control-flow integrity checks the callee for.
    pub type_hash: Option<u32>,
}

impl<'a> Site<'a> {
    pub fn plain(caller: &'a Received) -> Self {
        Self {
            caller,
            convention: "",
            is_variadic: false,
            forwards: false,
            returns_twice: false,
            swift_error: None,
            signature: None,
            attached: None,
            type_hash: None,
        }
    }
}
