//! Running the passes of a request, one function at a time.

use super::{Pass, Request};
use crate::analysis::verify;
use crate::config::Config;
use crate::diag::{Diagnostic, Severity};
use crate::edit::{Editor, merge_equal_instructions};
use crate::limits;
use crate::mir::{Function, Name};
use crate::text::{Envelope, MirFile, Style, Tidied, print_function, print_ir};
use crate::trace::Trace;

/// A request whose options are sound and whose functions have been found, but not yet parsed.
pub struct Session<'a> {
    request: &'a Request,
    config: Config,
    file: MirFile<'a>,
}

/// One function after the passes, or after as much of them as succeeded.
pub struct Outcome {
    pub function: Function,
    pub envelope: Envelope,
    pub config: Config,
    pub trace: Option<Trace>,
}

impl<'a> Session<'a> {
    /// `source` is the request's input, tidied. `None` if there is an error.
    pub fn open(
        request: &'a Request,
        source: &'a Tidied,
        found: &mut Vec<Diagnostic>,
    ) -> Option<Self> {
        let earlier = found.len();
        if request.input.len() > limits::INPUT_BYTES {
            let limit = limits::INPUT_BYTES >> 20;
            found.push(Diagnostic::error(format!("the input is over the limit of {limit} MiB")));
            return None;
        }
        found.extend(source.note());
        let file = MirFile::read(source, found);
        let config = request.options.config(file.module.triple.as_deref());
        let config = config.map_err(|error| found.push(error)).ok()?;
        let session = Self { request, config, file };
        found[earlier..].iter().all(|it| !it.is_error()).then_some(session)
    }

    /// Runs every function of a request and hands each outcome to `visit`.
    pub fn each(
        request: &Request,
        tracing: bool,
        mut visit: impl FnMut(&Session, usize, Outcome),
    ) -> Vec<Diagnostic> {
        let (source, mut found) = (Tidied::new(&request.input), Vec::new());
        if let Some(session) = Session::open(request, &source, &mut found) {
            for index in 0..session.names().len() {
                if let Some(outcome) = session.run(index, tracing, &mut found) {
                    visit(&session, index, outcome);
                }
            }
        }
        found
    }

    pub fn names(&self) -> Vec<Name> {
        self.file.names().cloned().collect()
    }

    /// `None` if the function cannot be read. A pass that fails still leaves its steps.
    pub fn run(&self, index: usize, tracing: bool, found: &mut Vec<Diagnostic>) -> Option<Outcome> {
        let (function, envelope) = self.file.function(index, found)?;
        let problems = verify(&function);
        let is_valid = !problems.iter().any(Diagnostic::is_error);
        found.extend(problems);
        is_valid.then(|| Outcome { envelope, ..self.run_on(function, tracing, found) })
    }

    /// Runs the passes on a function that is known to be valid.
    pub fn run_on(
        &self,
        function: Function,
        tracing: bool,
        found: &mut Vec<Diagnostic>,
    ) -> Outcome {
        let options = &self.request.options;
        let target = self.config.target.for_function(&function.attributes, &options.features);
        let config = Config { target, ..self.config };
        let mut editor = Editor::new(function, config, tracing);
        for &pass in &options.passes {
            if editor.properties.failed_isel {
                break;
            }
            if let Err(failure) = self.run_pass(pass, &mut editor) {
                editor.properties_mut().failed_isel = true;
                let severity = if options.keep_going { Severity::Warning } else { Severity::Error };
                found.push(Diagnostic { severity, ..failure });
            } else if options.verify
                && let Some(error) = verify(&editor).into_iter().find(Diagnostic::is_error)
            {
                let message =
                    format!("after {} in {}: {}", pass.name(), editor.name, error.message);
                found.push(Diagnostic { message, ..error });
                break;
            }
        }
        let (function, trace) = editor.finish();
        Outcome { function, envelope: Envelope::default(), config, trace }
    }

    fn run_pass(&self, pass: Pass, editor: &mut Editor) -> Result<(), Diagnostic> {
        match pass {
            Pass::Legalizer => crate::aarch64::legalize(editor)?,
            Pass::Cse => merge_equal_instructions(editor),
            _ => {
                return Err(Diagnostic::error(format!("gisel does not implement {}", pass.name())));
            }
        }
        Ok(())
    }

    /// Prints what a file has before its functions.
    pub fn print_module(&self, out: &mut String) {
        if let Some(ir) = self.file.ir() {
            print_ir(out, ir, true);
        }
    }

    pub fn print(&self, out: &mut String, function: &Function, envelope: &Envelope) {
        let options = &self.request.options;
        let style = Style { simplify: options.simplify_mir, for_llc: options.for_llc };
        print_function(out, function, envelope, style);
    }
}
