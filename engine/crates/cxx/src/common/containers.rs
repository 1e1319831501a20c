//! `std::optional`, tuples, lists, sets, maps and the algorithms on them.

use super::Native;
use crate::syntax::Shape;
use crate::value::List;
use crate::{Call, Result, Section, Type, Value, error, require};

pub const SECTION: Section<Native> = Section {
    title: "Containers and algorithms",
    header: include_str!("containers.h"),
    calls: &[
        ("auto make_tuple(...)", |c| Ok(Value::Tuple(std::mem::take(&mut c.args)))),
        ("auto tie(auto &, auto &)", tie),
        ("auto tie(auto &, auto &, auto &)", tie),
        ("auto tie(auto &, auto &, auto &, auto &)", tie),
        ("auto &get(auto &)", |c| match c.template_argument()?.shape {
            Shape::Count(index) => Ok(Value::Pointer(c.arg(0).place()?.part(index as usize))),
            _ => Err(crate::unimplemented("std::get of a type")),
        }),
        ("void {llvm_unreachable report_fatal_error reportFatalInternalError}(StringRef)", |c| {
            Err(error(format!("this reaches {}({})", c.name, c.machine.show(c.arg(0)))))
        }),
        ("size_t remaining_(auto)", |c| {
            let (list, index) = c.arg(0).place()?.split()?;
            Ok(c.machine.memory.get(&list)?.parts().len().saturating_sub(index).into())
        }),
        ("size_t SmallVector::size()", |c| Ok(c.this()?.parts().len().into())),
        ("auto SmallVector::{begin data}()", |c| Ok(Value::Pointer(c.this_place()?.part(0)))),
        ("void SmallVector::push_back(auto)", |c| {
            let element = element_type(c)?;
            let item = c.machine.convert(c.args.remove(0), &element)?;
            list(c)?.items.push(item);
            Ok(Value::Void)
        }),
        ("auto &SmallVector::emplace_back(...)", |c| {
            let element = element_type(c)?;
            let item = c.machine.make(&element, std::mem::take(&mut c.args))?;
            list(c)?.items.push(item);
            Ok(Value::Pointer(c.this_place()?.part(c.this()?.parts().len() - 1)))
        }),
        ("void SmallVector::truncate(size_t)", |c| {
            let length = c.unsigned(0)? as usize;
            list(c)?.items.truncate(length);
            Ok(Value::Void)
        }),
        ("void SmallVector::resize(size_t, auto = {})", |c| {
            let (length, element) = (c.unsigned(0)? as usize, element_type(c)?);
            let missing = length.saturating_sub(c.this()?.parts().len());
            let item = c.machine.convert(c.args.remove(1), &element)?;
            let more = c.machine.copies(item, missing)?;
            list(c)?.items.truncate(length);
            list(c)?.items.extend(more);
            Ok(Value::Void)
        }),
        ("auto SmallVector::insert(auto, auto)", |c| {
            let (index, element) = (position(c, 1)?, element_type(c)?);
            let item = c.machine.convert(c.args.remove(1), &element)?;
            list(c)?.items.insert(index, item);
            Ok(c.args.remove(0))
        }),
        ("auto SmallVector::erase(auto)", |c| {
            let index = position(c, 0)?;
            list(c)?.items.remove(index);
            Ok(c.args.remove(0))
        }),
    ],
};

fn tie(c: &mut Call) -> Result<Value> {
    Ok(Value::Tie(std::mem::take(&mut c.args)))
}

fn list<'l>(c: &'l mut Call) -> Result<&'l mut List> {
    let this = c.this_place()?;
    match c.machine.memory.get_mut(&this)? {
        Value::List(list) => Ok(list),
        other => Err(other.is_not("a list that can change")),
    }
}

fn element_type(c: &mut Call) -> Result<Type> {
    Ok(list(c)?.element.clone())
}

/// Where the first argument points in this list, or up to `slack` past its last item.
fn position(c: &mut Call, slack: usize) -> Result<usize> {
    let ((owner, index), length) = (c.arg(0).place()?.split()?, c.this()?.parts().len());
    let is_inside = owner == c.this_place()? && index < length + slack;
    require(is_inside, || "this iterator is not into the list".into())?;
    c.machine.spend(length / 16)?;
    Ok(index)
}
