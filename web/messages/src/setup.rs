//! What the page asks to have run. Options travel as command-line words, which never change meaning.

use gisel_mir::config::{Choice, Release};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Setup {
    pub input: String,
    pub rules: String,
    pub args: Args,
    pub function: Option<String>,
}

/// Words such as `-run-pass=legalizer`, each a whole option.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Args(pub Vec<String>);

pub struct PassInfo {
    /// llc's name for it.
    pub name: &'static str,
    pub title: &'static str,
    pub label: &'static str,
    /// Whether it runs when no pass is named: with optimization, and at `-O0`.
    is_default: [bool; 2],
    /// Whether llc runs it on MIR, likewise.
    is_llcs: [bool; 2],
}

/// The options of the "Proposals" preset, each with its value there.
pub const PROPOSALS: [(&str, &str); 4] = [
    ("--rule-flags=", "explicit"),
    ("--cse-flags=", "intersect"),
    ("--padding=", "poison"),
    ("--ir-poison=", "poison"),
];

/// The page's own option: MIR starts at the pass that fits it, whichever earlier ones are asked for.
pub const FIT_PASSES: &str = "--fit-passes";

/// Which of a log's dumps is read, counting from 1.
pub const DUMP: &str = "--dump=";

const WHOLE_PIPELINE: &str = "--whole-pipeline";
const RELEASE: &str = "--llvm=";
const RUN_PASS: &str = "-run-pass=";
const FEATURES: &str = "-mattr=";

/// In the order in which they run. A test of the worker records these two lists from the engine,
/// so that the page has them without compiling it.
pub const PASSES: &[PassInfo] = &include!("recorded/passes.in");

const RELEASES: &[ReleaseInfo] = &include!("recorded/releases.in");

struct ReleaseInfo {
    release: Release,
    /// The names that `-mcpu` takes.
    processors: &'static [&'static str],
    /// For each combiner, the option that switches off every rule that has a number.
    all_off: &'static [&'static str],
}

impl PassInfo {
    /// The input decides whether the translator runs, so no option names it.
    pub fn is_translator(&self) -> bool {
        self.name == PASSES[0].name
    }

    pub fn title_of(name: &str) -> &'static str {
        PASSES.iter().find(|pass| pass.name == name).map_or("", |pass| pass.title)
    }
}

impl Args {
    pub fn from_line(line: &str) -> Self {
        Self(line.split_whitespace().map(String::from).collect())
    }

    /// Those of a new document.
    pub fn fresh() -> Self {
        let mut args = Self::default();
        args.choose_whole_pipeline();
        args.set_release(Release::NEWEST);
        args
    }

    pub fn line(&self) -> String {
        self.0.join(" ")
    }

    /// `option` is spelled with its dashes, and with its `=` if it has one.
    pub fn get(&self, option: &str) -> Option<&str> {
        self.0.iter().rev().find_map(|word| word.strip_prefix(option))
    }

    /// An empty value removes the option.
    pub fn set(&mut self, option: &str, value: &str) {
        self.0.retain(|word| !word.starts_with(option));
        self.0.extend((!value.is_empty()).then(|| format!("{option}{value}")));
    }

    pub fn release(&self) -> Release {
        let named = Release::VALUES.iter().find(|(_, word)| Some(*word) == self.get(RELEASE));
        named.map(|(release, _)| *release).unwrap_or_default()
    }

    /// It is written even if it is the default, so that it counts as the user's choice.
    pub fn set_release(&mut self, release: Release) {
        let old = self.release_info();
        self.set(RELEASE, release.word());
        // Each release has its own count of rules.
        for (old, new) in old.all_off.iter().zip(self.release_info().all_off) {
            for word in self.0.iter_mut().filter(|word| word.split(',').next() == Some(old)) {
                word.replace_range(..old.len(), new);
            }
        }
    }

    /// The one that Versus compares with: the release before, or else the next.
    pub fn other_release(&self) -> Release {
        let all = Release::VALUES.iter().map(|(release, _)| *release);
        let earlier = all.clone().rfind(|&it| it < self.release());
        earlier.or(all.clone().find(|&it| it > self.release())).unwrap_or_default()
    }

