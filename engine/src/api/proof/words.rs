//! Lists, as people write them.

use gisel_mir::mir::Ty;

/// "a, b and c"
pub fn joined(items: impl IntoIterator<Item = String>) -> String {
    let mut items: Vec<_> = items.into_iter().collect();
    match (items.pop(), items.join(", ")) {
        (Some(last), others) if !others.is_empty() => format!("{others} and {last}"),
        (last, _) => last.unwrap_or_default(),
    }
}

pub fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut found = Vec::new();
    for item in items {
        found.extend((!found.contains(&item)).then_some(item));
    }
    found
}

/// "s1 to s16, s24, p0, <2 x {s8, s32}>"
pub fn type_list(types: impl IntoIterator<Item = Ty>) -> String {
    let mut types = distinct(types);
    types.sort_by_key(|it| (it.lanes(), it.holds_pointers(), it.holds_floats(), it.bits()));
    let of_one_shape = |types: &[Ty]| match types {
        [only] => only.to_string(),
        [first, ..] if first.is_vector() => {
            format!("<{} x {{{}}}>", first.lanes(), elements(types))
        }
        _ => elements(types),
    };
    types.chunk_by(|a, b| a.same_shape(*b)).map(of_one_shape).collect::<Vec<_>>().join(", ")
}

fn elements(types: &[Ty]) -> String {
    let run = |run: &[Ty]| match run {
        [first, _, .., last] => vec![format!("{} to {}", first.element(), last.element())],
        _ => run.iter().map(|it| it.element().to_string()).collect(),
    };
    let runs = types.chunk_by(|a, b| a.element_bits() + 1 == b.element_bits());
    runs.flat_map(run).collect::<Vec<_>>().join(", ")
}

pub fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}
