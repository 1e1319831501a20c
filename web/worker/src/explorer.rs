//! The legality explorer's grid, and the example behind each cell.

use gisel::Pass;
use gisel_aarch64::{explorer, subtarget};
use gisel_mir::config::Config;
use gisel_mir::mir::Opcode;

use super::sharing::options_of;
use super::{Args, Cell, Grid, Responder, Setup};

const FEATURES: &str = "-mattr=";
const PROCESSOR: &str = "-mcpu=";

impl Responder {
    /// With `of_run`, the features of the function that last ran count too.
    pub fn grid(&self, opcode: String, rules: String, args: Args, of_run: bool) -> Grid {
        let config = options_of(&self.with_own_features(args, of_run))
            .and_then(|options| gisel::unstable::config(&options));
        let plain = || Config { subtarget: subtarget::plain(), ..Config::default() };
        let config @ Config { release, subtarget, .. } = config.unwrap_or_else(|_| plain());
        let (chains, unreadable) = match gisel::unstable::chains(&rules, &config) {
            Ok(chains) => (chains, None),
            Err(problem) => (None, Some(problem)),
        };
        let Some(opcode) = Opcode::named(&opcode) else { return Grid::default() };
        let explorer::Grid { row_label, column_label, rows, columns, cells, chain } =
            explorer::grid(opcode, subtarget, release, chains.as_ref());
        let is_users = chains.as_ref().is_some_and(|it| it.covers(opcode));
        let problem = unreadable.or_else(|| chains?.fault()).map(|it| {
            let lines = std::iter::once(it.message).chain(it.help);
            format!("Your chains have an error: {}", Vec::from_iter(lines).join("; "))
        });
        let cell = |at, cell: explorer::Cell| {
            let line = cell.lines.into_iter().find(|&(_, answered)| answered).map(|(text, _)| text);
            let line = line.unwrap_or_else(|| "no line of the table answers".into());
            let action = match cell.action {
                "unsupported" => "none",
                action => action.split(' ').next().unwrap_or(action),
            };
            let was =
                cell.was.as_ref().map(|was| format!(" (built in: {was})")).unwrap_or_default();
            Cell {
                action: action.into(),
                description: format!("{}: {}{was}\n{line}", cell.query, cell.detail),
                is_changed: cell.was.is_some(),
                at,
            }
        };
        let cells = cells.into_iter().enumerate().map(|(row, cells)| {
            cells
                .into_iter()
                .enumerate()
                .map(|(column, it)| Some(cell((row, column), it?)))
                .collect()
        });
        let opcode = opcode.name_in(release);
        let caption = format!("{opcode}, by {row_label} (down) and {column_label} (across)");
        let mut rows: Vec<(_, Vec<_>)> = rows.into_iter().zip(cells).collect();
        rows.retain(|(_, cells)| cells.iter().any(Option::is_some));
        let note = self.own_features(of_run).map(|features| {
            format!(
                "The function's own \"target-features\" count too: {}",
                features.replace(',', ", ")
            )
        });
        Grid { opcode: opcode.to_string(), caption, note, columns, rows, chain, is_users, problem }
    }

    /// A function with one instruction of the cell's types, for the target that the grid shows.
    pub fn cell_example(
        &self,
        basis: Setup,
        opcode: String,
        (row, column): (usize, usize),
        of_run: bool,
    ) -> Option<Setup> {
        let release = basis.args.release();
        let input = explorer::example(Opcode::named(&opcode)?, release, row, column)?;
        let mut args = self.with_own_features(basis.args, of_run);
        args.choose_passes(&[Pass::Legalizer.name()]);
        Some(Setup { input, args, ..basis })
    }

    fn own_features(&self, of_run: bool) -> Option<&str> {
        let run = self.run.as_ref().filter(|_| of_run)?;
        run.output.attributes.get("target-features").filter(|features| !features.is_empty())
    }

    /// The options come last, since they override the function.
    fn with_own_features(&self, mut args: Args, of_run: bool) -> Args {
        if let Some(own) = self.own_features(of_run) {
            let features = [vec![own], args.list(FEATURES)].concat().join(",");
            args.set(FEATURES, &features);
        }
        let own = self.run.as_ref().filter(|_| of_run && args.get(PROCESSOR).is_none());
        if let Some(processor) = own.and_then(|run| run.output.attributes.get("target-cpu")) {
            args.set(PROCESSOR, processor);
        }
        args
    }
}
