//! What the page's controls do to the options. Each control stands for words of the command line.

use gisel_messages::{Args, PASSES, PROPOSALS};

const CSE: &str = "cse";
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
    let is_wanted = |other: &&str| planned.contains(other) != (*other == name);
    let wanted: Vec<_> = PASSES.iter().map(|pass| pass.name).filter(is_wanted).collect();
    args.choose_passes(&wanted);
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

/// The options in force that neither the pass chips nor a pressed preset shows. A rule switch that
/// several combiners have is given once.
pub fn unseen(args: &Args) -> Vec<String> {
    let is_shown = |word: &str| {
        ["-run-pass", "-start-", "-stop-"].iter().any(|option| word.starts_with(option))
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
    let switch = word.split_once("combiner").filter(|_| Args::is_rule_switch(word));
    switch.map_or(word, |(_, switch)| switch)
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
