//! Hunting for wrong steps: generate functions, run the passes on them, and check every step.

mod quarry;

use gisel_check::check::Verdict;
use gisel_mir::diag::Diagnostic;
use gisel_mir::mir::Name;
use gisel_mir::text::Tidied;
use serde::{Deserialize, Serialize};

use self::quarry::Quarry;
use super::check::{CheckedStep, check_run};
use super::repro::reduce_fault;
use super::{Request, Session, parallel};

/// How many functions are checked between two reports of progress.
const BATCH: u64 = if cfg!(target_family = "wasm") { 20 } else { 200 };

/// What a hunt has found so far.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Findings {
    /// How many of the functions that were asked for have been tried.
    pub functions: u64,
    /// Those of them that a pass gave up on. Their steps up to there are checked.
    pub unfinished: u64,
    pub proved: u64,
    pub tested: u64,
    pub unjudged: u64,
    /// In the order in which they were found.
    pub faults: Vec<Fault>,
}

/// The wrong steps of one name that go wrong in one way.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Fault {
    /// A rule's name, or an action without its types: "widen G_ADD".
    pub step: String,
    /// llc's name for the pass that first took it.
    pub pass: String,
    /// "a wrong value", "poison, because nuw does not hold"
    pub cause: String,
    pub count: u64,
    /// The counterexample on the reduced input.
    pub explanation: String,
    /// A reduced input, with the hunt's options and rules.
    pub request: Request,
}

/// Checks each step that the request's passes take on `count` generated functions. Its input is
/// not read. The findings depend on `seed` alone, and not on the number of threads.
pub fn hunt(
    request: &Request,
    seed: u64,
    count: u64,
    mut progress: impl FnMut(&Findings),
) -> Result<Findings, Vec<Diagnostic>> {
    let mut request = request.clone();
    request.options.keep_going = true;
    let (quarry, mut findings) = (Quarry::new(&request, seed)?, Findings::default());
    while findings.functions < count {
        let end = count.min(findings.functions + BATCH);
        request.input = quarry.functions(findings.functions..end);
        let unseen = findings.add(check_all(&request));
        let reduced = parallel::map_all(unseen.len(), |at| unseen[at].reduced(&request, &quarry));
        findings.faults.extend(reduced);
        findings.functions = end;
        progress(&findings);
    }
    Ok(findings)
}

/// A function's steps, judged.
struct Checked {
    function: Name,
    is_unfinished: bool,
    steps: Vec<CheckedStep>,
}

fn check_all(request: &Request) -> Vec<Checked> {
    let source = Tidied::new(&request.input);
    let Some(session) = Session::open(request, &source, &mut Vec::new()) else { return Vec::new() };
    let check = |index: usize| {
        let outcome = session.run(index, true, &mut Vec::new())?;
        let mut steps = Vec::new();
        check_run(request, &outcome, |step| steps.push(step));
        Some(Checked {
            function: outcome.function.name.clone(),
            is_unfinished: outcome.function.properties.failed_isel,
            steps,
        })
    };
    parallel::map_all(session.names().len(), check).into_iter().flatten().collect()
}

/// A kind of fault that has no reduced input yet.
struct Sighting {
    fault: Fault,
    function: Name,
    /// With its types.
    step: String,
}

impl Findings {
    /// Counts the verdicts, and gives the kinds of fault that are new.
    fn add(&mut self, mut functions: Vec<Checked>) -> Vec<Sighting> {
        // An input that the passes finish makes the better example.
        functions.sort_by_key(|function| function.is_unfinished);
        let mut unseen: Vec<Sighting> = Vec::new();
        for Checked { function, is_unfinished, steps } in functions {
            self.unfinished += u64::from(is_unfinished);
            for CheckedStep { name: step, pass, verdict, .. } in steps {
                let wrong = match verdict {
                    Verdict::Counterexample(wrong) => wrong,
                    other => {
                        *self.counter(&other) += 1;
                        continue;
                    }
                };
                let fault = Fault {
                    step: without_types(&step),
                    pass,
                    cause: wrong.cause,
                    count: 1,
                    explanation: wrong.explanation,
                    request: Request::default(),
                };
                let sighted = unseen.iter_mut().map(|it| &mut it.fault);
                let mut known = self.faults.iter_mut().chain(sighted);
                match known.find(|it| (&it.step, &it.cause) == (&fault.step, &fault.cause)) {
                    Some(known) => known.count += 1,
                    None => unseen.push(Sighting { fault, function: function.clone(), step }),
                }
            }
        }
        unseen
    }

    fn counter(&mut self, verdict: &Verdict) -> &mut u64 {
        match verdict {
            Verdict::Proved => &mut self.proved,
            Verdict::Tested { .. } => &mut self.tested,
            _ => &mut self.unjudged,
        }
    }
}

impl Sighting {
    fn reduced(&self, hunt: &Request, quarry: &Quarry) -> Fault {
        let mut request = Request { input: quarry.alone(&self.function), ..hunt.clone() };
        let smaller = reduce_fault(&request, &self.step, &self.fault.cause);
        request.input = smaller.unwrap_or(request.input);
        let steps = check_all(&request).into_iter().flat_map(|function| function.steps);
        let explanation = steps.into_iter().find_map(|step| match step.verdict {
            Verdict::Counterexample(it)
                if step.name == self.step && it.cause == self.fault.cause =>
            {
                Some(it.explanation)
            }
            _ => None,
        });
        let explanation = explanation.unwrap_or(self.fault.explanation.clone());
        Fault { request, explanation, ..self.fault.clone() }
    }
}

/// "widen G_ADD s8 to s32" is the same step as "widen G_ADD i16 to i32".
fn without_types(step: &str) -> String {
    let is_type = |word: &str| {
        let size = word.trim_start_matches(['s', 'i', 'b', 'f', 'p']);
        word.starts_with('<') || size.len() < word.len() && size.parse::<u32>().is_ok()
    };
    let mut words = step.split(' ');
    let name = words.next().into_iter().chain(words.take_while(|word| !is_type(word)));
    let name = name.collect::<Vec<_>>().join(" ");
    name.strip_suffix(" to").unwrap_or(&name).into()
}
