//! Setups to and from text: links, command lines and RUN lines.

use gisel::{Link, Options, Request};
use gisel_mir::diag::{Diagnostic, Source};

use super::responder::sentence;
use super::{Args, FIT_PASSES, PASSES, Responder, RunLine, Setup, Shared, fitting};

/// The setting of a link that holds the passes from which those that fit its input were taken.
const ASKED_FOR: &str = "passes";

pub(super) fn setup_of(request: Request, function: Option<String>) -> Setup {
    let Request { input, rules, options, .. } = request;
    let mut args = Args(options.to_args());
    args.set_release(args.release());
    Setup { input, rules, args, function }
}

pub(super) fn request_of(setup: &Setup) -> Result<Request, Diagnostic> {
    let mut request = Request::new(&setup.input, options_of(&setup.args)?);
    request.rules.clone_from(&setup.rules);
    Ok(request)
}

pub(super) fn options_of(args: &Args) -> Result<Options, Diagnostic> {
    let (options, others) = Options::from_args(&args.without_fitting().0)?;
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
        let typed = Args::from_line(&line);
        let mut args = Args(options_of(&typed).map_err(sentence)?.to_args());
        args.0.extend(
            typed
                .0
                .iter()
                .filter(|it| Args::is_release(it) && !args.0.contains(it))
                .cloned()
                .next_back(),
        );
        args.0.extend(typed.starts_where_it_fits().then(|| FIT_PASSES.into()));
        if args.starts_where_it_fits() {
            args.replace_passes(&args.passes());
        }
        Ok(args)
    }

    /// The options of a test's RUN line, if it has one that gisel can follow, and what to say of it.
    pub fn read_run_line(&self, input: String) -> Option<RunLine> {
        Some(match gisel::unstable::options_from_run_line(&input)? {
            Ok((mut options, unknown)) => {
                // The page shows a failure as a step, and shows it whether or not llc would go on.
                options.keep_going = false;
                let mut args = Args(options.to_args());
                // llc then runs all of its pipeline, and not the command's default passes.
                if !["-run-pass", "-start-", "-stop-"].iter().any(|it| input.contains(it)) {
                    args.choose_whole_pipeline();
                }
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
        // Other readers of a link run just the passes that it names.
        if setup.args.starts_where_it_fits() {
            fitting::skip_passes(&mut link.request, setup.function.as_deref());
            link.view.insert(ASKED_FOR.into(), setup.args.passes().join(","));
        }
        (link.function, link.step) = (setup.function, Some(step as u32));
        link.view.extend(settings);
        link.encode().map_err(sentence)
    }

    pub fn read_link(&self, link: String) -> Result<Shared, String> {
        let Link { request, function, step, mut view, .. } =
            Link::decode(&link).map_err(sentence)?;
        let (mut setup, step) = (setup_of(request, function), step.unwrap_or(1) as usize);
        if let Some(asked_for) = view.remove(ASKED_FOR) {
            let names = PASSES.iter().map(|pass| pass.name);
            let names = names.filter(|name| asked_for.split(',').any(|it| it == *name));
            setup.args.0.push(FIT_PASSES.into());
            setup.args.replace_passes(&names.collect::<Vec<_>>());
        }
        Ok(Shared { setup, step, settings: view.into_iter().collect() })
    }
}
