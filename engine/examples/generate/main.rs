//! Prints generated functions, for the tools in `tests/tools`. Each depends only on its kind and
//! its number, which is in its name.

mod observe;

use std::process::ExitCode;

use gisel::{Pass, Release};
use gisel_mir::generate::{self, MUTANTS_OF_EACH, Profile, Unstructured, seeded};
use gisel_mir::mir::{Function, Opcode};
use gisel_mir::text::parse_function;

const USAGE: &str = "usage: generate [--llvm=23] KIND NUMBER...

KIND is a profile (combine, legalize, fuzz, executable, effects), or:
  G_ADD            one instruction of this opcode on any types
  opcodes          no functions, but the list of such opcodes
  variants[=RULE]  variants of the rules' examples, or of one rule's
  pairs            src and tgt for `gisel check`, a line of JSON for each pair
  observed         the same pairs, made to run with tests/tools/world.c

With --llvm=23, a profile, an opcode or a variant has typed scalars.";

fn main() -> ExitCode {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let (options, args) = gisel::Options::from_args(&args).unwrap_or_default();
    let text = args.split_first().and_then(|(kind, numbers)| {
        let numbers: Option<Vec<u64>> = numbers.iter().map(|it| it.parse().ok()).collect();
        text(kind, options.llvm, &numbers?)
    });
    match text {
        Some(text) => print!("{text}"),
        None => {
            eprintln!("{USAGE}");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}

fn text(kind: &str, release: Release, numbers: &[u64]) -> Option<String> {
    let file = |make: &dyn Fn(u64, &mut Unstructured) -> Option<Function>| {
        let made = |&number: &u64| {
            let function = make(number, &mut Unstructured::new(&seeded(kind, number)))?;
            let bytes = seeded("types", number);
            Some(generate::for_release(function, release, &mut Unstructured::new(&bytes)))
        };
        generate::file(&numbers.iter().filter_map(made).collect::<Vec<_>>())
    };
    if let Some(profile) = Profile::named(kind) {
        return Some(file(&|n, bytes| Some(generate::function(&format!("f{n}"), &profile, bytes))));
    }
    if let Some(opcode) = Opcode::named(kind) {
        let name = kind.to_lowercase();
        return Some(file(&|n, bytes| {
            generate::function_with(opcode, &format!("{name}_{n}"), bytes)
        }));
    }
    if let Some(rule) = kind.strip_prefix("variants") {
        let examples = examples(release);
        let is_model = |it: &&Function| rule.strip_prefix('=').is_none_or(|rule| it.name == rule);
        let models: Vec<&Function> = examples.iter().filter(is_model).collect();
        return Some(file(&|n, bytes| {
            let model = models.get((n as usize).checked_rem(models.len())?)?;
            generate::variant(&format!("v{n}"), model, &examples, bytes)
        }));
    }
    match kind {
        "opcodes" => {
            let known = generate::opcodes().filter(|opcode| opcode.is_in(release));
            Some(known.map(|opcode| format!("{}\n", opcode.name_in(release))).collect())
        }
        "pairs" => Some(numbers.iter().filter_map(|&number| pair(number)).collect()),
        "observed" => Some(observed(numbers)),
        _ => None,
    }
}

/// Those of one block that need no flags, globals or `G_POISON`.
fn examples(release: Release) -> Vec<Function> {
    let examples = gisel::rules_in("", release).rules.into_iter().filter_map(|rule| rule.example);
    let generic = examples.filter(|it| !it.options.passes.contains(&Pass::InstructionSelect));
    let plain = generic.filter(|it| !it.input.contains('@') && it.options.features.is_empty());
    // They are read without their scalars' kinds, which a variant is given afterwards.
    let functions = plain.filter_map(|example| parse_function(&example.input).ok());
    functions.filter(|it| it.blocks().len() == 1 && !it.may_hold_poison()).collect()
}

fn pair(number: u64) -> Option<String> {
    let (source, mutant) = generate::pair(number);
    let mutant = mutant?;
    let pair = serde_json::json!({
        "number": number,
        "source": number / MUTANTS_OF_EACH,
        "kind": mutant.kind,
        "is_harmless": mutant.is_harmless,
        "text": generate::file(&[source, mutant.function]),
    });
    Some(format!("{pair}\n"))
}

/// Each source comes once, as `srcN`, and each mutant as `tgtN`.
fn observed(numbers: &[u64]) -> String {
    let mut functions: Vec<Function> = Vec::new();
    for &number in numbers {
        let (source, Some(mutant)) = generate::pair(number) else { continue };
        let name = format!("src{}", number / MUTANTS_OF_EACH);
        if functions.iter().all(|it| it.name != name) {
            functions.push(observe::observable(source, &name, true));
        }
        let checks_alignment = mutant.kind == "access";
        let name = format!("tgt{number}");
        functions.push(observe::observable(mutant.function, &name, checks_alignment));
    }
    generate::file_with(observe::DECLARATIONS, &functions)
}
