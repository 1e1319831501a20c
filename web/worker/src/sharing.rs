//! Setups to and from text: links, command lines and RUN lines.

use gisel::{Link, Options, Request};
use gisel_mir::diag::{Diagnostic, Source};

use super::responder::sentence;
use super::{Args, Responder, RunLine, Setup, Shared};

pub(super) fn setup_of(request: Request, function: Option<String>) -> Setup {
    let Request { input, rules, options, .. } = request;
    Setup { input, rules, args: Args(options.to_args()), function }
}

pub(super) fn request_of(setup: &Setup) -> Result<Request, Diagnostic> {
    let mut request = Request::new(&setup.input, options_of(&setup.args)?);
    request.rules.clone_from(&setup.rules);
    Ok(request)
}

pub(super) fn options_of(args: &Args) -> Result<Options, Diagnostic> {
    let (options, others) = Options::from_args(&args.0)?;
    match others.first() {
        Some(other) => {
            Err(Diagnostic::error(format!("{other} is not an option that the page takes"))
                .about(Source::Options))
        }
        None => Ok(options),
    }
}

impl Responder {
    /// The same options, spelled as the page's controls expect them.
    pub fn read_args(&self, line: String) -> Result<Args, String> {
        Ok(Args(options_of(&Args::from_line(&line)).map_err(sentence)?.to_args()))
    }

    /// The options of a test's RUN line, if it has one that gisel can follow, and what to say of it.
    pub fn read_run_line(&self, input: String) -> Option<RunLine> {
        Some(match gisel::unstable::options_from_run_line(&input)? {
            Ok((mut options, unknown)) => {
                // The page shows a failure as a step, and shows it whether or not llc would go on.
                options.keep_going = false;
                let args = Args(options.to_args());
                let ignored = if unknown.is_empty() {
                    String::new()
                } else {
                    format!(" Ignored: {}", unknown.join(" "))
                };
                let note = format!("The RUN line set the options to {}.{ignored}", args.line());
                RunLine { args: Some(args), note }
            }
            Err(error) => RunLine {
                args: None,
                note: format!("The RUN line was not followed: {}.", error.message),
            },
        })
    }

    pub fn write_link(&self, Shared { setup, step, settings }: Shared) -> Result<String, String> {
        let mut link = Link::new(request_of(&setup).map_err(sentence)?);
        (link.function, link.step) = (setup.function, Some(step as u32));
        link.view.extend(settings);
        link.encode().map_err(sentence)
    }

    pub fn read_link(&self, link: String) -> Result<Shared, String> {
        let Link { request, function, step, view, .. } = Link::decode(&link).map_err(sentence)?;
        let (setup, step) = (setup_of(request, function), step.unwrap_or(1) as usize);
        Ok(Shared { setup, step, settings: view.into_iter().collect() })
    }
}
