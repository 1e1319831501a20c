//! What is being worked on, and what of it carries over into the next piece of work.

use std::sync::Arc;

use gisel_messages::{Args, DUMP, Release, Setup};
use serde::{Deserialize, Serialize};

use crate::content::Bookmark;
use crate::options;

#[derive(Clone, Debug, Default)]
pub struct Document {
    pub setup: Arc<Setup>,
    /// The page of a lesson, or the note on an example, that stands above it.
    pub guide: Option<Bookmark>,
    pub(crate) lent: Lent,
}

/// What came with the input, from an example or a RUN line, and so goes when the input goes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Lent {
    rules: bool,
    args: Vec<String>,
    /// Whether it is a lesson's solution, as the lesson gives it.
    #[serde(default)]
    solution: bool,
}

impl Document {
    /// Rules and options that are the user's, as those of a link are.
    pub(crate) fn own(setup: Setup) -> Self {
        Self { setup: Arc::new(setup), ..Self::default() }
    }

    pub(crate) fn blank() -> Self {
        Self::own(Setup { args: Args::fresh(), ..Setup::default() })
    }

    pub(crate) fn of_page(setup: Setup, at: Bookmark) -> Self {
        let lent = Lent { rules: true, args: setup.args.0.clone(), solution: false };
        Self { setup: Arc::new(setup), guide: Some(at), lent }
    }

    pub(crate) fn lesson(&self) -> Option<Bookmark> {
        self.guide.clone().filter(Bookmark::is_lesson)
    }

    /// The same document after an edit. What the user has touched is theirs from then on.
    pub(crate) fn edited(&self, setup: Setup) -> Self {
        let mut lent = self.lent.clone();
        lent.solution = false;
        lent.rules &= setup.rules == self.setup.rules;
        lent.args.retain(|word| setup.args.0.contains(word));
        Self { setup: Arc::new(setup), guide: self.guide.clone(), lent }
    }

    /// What the page makes a case from, such as a rule's example: the rules on show, the user's own
    /// options, and the release and proposals that are in force.
    pub fn basis_for_case(&self) -> Setup {
        let is_carried = |word: &&String| !self.lent.args.contains(word) || is_beyond_llc(word);
        let mut args = Args(self.setup.args.0.iter().filter(is_carried).cloned().collect());
        args.set(DUMP, "");
        Setup { rules: self.setup.rules.clone(), args, ..Setup::default() }
    }

    /// A case that the page made from this document. A lesson goes on above it.
    pub(crate) fn case(&self, setup: Setup) -> Self {
        let own = self.own_args();
        let args = setup.args.0.iter().filter(|word| !own.0.contains(word)).cloned().collect();
        Self { setup: Arc::new(setup), guide: self.lesson(), lent: Lent { args, ..self.lent } }
    }

    /// The solution of the exercise that this document is an attempt at.
    pub(crate) fn solution(&self, setup: Setup) -> Self {
        let mut solution = self.case(setup);
        solution.lent.solution = true;
        solution
    }

    pub(crate) fn is_solution(&self) -> bool {
        self.lent.solution
    }

    /// Another input under the user's own rules and options. Where they have made no choice, it is
    /// run as a new document is.
    pub(crate) fn with_input(&self, input: String) -> Self {
        let rules = if self.lent.rules { String::new() } else { self.setup.rules.clone() };
        let mut args = self.own_args();
        args.set(DUMP, "");
        if !args.0.iter().any(|word| Args::is_about_passes(word)) {
            args.choose_whole_pipeline();
        }
        if !args.0.iter().any(|word| Args::is_release(word)) {
            args.set_release(Release::NEWEST);
        }
        Self::own(Setup { input, rules, args, function: None })
    }

    /// What to say of the rules when the input is replaced, since their tab may not be on show.
    pub(crate) fn note_on_rules(&self) -> Option<&'static str> {
        (!self.setup.rules.trim().is_empty()).then_some(match self.lent.rules {
            true => "The example's rules were left behind.",
            false => "The rules in the Rules tab still apply.",
        })
    }

    /// No RUN line for llc can ask for a release or a proposal, so those stay as the user chose them.
    pub(crate) fn with_run_line(&self, given: Args) -> Self {
        let mut setup = Setup::clone(&self.setup);
        setup.args.0.retain(|word| is_beyond_llc(word));
        setup.args.overlay(&given);
        let lent = Lent { args: given.0, ..self.lent };
        Self { setup: Arc::new(setup), guide: self.guide.clone(), lent }
    }

    fn own_args(&self) -> Args {
        let words = self.setup.args.0.iter();
        Args(words.filter(|word| !self.lent.args.contains(word)).cloned().collect())
    }
}

fn is_beyond_llc(word: &str) -> bool {
    options::is_proposal(word) || Args::is_release(word)
}

/// Whether two setups have the same texts and options. Which function is picked is no work.
pub(crate) fn is_same_work(a: &Setup, b: &Setup) -> bool {
    (&a.args, &a.rules, &a.input) == (&b.args, &b.rules, &b.input)
}

/// The editors have only one kind of line end, and the engine's offsets must be theirs.
pub(crate) fn with_plain_line_ends(text: String) -> String {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}
