//! The legality explorer: what AArch64 does with one opcode, for a grid of types.

use gisel_messages::{Cell, Grid, Setup};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::options;
use crate::app::App;
use crate::client::answers;

const HINT: &str = "Each cell is the first action that the legalizer takes. Choose one to watch it through to legal code.";

pub fn panel(app: App) -> AnyView {
    let (opcode, described) = (RwSignal::new("G_ADD".to_string()), RwSignal::new(HINT.to_string()));
    let args = Memo::new(move |_| app.setup.read().args.clone());
    let grid = answers(
        move || Some((opcode.get(), args.get())),
        move |(opcode, args)| app.engine.grid(opcode, args),
    );
    let opcodes = move || {
        let names = app.reference.read().explorable.clone().into_iter();
        names.map(|name| view! { <option selected=name == *opcode.read_untracked()>{name.clone()}</option> }).collect_view()
    };
    let cell = move |Cell { action, description, at }| {
        let open = move |_| {
            let (opcode, mut args) = (opcode.get_untracked(), args.get_untracked());
            spawn_local(async move {
                if let Some(input) = app.engine.cell_example(opcode, at).await.flatten() {
                    args.choose_passes(&["legalizer"]);
                    app.open_new(Setup { input, args, ..Setup::default() });
                }
            });
        };
        let description = StoredValue::new(description);
        let describe = move || described.set(description.get_value());
        view! {
            <button class=action.clone() aria-label=description.get_value() on:click=open
                on:mouseenter=move |_| describe() on:focus=move |_| describe()>{action.clone()}</button>
        }
    };
    let table = move |Grid { caption, columns, rows }| {
        let row = |(head, cells): (String, Vec<Option<Cell>>)| {
            view! {
                <tr><th scope="row">{head}</th>{cells.into_iter().map(|it| view! { <td>{it.map(cell)}</td> }).collect_view()}</tr>
            }
        };
        view! {
            <table>
                <caption>{caption}</caption>
                <tr><td />{columns.into_iter().map(|head| view! { <th scope="col">{head}</th> }).collect_view()}</tr>
                {rows.into_iter().map(row).collect_view()}
            </table>
        }
    };
    view! {
        <div class="bar wraps">
            <select class="mono" aria-label="Opcode" on:change=move |event| opcode.set(event_target_value(&event))>{opcodes}</select>
            {options::features(app)}
        </div>
        <div class="scroll legality stack">{move || table(grid.get())}</div>
        <p class="drawer described" tabindex="0">{described}</p>
    }
    .into_any()
}
