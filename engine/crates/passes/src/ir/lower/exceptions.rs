//! `resume` becomes a call of the unwinder, of which a function has one.

use gisel_mir::text::Parsed;

use super::{Context, Draft};
use crate::ir::scope::{Origin, Place};
use crate::ir::syntax::{Instruction, Op, Value};

pub fn call_unwinder(draft: &mut Draft, _: &Context) -> Parsed<()> {
    let scope = draft.scope;
    let resumes =
        scope.blocks.iter().enumerate().map(|(block, it)| {
            (Place { block, index: it.instructions.len() - 1 }, it.terminator())
        });
    let resumes: Vec<_> = resumes.filter(|(_, it)| matches!(it.op, Op::Resume)).collect();
    let Some(&(place, first)) = resumes.first() else { return Ok(()) };
    draft.declare("_Unwind_Resume", "declare void @_Unwind_Resume(ptr)");
    let call = |exception: &str| {
        format!("call void @_Unwind_Resume(ptr {exception}) noreturn\nunreachable")
    };
    if resumes.len() == 1 {
        let (code, exception) = exception_of(draft, first);
        draft.replace(place, code + &call(&exception));
        return Ok(());
    }
    let (block, phi) = (draft.name("unwind_resume"), draft.name("exn.obj"));
    let mut entries = Vec::new();
    for &(place, resume) in &resumes {
        let (code, exception) = exception_of(draft, resume);
        draft.replace(place, format!("{code}br label {block}"));
        entries.push(format!("[ {exception}, %{} ]", scope.blocks[place.block].name));
    }
    let (label, entries) = (&block[1..], entries.join(", "));
    draft.append(format!("{label}:\n{phi} = phi ptr {entries}\n{}", call(&phi)), first);
    Ok(())
}

/// The code that finds the pointer in what is resumed, and that pointer.
fn exception_of(draft: &mut Draft, resume: &Instruction) -> (String, String) {
    let scope = draft.scope;
    draft.record("dwarf-eh-prepare", resume, "An exception goes on by a call of _Unwind_Resume.");
    let inserting = |value: &Value, member: u32| {
        scope
            .definition(value)
            .filter(|it| matches!(&it.op, Op::InsertValue(path) if *path == [member]))
    };
    // A front end puts the pair together just for this, which is then undone.
    if let Some(pair) = inserting(&resume.operands[0], 1)
        && let Some(half) = inserting(&pair.operands[0], 0)
        && half.operands[0].is_undef_or_poison()
    {
        let load = scope.definition(&pair.operands[1]).filter(|it| matches!(it.op, Op::Memory(..)));
        if remove_if_used_once(draft, &resume.operands[0]) {
            remove_if_used_once(draft, &pair.operands[0]);
            load.inspect(|_| _ = remove_if_used_once(draft, &pair.operands[1]));
        }
        return (String::new(), half.operands[1].to_string());
    }
    let (name, pair) = (draft.name("exn.obj"), &scope.text_of(resume)["resume".len()..]);
    (format!("{name} = extractvalue{pair}, 0\n"), name)
}

fn remove_if_used_once(draft: &mut Draft, value: &Value) -> bool {
    let scope = draft.scope;
    let Some(Origin::Instruction(it, block)) = scope.origin(value) else { return false };
    let index = scope.blocks[block].instructions.iter().position(|own| own.name == it.name);
    let Some(index) = index.filter(|_| scope.uses(it) == 1) else { return false };
    draft.replace(Place { block, index }, String::new());
    draft.substitute(it, "poison");
    true
}
