//! Options as llc spells them: one dash or two, and a value after `=` or a space.

use gisel_aarch64::pipeline::{self, PASSES, TRANSLATOR, declaration};
#[cfg(feature = "page")]
use gisel_mir::config::Release;
use gisel_mir::config::{Choice, OptLevel};
use gisel_mir::diag::{Diagnostic, Source};

use super::{Options, Pass, RuleSwitch, llc_flags};

const SWITCHES: [&str; 7] = [
    "global-isel",
    "verify-machineinstrs",
    "simplify-mir",
    "for-llc",
    "proposals",
    "undef-inputs",
    "whole-pipeline",
];

const WITH_VALUE: [&str; 21] = [
    "llvm",
    "dump",
    "passes",
    "mtriple",
    "march",
    "mcpu",
    "mattr",
    "O",
    "run-pass",
    "start-before",
    "start-after",
    "stop-before",
    "stop-after",
    "global-isel-abort",
    "code-model",
    "relocation-model",
    "fp-contract",
    "rule-flags",
    "cse-flags",
    "padding",
    "ir-poison",
];

/// In `-passes`, it changes nothing, and so is left to the caller.
const KNOWN_BITS_PRINTER: &str = "print<gisel-value-tracking>";

/// Options being read. The passes wait for the end, since `-O0` may come last.
#[derive(Default)]
struct Reader {
    options: Options,
    run_pass: Option<Vec<Pass>>,
    bounds: Vec<(String, String)>,
}

impl Options {
    /// Reads the flags that describe a run, and returns the other arguments in order.
    ///
    /// # Errors
    /// If such a flag has no value or a wrong one.
    pub fn from_args<S: AsRef<str>>(args: &[S]) -> Result<(Self, Vec<String>), Diagnostic> {
        Self::read_args(args).map_err(|error| Self::foreign_target(args).unwrap_or(error))
    }

    fn read_args<S: AsRef<str>>(args: &[S]) -> Result<(Self, Vec<String>), Diagnostic> {
        let (mut reader, mut others) = (Reader::default(), Vec::new());
        let mut args = args.iter().map(AsRef::as_ref);
        while let Some(arg) = args.next() {
            let flag = arg.strip_prefix("--").or(arg.strip_prefix('-')).unwrap_or_default();
            let (name, value) = match flag.split_once('=') {
                Some((name, value)) => (name, Some(value)),
                None if flag.len() == 2 && flag.starts_with('O') => ("O", Some(&flag[1..])),
                None => (flag, None),
            };
            if SWITCHES.contains(&name) {
                reader.switch(name, !matches!(value, Some("0" | "false")));
            } else if WITH_VALUE.contains(&name) || rule_flag(name).is_some() {
                let value = value.or_else(|| args.next());
                let value = value.ok_or_else(|| usage(format!("-{name} needs a value")))?;
                match value.strip_suffix(KNOWN_BITS_PRINTER).filter(|_| name == "passes") {
                    Some(before) => {
                        reader.set(name, &format!("{before}none"))?;
                        others.push(format!("-passes={KNOWN_BITS_PRINTER}"));
                    }
                    None => reader.set(name, value)?,
                }
            } else if let Some(needs_value) = llc_flags::irrelevant(name) {
                if needs_value && value.is_none() {
                    args.next();
                }
            } else {
                others.push(arg.to_owned());
            }
        }
        Ok((reader.finish()?, others))
    }

    /// The flags that give these options, leaving out the defaults.
    pub fn to_args(&self) -> Vec<String> {
        fn changed<T: Choice + Default>(flag: &str, value: T) -> Option<String> {
            (value != T::default()).then(|| format!("{flag}{}", value.word()))
        }
        let text = |flag, value: &str| (!value.is_empty()).then(|| format!("{flag}{value}"));
        let switch = |flag: &str, is_on: bool| is_on.then(|| flag.to_owned());
        let passes: Vec<&str> = self.passes.iter().map(|pass| pass.name()).collect();
        let flags = [
            changed("--llvm=", self.llvm),
            self.dump.map(|number| format!("--dump={number}")),
            text("-mtriple=", &self.triple),
            text("-mcpu=", &self.cpu),
            text("-mattr=", &self.features),
            changed("-O", self.opt_level),
            changed("-code-model=", self.code_model),
            switch("-relocation-model=pic", self.position_independent),
            changed("-fp-contract=", self.fp_contract),
            switch("-start-before=irtranslator", self.skip_ir_passes),
            text("-run-pass=", &passes.join(",")).or(switch("-run-pass=none", true)),
            switch("--whole-pipeline", self.whole_pipeline),
            switch("-global-isel-abort=2", self.keep_going),
            switch("-verify-machineinstrs", self.verify),
            switch("-simplify-mir", self.simplify_mir),
            changed("--rule-flags=", self.rule_flags),
            changed("--cse-flags=", self.cse_flags),
            changed("--padding=", self.padding),
            changed("--ir-poison=", self.ir_poison),
            switch("--undef-inputs", self.undef_inputs),
            switch("--for-llc", self.for_llc),
        ];
        let rules = PASSES.iter().copied().filter_map(|pass| self.rule_flag_for(pass));
        flags.into_iter().flatten().chain(rules).collect()
    }

