//! The legality explorer: what AArch64 does with one opcode, for a grid of types.

use std::sync::Arc;

use gisel_messages::{Args, Cell, Grid, Reference, Setup};
use gisel_state::{Panel, RunResult, counted};
use leptos::prelude::*;

use super::options;
use super::parts::{code, paragraph, small_button};
use crate::asking::answers;
use crate::client::Client;
use crate::editor::EditorHandle;
use crate::store::Actions;

const HINT: &str = "Each cell is the first action that the legalizer takes. Choose one to watch it through to legal code.";

#[derive(Clone, Copy)]
pub struct LegalityPanel {
    pub is_on_show: Signal<bool>,
    pub reference: Signal<Reference>,
    pub opcode: Signal<String>,
    pub args: Signal<Args>,
    pub rules_and_options: Signal<Arc<Setup>>,
    pub rules_editor: EditorHandle,
    /// The grid is for the target of its function.
    pub result: Signal<Option<RunResult>>,
    pub engine: Client,
    pub act: Actions,
}

/// The opcode, row and column of the cell that was last pointed at.
type Pointed = RwSignal<Option<(String, (usize, usize))>>;

impl LegalityPanel {
    pub fn view(self) -> AnyView {
        let Self { opcode, args, engine, act, .. } = self;
        let question = move || {
            let has_run = || self.result.read().is_some();
            self.is_on_show.get().then(|| (opcode.get(), self.rules_and_options.get(), has_run()))
        };
        let grid = answers(question, move |(opcode, setup, has_run)| {
            engine.grid(opcode, setup.rules.clone(), setup.args.clone(), has_run)
        });
        let pointed = Pointed::default();
        let description = move || {
            let (_, at) = pointed.get().filter(|(of, _)| *of == grid.read().opcode)?;
            let grid = grid.read();
            let mut cells = grid.rows.iter().flat_map(|(_, cells)| cells).flatten();
            cells.find(|cell| cell.at == at).map(|cell| cell.description.clone())
        };
        let option = move |name: String| {
            let own = name.clone();
            view! { <option prop:selected=move || own == *opcode.read()>{name}</option> }
        };
        let opcodes =
            move || self.reference.read().explorable.iter().cloned().map(option).collect_view();
        let choose = move |event| act.view(|view| view.opcode = event_target_value(&event));
        view! {
            <div class="bar wraps">
                <select class="mono" aria-label="Opcode" on:change=choose>{opcodes}</select>
                {options::features(args, act)}
            </div>
            <div class="scroll legality stack">{move || self.table(grid.get(), pointed)}</div>
            <p class="drawer described" tabindex="0">{move || description().unwrap_or(HINT.into())}</p>
        }
        .into_any()
    }

    fn table(self, grid: Grid, pointed: Pointed) -> impl IntoView {
        let chain = self.chain(&grid);
        let Grid { opcode, caption, note, columns, rows, problem, .. } = grid;
        let row = |(head, cells): (String, Vec<Option<Cell>>)| {
            let cell = |cell: Option<Cell>| cell.map(|it| self.cell(opcode.clone(), it, pointed));
            let cells = cells.into_iter().map(|it| view! { <td>{cell(it)}</td> }).collect_view();
            view! { <tr><th scope="row">{head}</th>{cells}</tr> }
        };
        view! {
            {problem.map(|problem| paragraph("note bad", problem))}
            {note.map(|note| paragraph("note", note))}
            <table>
                <caption>{caption}</caption>
                <tr><td />{columns.into_iter().map(|head| view! { <th scope="col">{head}</th> }).collect_view()}</tr>
                {rows.into_iter().map(row).collect_view()}
            </table>
            {chain}
        }
    }

    /// The table as C++, and the way to one's own.
    fn chain(self, grid: &Grid) -> AnyView {
        let cells = grid.rows.iter().flat_map(|(_, cells)| cells).flatten();
        let changed = counted(cells.filter(|cell| cell.is_changed).count(), "cell");
        let summary = grid.is_users.then(|| {
            paragraph("quiet", format!("Your chain changes {changed} of the built-in table (*)."))
        });
        let (copy, is_users) = (grid.chain.clone(), grid.is_users);
        let edit = move || {
            if !is_users {
                self.rules_editor.get_value().append(&copy);
            }
            self.act.view(|view| view.panel = Panel::Rules);
        };
        let label = if is_users { "Show your chain" } else { "Edit a copy" };
        // While the user's chains cannot be read, this opcode may already have one.
        let button = (is_users || grid.problem.is_none()).then(|| small_button(label, edit));
        view! {
            {summary}
            <pre class="listing" tabindex="0">{code(&grid.chain, "tablegen")}</pre>
            <div class="row">{button}</div>
        }
        .into_any()
    }

    fn cell(
        self,
        opcode: String,
        Cell { action, description, is_changed, at }: Cell,
        pointed: Pointed,
    ) -> AnyView {
        let own = (opcode.clone(), at);
        let open = move |_| {
            let (opcode, args) = (opcode.clone(), self.args.get_untracked());
            let has_run = self.result.read_untracked().is_some();
            let make = move |basis| async move {
                self.engine.cell_example(Setup { args, ..basis }, opcode, at, has_run).await?
            };
            self.act.open_case(make, None, "this cell's example, with the legalizer alone".into());
        };
        let point = move || pointed.set(Some(own.clone()));
        let point_by_key = point.clone();
        let (class, mark) = if is_changed { (" changed", "*") } else { ("", "") };
        view! {
            <button class=format!("{action}{class}") aria-label=description on:click=open
                on:mouseenter=move |_| point() on:focus=move |_| point_by_key()>{format!("{action}{mark}")}</button>
        }
        .into_any()
    }
}
