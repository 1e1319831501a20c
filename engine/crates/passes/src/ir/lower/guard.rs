//! Stack protectors: a secret word above a function's buffers, which each return checks.

use gisel_mir::config::Os;
use gisel_mir::mir::{Opcode, StackObject};
use gisel_mir::text::Parsed;
use gisel_mir::text::llvm::Type;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Context, Draft};
use crate::ir::refuse;
use crate::ir::scope::{Place, Scope};
use crate::ir::syntax::{Instruction, Op};

/// The global that holds the secret.
pub const GUARD: &str = "__stack_chk_guard";

/// IR that llc's passes have been through has its guard, and still needs the checks of it.
pub fn add_if_missing(draft: &mut Draft, context: &Context) -> Parsed<()> {
    let mut instructions = draft.scope.instructions().map(|(_, it)| it);
    let may_have_one = ["ssp", "sspstrong", "sspreq"].iter().any(|it| context.attributes.has(it));
    let stored = may_have_one.then(|| instructions.find(|it| it.calls_intrinsic("stackprotector")));
    let Some(stored) = stored.flatten() else { return add(draft, context) };
    let summary = "The stack has its guard already, which each return checks.";
    draft.record("stack-protector", stored, summary);
    draft.history.checks_guard = context.config.subtarget.guard_offset.is_none();
    Ok(())
}

pub fn add(draft: &mut Draft, context: &Context) -> Parsed<()> {
    let (scope, subtarget) = (draft.scope, &context.config.subtarget);
    let Some(reason) = reason(scope, context) else { return Ok(()) };
    let throws =
        |it: &Instruction| scope.call_has(it, "noreturn") && !scope.call_has(it, "nounwind");
    let leaves = |(_, it): (Place, &Instruction)| matches!(it.op, Op::Return) || throws(it);
    if !scope.instructions().any(leaves) {
        return Ok(());
    }
    let first = &scope.blocks[0].instructions[0];
    if subtarget.os == Os::Windows && !subtarget.is_mingw {
        return refuse(
            "stack protectors on Windows, as GlobalISel does not",
            scope.body.source(first.span),
        );
    }
    draft.record("stack-protector", first, format!("The stack gets a guard, since {reason}."));
    let slot = draft.name(StackObject::GUARD);
    let (read, secret) = read_secret(draft, subtarget.guard_offset);
    let prologue = format!(
        "{slot} = alloca ptr, align 8\n{read}\n\
         call void @llvm.stackprotector(ptr {secret}, ptr {slot})\n"
    );
    let mut start = draft.written(first);
    match subtarget.guard_offset {
        Some(offset) => start = check_in_ir(draft, &slot, offset).unwrap_or(start),
        None => draft.history.checks_guard = true,
    }
    draft.replace(Place { block: 0, index: 0 }, prologue + &start);
    Ok(())
}

/// The code that reads it, and its value. `offset` is from the thread pointer, on a system that
/// keeps the secret there.
fn read_secret(draft: &mut Draft, offset: Option<i8>) -> (String, String) {
    let Some(offset) = offset else {
        draft.declare(GUARD, "@__stack_chk_guard = external global ptr");
        let secret = draft.unnamed();
        return (format!("{secret} = call ptr @llvm.stackguard()"), secret);
    };
    let (thread, address, secret) = (draft.unnamed(), draft.unnamed(), draft.name("StackGuard"));
    let code = format!(
        "{thread} = call ptr @llvm.thread.pointer.p0()\n\
         {address} = getelementptr i8, ptr {thread}, i32 {offset}\n\
         {secret} = load volatile ptr, ptr {address}, align 8"
    );
    (code, secret)
}

/// Checks before each return. Returns what the first instruction has become, if it has changed.
fn check_in_ir(draft: &mut Draft, slot: &str, offset: i8) -> Option<String> {
    let (scope, failure, mut start) = (draft.scope, draft.name("CallStackCheckFailBlk"), None);
    for (mut place, _) in scope.instructions().filter(|(_, it)| matches!(it.op, Op::Return)) {
        let instructions = &scope.blocks[place.block].instructions;
        let before = instructions[..place.index].last().and_then(Instruction::call);
        place.index -= usize::from(before.is_some_and(|call| call.tail.ends_with("tail")));
        let (read, secret) = read_secret(draft, Some(offset));
        let (stored, is_intact, rest) = (draft.unnamed(), draft.unnamed(), draft.name("SP_return"));
        let check = format!(
            "{read}\n{stored} = load volatile ptr, ptr {slot}, align 8\n\
             {is_intact} = icmp eq ptr {secret}, {stored}\n\
             br i1 {is_intact}, label {rest}, label {failure}, \
             !prof !{{!\"branch_weights\", i32 2147481600, i32 2048}}\n{}:\n{}",
            &rest[1..],
            draft.written(&instructions[place.index]),
        );
        if place == (Place { block: 0, index: 0 }) {
            start = Some(check.clone());
        }
        draft.replace(place, check);
    }
    draft.declare("__stack_chk_fail", "declare void @__stack_chk_fail() noreturn");
    let fail = format!("{}:\ncall void @__stack_chk_fail() noreturn\nunreachable", &failure[1..]);
    draft.append(fail, scope.blocks[0].terminator());
    start
}