    fn rule_flag_for(&self, pass: Pass) -> Option<String> {
        let (prefix, switches) = (flag_prefix(pass)?, self.switches_for(pass));
        let (first, rest) = switches.split_first()?;
        let enabled: Option<Vec<&str>> = rest.iter().map(|it| it.strip_prefix('!')).collect();
        Some(match enabled {
            Some(only) if first == "*" && !only.is_empty() => {
                format!("--{prefix}-only-enable-rule={}", only.join(","))
            }
            _ => format!("--{prefix}-disable-rule={}", switches.join(",")),
        })
    }

    /// The options of the first `llc` or `gisel` command on a test's RUN lines, with the flags on it
    /// that gisel does not have.
    #[cfg(feature = "page")]
    pub(crate) fn from_run_line(text: &str) -> Option<Result<(Self, Vec<String>), Diagnostic>> {
        let script = text.lines().filter_map(|line| Some(line.split_once("RUN:")?.1.trim()));
        let script = script.collect::<Vec<_>>().join(" ; ").replace("\\ ;", "");
        let words = script.split_whitespace().map(|word| word.replace(['\'', '"'], ""));
        let is_tool = |word: &str| {
            let name = word.rsplit(['/', '%']).next().unwrap_or(word);
            name == "llc" || name.starts_with("llc-") || name == "gisel"
        };
        let mut command = words.skip_while(|word| !is_tool(word));
        let tool = command.next()?;
        let release = Release::VALUES.iter().find(|(_, it)| tool.ends_with(&format!("llc-{it}")));
        let mut args = Vec::from_iter(release.map(|(_, it)| format!("--llvm={it}")));
        args.extend(command.take_while(|word| !matches!(&**word, "|" | ";" | "&&")));
        Some(Self::from_args(&args).map(|(options, mut others)| {
            others
                .retain(|arg| arg.starts_with('-') && !matches!(&**arg, "-" | "-o" | "-o-" | "-x"));
            (options, others)
        }))
    }

    /// The names of the flags that [`Self::from_args`] reads, without dashes.
    pub fn flag_names() -> Vec<String> {
        let prefixes = PASSES.iter().copied().filter_map(flag_prefix);
        let rules = prefixes
            .flat_map(|it| [format!("{it}-disable-rule"), format!("{it}-only-enable-rule")]);
        SWITCHES.into_iter().chain(WITH_VALUE).map(str::to_owned).chain(rules).collect()
    }
}

/// How the flags that switch its rules begin. `None` unless it is a combiner.
pub(super) fn flag_prefix(pass: Pass) -> Option<&'static str> {
    match pass {
        Pass::InstructionSelect => Some("instruction-select"),
        _ => Some(declaration(pass).combiner?.flag_prefix),
    }
}

/// The combiner that a flag switches rules of, and whether it is `-only-enable-rule`.
fn rule_flag(name: &str) -> Option<(Pass, bool)> {
    PASSES.iter().copied().find_map(|pass| match name.strip_prefix(flag_prefix(pass)?)? {
        "-disable-rule" => Some((pass, false)),
        "-only-enable-rule" => Some((pass, true)),
        _ => None,
    })
}

fn usage(message: String) -> Diagnostic {
    Diagnostic::error(message).about(Source::Options)
}

fn one_of<T: Copy>(flag: &str, word: &str, values: &[(T, &str)]) -> Result<T, Diagnostic> {
    values.iter().find(|value| value.1 == word).map(|value| value.0).ok_or_else(|| {
        let words: Vec<&str> = values.iter().map(|value| value.1).collect();
        usage(format!("-{flag} cannot be '{word}'"))
            .with_help(format!("it can be {}", words.join(", ")))
    })
}

fn pass_named(name: &str) -> Result<Pass, Diagnostic> {
    PASSES.iter().copied().find(|pass| pass.name() == name).ok_or_else(|| {
        let names: Vec<_> = PASSES.iter().map(|pass| pass.name()).collect();
        usage(format!("gisel does not implement the pass '{name}'"))
            .with_help(format!("it has {}, {}", TRANSLATOR.name, names.join(", ")))
            .suggesting(name, names)
    })
}

