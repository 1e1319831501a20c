//! Calls, arguments and returns, under AAPCS64 and under Apple's variant of it.

mod assign;
mod incoming;
mod outgoing;
mod pieces;

pub use assign::{assign, fits_in_registers};
use gisel_mir::config::Os;
use gisel_mir::edit::Editor;
use gisel_mir::mir::{Function, Inst, Opcode, Operand, Pointee, Reg, RegState, SymbolKind};
pub use incoming::receive_arguments;
pub use outgoing::return_values;

use crate::legalize::{Libcall, Passed};

/// One argument or result, or one member of an aggregate.
#[derive(Clone, Debug)]
pub struct Argument {
    pub reg: Reg,
    /// It is a float, or a vector of them.
    pub is_float: bool,
    /// It is a vector of one lane, which its type does not show.
    pub is_lone_lane: bool,
    /// How it fills a wider register: `Anyext`, or `Sext` or `Zext` for `signext` or `zeroext`.
    pub extend: Opcode,
    /// It is passed for a `...`.
    pub is_variadic: bool,
    /// The register that an attribute gives it, such as `x8` for `sret`.
    pub register: Option<&'static str>,
    /// For a member of an array, how many are left, itself included. All go in registers or none.
    pub members_left: u32,
    /// The alignment that it asks of the stack, if it starts an array or is copied there.
    pub align: u64,
    /// For `byval`: how many bytes are copied to the stack, and from what.
    pub copied: Option<(u64, Pointee)>,
}

impl Argument {
    pub fn new(reg: Reg, is_float: bool) -> Self {
        Self {
            reg,
            is_float,
            is_lone_lane: false,
            extend: Opcode::Anyext,
            is_variadic: false,
            register: None,
            members_left: 0,
            align: 1,
            copied: None,
        }
    }

    /// Whether it is an `i1` with no attribute, which a caller extends to a byte.
    pub fn is_plain_flag(&self, function: &Function) -> bool {
        function.ty(self.reg).bits() == 1 && self.extend == Opcode::Anyext && !self.is_lone_lane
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

pub(super) fn libcall(e: &mut Editor, libcall: &Libcall) {
    let convert = |passed: &Passed| Argument::new(passed.reg, passed.is_float);
    let arguments: Vec<Argument> = libcall.arguments.iter().map(convert).collect();
    let result = libcall.result.as_ref().map(convert);
    let callee = Operand::symbol(SymbolKind::External, libcall.name);
    let Libcall { returns_first, is_tail, .. } = *libcall;
    call(
        e,
        &Call { callee, arguments: &arguments, results: result.as_slice(), returns_first, is_tail },
    );
}

pub fn call(e: &mut Editor, call: &Call) {
    let (target, sp) = (e.config.target, e.physical("sp"));
    let assignment = assign(e, &target, call.arguments, false);
    let adjust_stack = |e: &mut Editor, mnemonic| {
        let sizes = [assignment.stack_bytes as i64, 0].map(Operand::Imm);
        let effects =
            [RegState::IMPLICIT_DEF, RegState::IMPLICIT_USE].map(|it| Operand::Reg(sp, it));
        e.insert(Inst::target(mnemonic, sizes.into_iter().chain(effects)));
    };
    if !call.is_tail {
        adjust_stack(e, "ADJCALLSTACKDOWN");
    }
    let read = [vec![sp], outgoing::send(e, call.arguments, &assignment, call.is_tail)].concat();
    let read = read.into_iter().map(|reg| Operand::Reg(reg, RegState::IMPLICIT_USE));
    let system = if target.os == Os::Darwin { "darwin_" } else { "" };
    let variant = if call.returns_first && !call.is_tail { "_thisreturn" } else { "" };
    let preserved = Operand::Verbatim(format!("csr_{system}aarch64_aapcs{variant}").into());
    let (mnemonic, callee) = branch_to(e, call);
    if call.is_tail {
        e.insert(Inst::target(
            mnemonic,
            [callee, Operand::Imm(0), preserved].into_iter().chain(read),
        ));
        return;
    }

    let results = assign(e, &target, call.results, true);
    let written = results.registers().filter(|_| !call.returns_first);
    let written: Vec<Reg> = written.map(|name| e.physical(name)).collect();
    let link = Operand::Reg(e.physical("lr"), RegState::IMPLICIT_DEF);
    let defs = written.into_iter().map(|reg| Operand::Reg(reg, RegState::IMPLICIT_DEF));
    e.insert(Inst::target(mnemonic, [callee, preserved, link].into_iter().chain(read).chain(defs)));
    adjust_stack(e, "ADJCALLSTACKUP");
    match (call.results, call.arguments) {
        ([result], [first, ..]) if call.returns_first && e.ty(result.reg).bits() == 64 => {
            e.cast(result.reg, first.reg);
        }
        _ => incoming::receive(e, call.results, &results),
    }
}

/// The mnemonic and the callee, which if it is a register must be in the class that it reads.
fn branch_to(e: &mut Editor, call: &Call) -> (&'static str, Operand) {
    let Some(mut address) = call.callee.as_reg() else {
        return (if call.is_tail { "TCRETURNdi" } else { "BL" }, call.callee.clone());
    };
    let (mnemonic, class) = if call.is_tail { ("TCRETURNri", "tcgpr64") } else { ("BLR", "gpr64") };
    match e.reg(address).class.as_deref() {
        Some("tcgpr64") => return (mnemonic, address.into()),
        None | Some("gpr64") => {}
        Some(_) => address = e.copy(e.ty(address), address),
    }
    e.change_reg(address, |reg| reg.class = Some(class.into()));
    (mnemonic, address.into())
}
