//! The functions that a hunt tries. Some are wholly random, and some are variants of what the rules
//! that are on look for, since chance alone seldom meets a rule's pattern.

use std::ops::Range;

use gisel_aarch64::combines::known_rules;
use gisel_aarch64::pipeline::{self, declaration};
use gisel_mir::config::Release;
use gisel_mir::diag::Diagnostic;
use gisel_mir::generate::{self, Choices, Profile, Unstructured, seeded};
use gisel_mir::mir::{Function, Inst, Opcode, Traits};
use gisel_mir::text::{Tidied, parse_function};

use crate::api::proof::plain_inputs;
use crate::api::{Options, Pass, Request, RuleInfo, Session, patterns, rules_in, run};

/// The most models to make of one rule of the user's.
const MODELS_OF_A_RULE: usize = 48;

pub struct Quarry {
    seed: u64,
    release: Release,
    /// What the user's rules match.
    users: Vec<Function>,
    /// What the built-in rules match.
    built_in: Vec<Function>,
    profiles: [Profile; 4],
    opcodes: Vec<Opcode>,
    /// The passes that make a function fit for the first one that is hunted in.
    preparation: Options,
}

#[derive(Clone, Copy)]
enum Origin {
    UsersRule,
    BuiltInRule,
    Profile,
    Opcode,
}

impl Quarry {
    pub fn new(request: &Request, seed: u64) -> Result<Self, Vec<Diagnostic>> {
        let (release, mut found) = (request.options.llvm, Vec::new());
        let blank = Request { input: "RET_ReallyLR".into(), ..request.clone() };
        let source = Tidied::new(&blank.input);
        let session = Session::open(&blank, &source, &mut found).ok_or(found)?;
        let is_on = |rule: &RuleInfo| {
            let combines = session.combiners.iter().any(|(_, it)| it.is_on(&rule.name));
            let selects = session.patterns.as_ref().is_some_and(|it| it.is_on(&rule.name));
            if rule.is_selection() { selects } else { combines }
        };
        let rules = rules_in(&request.rules, release).rules.into_iter().filter(is_on);
        let (users, built_in): (Vec<_>, Vec<_>) = rules.partition(|rule| rule.is_users);
        let examples = built_in.into_iter().filter_map(|rule| Some(rule.example?.input));
        let is_known = |opcode: &Opcode| opcode.is_in(release);
        Ok(Self {
            seed,
            release,
            users: models(users.iter().flat_map(|rule| matches_of(rule, request, &session))),
            built_in: models(examples),
            profiles: [Profile::combine, Profile::legalize, Profile::executable, Profile::effects]
                .map(|profile| profile()),
            opcodes: generate::opcodes().filter(is_known).collect(),
            preparation: preparation(&request.options),
        })
    }

    /// A file of them. Each depends on the seed and its number alone.
    pub fn functions(&self, numbers: Range<u64>) -> String {
        let functions: Vec<_> = numbers.filter_map(|number| self.function(number)).collect();
        let file = generate::file(&functions);
        if self.preparation.passes.is_empty() {
            return file;
        }
        run(&Request::new(file, self.preparation.clone())).output.unwrap_or_default()
    }

    /// A file with the one that is called `name`.
    pub fn alone(&self, name: &str) -> String {
        let number = name.trim_start_matches('f').parse().unwrap_or_default();
        self.functions(number..number + 1)
    }

    fn function(&self, number: u64) -> Option<Function> {
        let name = format!("f{number}");
        let stream = |purpose: &str| seeded(&format!("{purpose} {}", self.seed), number);
        let [plan, body, types] = ["plan", "body", "types"].map(stream);
        let [mut plan, mut body, mut types] =
            [&plan, &body, &types].map(|bytes| Unstructured::new(bytes));
        let mut choose = Choices::new(&mut plan);
        let if_any = |models: &[Function], weight| if models.is_empty() { 0 } else { weight };
        let origins = [
            (Origin::UsersRule, if_any(&self.users, 10)),
            (Origin::BuiltInRule, if_any(&self.built_in, 5)),
            (Origin::Profile, 3),
            (Origin::Opcode, 2),
        ];
        let function = match choose.weighted(&origins, |&(_, weight)| weight).0 {
            Origin::UsersRule => {
                generate::variant(&name, choose.any(&self.users)?, &self.built_in, &mut body)
            }
            Origin::BuiltInRule => {
                generate::variant(&name, choose.any(&self.built_in)?, &self.built_in, &mut body)
            }
            Origin::Opcode => generate::function_with(choose.pick(&self.opcodes), &name, &mut body),
            Origin::Profile => None,
        };
        let function = match function {
            Some(function) => function,
            None => generate::function(&name, choose.any(&self.profiles)?, &mut body),
        };
        Some(generate::for_release(function, self.release, &mut types))
    }
}

/// Inputs made from the rule's own pattern.
fn matches_of(rule: &RuleInfo, request: &Request, session: &Session) -> Vec<String> {
    let release = request.options.llvm;
    if rule.is_selection() {
        let pattern = session.patterns.as_ref().and_then(|it| it.named(&rule.name));
        let examples = pattern.into_iter().flat_map(|it| patterns::examples(it, release));
        return examples.take(MODELS_OF_A_RULE).map(|example| example.input).collect();
    }
    let known = known_rules(&request.rules, release);
    let inputs = known.entry(&rule.name).into_iter().flat_map(|entry| plain_inputs(&entry.rule));
    inputs.take(MODELS_OF_A_RULE).collect()
}

/// Those that can be varied: one block of what the translator could have made, with no globals.
fn models(inputs: impl Iterator<Item = String>) -> Vec<Function> {
    let is_translated = |inst: &Inst| !inst.opcode.has(Traits::AARCH64);
    let is_plain = |function: &Function| {
        function.blocks().len() == 1
            && !function.may_hold_poison()
            && function.insts().all(|id| is_translated(&function[id]))
    };
    // They are read without their scalars' kinds, which each variant is given afterwards.
    let functions =
        inputs.filter(|it| !it.contains('@')).filter_map(|input| parse_function(&input).ok());
    functions.filter(is_plain).collect()
}

fn preparation(hunted: &Options) -> Options {
    let first = hunted.passes.first().filter(|&&pass| !declaration(pass).requires.is_empty());
    let before = |&first: &Pass| {
        pipeline::whole(hunted.opt_level).into_iter().take_while(move |&pass| pass != first)
    };
    let passes = first.into_iter().flat_map(before).collect();
    Options { passes, rule_switches: Vec::new(), ..hunted.clone() }
}
