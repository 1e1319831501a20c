//! The release and Proposals switches, and the Options menu. Each control stands for an option of the command line.

use gisel_messages::{Args, Choice, Release};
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
            ("inherit", "It gets the root's flags, as in LLVM."),
            ("explicit", "It gets only the flags that its MIFlags name."),
            ("drop-poison", "It gets the root's flags, less those that make poison."),
        ],
    },
    Setting {
        option: "--cse-flags=",
        title: "CSE, when only the flags differ",
        values: &[
            ("separate", "The instructions stay apart, as in LLVM."),
            ("intersect", "They merge, and keep the flags that both had."),
            ("union", "They merge, and keep every flag. This is wrong, and is here for teaching."),
        ],
    },
    Setting {
        option: "--padding=",
        title: "Lanes that the legalizer adds",
        values: &[
            ("undef", "G_IMPLICIT_DEF, as in LLVM."),
            ("poison", "G_POISON, wherever that is sound."),
        ],
    },
    Setting {
        option: "--ir-poison=",
        title: "What IR's poison becomes",
        values: &[("undef", "G_IMPLICIT_DEF, as in LLVM."), ("poison", "G_POISON.")],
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
    let releases = Release::VALUES.iter().map(|&(release, word)| {
        let choose = move || act.edit_options(|args| args.set_release(release));
        toggle("", format!("LLVM {word}"), move || args.read().release() == release, choose)
    });
    let has = move |proposals| options::has_preset(&args.read(), proposals);
    let switch = move |event| {
        act.edit_options(|args| options::choose_preset(args, event_target_checked(&event)));
    };
    view! {
        {group("segments", "Release", releases.collect())}
        <label title="G_POISON, explicit flags in patterns, and CSE that knows of flags">
            <input type="checkbox" prop:checked=move || has(true) prop:indeterminate=move || !has(true) && !has(false) on:change=switch />
            "Proposals"
        </label>
    }
    .into_any()
}

pub fn form(args: Signal<Args>, engine: Client, act: Actions) -> AnyView {
    let triples = TRIPLES.map(|(label, triple)| {
        let is_on = move || args.read().get("-mtriple=").unwrap_or_default() == triple;
        toggle("", label, is_on, move || act.edit_options(|args| args.set("-mtriple=", triple)))
    });
    let target =
        (group("segments", "Triple", triples.into()), processor(args, act), features(args, act));
    view! {
        <div class="form stack">
            {section("Target", target.into_any())}
            {section("Pipeline", pipeline(args, act))}
            {SETTINGS.iter().map(|it| setting(it, args, act)).collect_view()}
            {section("All options, as llc takes them", command_line(args, engine, act))}
        </div>
    }
    .into_any()
}

fn pipeline(args: Signal<Args>, act: Actions) -> AnyView {
    let levels = [("Optimizing", true), ("-O0", false)].map(|(label, is_on)| {
        let choose = move || act.edit_options(|args| options::set_optimizing(args, is_on));
        toggle("", label, move || options::is_optimizing(&args.read()) == is_on, choose)
    });
    let has_cse = move || args.read().passes().contains(&options::CSE);
    let switch_cse = move || act.edit_options(|args| options::toggle_pass(args, options::CSE));
    let levels = group("segments", "Optimization", levels.into());
    view! { <div class="row">{levels}{toggle("chip", "CSE pass (a proposal)", has_cse, switch_cse)}</div> }.into_any()
}

fn processor(args: Signal<Args>, act: Actions) -> AnyView {
    let choose =
        move |event| act.edit_options(|args| args.set("-mcpu=", &event_target_value(&event)));
    let option = move |name: &'static str| {
        let is_chosen = move || args.read().get("-mcpu=").unwrap_or_default() == name;
        view! { <option value=name prop:selected=is_chosen>{if name.is_empty() { "From the file" } else { name }}</option> }
    };
    let names = Memo::new(move |_| args.read().processors());
    let options = move || [""].iter().chain(names.get()).copied().map(option).collect_view();
    view! { <label>"Processor"<select on:change=choose>{options}</select></label> }.into_any()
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
            <span class="tag proposal" hidden=move || chosen() == 0>"not in LLVM"</span>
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
