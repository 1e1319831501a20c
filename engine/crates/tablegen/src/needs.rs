//! Which opcodes every match of a built-in rule has, as far as its syntax tells.

use crate::survey::Found;
use crate::syntax::{Body, Call, Expr, ExprKind, Named};

/// For a class, these may also be its parameters. `known` are the helpers before it.
pub fn needs<'t>(body: &Body<'t>, known: &[Found<'t>]) -> Vec<&'t str> {
    let helper = |name: &str| known.iter().find(|it| it.name == name);
    let mut lists = Vec::new();
    for argument in body.parents.iter().flat_map(|parent| &parent.args) {
        find_lists(&argument.value, &mut lists);
    }
    let mut needs = Vec::new();
    // Several lists are choices, of which none is sure to match.
    if let [parts] = lists[..] {
        for head in parts.iter().filter_map(|part| head(&part.value)) {
            needs.extend(helper(head).map_or(&[head][..], |fragment| &fragment.needs));
        }
    }
    for parent in &body.parents {
        let Some(class) = helper(parent.name) else { continue };
        needs.extend(class.needs.iter().filter_map(|need| as_given(need, class, parent)));
    }
    needs
}

/// The parts of each `(match …)` and `(pattern …)` in `expr`.
fn find_lists<'a, 't>(expr: &'a Expr<'t>, found: &mut Vec<&'a [Named<'t>]>) {
    match &expr.kind {
        ExprKind::Dag(parts) if matches!(head(expr), Some("match" | "pattern")) => {
            found.push(&parts[1..]);
        }
        ExprKind::List(items) | ExprKind::Operator(_, items) => {
            items.iter().for_each(|item| find_lists(item, found));
        }
        _ => {}
    }
}

/// `need`, or what `call` gives for it if it is a parameter.
fn as_given<'t>(need: &'t str, class: &Found, call: &Call<'t>) -> Option<&'t str> {
    match class.parameters.iter().position(|&parameter| parameter == need) {
        Some(position) => word(&call.args.get(position).filter(|it| it.name.is_none())?.value),
        None => Some(need),
    }
}

fn head<'t>(expr: &Expr<'t>) -> Option<&'t str> {
    let ExprKind::Dag(parts) = &expr.kind else { return None };
    word(&parts.first()?.value)
}

fn word<'t>(expr: &Expr<'t>) -> Option<&'t str> {
    if let ExprKind::Word(word) = expr.kind { Some(word) } else { None }
}
