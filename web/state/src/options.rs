//! What the page's controls do to the options. Each control stands for words of the command line.

use gisel_messages::{Args, PASSES, PROPOSALS};

pub const CSE: &str = "cse";
const FEATURES: &str = "-mattr=";

pub fn is_proposal(word: &str) -> bool {
    PROPOSALS.iter().any(|(option, _)| word.starts_with(option))
}

/// Whether the proposals are all on, or all off.
pub fn has_preset(args: &Args, proposals: bool) -> bool {
    PROPOSALS.iter().all(|&(option, value)| args.get(option) == proposals.then_some(value))
}

/// The CSE pass goes with the proposals, since the policy for merging shows only there. It stays
/// where it is the only pass.
pub fn choose_preset(args: &mut Args, proposals: bool) {
    for (option, value) in PROPOSALS {
        args.set(option, if proposals { value } else { "" });
    }
    let passes = args.passes();
    if passes.contains(&CSE) != proposals && passes != [CSE] {
        toggle_pass(args, CSE);
    }
}

pub fn toggle_pass(args: &mut Args, name: &str) {
    let planned = args.passes();
    replace_passes(args, |other| planned.contains(&other) != (other == name));
}

/// Runs a pass although the input is past it. The other `skipped` ones stay off.
pub fn insist_on_pass(args: &mut Args, name: &str, skipped: &[String]) {
    let mut wanted = args.passes();
    wanted.retain(|&other| other == name || skipped.iter().all(|it| it != other));
    *args = args.without_fitting();
    args.replace_passes(&wanted);
}

pub fn is_optimizing(args: &Args) -> bool {
    args.get("-O") != Some("0")
}

/// The run keeps its first and last pass. Between them, the passes of one level give way to the other's.
pub fn set_optimizing(args: &mut Args, is_on: bool) {
    let (planned, old) = (args.passes(), args.pipeline());
    args.set("-O", if is_on { "" } else { "0" });
    let new = args.pipeline();
    // The first combiner is the one pass that has a twin at the other level.
    let as_new = |name| if name == old[0] { new[0] } else { name };
    let kept: Vec<_> = planned.into_iter().map(as_new).collect();
    let place = |name| PASSES.iter().position(|pass| pass.name == name);
    let places = || kept.iter().filter(|&&name| name != CSE).map(|&name| place(name));
    let is_whole = old.iter().all(|&name| kept.contains(&as_new(name)));
    let is_within =
        |name| is_whole || (places().min()..places().max()).contains(&Some(place(name)));
    replace_passes(args, |name| match new.contains(&name) {
        true => kept.contains(&name) || (!old.contains(&name) && is_within(name)),
        false => name == CSE && kept.contains(&name),
    });
}

fn replace_passes(args: &mut Args, is_wanted: impl Fn(&'static str) -> bool) {
    let wanted: Vec<_> = PASSES.iter().map(|pass| pass.name).filter(|it| is_wanted(it)).collect();
    args.replace_passes(&wanted);
}

/// `feature` is such as `+lse`.
pub fn has_feature(args: &Args, feature: &str) -> bool {
    args.list(FEATURES).into_iter().rfind(|it| it.get(1..) == feature.get(1..)) == Some(feature)
}

pub fn toggle_feature(args: &mut Args, feature: &str) {
    let mut list = args.list(FEATURES);
    list.retain(|other| other.get(1..) != feature.get(1..));
    list.extend((!has_feature(args, feature)).then_some(feature));
    let list = list.join(",");
    args.set(FEATURES, &list);
}

/// The options in force that neither the pipeline strip nor the top bar shows. A rule switch that
/// several combiners have is given once.
pub fn unseen(args: &Args) -> Vec<String> {
    let is_shown = |word: &str| {
        Args::is_about_passes(word)
            || Args::is_release(word)
            || (is_proposal(word) && has_preset(args, true))
    };
    let mut labels: Vec<String> = Vec::new();
    for label in args.0.iter().filter(|word| !is_shown(word)).map(|word| label(word)) {
        if !labels.iter().any(|other| other == label) {
            labels.push(label.into());
        }
    }
    labels
}

/// Takes back one of [`unseen`].
pub fn remove(args: &mut Args, unseen: &str) {
    args.0.retain(|word| label(word) != unseen);
}

fn label(word: &str) -> &str {
    let switch = word.find("-disable-rule=").or(word.find("-only-enable-rule="));
    &word[switch.unwrap_or(0)..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_proposals_bring_the_cse_pass_and_take_it_away() {
        let mut args = Args::from_line("-run-pass=legalizer");
        choose_preset(&mut args, true);
        assert!(has_preset(&args, true));
        assert_eq!(args.passes(), ["cse", "legalizer"]);
        choose_preset(&mut args, false);
        assert_eq!(args.line(), "-run-pass=legalizer");
    }

    #[test]
    fn a_pass_switched_off_and_on_leaves_a_new_document_as_it_was() {
        let mut args = Args::fresh();
        toggle_pass(&mut args, "localizer");
        assert!(args.starts_where_it_fits() && !args.passes().contains(&"localizer"));
        toggle_pass(&mut args, "localizer");
        assert_eq!((args.passes(), args.get("-run-pass=")), (args.pipeline(), None));
    }

    #[test]
    fn each_level_has_its_own_passes_over_the_same_stretch() {
        let mut args = Args::from_line("-run-pass=cse,aarch64-prelegalizer-combiner");
        set_optimizing(&mut args, false);
        assert_eq!(args.passes(), ["cse", "aarch64-O0-prelegalizer-combiner"]);
        set_optimizing(&mut args, true);
        assert_eq!(args.line(), "-run-pass=cse,aarch64-prelegalizer-combiner");
        let mut args = Args::fresh();
        for is_on in [false, true] {
            set_optimizing(&mut args, is_on);
            assert_eq!(args.passes(), args.pipeline());
        }
    }

    #[test]
    fn every_option_in_force_is_on_show_somewhere() {
        let mut args = Args::from_line(
            "-run-pass=cse -O1 --padding=poison --aarch64prelegalizercombiner-disable-rule=a \
             --aarch64postlegalizercombiner-disable-rule=a",
        );
        assert_eq!(unseen(&args), ["-O1", "--padding=poison", "-disable-rule=a"]);
        remove(&mut args, "-disable-rule=a");
        assert_eq!(args.line(), "-run-pass=cse -O1 --padding=poison");
    }
}
