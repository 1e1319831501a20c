//! The verdicts on the pairs of functions in `tests/pairs`, whose form is in `tests/README.md`.

use gisel::{Options, Request};

const FRAME: &str = "fixedStack:
  - { id: 0, offset: 0, size: 8, alignment: 16 }
  - { id: 1, offset: 8, size: 8, alignment: 8 }
stack:
  - { id: 0, size: 8, alignment: 8 }
  - { id: 1, size: 8, alignment: 8 }";

const ARGUMENTS: &str = "bb.0:
    %p:_(p0) = COPY $x0
    %q:_(p0) = COPY $x1
    %x:_(s32) = COPY $w2
    %y:_(s32) = COPY $w3
    %a:_(s32) = COPY $s0
    %b:_(s32) = COPY $s1";

const CALL: &str = "BL @f, csr_aarch64_aapcs, implicit-def $lr, implicit $sp";

/// The lines that have one of these marks in their first column, without it.
fn marked<'a>(pair: &'a str, marks: &'a [char]) -> impl Iterator<Item = &'a str> {
    pair.lines().filter_map(move |line| line.strip_prefix(marks)).map(str::trim)
}

fn mir_function(name: &str, lines: Vec<&str>) -> String {
    let expand = |line: &&str| match line.strip_prefix("RETURN ") {
        Some(result) => format!("$w0 = COPY {result}\n    RET_ReallyLR implicit $w0"),
        None => line.replace("CALL", CALL),
    };
    let ends = ["RET", "TCRETURN", "G_BR "];
    let has_end = lines.last().is_some_and(|last| ends.iter().any(|end| last.starts_with(end)));
    let end = if has_end { "" } else { "RET_ReallyLR" };
    let code = lines.iter().map(expand).collect::<Vec<_>>().join("\n    ");
    format!("---\nname: {name}\n{FRAME}\nbody: |\n    {ARGUMENTS}\n    {code}\n    {end}\n...\n")
}

fn input(pair: &str) -> String {
    let [old, new] =
        [&[' ', '-'], &[' ', '+']].map(|marks| marked(pair, marks).collect::<Vec<_>>());
    if pair.contains("define ") {
        let new: Vec<_> = new.into_iter().filter(|line| !line.starts_with("declare")).collect();
        return old.join("\n").replace("@f(", "@src(")
            + "\n"
            + &new.join("\n").replace("@f(", "@tgt(");
    }
    let stubs =
        ["declare void @f()", "define void @src() { ret void }", "define void @tgt() { ret void }"];
    let module: Vec<_> = marked(pair, &['@']).chain(stubs).collect();
    format!(
        "--- |\n  {}\n...\n{}{}",
        module.join("\n  "),
        mir_function("src", old),
        mir_function("tgt", new)
    )
}

fn check(pairs: &str) {
    check_with(pairs, &Options::default());
}

fn check_with(pairs: &str, options: &Options) {
    let mut misjudged = Vec::new();
    for pair in pairs.strip_prefix("# ").unwrap().split("\n# ") {
        let (title, code) = pair.split_once('\n').unwrap();
        let (verdict, diagnostics) = gisel::check(&Request::new(input(code), options.clone()));
        let found = verdict.map_or(format!("{diagnostics:?}"), |it| {
            format!("{}: {}", it.word(), it.detail().unwrap_or_default())
        });
        println!("{title}\n    {found}");
        if found.split(':').next() != title.split(':').next() {
            misjudged.push(format!("{title}\n    {found}"));
        }
    }
    assert!(misjudged.is_empty(), "\n{}", misjudged.join("\n"));
}

#[test]
fn events() {
    check(include_str!("../../../tests/pairs/events.pairs"));
}

#[test]
fn memory() {
    check(include_str!("../../../tests/pairs/memory.pairs"));
}

#[test]
fn floats() {
    check(include_str!("../../../tests/pairs/floats.pairs"));
}

#[test]
fn typed() {
    let (options, _) = Options::from_args(&["--llvm=23"]).unwrap();
    check_with(include_str!("../../../tests/pairs/typed.pairs"), &options);
}

#[test]
fn ir() {
    check(include_str!("../../../tests/pairs/ir.pairs"));
}

#[test]
fn selected() {
    check(include_str!("../../../tests/pairs/selected.pairs"));
}
