//! What the playground's workers need beyond the released API. Any of it may change or go.

use gisel_mir::config::Config;
use gisel_mir::text::Style;
use gisel_passes::legality::Chains;

pub use crate::api::{FunctionRun, Session, fenced, llc_command, llc_input};
use crate::{Diagnostic, Options, Pass};

/// The options of the first `llc` or `gisel` command on a test's RUN lines, with the flags on it
/// that gisel does not have.
pub fn options_from_run_line(text: &str) -> Option<Result<(Options, Vec<String>), Diagnostic>> {
    Options::from_run_line(text)
}

/// One combiner's switches as llc holds them.
pub fn switches_for(options: &Options, pass: Pass) -> Vec<String> {
    options.switches_for(pass)
}

/// The settings before a module's triple and a function's attributes apply.
pub fn config(options: &Options) -> Result<Config, Diagnostic> {
    options.config(None)
}

/// The legality chains among the user's rules, if there are any.
pub fn chains(users_rules: &str, config: &Config) -> Result<Option<Chains>, Diagnostic> {
    let program = crate::api::with_chains(users_rules, config.release);
    let chains = program.map(|it| Chains::of(&it, config.subtarget, config.release));
    chains.transpose().map_err(|problem| *problem)
}

pub fn style(options: &Options) -> Style {
    options.style()
}
