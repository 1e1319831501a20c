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

/// "s1 to s16, s24, p0, <2 x s32>"
pub fn type_list(types: impl IntoIterator<Item = Ty>) -> String {
    let mut types = distinct(types);
    types.sort_by_key(|it| (it.lanes(), it.holds_pointers(), it.holds_floats(), it.bits()));
    let follows = |a: &Ty, b: &Ty| a.is_scalar() && b.is_scalar() && a.bits() + 1 == b.bits();
    let run = |run: &[Ty]| match run {
        [first, _, .., last] => vec![format!("{first} to {last}")],
        _ => run.iter().map(Ty::to_string).collect(),
    };
    types.chunk_by(follows).flat_map(run).collect::<Vec<_>>().join(", ")
}

pub fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

#[cfg(test)]
#[test]
fn only_neighbouring_widths_make_a_range() {
    let types = [8, 1, 2, 3, 5, 32, 33, 2].map(Ty::scalar);
    assert_eq!(type_list(types), "s1 to s3, s5, s8, s32, s33");
}