    pub fn processors(&self) -> &'static [&'static str] {
        self.release_info().processors
    }

    fn release_info(&self) -> &'static ReleaseInfo {
        RELEASES.iter().find(|it| it.release == self.release()).unwrap_or(&RELEASES[0])
    }

    pub fn is_release(word: &str) -> bool {
        word.starts_with(RELEASE)
    }

    pub fn is_about_passes(word: &str) -> bool {
        [RUN_PASS, "-start-", "-stop-", WHOLE_PIPELINE, FIT_PASSES]
            .iter()
            .any(|it| word.starts_with(it))
    }

    pub fn starts_where_it_fits(&self) -> bool {
        self.get(FIT_PASSES).is_some()
    }

    /// What llc runs at this level of optimization, without the translator.
    pub fn pipeline(&self) -> Vec<&'static str> {
        PASSES.iter().filter(|pass| pass.is_llcs[self.level()]).map(|pass| pass.name).collect()
    }

    /// The passes that these options ask for, without the translator. The page must know them while
    /// nothing can run.
    pub fn passes(&self) -> Vec<&'static str> {
        let [start_before, start_after, stop_before, stop_after] = self.bounds();
        let start = start_before.or(start_after.map(|at| at + 1)).unwrap_or(0);
        let stop = stop_before.or(stop_after.map(|at| at + 1)).unwrap_or(PASSES.len());
        let (named, is_whole) = (self.list(RUN_PASS), self.is_whole_pipeline());
        let is_wanted = |pass: &&PassInfo| match (named.is_empty(), is_whole) {
            (true, true) => pass.is_llcs[self.level()],
            (true, false) => pass.is_default[self.level()],
            (false, _) => named.contains(&pass.name) && !pass.is_translator(),
        };
        PASSES[..stop].iter().skip(start).filter(is_wanted).map(|pass| pass.name).collect()
    }

    /// Exactly these, whatever the input is.
    pub fn choose_passes(&mut self, names: &[&str]) {
        self.0.retain(|word| !Self::is_about_passes(word));
        self.set(RUN_PASS, &if names.is_empty() { "none".into() } else { names.join(",") });
    }

    /// All of llc's pipeline, from the pass that fits the input.
    pub fn choose_whole_pipeline(&mut self) {
        self.0.retain(|word| !Self::is_about_passes(word));
        self.0.extend([WHOLE_PIPELINE, FIT_PASSES].map(String::from));
    }

    /// Other passes, which are run in the same way as those that they replace.
    pub fn replace_passes(&mut self, names: &[&str]) {
        let (is_whole, fits) = (self.is_whole_pipeline(), self.starts_where_it_fits());
        self.choose_passes(names);
        if is_whole && names == self.pipeline() {
            self.set(RUN_PASS, "");
        }
        self.0.extend(is_whole.then(|| WHOLE_PIPELINE.into()));
        self.0.extend(fits.then(|| FIT_PASSES.into()));
    }

    /// The options that the engine knows.
    pub fn without_fitting(&self) -> Self {
        Self(self.0.iter().filter(|word| *word != FIT_PASSES).cloned().collect())
    }

    fn is_whole_pipeline(&self) -> bool {
        let is_beyond_default = |&at: &usize| PASSES[at].is_default != PASSES[at].is_llcs;
        self.get(WHOLE_PIPELINE).is_some() || self.bounds().iter().flatten().any(is_beyond_default)
    }

    /// The places in [`PASSES`] of those that a range names.
    fn bounds(&self) -> [Option<usize>; 4] {
        let place = |option| PASSES.iter().position(|pass| Some(pass.name) == self.get(option));
        ["-start-before=", "-start-after=", "-stop-before=", "-stop-after="].map(place)
    }

    /// An index into what a [`PassInfo`] has for each level.
    fn level(&self) -> usize {
        usize::from(self.get("-O") == Some("0"))
    }

    /// Adds `others`, each in place of the same option. Features and rule switches add up.
    pub fn overlay(&mut self, others: &Self) {
        for word in &others.0 {
            let option = word.split_inclusive('=').next().unwrap_or(word);
            match option {
                RUN_PASS => self.choose_passes(&others.list(RUN_PASS)),
                FEATURES => {
                    let (mut features, added) = (self.list(FEATURES), others.list(FEATURES));
                    features.retain(|feature| !added.contains(feature));
                    let features = [features, added].concat().join(",");
                    self.set(FEATURES, &features);
                }
                _ if Self::is_rule_switch(word) => self.0.push(word.clone()),
                _ => {
                    let option = if word.starts_with("-O") { "-O" } else { option };
                    self.0.retain(|own| !own.starts_with(option));
                    self.0.push(word.clone());
                }
            }
        }
    }

    pub fn is_rule_switch(word: &str) -> bool {
        word.contains("-disable-rule=") || word.contains("-only-enable-rule=")
    }

    /// The items of an option that takes a list, however many times it is given.
    pub fn list(&self, option: &str) -> Vec<&str> {
        let values = self.0.iter().filter_map(|word| word.strip_prefix(option));
        values.flat_map(|value| value.split(',')).collect()
    }
}
