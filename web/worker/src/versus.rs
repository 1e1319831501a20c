//! What the user's rules, switches and proposals changed in the final output.

use gisel::{Options, Request};
use gisel_mir::mir::{Function, Name, RegName};
use gisel_mir::text::body_text;
use rustc_hash::FxHashMap;
use similar::{Algorithm, ChangeTag, capture_diff_slices};

use super::run::Run;
use super::{Line, Mark, Outcome, Row, rows};

pub fn defaults(run: &Run, reach: u32) -> Option<Vec<Row>> {
    let (mut options, defaults) = (run.request.options.clone(), Options::default());
    options.rule_switches = defaults.rule_switches;
    (options.rule_flags, options.cse_flags) = (defaults.rule_flags, defaults.cse_flags);
    (options.padding, options.ir_poison) = (defaults.padding, defaults.ir_poison);
    let request = Request::new(run.request.input.clone(), options);
    let plain =
        Run::new(request, Some(&run.output.name), &mut Outcome::default(), &mut Vec::new())?;
    let (old, new) = (body_text(&plain.output), body_text(&renumbered_like(run, &plain.output)));
    let lines =
        |text| str::lines(text).map(str::trim).filter(|line| !line.is_empty()).collect::<Vec<_>>();
    let (old, new) = (lines(&old), lines(&new));
    let operations = capture_diff_slices(Algorithm::Patience, &old, &new);
    let changes: Vec<_> = operations.iter().flat_map(|it| it.iter_changes(&old, &new)).collect();
    (old != new).then(|| {
        rows::fold(
            &changes,
            reach,
            |change| change.tag() == ChangeTag::Equal,
            |change| {
                let line =
                    |mark| Some(Line { text: change.value().into(), mark, ..Line::default() });
                match change.tag() {
                    ChangeTag::Equal => (line(Mark::Same), line(Mark::Same)),
                    ChangeTag::Delete => (line(Mark::Old), None),
                    ChangeTag::Insert => (None, line(Mark::New)),
                }
            },
        )
    })
}

/// One more step shifts the number of every register made after it, which would change each such
/// line. So a new register takes the name of one in `other` that is computed the same way.
fn renumbered_like(run: &Run, other: &Function) -> Function {
    let recipe = |function: &Function, id| {
        let mut inst = function[id].clone();
        let mut results: Vec<_> = inst.results().collect();
        inst.operands.drain(..results.len());
        inst.flags = Default::default();
        results
            .retain(|reg| reg.index() >= run.trace.input.regs().len() && function.is_virtual(*reg));
        let types: Vec<_> = results.iter().map(|&reg| function.ty(reg)).collect();
        ((gisel_mir::text::inst_text(function, &inst), types), results)
    };
    let mut names: FxHashMap<_, Vec<Vec<RegName>>> = FxHashMap::default();
    for (key, results) in other.insts().map(|id| recipe(other, id)) {
        names
            .entry(key)
            .or_default()
            .insert(0, results.iter().map(|&reg| other.reg(reg).name.clone()).collect());
    }
    let mut function = run.output.clone();
    for id in run.output.insts() {
        let (key, results) = recipe(&function, id);
        let mut twins = names.get_mut(&key).and_then(Vec::pop).unwrap_or_default().into_iter();
        for reg in results {
            // The mark keeps a register with no twin from being taken for one of the other side.
            let own = RegName::Named(Name::from(format!(
                "new{}",
                &function.reg(reg).name.to_string()[1..]
            )));
            function.reg_mut(reg).name = twins.next().unwrap_or(own);
        }
    }
    function
}
