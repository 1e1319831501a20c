//! Links open in every later release, and a bad one says what is wrong with it.

use gisel::{Link, Options, Request, run};

fn error(link: &str) -> String {
    Link::decode(link).unwrap_err().message
}

fn sample() -> Link {
    let args = [
        "--proposals",
        "-mattr=+lse",
        "-O1",
        "-aarch64prelegalizercombiner-disable-rule=mul_to_shl",
    ];
    let input = "; é <b>\n%a:_(s8) = G_POISON\n%b:_(s8) = G_MUL %a, %a\n$b0 = COPY %b\n";
    let mut link = Link::new(Request::new(input, Options::from_args(&args).unwrap().0));
    (link.request.rules, link.function, link.step) =
        ("// none\n".into(), Some("f".into()), Some(2));
    link
}

/// Never change this link. A new format adds one beside it.
#[test]
fn format_1_opens() {
    let link = Link::decode(include_str!("../links/v1.txt")).unwrap();
    assert_eq!(link, sample());
    assert!(run(&link.request).output.unwrap().contains("G_POISON"));
}

#[test]
fn rules_switched_by_number_are_kept_by_name() {
    let rules = gisel::rules("").rules;
    let number = rules.iter().position(|rule| rule.name == "mul_to_shl").unwrap();
    let off =
        format!("-aarch64prelegalizercombiner-disable-rule={number}-{},!{number}", number + 1);
    let options = Options::from_args(&[off]).unwrap().0;
    let link = Link::decode(&Link::new(Request::new("", options)).encode().unwrap()).unwrap();
    let switches = link.request.options.rule_switches.into_iter().map(|it| (it.rule, it.enabled));
    let expected = [(rules[number + 1].name.clone(), false), ("mul_to_shl".into(), true)];
    assert_eq!(Vec::from_iter(switches), expected);
}

#[test]
fn a_link_survives_mail() {
    let fragment = sample().encode().unwrap();
    let (first, second) = fragment.split_at(70);
    for wrap in ["", "\n  ", "\r\n> > ", "=\n", "%0A%3E%20"] {
        for end in ["", ">.", "\"", "!", "?", ";", "),", "%3E", "%22", ". A", ". Do see it"] {
            let text = format!("<https://example.org/{first}{wrap}{second}{end}");
            assert_eq!(Link::decode(&text), Ok(sample()), "{text}");
        }
    }
}

/// Never change this link either.
#[test]
fn format_1_opens_with_a_view() {
    let mut link = sample();
    link.view = [("half", "match"), ("view", "graph")].map(|(a, b)| (a.into(), b.into())).into();
    assert_eq!(Link::decode(include_str!("../links/v1-view.txt")), Ok(link));
}

#[test]
fn damage_is_never_taken_for_another_program() {
    let fragment = sample().encode().unwrap();
    for at in "#v1/".len()..fragment.len() {
        assert!(error(&fragment[..at]).contains("damaged"), "cut at {at}");
        let other = if fragment[at..].starts_with('A') { "B" } else { "A" };
        let changed = Link::decode(&[&fragment[..at], other, &fragment[at + 1..]].concat());
        assert!(changed.is_err() || changed.is_ok_and(|it| it == sample()), "changed at {at}");
    }
}

#[test]
fn other_versions_and_sizes_are_named() {
    assert!(error("#v2/AAAA").contains("newer release"));
    assert!(error("https://example.org/#readme").contains("not a playground link"));
    let huge = Link::new(Request::new(" ".repeat(33 << 20), Options::default()));
    assert!(huge.encode().unwrap_err().message.contains("limit"));
}
