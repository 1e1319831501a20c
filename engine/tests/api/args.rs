//! Options as llc spells them.

use gisel::{Options, Pass};

fn read(line: &str) -> Options {
    Options::from_args(&line.split(' ').collect::<Vec<_>>()).unwrap().0
}

#[test]
fn flags_come_back_as_they_were_read() {
    let options = read(
        "--mtriple arm64-apple-ios -mattr=+lse -mattr=-neon -O1 --proposals -run-pass legalizer,cse \
         -aarch64prelegalizercombiner-only-enable-rule=a,b \
         -aarch64postlegalizercombiner-disable-rule=c,!d",
    );
    assert_eq!(options.features, "+lse,-neon");
    assert_eq!(Options::from_args(&options.to_args()).unwrap(), (options, vec![]));
}

#[test]
fn bounds_cut_the_pipeline_of_the_final_level() {
    assert_eq!(read("-stop-before=legalizer -O0").passes, [Pass::O0Prelegalizer]);
    assert_eq!(read("-start-after=legalizer").passes, [Pass::Postlegalizer]);
    assert_eq!(read("-start-before=irtranslator -stop-after=irtranslator").passes, []);
}

#[test]
fn a_range_beyond_the_default_run_cuts_the_whole_pipeline() {
    use Pass::*;
    assert_eq!(read("-stop-after=legalizer").passes, [Prelegalizer, Legalizer]);
    assert_eq!(read("-stop-after=localizer").passes, [Prelegalizer, Localizer]);
    assert_eq!(
        read("-O0 -start-before=localizer -stop-after=legalizer").passes,
        [Localizer, Legalizer]
    );
    assert_eq!(
        read("--whole-pipeline -O0 -stop-after=legalizer").passes,
        [O0Prelegalizer, Localizer, Legalizer]
    );
    let mut whole = Options::default();
    whole.use_whole_pipeline();
    assert_eq!(read("--whole-pipeline"), whole);
}

#[test]
#[cfg(feature = "page")]
fn a_run_line_may_continue() {
    let test = "# RUN: not llc -mattr='+cssc' %s \\\n# RUN: -run-pass=legalizer -debug -o - | FileCheck -v %s";
    let (options, unknown) = gisel::unstable::options_from_run_line(test).unwrap().unwrap();
    assert_eq!((&*options.features, options.passes), ("+cssc", vec![Pass::Legalizer]));
    assert_eq!(unknown, ["-debug"]);
}