/// Why the function needs one, in words that follow "since".
fn reason(scope: &Scope, context: &Context) -> Option<String> {
    let has = |attribute| context.attributes.has(attribute);
    let is_strong = has("sspstrong");
    match () {
        () if has("safestack") => return None,
        () if has("sspreq") => return Some("the function is marked sspreq".into()),
        () if !is_strong && !has("ssp") => return None,
        () => {}
    }
    let size = context.attributes.get("stack-protector-buffer-size").and_then(|it| it.parse().ok());
    let buffers = Buffers {
        least_size: if is_strong { 0 } else { size.unwrap_or(8) },
        are_of_any_type: is_strong || context.config.subtarget.os == Os::Darwin,
        is_strong,
    };
    let users = users(scope);
    scope.instructions().find_map(|(_, it)| {
        let Op::Alloca { ty, .. } = &it.op else { return None };
        let count = it.operands.first().map(|count| count.int().and_then(|it| it.to_u64()));
        let is_buffer = match count {
            None | Some(Some(1)) => buffers.are_in(ty, false),
            Some(count) => count.is_none_or(|count| count >= buffers.least_size),
        };
        match () {
            () if is_buffer => Some(format!("%{} is a buffer", it.name)),
            () if is_strong && escapes(scope, &users, it, ty.size()) => {
                Some(format!("the address of %{} is taken", it.name))
            }
            () => None,
        }
    })
}

/// Which arrays count.
struct Buffers {
    least_size: u64,
    /// Otherwise only those of bytes do.
    are_of_any_type: bool,
    is_strong: bool,
}

impl Buffers {
    fn are_in(&self, ty: &Type, is_field: bool) -> bool {
        match ty {
            Type::Array(_, element) => {
                let is_any_type = if is_field { self.is_strong } else { self.are_of_any_type };
                (is_any_type || **element == Type::Int(8)) && ty.size() >= self.least_size
            }
            Type::Struct(_) => {
                (0..).map_while(|it| ty.member(it)).any(|it| self.are_in(it.0, true))
            }
            _ => false,
        }
    }
}

type Users<'t> = FxHashMap<&'t str, Vec<&'t Instruction>>;

fn users<'t>(scope: &Scope<'t>) -> Users<'t> {
    let mut users = Users::default();
    for (_, it) in scope.instructions().filter(|(_, it)| !matches!(it.op, Op::Debug(..))) {
        it.inputs()
            .filter_map(|it| it.local())
            .for_each(|name| users.entry(name).or_default().push(it));
    }
    users
}

/// Whether the slot's address leaves the function's sight, or is used beyond its `size` bytes.
fn escapes(scope: &Scope, users: &Users, slot: &Instruction, size: u64) -> bool {
    let (mut pending, mut seen) = (vec![(slot, size)], FxHashSet::default());
    while let Some((pointer, left)) = pending.pop() {
        for &user in users.get(&*pointer.name).into_iter().flatten() {
            match &user.op {
                Op::Memory(..) => {
                    let stored = user.operands[1..].last();
                    let bytes = stored.map_or(&user.ty, |it| &it.ty).size();
                    if bytes > left || stored.is_some_and(|it| it.local() == Some(&pointer.name)) {
                        return true;
                    }
                }
                Op::ElementPointer(_) => {
                    let offset = scope.constant_offset(user).and_then(|it| u64::try_from(it).ok());
                    let Some(offset) = offset.filter(|&it| it < left) else { return true };
                    pending.extend(seen.insert(&user.name).then_some((user, left - offset)));
                }
                Op::Phi(_)
                | Op::Plain(Opcode::Bitcast | Opcode::Select | Opcode::AddrspaceCast) => {
                    pending.extend(seen.insert(&user.name).then_some((user, left)));
                }
                Op::Return => {}
                _ if user.calls_intrinsic("lifetime") => {}
                _ => return true,
            }
        }
    }
    false
}