impl Reader {
    fn switch(&mut self, name: &str, is_on: bool) {
        match name {
            "verify-machineinstrs" => self.options.verify = is_on,
            "simplify-mir" => self.options.simplify_mir = is_on,
            "for-llc" => self.options.for_llc = is_on,
            "undef-inputs" => self.options.undef_inputs = is_on,
            "whole-pipeline" => self.options.whole_pipeline = is_on,
            "proposals" if is_on => self.options.use_proposals(),
            _ => {}
        }
    }

    fn set(&mut self, name: &str, value: &str) -> Result<(), Diagnostic> {
        let options = &mut self.options;
        match name {
            "llvm" => options.llvm = one_of(name, value, Choice::VALUES)?,
            "mtriple" => options.triple = value.into(),
            "march" if options.triple.is_empty() => options.triple = value.into(),
            "march" => {}
            "mcpu" => options.cpu = value.into(),
            "mattr" if options.features.is_empty() => options.features = value.into(),
            "mattr" => options.features.extend([",", value]),
            "O" => options.opt_level = one_of(name, value, Choice::VALUES)?,
            "code-model" => options.code_model = one_of(name, value, Choice::VALUES)?,
            "fp-contract" => options.fp_contract = one_of(name, value, Choice::VALUES)?,
            "rule-flags" => options.rule_flags = one_of(name, value, Choice::VALUES)?,
            "cse-flags" => options.cse_flags = one_of(name, value, Choice::VALUES)?,
            "padding" => options.padding = one_of(name, value, Choice::VALUES)?,
            "ir-poison" => options.ir_poison = one_of(name, value, Choice::VALUES)?,
            "global-isel-abort" => {
                options.keep_going =
                    one_of(name, value, &[(true, "0"), (false, "1"), (true, "2")])?;
            }
            "relocation-model" => {
                let models = [(false, "static"), (true, "pic"), (false, "dynamic-no-pic")];
                options.position_independent = one_of(name, value, &models)?;
            }
            "dump" => {
                let number = value.parse().ok().filter(|&number| number > 0);
                options.dump =
                    Some(number.ok_or_else(|| usage("--dump needs a number from 1".into()))?);
            }
            "run-pass" | "passes" => {
                options.skip_ir_passes |= value.split(',').any(|name| name == TRANSLATOR.name);
                let names =
                    value.split(',').filter(|name| !["none", TRANSLATOR.name].contains(name));
                let passes = names.map(pass_named).collect::<Result<Vec<_>, _>>()?;
                self.run_pass.get_or_insert_default().extend(passes);
            }
            _ => match rule_flag(name) {
                Some((pass, is_only)) => self.switch_rules(pass, is_only, value),
                None => self.bounds.push((name.into(), value.into())),
            },
        }
        Ok(())
    }

    fn switch_rules(&mut self, pass: Pass, is_only: bool, list: &str) {
        let switches = &mut self.options.rule_switches;
        if is_only {
            switches.push(RuleSwitch { pass, rule: "*".into(), enabled: false });
        }
        for item in list.split(',').filter(|item| !item.is_empty()) {
            let rule = item.strip_prefix('!').unwrap_or(item);
            switches.push(RuleSwitch { pass, rule: rule.into(), enabled: is_only || rule != item });
        }
    }

    fn finish(mut self) -> Result<Options, Diagnostic> {
        let mut named = self.bounds.iter().filter_map(|(_, name)| pass_named(name).ok());
        self.options.whole_pipeline |= named.any(|pass| !declaration(pass).is_default);
        let pipeline = &match self.options.whole_pipeline {
            true => pipeline::whole(self.options.opt_level),
            false => pipeline::at(self.options.opt_level),
        };
        let mut range = 0..pipeline.len();
        for (flag, name) in &self.bounds {
            if flag == "start-before" && name == TRANSLATOR.name {
                self.options.skip_ir_passes = true;
                continue;
            }
            if self.run_pass.is_some() {
                return Err(usage(format!("-run-pass cannot be used with -{flag}")));
            }
            let position = match name.as_str() {
                name if name == TRANSLATOR.name => 0,
                _ => {
                    position_in(pipeline, pass_named(name)?, self.options.opt_level)?
                        + usize::from(flag.ends_with("after"))
                }
            };
            *if flag.starts_with("start") { &mut range.start } else { &mut range.end } = position;
        }
        let between = pipeline.get(range).unwrap_or_default();
        self.options.passes = self.run_pass.unwrap_or_else(|| between.to_vec());
        Ok(self.options)
    }
}

fn position_in(pipeline: &[Pass], pass: Pass, level: OptLevel) -> Result<usize, Diagnostic> {
    pipeline.iter().position(|&it| it == pass).ok_or_else(|| {
        usage(format!("{} is not in the pipeline at -O{}", pass.name(), level.word()))
            .with_help("run it with -run-pass")
    })
}
