//! The presets and the Options menu. Each control stands for an option of the command line.

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::parts::{group, paragraph, section, toggle};
use crate::app::App;

/// An option that takes one of a few words. The first is the default.
struct Setting {
    option: &'static str,
    title: &'static str,
    values: &'static [(&'static str, &'static str)],
}

/// The "Proposals" preset takes the second value of each.
const PROPOSALS: [Setting; 4] = [
    Setting {
        option: "--rule-flags=",
        title: "Flags of what a pattern builds",
        values: &[
            ("inherit", "It gets the root's flags, as in LLVM 22."),
            ("explicit", "It gets only the flags that its MIFlags name."),
            ("drop-poison", "It gets the root's flags, less those that make poison."),
        ],
    },
    Setting {
        option: "--cse-flags=",
        title: "CSE, when only the flags differ",
        values: &[
            ("separate", "The instructions stay apart, as in LLVM 22."),
            ("intersect", "They merge, and keep the flags that both had."),
            ("union", "They merge, and keep every flag. This is wrong, and is here for teaching."),
        ],
    },
    Setting {
        option: "--padding=",
        title: "Lanes that the legalizer adds",
        values: &[
            ("undef", "G_IMPLICIT_DEF, as in LLVM 22."),
            ("poison", "G_POISON, wherever that is sound."),
        ],
    },
    Setting {
        option: "--ir-poison=",
        title: "What IR's poison becomes",
        values: &[("undef", "G_IMPLICIT_DEF, as in LLVM 22."), ("poison", "G_POISON.")],
    },
];

const FEATURES: [&str; 4] = ["+fullfp16", "+cssc", "+lse", "+strict-align"];
const TRIPLES: [(&str, &str); 4] = [
    ("From the file", ""),
    ("Linux", "aarch64-linux-gnu"),
    ("Apple", "arm64-apple-darwin"),
    ("Big-endian", "aarch64_be-linux-gnu"),
];

impl Setting {
    fn chosen(&self, app: App) -> usize {
        let setup = app.setup.read();
        self.values
            .iter()
            .position(|(word, _)| setup.args.get(self.option) == Some(word))
            .unwrap_or(0)
    }

    fn word(&self, index: usize) -> &'static str {
        if index == 0 { "" } else { self.values[index].0 }
    }
}

pub fn presets(app: App) -> AnyView {
    let preset = |(index, label): (usize, &'static str)| {
        let choose = move || {
            app.edit(|setup| {
                PROPOSALS.iter().for_each(|it| setup.args.set(it.option, it.word(index)))
            })
        };
        toggle("", label, move || PROPOSALS.iter().all(|it| it.chosen(app) == index), choose)
    };
    group(
        "segments",
        "Preset",
        ["LLVM 22", "Proposals"].into_iter().enumerate().map(preset).collect(),
    )
}

pub fn form(app: App) -> AnyView {
    let triples = TRIPLES.map(|(label, triple)| {
        let is_on = move || app.setup.read().args.get("-mtriple=").unwrap_or_default() == triple;
        toggle("", label, is_on, move || app.set_option("-mtriple=", triple))
    });
    view! {
        <div class="form stack">
            {PROPOSALS.iter().map(|it| setting(app, it)).collect_view()}
            {section("Target", (group("segments", "Triple", triples.into()), features(app)).into_any())}
            {section("All options, as llc takes them", command_line(app))}
        </div>
    }
    .into_any()
}

fn setting(app: App, setting: &'static Setting) -> AnyView {
    let values = setting.values.iter().enumerate().map(|(index, &(word, _))| {
        toggle(
            "",
            word,
            move || setting.chosen(app) == index,
            move || app.set_option(setting.option, setting.word(index)),
        )
    });
    let body = view! {
        <div class="row">
            {group("segments", setting.title, values.collect())}
            <span class="tag proposal" hidden=move || setting.chosen(app) == 0>"not in LLVM 22"</span>
        </div>
        <p class="quiet">{move || setting.values[setting.chosen(app)].1}</p>
    };
    section(setting.title, body.into_any())
}

pub fn features(app: App) -> AnyView {
    let chips = FEATURES.map(|feature| {
        let is_on = move || app.setup.read().args.list("-mattr=").contains(&feature);
        let switch = move || {
            let args = app.setup.read_untracked().args.clone();
            let mut list = args.list("-mattr=");
            list.retain(|other| other.get(1..) != feature.get(1..));
            list.extend((!untrack(is_on)).then_some(feature));
            app.set_option("-mattr=", &list.join(","));
        };
        toggle("chip", &feature[1..], is_on, switch)
    });
    group("row", "Features", chips.into())
}

fn command_line(app: App) -> AnyView {
    let error = RwSignal::new(None);
    let apply = move |event| {
        let line = event_target_value(&event);
        spawn_local(async move {
            let Some(read) = app.engine.read_args(line).await else { return };
            error.try_set(read.map(|args| app.edit(|setup| setup.args = args)).err());
        });
    };
    view! {
        <input type="text" class="mono" aria-label="All options" placeholder="-O0 -fp-contract=fast" spellcheck="false"
            prop:value=move || app.setup.read().args.line() on:change=apply />
        <div role="alert">{move || error.get().map(|error| paragraph("note bad", error))}</div>
    }
    .into_any()
}
