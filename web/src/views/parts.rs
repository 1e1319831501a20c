//! Small pieces that many views use.

use gisel_messages::{Assembly, Judgement, Verdict};
use leptos::html::{Div, Input};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, FileList, HtmlElement, MouseEvent};

use crate::editor::{EditorHandle, highlight};

pub const DOWN: &str = "M4 6l4 4 4-4";
pub const LEFT: &str = "M10 3L5 8l5 5";
pub const RIGHT: &str = "M6 3l5 5-5 5";
pub const FIRST: &str = "M12 3L7 8l5 5M4 3v10";
pub const LAST: &str = "M4 3l5 5-5 5M12 3v10";
pub const CLOSE: &str = "M4 4l8 8M12 4l-8 8";

pub fn icon(path: &'static str) -> AnyView {
    view! { <svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d=path /></svg> }
        .into_any()
}

pub fn button(
    class: &'static str,
    label: impl Into<String>,
    action: impl Fn() + 'static,
) -> AnyView {
    fn build(class: &'static str, label: String, action: Box<dyn Fn()>) -> AnyView {
        view! { <button class=class on:click=move |_| action()>{label}</button> }.into_any()
    }
    build(class, label.into(), Box::new(action))
}

pub fn small_button(label: impl Into<String>, action: impl Fn() + 'static) -> AnyView {
    button("small", label, action)
}

/// A button that lets the user choose a file, or several.
pub fn file_button(
    class: &'static str,
    label: &'static str,
    takes_several: bool,
    open: Callback<FileList>,
) -> AnyView {
    let picker = NodeRef::<Input>::new();
    let on_pick = move |_| {
        if let Some(picker) = picker.get_untracked()
            && let Some(files) = picker.files()
        {
            open.run(files);
            picker.set_value("");
            if let Ok(Some(menu)) = picker.closest("[popover]") {
                _ = menu.unchecked_into::<HtmlElement>().hide_popover();
            }
        }
    };
    view! {
        {button(class, label, move || _ = picker.get_untracked().map(|it| it.click()))}
        <input type="file" multiple=takes_several hidden node_ref=picker on:change=on_pick />
    }
    .into_any()
}

/// It stays in the tab order when it has nothing to do, so that the focus is not lost at an end.
pub fn icon_button(
    label: &'static str,
    path: &'static str,
    is_idle: Signal<bool>,
    action: impl Fn() + 'static,
) -> AnyView {
    let action: Box<dyn Fn()> = Box::new(action);
    let on_click = move |_| {
        if !is_idle.get_untracked() {
            action();
        }
    };
    view! {
        <button class="plain square" aria-label=label title=label aria-disabled=move || truth(is_idle.get()) on:click=on_click>
            {icon(path)}
        </button>
    }
    .into_any()
}

/// A button that is either pressed or not.
pub fn toggle(
    class: &'static str,
    label: impl Into<Signal<String>>,
    is_on: impl Fn() -> bool + Send + Sync + 'static,
    action: impl Fn() + 'static,
) -> AnyView {
    fn build(
        class: &'static str,
        label: Signal<String>,
        is_on: Signal<bool>,
        action: Box<dyn Fn()>,
    ) -> AnyView {
        view! { <button class=class aria-pressed=move || truth(is_on.get()) on:click=move |_| action()>{label}</button> }.into_any()
    }
    build(class, label.into(), Signal::derive(is_on), Box::new(action))
}

/// One of several buttons, which is pressed while `chosen` has its value.
pub fn choice<T: Copy + PartialEq + Send + Sync + 'static>(
    chosen: Signal<T>,
    value: T,
    label: impl Into<Signal<String>>,
    choose: impl Fn(T) + 'static,
) -> AnyView {
    toggle("", label, move || chosen.get() == value, move || choose(value))
}

pub fn group(class: &'static str, label: &'static str, members: Vec<AnyView>) -> AnyView {
    view! { <div class=class role="group" aria-label=label>{members}</div> }.into_any()
}

/// A button that opens a popover, whose body exists only while it is open.
pub fn menu(label: &'static str, body: impl Fn() -> AnyView + Send + 'static) -> AnyView {
    fn build(label: &'static str, body: Box<dyn Fn() -> AnyView + Send>) -> AnyView {
        let (id, popover, is_open) =
            (format!("{label}-menu"), NodeRef::<Div>::new(), RwSignal::new(false));
        let anchor = RwSignal::new(String::new());
        let on_open = move |event: MouseEvent| {
            if let Some(button) = closest(&event, "button") {
                anchor.set(anchored_below(&button));
                is_open.set(true);
            }
        };
        let on_toggle = move |_| {
            is_open.set(
                popover.get_untracked().is_some_and(|it| it.matches(":popover-open") == Ok(true)),
            )
        };
        let close_after_choice = move |event: MouseEvent| {
            if closest(&event, ".item").is_some() {
                popover.get_untracked().map(|popover| HtmlElement::hide_popover(&popover));
            }
        };
        let is_open = Memo::new(move |_| is_open.get());
        view! {
            <button class="plain" popovertarget=id.clone() on:click=on_open>{label}{icon(DOWN)}</button>
            <div class="menu" id=id popover="auto" node_ref=popover style=anchor on:toggle=on_toggle on:click=close_after_choice>
                {move || is_open.get().then(|| untrack(&body))}
            </div>
        }
        .into_any()
    }
    build(label, Box::new(body))
}

