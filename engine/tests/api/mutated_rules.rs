//! Mutations of right rules, judged both by a proof and by running each on every small constant.

use std::fmt::Write;

use gisel::{Options, Pass, Request, RuleSwitch};

/// `(x inner C) outer D` becomes what is built, if each condition holds.
const RULES: [(&str, &str, &[&str], &str); 18] = [
    ("UMAX", "UMAX", &["C.ule(D)"], "UMax(R, X, K(D))"),
    ("SUB", "ADD", &[], "Add(R, X, K(D - C), NONE)"),
    ("SHL", "SHL", &["C.ult(W)", "D.ult(W)", "Sum.ult(W)"], "Shl(R, X, K(C + D), NONE)"),
    ("LSHR", "LSHR", &["C.ult(W)", "D.ult(W)", "Sum.ult(W)"], "LShr(R, X, K(C + D), NONE)"),
    ("ASHR", "ASHR", &["Sum.ult(W)"], "AShr(R, X, K(C + D), NONE)"),
    ("SHL", "LSHR", &["C == D"], "And(R, X, K(Ones.lshr(C)))"),
    ("LSHR", "SHL", &["C == D"], "And(R, X, K(Ones.shl(C)))"),
    ("AND", "AND", &["C.isSubsetOf(D)"], "And(R, X, K(C))"),
    ("OR", "AND", &["D.isSubsetOf(C)"], "Constant(R, D)"),
    ("XOR", "OR", &["C.isSubsetOf(D)"], "Or(R, X, K(D), NONE)"),
    ("ADD", "ADD", &[], "Add(R, X, K(C + D), NONE)"),
    ("ADD", "SUB", &[], "Add(R, X, K(C - D), NONE)"),
    ("MUL", "MUL", &[], "Mul(R, X, K(C * D), NONE)"),
    ("UMIN", "UMIN", &["C.ule(D)"], "UMin(R, X, K(C))"),
    ("SMAX", "SMIN", &["D.sle(C)"], "Constant(R, D)"),
    ("UREM", "UREM", &["C.ule(D)"], "URem(R, X, K(C))"),
    ("AND", "UDIV", &["C.ult(D)"], "Constant(R, 0)"),
    ("AND", "MUL", &["D.isPowerOf2()", "C == Ones"], "Shl(R, X, K(D.logBase2()), NONE)"),
];

/// A bound off by one, a sign, a wrong operand and a kept flag. Each is made wherever it can be.
const MUTATIONS: [(&str, &str); 17] = [
    (".ult(", ".ule("),
    ("(W)", "(W + 1)"),
    (".ule(D)", ".ule(D + 1)"),
    (".sle(C)", ".sle(C + 1)"),
    (".ul", ".sl"),
    (".sl", ".ul"),
    (".lshr", ".ashr"),
    ("LShr", "AShr"),
    ("AShr", "LShr"),
    ("UMin", "SMin"),
    (" + ", " - "),
    (" - ", " + "),
    (" * ", " + "),
    (" == ", " != "),
    ("(C", "(D"),
    ("D)", "C)"),
    ("NONE", "${root}->getFlags()"),
];

const WIDTHS: [u32; 3] = [1, 2, 3];

const LOCALS: &str = "APInt C = ${k}.getCImm()->getValue(), D = ${j}.getCImm()->getValue(); \
    unsigned W = C.getBitWidth(); APInt Sum = C.zext(W + 1) + D.zext(W + 1), Ones = APInt::getAllOnes(W);";

fn request(inner: &str, outer: &str, code: &str) -> Request {
    let (guard, build) = code.split_once(';').unwrap();
    let build = build.replace("NONE", "std::nullopt");
    let mut request = Request::new("", Options::default());
    request.rules = format!(
        "def mine : GICombineRule<(defs root:$r), (match (G_CONSTANT $c, $k), (G_CONSTANT $d, $j), \
        (G_{inner} $a, $x, $c), (G_{outer} $r, $a, $d):$root, [{{ {LOCALS} \
        return MRI.getType(${{c}}.getReg()) == MRI.getType(${{r}}.getReg()) && {guard}; }}]), \
        (apply [{{ {LOCALS} Register R = ${{r}}.getReg(), X = ${{x}}.getReg(); \
        auto K = [&](auto N) {{ return B.buildConstant(MRI.getType(R), N); }}; \
        B.build{build}; ${{root}}->eraseFromParent(); }}])>;"
    );
    let switch =
        |rule: &str, enabled| RuleSwitch { pass: Pass::Prelegalizer, rule: rule.into(), enabled };
    request.options.passes = vec![Pass::Prelegalizer];
    request.options.rule_switches = vec![switch("*", false), switch("mine", true)];
    request
}

