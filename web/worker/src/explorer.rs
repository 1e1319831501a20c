//! The legality explorer's grid, and the example behind each cell.

use gisel_aarch64::{explorer, subtarget};
use gisel_mir::mir::Opcode;

use super::sharing::options_of;
use super::{Args, Cell, Grid, Session};

impl Session {
    pub fn grid(&self, opcode: String, args: Args) -> Grid {
        let config = options_of(&args).and_then(|options| gisel::unstable::config(&options));
        let subtarget = config.map_or_else(|_| subtarget::plain(), |config| config.subtarget);
        let Some(opcode) = Opcode::named(&opcode) else { return Grid::default() };
        let explorer::Grid { row_label, column_label, rows, columns, cells } =
            explorer::grid(opcode, subtarget);
        let cell = |at, cell: explorer::Cell| {
            let line = cell.lines.into_iter().find(|&(_, answered)| answered).map(|(text, _)| text);
            let line = line.unwrap_or_else(|| "no line of the table answers".into());
            let action = match cell.action {
                "unsupported" => "none",
                action => action.split(' ').next().unwrap_or(action),
            };
            Cell {
                action: action.into(),
                description: format!("{}: {}\n{line}", cell.query, cell.detail),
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
        let caption = format!("{opcode}, by {row_label} (down) and {column_label} (across)");
        let mut rows: Vec<(_, Vec<_>)> = rows.into_iter().zip(cells).collect();
        rows.retain(|(_, cells)| cells.iter().any(Option::is_some));
        Grid { caption, columns, rows }
    }

    pub fn cell_example(&self, opcode: String, (row, column): (usize, usize)) -> Option<String> {
        explorer::example(Opcode::named(&opcode)?, row, column)
    }
}