pub fn menu_item(
    title: impl Into<String>,
    detail: impl Into<String>,
    action: impl Fn() + 'static,
) -> AnyView {
    fn build(title: String, detail: String, action: Box<dyn Fn()>) -> AnyView {
        view! { <button class="item" on:click=move |_| action()>{title}<small>{detail}</small></button> }.into_any()
    }
    build(title.into(), detail.into(), Box::new(action))
}

pub fn section(title: impl Into<String>, body: AnyView) -> AnyView {
    view! { <section class="stack"><h3>{title.into()}</h3>{body}</section> }.into_any()
}

pub fn pairs(pairs: Vec<(String, String)>) -> AnyView {
    let pairs = pairs.into_iter().map(|(name, value)| view! { <dt>{name}</dt><dd>{value}</dd> });
    view! { <dl class="pairs">{pairs.collect_view()}</dl> }.into_any()
}

pub fn paragraph(class: &'static str, text: impl Into<String>) -> AnyView {
    view! { <p class=class>{text.into()}</p> }.into_any()
}

pub fn tag(tone: &'static str, text: impl Into<String>) -> AnyView {
    view! { <span class=format!("tag {tone}")>{text.into()}</span> }.into_any()
}

pub fn code(text: &str, language: &str) -> AnyView {
    view! { <code inner_html=highlight(text, language) /> }.into_any()
}

/// A sentence of the engine's, which quotes C++ between backticks.
pub fn with_code(sentence: &str) -> AnyView {
    let piece = |(index, text): (usize, &str)| match index % 2 {
        0 => text.to_string().into_any(),
        _ => code(text, "tablegen"),
    };
    sentence.split('`').enumerate().map(piece).collect_view().into_any()
}

/// A machine instruction and its sentence. `mir` stands in if it has no spelling.
pub fn explained(Assembly { spelling, meaning }: Assembly, mir: &str) -> AnyView {
    let code = if spelling.is_empty() { code(mir, "mir") } else { code(&spelling, "assembly") };
    view! { <div class="explained">{code}<p class="quiet">{meaning}</p></div> }.into_any()
}

/// A rule's summary often ends with its identity, which reads best as code on a line of its own.
pub fn summary(text: &str) -> AnyView {
    match text.split_once(": ").filter(|(words, rest)| rest.contains("=>") && !words.contains("=>"))
    {
        Some((words, identity)) => {
            let identity = identity.trim_end_matches('.').to_string();
            view! { {format!("{words}:")}<code class="identity">{identity}</code> }.into_any()
        }
        None => text.to_string().into_any(),
    }
}

pub fn editor_host(editor: EditorHandle) -> AnyView {
    let host = NodeRef::<Div>::new();
    host.on_load(move |host| editor.read_value().mount(&host));
    view! { <div class="editor" node_ref=host /> }.into_any()
}

/// `None` is a verdict on its way.
pub fn verdict(judgement: Option<Judgement>, offer: Option<AnyView>) -> AnyView {
    let Some(Judgement { verdict, explanation, .. }) = judgement else {
        return paragraph("note quiet", "Checking…");
    };
    let (tone, title) = match verdict {
        Verdict::Proved => ("good", "✓ Proved."),
        Verdict::Tested => ("good", "≈ Tested."),
        Verdict::Counterexample => ("bad", "✗ Counterexample."),
        Verdict::Unknown => ("", "? Unknown."),
    };
    view! { <div class=format!("verdict note {tone}")><p><b>{title}</b>" "{explanation}</p>{offer}</div> }.into_any()
}

pub fn truth(value: bool) -> &'static str {
    if value { "true" } else { "false" }
}

pub fn closest(event: &MouseEvent, selector: &str) -> Option<Element> {
    event.target()?.dyn_into::<Element>().ok()?.closest(selector).ok()?
}

/// The style that puts a `.menu` or a `.hover` under an element.
pub fn anchored_below(element: &Element) -> String {
    let bounds = element.get_bounding_client_rect();
    format!("--left:{}px;--top:{}px", bounds.left() as i32, bounds.bottom() as i32 + 4)
}