fn code(conditions: &[&str], build: &str) -> String {
    format!("{};{build}", [&["true"], conditions].concat().join(" && "))
}

fn mutants(conditions: &[&str], build: &str) -> Vec<String> {
    let right = code(conditions, build);
    let lost = (0..conditions.len())
        .map(|it| code(&[&conditions[..it], &conditions[it + 1..]].concat(), build));
    let changed = MUTATIONS.iter().flat_map(|(old, new)| {
        let right = &right;
        right
            .match_indices(old)
            .map(move |(at, _)| [&right[..at], new, &right[at + old.len()..]].concat())
    });
    lost.chain(changed).collect()
}

/// Runs it for real on each pair of constants. With so few bits, the checker tries every input.
fn is_wrong_at(width: u32, inner: &str, outer: &str, rule: &Request) -> bool {
    let flags: &[&str] = match outer {
        "ADD" | "SUB" | "MUL" | "SHL" => &["", "nuw", "nsw"],
        "LSHR" | "ASHR" | "UDIV" => &["", "exact"],
        "OR" => &["", "disjoint"],
        _ => &[""],
    };
    let mut body = String::new();
    for (number, flag) in
        (0..1 << (2 * width)).flat_map(|both| flags.iter().map(move |it| (both, it)))
    {
        let (c, d, n) = (number % (1 << width), number >> width, format!("{number}{flag}"));
        _ = writeln!(
            body,
            "    %c{n}:_(s{width}) = G_CONSTANT i{width} {c}\n    %d{n}:_(s{width}) = G_CONSTANT i{width} {d}\n    \
            %a{n}:_(s{width}) = G_{inner} %x, %c{n}\n    %r{n}:_(s{width}) = {flag} G_{outer} %a{n}, %d{n}\n    \
            %wide{n}:_(s32) = G_ANYEXT %r{n}\n    $w1 = COPY %wide{n}"
        );
    }
    let mut request = rule.clone();
    request.input = format!(
        "name: f\nbody: |\n  bb.0:\n    %w:_(s32) = COPY $w0\n    %x:_(s{width}) = G_TRUNC %w\n{body}"
    );
    let mut is_wrong = false;
    let problems = gisel::check_steps(&request, |step| is_wrong |= step.verdict.is_wrong());
    assert_eq!(problems, [], "{}", rule.rules);
    is_wrong
}

/// Returns how many mutants it has, and how many of those are wrong.
fn check_family(
    &(inner, outer, conditions, build): &(&str, &str, &[&str], &str),
) -> (usize, usize) {
    let small = |rule: &Request| gisel::prove_rule(rule, "mine", &["s3"], |_| {});
    let right = request(inner, outer, &code(conditions, build));
    assert!(small(&right).unwrap().headline.starts_with("proved for s3"), "{}", right.rules);

    let (all, mut wrong) = (mutants(conditions, build), 0);
    for mutant in &all {
        let rule = request(inner, outer, mutant);
        if let Some(width) = WIDTHS.into_iter().find(|&it| is_wrong_at(it, inner, outer, &rule)) {
            let first = gisel::check_rule(&rule, "mine").unwrap().remove(0);
            assert!(first.verdict.is_wrong(), "{inner} {outer} {mutant}");
            assert_eq!(first.label, format!("s{width}"), "{inner} {outer} {mutant}");
            wrong += 1;
        } else {
            let is_refuted = small(&rule).is_ok_and(|proof| proof.counterexample.is_some());
            assert!(!is_refuted, "{inner} {outer} {mutant}");
        }
    }
    (all.len(), wrong)
}

#[test]
fn a_mutant_is_refuted_just_where_running_it_shows_a_fault() {
    let counts = RULES.iter().map(check_family);
    let (all, wrong) = counts.fold((0, 0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
    assert_eq!((all, wrong), (102, 80), "docs/proofs.md has these figures");
}
