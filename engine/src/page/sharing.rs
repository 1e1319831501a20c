//! Setups to and from text: links, command lines and RUN lines.

use gisel_mir::diag::{Diagnostic, Source};

use super::session::sentence;
use super::{Args, Session, Setup};
use crate::api::{Link, Options, Request};

impl Setup {
    pub(super) fn of(request: Request, function: Option<String>) -> Self {
        let Request { input, rules, options } = request;
        Self { input, rules, args: Args(options.to_args()), function }
    }

    pub(super) fn request(&self) -> Result<Request, Diagnostic> {
        Ok(Request {
            input: self.input.clone(),
            rules: self.rules.clone(),
            options: self.args.options()?,
        })
    }
}

impl Args {
    pub(super) fn options(&self) -> Result<Options, Diagnostic> {
        let (options, others) = Options::from_args(&self.0)?;
        match others.first() {
            Some(other) => {
                Err(Diagnostic::error(format!("{other} is not an option that the page takes"))
                    .about(Source::Options))
            }
            None => Ok(options),
        }
    }
}

impl Session {
    /// The same options, spelled as the page's controls expect them.
    pub fn read_args(&self, line: String) -> Result<Args, String> {
        Ok(Args(Args::from_line(&line).options().map_err(sentence)?.to_args()))
    }

    /// The options of a test's RUN line, if it has one that gisel can follow, and what to say of it.
    pub fn read_run_line(&self, input: String) -> Option<(Option<Args>, String)> {
        Some(match Options::from_run_line(&input)? {
            Ok((options, unknown)) => {
                // The page shows a failure as a step, and shows it whether or not llc would go on.
                let args = Args(Options { keep_going: false, ..options }.to_args());
                let ignored = if unknown.is_empty() {
                    String::new()
                } else {
                    format!(" Ignored: {}", unknown.join(" "))
                };
                let note = format!("The RUN line set the options to {}.{ignored}", args.line());
                (Some(args), note)
            }
            Err(error) => (None, format!("The RUN line was not followed: {}.", error.message)),
        })
    }

    pub fn write_link(&self, setup: Setup, step: usize) -> Result<String, String> {
        let request = setup.request().map_err(sentence)?;
        Link { request, function: setup.function, step: Some(step as u32) }
            .encode()
            .map_err(sentence)
    }

    pub fn read_link(&self, link: String) -> Result<(Setup, usize), String> {
        let Link { request, function, step } = Link::decode(&link).map_err(sentence)?;
        Ok((Setup::of(request, function), step.unwrap_or(1) as usize))
    }
}
