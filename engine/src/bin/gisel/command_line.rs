//! The arguments that are the command's own. The library reads those that describe a run.

use std::path::Path;

use gisel::{Options, Pass};

use crate::{Status, messages};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Run,
    Check,
    Rules,
    Dumps,
    Table,
    Link,
    Replay,
    Export,
    Reduce,
    Hunt,
    Help,
    Version,
}

pub struct CommandLine {
    pub command: Command,
    pub options: Options,
    /// The file, or for `replay` the link.
    pub operand: Option<String>,
    flags: Vec<(&'static str, String)>,
}

const COMMANDS: [(&str, Command); 10] = [
    ("dumps", Command::Dumps),
    ("check", Command::Check),
    ("rules", Command::Rules),
    ("table", Command::Table),
    ("link", Command::Link),
    ("replay", Command::Replay),
    ("export", Command::Export),
    ("reduce", Command::Reduce),
    ("hunt", Command::Hunt),
    ("help", Command::Help),
];

/// Each flag, whether it needs a value, and the commands that take it. None listed means all.
const FLAGS: [(&str, bool, &[Command]); 16] = {
    use Command::*;
    [
        ("o", true, &[]),
        ("x", true, &[]),
        ("rules", true, &[Check, Run, Link, Export, Reduce, Hunt]),
        ("seed", true, &[Hunt]),
        ("count", true, &[Hunt]),
        ("passes", true, &[Run]),
        ("trace", false, &[Run, Replay]),
        ("explain", true, &[Run, Replay]),
        ("check", false, &[Run, Replay, Reduce]),
        ("interpret", false, &[Run, Replay]),
        ("base", true, &[Link, Check]),
        ("type", true, &[Check]),
        ("markdown", false, &[Check]),
        ("step", true, &[Link]),
        ("function", true, &[Link, Reduce]),
        ("rule", true, &[Check, Reduce]),
    ]
};

impl CommandLine {
    /// Where the playground is served, to stand before a link.
    pub fn base(&self) -> &str {
        self.flag("base").and_then(|url| url.split('#').next()).unwrap_or_default()
    }

    pub fn read(args: &[String]) -> Result<Self, Status> {
        if let Some(error) = Options::foreign_target(args) {
            return Err(messages::usage(&error.message, None));
        }
        let (options, others) = Options::from_args(args)
            .map_err(|error| messages::usage(&error.message, error.help.as_deref()))?;
        // After options, the name of a command could also be that of the input.
        let is_command = |word: &String| args.first() == Some(word) || !Path::new(word).is_file();
        let word = others.first().filter(|word| is_command(word));
        let named = COMMANDS.iter().find(|(name, _)| word.is_some_and(|word| word == name));
        let command = named.map_or(Command::Run, |&(_, command)| command);
        let mut line = Self { command, options, operand: None, flags: Vec::new() };
        let mut others = others.into_iter().skip(usize::from(named.is_some()));
        while let Some(arg) = others.next() {
            match arg.strip_prefix("--").or(arg.strip_prefix('-')).filter(|it| !it.is_empty()) {
                Some("h" | "help") => line.command = Command::Help,
                Some("version") => line.command = Command::Version,
                Some("o-") => line.flags.push(("o", "-".into())),
                Some(flag) => line.flags.push(read_flag(command, flag, &mut others)?),
                None if command == Command::Rules => line.flags.push(("rules", arg)),
                None if line.operand.is_none() => line.operand = Some(arg),
                None => {
                    return Err(messages::usage(&format!("'{arg}' is one input too many"), None));
                }
            }
        }
        if let Some(language) = line.flag("x").filter(|it| !["mir", "ir"].contains(it)) {
            return Err(messages::usage(
                &format!("-x cannot be '{language}'"),
                Some("it can be mir, ir"),
            ));
        }
        let cuts_pipeline =
            args.iter().any(|arg| arg.contains("-stop-") || arg.contains("-start-"));
        let passes = &line.options.passes;
        let reaches_legalizer = passes.iter().skip(1).any(|&pass| pass == Pass::Legalizer);
        if cuts_pipeline && reaches_legalizer && !line.options.whole_pipeline {
            messages::note(
                "llc also runs the localizer and loadstore-opt before the legalizer; --whole-pipeline does the same",
            );
        }
        Ok(line)
    }

    /// Its last value, which is empty for a flag given without one.
    pub fn flag(&self, name: &str) -> Option<&str> {
        self.values(name).last()
    }

    pub fn values(&self, name: &str) -> impl Iterator<Item = &str> {
        self.flags.iter().filter(move |flag| flag.0 == name).map(|flag| flag.1.as_str())
    }
}

fn read_flag(
    command: Command,
    flag: &str,
    following: &mut impl Iterator<Item = String>,
) -> Result<(&'static str, String), Status> {
    let (name, value) =
        flag.split_once('=').map_or((flag, None), |(name, it)| (name, Some(it.into())));
    let Some(&(name, needs_value, commands)) = FLAGS.iter().find(|it| it.0 == name) else {
        let known = Options::flag_names().into_iter().chain(FLAGS.map(|it| it.0.to_owned()));
        let nearest = known.map(|it| (strsim::osa_distance(name, &it), it)).min();
        let help = match nearest.filter(|(distance, _)| *distance <= name.len() / 3) {
            Some((_, nearest)) => format!("did you mean -{nearest}?"),
            None => "gisel --help lists the options".into(),
        };
        return Err(messages::usage(
            &format!("gisel does not implement the option -{name}"),
            Some(&help),
        ));
    };
    if !commands.is_empty() && !commands.contains(&command) {
        return Err(messages::usage(&format!("--{name} has no use with this command"), None));
    }
    let value = if needs_value {
        value.or_else(|| following.next())
    } else {
        value.or(Some(String::new()))
    };
    value
        .map(|it| (name, it))
        .ok_or_else(|| messages::usage(&format!("-{name} needs a value"), None))
}
