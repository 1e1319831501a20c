//! The presets and the Options menu. Each control stands for an option of the command line.

use gisel_messages::Args;
use gisel_state::options;
use leptos::prelude::*;

use super::parts::{group, paragraph, section, toggle};
use crate::client::Client;
use crate::store::Actions;

/// An option that takes one of a few words. The first is the default.
struct Setting {
    option: &'static str,
    title: &'static str,
    values: &'static [(&'static str, &'static str)],
}

const SETTINGS: [Setting; 4] = [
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
    fn chosen(&self, args: &Args) -> usize {
        self.values.iter().position(|(word, _)| args.get(self.option) == Some(word)).unwrap_or(0)
    }
}

pub fn presets(args: Signal<Args>, act: Actions) -> AnyView {
    let preset = |(label, proposals): (&'static str, bool)| {
        let choose = move || act.edit_options(|args| options::choose_preset(args, proposals));
        toggle("", label, move || options::has_preset(&args.read(), proposals), choose)
    };
    group("segments", "Preset", [("LLVM 22", false), ("Proposals", true)].map(preset).into())
}

pub fn form(args: Signal<Args>, engine: Client, act: Actions) -> AnyView {
    let triples = TRIPLES.map(|(label, triple)| {
        let is_on = move || args.read().get("-mtriple=").unwrap_or_default() == triple;
        toggle("", label, is_on, move || act.edit_options(|args| args.set("-mtriple=", triple)))
    });
    let target = (group("segments", "Triple", triples.into()), features(args, act));
    view! {
        <div class="form stack">
            {SETTINGS.iter().map(|it| setting(it, args, act)).collect_view()}
            {section("Target", target.into_any())}
            {section("All options, as llc takes them", command_line(args, engine, act))}
        </div>
    }
    .into_any()
}

fn setting(setting: &'static Setting, args: Signal<Args>, act: Actions) -> AnyView {
    let chosen = move || setting.chosen(&args.read());
    let values = setting.values.iter().enumerate().map(|(index, &(word, _))| {
        let value = if index == 0 { "" } else { word };
        let choose = move || act.edit_options(|args| args.set(setting.option, value));
        toggle("", word, move || chosen() == index, choose)
    });
    let body = view! {
        <div class="row">
            {group("segments", setting.title, values.collect())}
            <span class="tag proposal" hidden=move || chosen() == 0>"not in LLVM 22"</span>
        </div>
        <p class="quiet">{move || setting.values[chosen()].1}</p>
    };
    section(setting.title, body.into_any())
}

pub fn features(args: Signal<Args>, act: Actions) -> AnyView {
    let chips = FEATURES.map(|feature| {
        let switch = move || act.edit_options(|args| options::toggle_feature(args, feature));
        toggle("chip", &feature[1..], move || options::has_feature(&args.read(), feature), switch)
    });
    group("row", "Features", chips.into())
}

fn command_line(args: Signal<Args>, engine: Client, act: Actions) -> AnyView {
    let error = RwSignal::new(None);
    let apply = move |event| {
        act.change_on(engine.read_args(event_target_value(&event)), move |workspace, read| {
            error.try_set(read.map(|args| workspace.edit(|setup| setup.args = args)).err());
        });
    };
    view! {
        <input type="text" class="mono" aria-label="All options" placeholder="-O0 -fp-contract=fast" spellcheck="false"
            prop:value=move || args.read().line() on:change=apply />
        <div role="alert">{move || error.get().map(|error| paragraph("note bad", error))}</div>
    }
    .into_any()
}
