//! Running the passes of a request, one function at a time.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

use gisel_aarch64::AArch64;
use gisel_aarch64::pipeline::{TRANSLATOR, declaration};
use gisel_cxx::Program;
use gisel_mir::analysis::verify;
use gisel_mir::config::{Config, Features};
use gisel_mir::diag::{Diagnostic, Severity};
use gisel_mir::edit::Editor;
use gisel_mir::limits;
use gisel_mir::mir::{Function, Name};
use gisel_mir::text::llvm::ir_in;
use gisel_mir::text::{Envelope, MirFile, Tidied, ir_document, print_function};
use gisel_mir::trace::Trace;
use gisel_passes::combine::{Miss, Selection, Watch};
use gisel_passes::ir::{IrFile, IrFunction, Preparation, Unkept};
use gisel_passes::legality::{Chains, WithChains};
use gisel_passes::pass::Job;
use gisel_passes::select;
use gisel_passes::target::Target;
use rustc_hash::FxHashMap;

use super::{Attempt, Options, Pass, Request, carried_ir, rules};

const TARGET_ATTRIBUTES: [&str; 3] = ["target-cpu", "tune-cpu", "target-features"];

/// A request whose options are sound and whose functions have been found, but not yet parsed.
pub struct Session<'a> {
    request: &'a Request,
    source: &'a Tidied<'a>,
    config: Config,
    input: Input<'a>,
    /// The rules that are on in each combiner that runs.
    pub combiners: Vec<(Pass, Selection)>,
    /// Those of the selector, if it runs.
    pub patterns: Option<select::Rules>,
    /// The C++ among the user's rules, which may hold legality chains.
    cxx: Option<Arc<Program>>,
    /// What that C++ gave for each subtarget so far. Each function gets a fork.
    unasked_chains: Mutex<Vec<Chains>>,
    /// By the values of [`TARGET_ATTRIBUTES`], which most functions of a file share.
    features: Mutex<FxHashMap<[Option<Name>; 3], Features>>,
    /// The rule whose attempts each outcome lists.
    pub watched: Option<Name>,
    preparation: Preparation,
    /// Whether a function that llc gave up on, and printed half done, is passed on unverified.
    pub(super) carries_failures: bool,
}

