//! Prints each machine instruction of a MIR file as the page explains it, for `tests/tools/spellings.py`.
//!
//! A line has the function, the MIR, the spelling and the sentence, with tabs between them.

use gisel_messages::{Args, Focus, Row, Scope, Setup};
use gisel_worker::Responder;

fn main() -> std::io::Result<()> {
    let mut words = std::env::args().skip(1);
    let input = std::fs::read_to_string(words.next().unwrap_or_default())?;
    let mut args = Args(words.collect());
    args.choose_passes(&[]);
    let (mut setup, mut responder) =
        (Setup { input, args, ..Setup::default() }, Responder::default());
    for name in responder.run(setup.clone()).functions {
        setup.function = Some(name.clone());
        if responder.run(setup.clone()).timeline.is_none() {
            continue;
        }
        let view = responder.show(Focus { scope: Scope::Assembly, reach: 8, ..Focus::default() });
        for row in view.into_iter().flat_map(|view| view.rows) {
            let Row::Lines(lines, _) = row else { continue };
            for (mir, it) in lines.into_iter().filter_map(|line| Some((line.text, line.assembly?)))
            {
                println!("{name}\t{mir}\t{}\t{}", it.spelling.replace('\n', "; "), it.meaning);
            }
        }
    }
    Ok(())
}
