//! Grows the few lines under a rule into a function that llc reads.
//!
//! The lines leave out what every example would repeat. A register that they never define is an
//! argument, of the type in brackets after it or else of the line's first result. A result that they
//! never use is returned, unless it is called `%unused`.

use std::fmt::Write;

const RIVAL: &str = "without ";

/// The smallest input on which a rule fires.
pub struct Example {
    pub mir: String,
    /// llc's flags for the target that it needs, if any.
    pub flags: Vec<String>,
    /// Rules that would get there first, and so must be off.
    pub rivals: Vec<String>,
}

impl Example {
    /// A line that starts with a dash is a flag, one that starts with `@` is a global, and
    /// `without RULE` names a rival.
    pub fn new(name: &str, lines: &[&str], legalized: bool) -> Self {
        let (flags, code): (Vec<&str>, Vec<&str>) =
            lines.iter().partition(|it| it.starts_with('-'));
        let (globals, code): (Vec<&str>, Vec<&str>) =
            code.iter().partition(|it| it.starts_with('@'));
        let rivals =
            code.iter().filter_map(|it| it.strip_prefix(RIVAL)).map(str::to_owned).collect();
        let code: Vec<&str> = code.into_iter().filter(|it| !it.starts_with(RIVAL)).collect();
        let module = match globals.join("\n  ") {
            globals if globals.is_empty() => globals,
            globals => format!("--- |\n  {globals}\n  define void @{name}() {{ ret void }}\n...\n"),
        };
        Self {
            mir: module + &function(name, &code, legalized),
            flags: flags.into_iter().map(str::to_owned).collect(),
            rivals,
        }
    }
}

fn function(name: &str, lines: &[&str], legalized: bool) -> String {
    let mentions: Vec<Mention> = lines.iter().flat_map(|line| mentions(line)).collect();
    let count = |name| mentions.iter().filter(|mention| mention.name == name).count();
    let (mut arguments, mut returned) = (Registers::default(), Registers::default());
    let (mut entry, mut exit, mut implicit) = (String::new(), String::new(), Vec::new());
    for (index, &Mention { name, ty, is_result }) in mentions.iter().enumerate() {
        let is_first = mentions[..index].iter().all(|earlier| earlier.name != name);
        if is_first && !is_result {
            _ = match arguments.take(ty) {
                Some(register) => writeln!(entry, "    {name}:_({ty}) = COPY {register}"),
                None => {
                    let register = arguments.take("s32").unwrap_or_default();
                    _ = writeln!(entry, "    {name}32:_(s32) = COPY {register}");
                    writeln!(entry, "    {name}:_({ty}) = G_TRUNC {name}32")
                }
            };
        } else if is_result && count(name) == 1 && name != "%unused" {
            let register = returned.take(ty);
            if let Some(register) = &register {
                _ = writeln!(exit, "    {register} = COPY {name}({ty})");
            }
            implicit.push(format!(" implicit {}", register.as_deref().unwrap_or(name)));
        }
    }
    let legalized = if legalized { "legalized: true\n" } else { "" };
    let mut text =
        format!("---\nname: {name}\n{legalized}tracksRegLiveness: true\nbody: |\n  bb.0:\n");
    if !arguments.taken.is_empty() {
        _ = writeln!(text, "    liveins: {}", arguments.taken.join(", "));
    }
    text += &entry;
    for line in lines {
        _ = writeln!(text, "{}{line}", if line.starts_with("bb.") { "  " } else { "    " });
    }
    format!("{text}{exit}    RET_ReallyLR{}\n...\n", implicit.join(","))
}

struct Mention<'a> {
    name: &'a str,
    ty: &'a str,
    is_result: bool,
}

fn mentions(line: &str) -> Vec<Mention<'_>> {
    let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let mut found: Vec<Mention> = Vec::new();
    for (start, _) in line.match_indices('%').filter(|&(at, _)| !line[at..].starts_with("%bb.")) {
        let length = 1 + line[start + 1..].bytes().take_while(is_in_name).count();
        let (name, rest) = line[start..].split_at(length);
        let written =
            rest.trim_start_matches(":_").strip_prefix('(').and_then(|t| t.split(')').next());
        let ty = written.or(found.first().map(|first| first.ty)).unwrap_or_default();
        found.push(Mention { name, ty, is_result: rest.starts_with(':') });
    }
    found
}

/// Hands out argument or result registers as the calling convention would.
#[derive(Default)]
struct Registers {
    taken: Vec<String>,
}

impl Registers {
    fn take(&mut self, ty: &str) -> Option<String> {
        let numbers = ty.split(|c: char| !c.is_ascii_digit()).filter_map(|n| n.parse::<u32>().ok());
        let prefix = match (numbers.product(), ty.starts_with('<')) {
            _ if ty == "p0" => 'x',
            (32, false) => 'w',
            (64, false) => 'x',
            (8, _) => 'b',
            (16, _) => 'h',
            (32, _) => 's',
            (64, _) => 'd',
            (128, _) => 'q',
            _ => return None,
        };
        let is_general = |prefix| matches!(prefix, 'w' | 'x');
        let same_file = |taken: &&String| taken[1..].starts_with(is_general) == is_general(prefix);
        self.taken.push(format!("${prefix}{}", self.taken.iter().filter(same_file).count()));
        self.taken.last().cloned()
    }
}
