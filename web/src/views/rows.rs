//! A long list of lines, put on show as HTML. That is several times quicker than a view for each word.

use leptos::html::Div;
use leptos::prelude::*;
use web_sys::Element;

/// Each of `rows` is one element. A keystroke changes few, so those at either end that are as they
/// were stay in the page, and need no new layout.
pub fn rows(rows: impl Fn() -> Vec<String> + 'static) -> impl IntoView {
    let list = NodeRef::<Div>::new();
    Effect::new(move |shown: Option<Vec<String>>| {
        let Some(list) = list.get() else { return Vec::new() };
        let new = rows();
        replace(&list, &shown.unwrap_or_default(), &new);
        new
    });
    view! { <div node_ref=list /> }
}

fn replace(list: &Element, old: &[String], new: &[String]) {
    let is_kept = |(old, new): &(&String, &String)| old == new;
    let above = old.iter().zip(new).take_while(is_kept).count();
    let (old, new) = (&old[above..], &new[above..]);
    let below = old.iter().rev().zip(new.iter().rev()).take_while(is_kept).count();
    let html = new[..new.len() - below].concat();
    if above + below == 0 {
        return list.set_inner_html(&html);
    }
    let children = list.children();
    let first_changed = || children.item(above as u32);
    for _ in below..old.len() {
        first_changed().inspect(|row| row.remove());
    }
    _ = match first_changed() {
        Some(next) => next.insert_adjacent_html("beforebegin", &html),
        None => list.insert_adjacent_html("beforeend", &html),
    };
}
