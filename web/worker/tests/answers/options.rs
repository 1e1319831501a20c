//! Rule switches, passes, and the target of the legality grid.

use gisel_messages::{Args, Release, Setup, Severity};
use gisel_worker::Responder;

use crate::rules::rule;
use crate::{HOIST, PRELEGALIZER, setup};

fn switched(setup: &Setup, names: &[&str], on: bool) -> Setup {
    let names = names.iter().map(|name| name.to_string()).collect();
    Setup { args: Responder::default().switch_rules(setup.clone(), names, on), ..setup.clone() }
}

fn disabled(setup: &Setup) -> Vec<String> {
    let mut names = Responder::default().disabled_rules(setup.clone());
    names.sort();
    names
}

fn with_rules(rules: &str) -> Setup {
    Setup { rules: rules.into(), ..setup(HOIST, "") }
}

fn mine() -> String {
    rule("mine", "G_XOR $r, $a, $b", "G_OR $r, $a, $b")
}

#[test]
fn switches_stay_short_and_leave_the_users_rules_on() {
    let rules = crate::built_ins();
    let all: Vec<_> = rules.iter().map(|rule| rule.name.as_str()).collect();
    let one = switched(&switched(&with_rules(""), &all, false), &["mul_to_shl"], true);
    assert!(one.args.line().len() < 1200, "{}", one.args.line());
    let off = disabled(&one);
    assert!(all.iter().filter(|name| off.iter().all(|it| it != *name)).eq(&["mul_to_shl"]));

    let report = Responder::default().run(Setup { rules: mine(), ..one.clone() });
    assert_eq!(report.timeline.unwrap().steps[0].name, "mine");
    assert_eq!(switched(&one, &all, true).args, Args::default());
}

#[test]
fn all_that_is_off_in_one_release_is_off_in_the_other() {
    let rules = crate::built_ins();
    let all: Vec<_> = rules.iter().map(|rule| rule.name.as_str()).collect();
    let mut off = switched(&setup(HOIST, PRELEGALIZER), &all, false);
    for release in [Release::Llvm23, Release::Llvm22] {
        off.args.set_release(release);
        let timeline = Responder::default().run(off.clone()).timeline.unwrap();
        assert_eq!(timeline.steps, []);
    }
}

#[test]
fn a_switch_leaves_the_others_whatever_state_the_users_rules_are_in() {
    let off = switched(&with_rules(&mine()), &["mine", "mul_to_shl"], false);
    let cannot_run =
        "def cxx : GICombineRule<(defs root:$r), (match (G_ADD $r, $a, $b)), (apply [{ f(); }])>;";
    for rules in [mine(), mine() + cannot_run, "def mine : GICom".into(), String::new()] {
        let next = switched(&Setup { rules, ..off.clone() }, &["copy_prop"], false);
        assert_eq!(disabled(&Setup { rules: mine(), ..next }), ["copy_prop", "mine", "mul_to_shl"]);
    }
}

#[test]
fn renaming_a_rule_that_has_a_switch_stops_no_run() {
    let off = switched(&with_rules(&mine()), &["mine"], false);
    let report = Responder::default().run(Setup { rules: mine().replace("mine", "new"), ..off });
    assert_eq!(report.timeline.unwrap().steps[0].name, "new");
    assert!(report.problems.iter().map(|it| it.severity).eq([Severity::Warning]));
}

#[test]
fn the_page_and_the_engine_agree_on_the_passes() {
    for line in [
        "",
        "-O0",
        "-O1 -start-after=legalizer",
        "-start-before=legalizer -stop-after=legalizer",
        "-O0 -stop-before=legalizer",
        "-stop-after=irtranslator",
        "-run-pass=none",
        "-run-pass=irtranslator,cse -run-pass=legalizer",
    ] {
        let args = Args::from_line(line);
        let passes = gisel::Options::from_args(&args.0).unwrap().0.passes;
        assert_eq!(args.passes(), Vec::from_iter(passes.iter().map(|it| it.name())), "{line}");
    }
}

#[test]
fn the_grid_and_its_examples_follow_the_functions_features() {
    let input = "define void @f() \"target-features\"=\"+fullfp16\" {\n  ret void\n}";
    let mut responder = Responder::default();
    responder.run(setup(input, ""));
    let half = |flags, of_run| {
        let rows =
            responder.grid("G_FADD".into(), String::new(), Args::from_line(flags), of_run).rows;
        rows.into_iter().find(|(head, _)| head == "s16").unwrap().1.remove(0).unwrap()
    };
    let actions =
        [half("", true), half("", false), half("-mattr=-fullfp16", true)].map(|it| it.action);
    assert_eq!(actions, ["legal", "widen", "widen"]);
    let example =
        responder.cell_example(with_rules(&mine()), "G_FADD".into(), half("", true).at, true);
    assert_eq!(example.as_ref().unwrap().rules, mine());
    assert_eq!(responder.run(example.unwrap()).timeline.unwrap().steps, []);
}

#[test]
fn a_log_lists_its_dumps_and_runs_the_chosen_one() {
    let dump = |title: &str, opcode: &str| {
        format!(
            "# *** IR Dump After {title} ***:\n# Machine code for function f: IsSSA\nbb.0:\n  \
            %0:_(s32) = COPY $w0\n  %1:_(s32) = {opcode} %0:_, %0:_\n  $w0 = COPY %1:_(s32)\n\
            # End machine code for function f.\n"
        )
    };
    let log = dump("One (one)", "G_MUL") + &dump("Two (two)", "G_ADD");
    for (flags, opcode) in [("-run-pass=none", "G_MUL"), ("-run-pass=none --dump=2", "G_ADD")] {
        let mut responder = Responder::default();
        let dumps = responder.run(setup(&log, flags)).dumps;
        assert!(dumps.iter().map(|it| it.is_default).eq([true, false]));
        assert!(responder.mir(0).contains(opcode));
    }
}

#[test]
fn an_edited_copy_of_a_table_marks_the_cells_that_it_changes() {
    let grid = |rules: &str| {
        Responder::default().grid("G_SDIV".into(), rules.into(), Args::default(), false)
    };
    let changed = |rules: &str| {
        let cells = grid(rules).rows.into_iter().flat_map(|(_, cells)| cells).flatten();
        Vec::from_iter(cells.filter(|it| it.is_changed).map(|it| it.description))
    };
    let copy = grid("").chain;
    assert_eq!([grid("").is_users, grid(&copy).is_users], [false, true]);
    assert_eq!(changed(&copy), [""; 0]);
    assert_eq!(
        changed(&copy.replace("{s32, s64}", "{s16, s32, s64}")),
        ["G_SDIV s16: legal (built in: widen: type 0 becomes s32)\n.legalFor({s16, s32, s64})"]
    );
    for wrong in
        [copy.replace("legalFor", "legalFro"), copy.replace("scalarize(0)", "scalarize(1)")]
    {
        assert!(grid(&wrong).problem.is_some(), "{wrong}");
    }
}