enum Input<'a> {
    Mir(MirFile<'a>),
    Ir(Box<IrFile<'a>>),
}

/// One function after the passes, or after as much of them as succeeded.
pub struct FunctionRun {
    pub function: Function,
    pub envelope: Envelope,
    pub config: Config,
    /// The user's legality chains, for its subtarget.
    #[cfg(feature = "page")]
    pub chains: Option<Arc<Chains>>,
    pub trace: Option<Trace>,
    pub attempts: Vec<Attempt>,
    /// Whether its IR was refused. It is then empty, and not what its trace ends with.
    pub is_refused: bool,
}

impl<'a> Session<'a> {
    /// `source` is the request's input, tidied. `None` if there is an error.
    pub fn open(
        request: &'a Request,
        source: &'a Tidied,
        found: &mut Vec<Diagnostic>,
    ) -> Option<Self> {
        let skips = request.options.skip_ir_passes;
        Self::open_as(
            request,
            source,
            if skips { Preparation::AsItIs } else { Preparation::Lowered },
            found,
        )
    }

    pub(super) fn open_as(
        request: &'a Request,
        source: &'a Tidied,
        preparation: Preparation,
        found: &mut Vec<Diagnostic>,
    ) -> Option<Self> {
        let earlier = found.len();
        if request.input.len() > limits::INPUT_BYTES {
            let limit = limits::INPUT_BYTES >> 20;
            found.push(Diagnostic::error(format!("the input is over the limit of {limit} MiB")));
            return None;
        }
        found.extend(source.note());
        let Options { llvm, dump, .. } = request.options;
        let input = match ir_in(&source.text) {
            Some(range) => Input::Ir(Box::new(IrFile::read(source, range, found))),
            None => Input::Mir(MirFile::read_choosing(source, llvm, dump, found)),
        };
        let module = match &input {
            Input::Mir(file) => &file.module,
            Input::Ir(file) => &file.module,
        };
        let config = request.options.config(module.triple.as_deref());
        let mut config = config.map_err(|error| found.push(error)).ok()?;
        config.subtarget.code_model = request.options.code_model_of(module);
        found.extend(request.options.unimplemented_target(module));
        found.extend(request.options.unknown_names(module));
        let combiners = rules::select(request, found);
        let patterns = super::patterns::select(request, found);
        let cxx = rules::with_chains(&request.rules, config.release);
        let session = Self {
            request,
            source,
            config,
            input,
            combiners,
            patterns,
            cxx,
            watched: None,
            preparation,
            unasked_chains: Mutex::default(),
            features: Mutex::default(),
            carries_failures: false,
        };
        if found[earlier..].iter().all(|it| !it.is_error()) {
            found.extend(session.chains(&config).err());
        }
        found[earlier..].iter().all(|it| !it.is_error()).then_some(session)
    }

    fn chains(&self, config: &Config) -> Result<Option<Arc<Chains>>, Diagnostic> {
        let Some(program) = &self.cxx else { return Ok(None) };
        let mut known = self.unasked_chains.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(chains) = known.iter().find(|it| it.is_for(config.subtarget)) {
            return Ok(Some(Arc::new(chains.fork())));
        }
        let chains = Chains::of(program, config.subtarget, config.release).map_err(|it| *it)?;
        known.push(chains.fork());
        Ok(Some(Arc::new(chains)))
    }

    /// Where llc, given the same IR, might refuse it or not start from the same place.
    pub fn notes_on_ir(&self) -> Vec<Diagnostic> {
        let options = &self.request.options;
        let file = match &self.input {
            Input::Ir(file) => file,
            Input::Mir(file) => return carried_ir::problems(file, self.source, options.llvm),
        };
        let unbuilt = file.is_from_llc().then(|| {
            Diagnostic::note("no function here has a block yet, so the IR module is translated")
        });
        let is_exposed =
            |index| self.ir_function(file, index).may_be_changed_by_skipped_passes(&self.config);
        let triple = file.module.triple.as_deref();
        let skips = self.preparation == Preparation::Lowered
            && !file.is_from_llc()
            && (0..file.names().len()).any(is_exposed);
        options
            .assumed_target(triple)
            .into_iter()
            .chain(unbuilt)
            .chain(skips.then(|| options.skipped_passes(triple)))
            .collect()
    }

    fn ir_function<'f>(&self, file: &'f IrFile, index: usize) -> IrFunction<'f> {
        IrFunction { file, index, preparation: self.preparation }
    }

    /// Runs every function of a request and hands each outcome to `visit`.
    pub fn each(
        request: &Request,
        tracing: bool,
        mut visit: impl FnMut(&Session, usize, FunctionRun),
    ) -> Vec<Diagnostic> {
        let (source, mut found) = (Tidied::new(&request.input), Vec::new());
        if let Some(session) = Session::open(request, &source, &mut found) {
            for index in 0..session.names().len() {
                if let Some(outcome) = session.run(index, tracing, &mut found) {
                    visit(&session, index, outcome);
                }
            }
            if !session.is_ir() {
                found.extend(session.notes_on_ir());
            }
        }
        found
    }

    pub fn names(&self) -> Vec<Name> {
        match &self.input {
            Input::Mir(file) => file.names().cloned().collect(),
            Input::Ir(file) => file.names().collect(),
        }
    }

    pub fn is_ir(&self) -> bool {
        matches!(self.input, Input::Ir(_))
    }

    /// What the function promises that its translation leaves out.
    pub(super) fn unkept_promises(&self, index: usize) -> BTreeSet<Unkept> {
        match &self.input {
            Input::Mir(_) => BTreeSet::new(),
            Input::Ir(file) => file.unkept_promises(index),
        }
    }

    /// `None` if the function cannot be read. A pass that fails still leaves its steps.
    pub fn run(
        &self,
        index: usize,
        tracing: bool,
        found: &mut Vec<Diagnostic>,
    ) -> Option<FunctionRun> {
        match &self.input {
            Input::Mir(file) => {
                let (function, envelope) = file.function(index, found)?;
                (function.properties.failed_isel && self.carries_failures
                    || is_valid(&function, found))
                .then(|| FunctionRun { envelope, ..self.run_on(function, tracing, found) })
            }
            Input::Ir(file) => self.translate_and_run(file, index, tracing, found),
        }
    }

    fn translate_and_run(
        &self,
        file: &IrFile,
        index: usize,
        tracing: bool,
        found: &mut Vec<Diagnostic>,
    ) -> Option<FunctionRun> {
        let mut editor = self.editor(file.blank_function(index)?, tracing);
        let target = AArch64(editor.config.subtarget);
        let ir = Some(self.ir_function(file, index));
        match TRANSLATOR.run_on(Job { ir, ..Job::new(&mut editor, &target, found) }) {
            Ok(()) => is_valid(&editor, found).then(|| self.run_passes(editor, found)),
            Err(error) if error.is_error() => {
                found.push(error);
                None
            }
            Err(refusal) => {
                found.push(self.as_asked(refusal));
                // Half a translation is not MIR that llc would read.
                let mut function = file.blank_function(index)?;
                function.properties = editor.properties;
                Some(FunctionRun { function, is_refused: true, ..self.run_passes(editor, found) })
            }
        }
    }

    /// Runs the passes on a function that is known to be valid.
    pub fn run_on(
        &self,
        function: Function,
        tracing: bool,
        found: &mut Vec<Diagnostic>,
    ) -> FunctionRun {
        self.run_passes(self.editor(function, tracing), found)
    }

    /// Traces `work` in place of the first combiner, with the rules that are on in it.
    pub(super) fn in_combiner<T>(
        &self,
        function: Function,
        work: impl FnOnce(&mut Editor, &dyn Target, &Selection) -> T,
    ) -> (T, Option<Trace>) {
        let (mut editor, (pass, rules)) = (self.editor(function, true), &self.combiners[0]);
        let chains = self.chains(&editor.config).unwrap_or_default();
        let target = WithChains(AArch64(editor.config.subtarget), chains.as_deref());
        declaration(*pass).begin(&mut editor);
        let result = work(&mut editor, &target, rules);
        editor.end_pass();
        (result, editor.finish().1)
    }

    fn editor(&self, function: Function, tracing: bool) -> Editor {
        let config = self.config_of(&function);
        Editor::new(function, config, tracing)
    }

    pub(super) fn config_of(&self, function: &Function) -> Config {
        let mut config = self.config;
        let (own, triple) = (&function.attributes, function.module.triple.as_deref());
        if TARGET_ATTRIBUTES.iter().any(|it| own.has(it)) {
            let mut known = self.features.lock().unwrap_or_else(PoisonError::into_inner);
            let entry = known.entry(TARGET_ATTRIBUTES.map(|it| own.get(it).map(Name::from)));
            config.subtarget.features =
                *entry.or_insert_with(|| self.request.options.features_of(own, triple));
        }
        config
    }

    /// A pass's failure is only a warning if the rest are to go on.
    fn as_asked(&self, failure: Diagnostic) -> Diagnostic {
        let keep_going = self.request.options.keep_going;
        failure.with_severity(if keep_going { Severity::Warning } else { Severity::Error })
    }

    fn run_passes(&self, mut editor: Editor, found: &mut Vec<Diagnostic>) -> FunctionRun {
        let (options, config) = (&self.request.options, editor.config);
        let mut attempts = Vec::new();
        let (chains, passes) = match self.chains(&config) {
            Ok(chains) => (chains, &options.passes[..]),
            Err(problem) => {
                found.push(problem);
                (None, &[][..])
            }
        };
        let target = WithChains(AArch64(config.subtarget), chains.as_deref());
        for &pass in passes {
            if editor.properties.failed_isel {
                break;
            }
            let outcome = self.run_pass(pass, &mut editor, &target, &mut attempts, found);
            if let Some(fault) = chains.as_ref().and_then(|it| it.fault()) {
                found.push(fault);
                break;
            } else if let Err(failure) = outcome {
                found.push(self.as_asked(failure));
            } else if options.verify
                && let Some(error) = verify(&editor).into_iter().find(Diagnostic::is_error)
            {
                let message =
                    format!("after {} in {}: {}", pass.name(), editor.name, error.message);
                found.push(error.with_message(message));
                break;
            }
        }
        let (function, trace) = editor.finish();
        FunctionRun {
            function,
            envelope: Envelope::default(),
            config,
            #[cfg(feature = "page")]
            chains,
            trace,
            attempts,
            is_refused: false,
        }
    }

    fn run_pass(
        &self,
        pass: Pass,
        editor: &mut Editor,
        target: &dyn Target,
        attempts: &mut Vec<Attempt>,
        found: &mut Vec<Diagnostic>,
    ) -> Result<(), Diagnostic> {
        let rules = self.combiners.iter().find(|(it, _)| *it == pass).map(|(_, rules)| rules);
        let mut watch = self.watched.clone().map(|rule| Watch { rule, misses: Vec::new() });
        let patterns = self.patterns.as_ref();
        let job = Job { rules, patterns, watch: watch.as_mut(), ..Job::new(editor, target, found) };
        let result = declaration(pass).run_on(job);
        for Miss { instruction, reason } in watch.into_iter().flat_map(|watch| watch.misses) {
            attempts.push(Attempt { function: editor.name.to_string(), pass, instruction, reason });
        }
        result
    }

    /// Prints what a file has before its functions.
    pub fn print_module(&self, out: &mut String) {
        out.extend(self.module().iter().flat_map(|ir| ir_document(ir)));
    }

    /// The IR, as the lowerings leave it. That costs least once the functions have run.
    pub(super) fn module(&self) -> Option<Cow<'a, str>> {
        match &self.input {
            Input::Mir(file) => file.ir().map(Cow::from),
            Input::Ir(file) => {
                for (function, index) in
                    (0..).map_while(|index| Some((file.blank_function(index)?, index)))
                {
                    let config = self.config_of(&function);
                    self.ir_function(file, index).lower(&AArch64(config.subtarget), &config);
                }
                Some(file.printed())
            }
        }
    }

    pub fn print(&self, out: &mut String, function: &Function, envelope: &Envelope) {
        print_function(out, function, envelope, self.request.options.style());
    }
}

fn is_valid(function: &Function, found: &mut Vec<Diagnostic>) -> bool {
    let earlier = found.len();
    found.extend(verify(function));
    !found[earlier..].iter().any(Diagnostic::is_error)
}
