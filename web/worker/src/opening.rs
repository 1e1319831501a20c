//! What the page asks of its workers when a document is opened and stepped through.

use super::{Call, Focus, Half, Pick, Responder, Scope, Setup, Shared};

pub fn opening_calls(setup: Setup) -> Vec<Call> {
    let mut responder = Responder::default();
    let timeline = responder.run(setup.clone()).timeline.unwrap_or_default();
    let shared = Shared { setup: setup.clone(), step: 1, settings: Vec::new() };
    let lines = (1..=setup.input.lines().count() as u32).map(Pick::SourceLine);
    let steps = 0..=timeline.steps.len();

    let mut calls = vec![
        Call::ReadLink { link: responder.write_link(shared).unwrap_or_default() },
        Call::Reference { release: setup.args.release() },
        Call::Run { setup },
        Call::Judge { steps: steps.clone().skip(1).collect() },
    ];
    let mut show = |focus| calls.push(Call::Show { focus });
    for step in steps {
        show(Focus { step, half: Half::Match, ..Focus::default() });
        show(Focus { step, half: Half::Apply, ..Focus::default() });
    }
    for pick in lines.clone() {
        show(Focus { scope: Scope::Assembly, picked: Some(pick), ..Focus::default() });
    }
    calls.extend(lines.map(|pick| Call::Attempts { pick }));
    calls
}
