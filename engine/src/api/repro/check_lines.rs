//! FileCheck lines for a function, in the style of LLVM's `update_mir_test_checks.py`.

use gisel_mir::mir::{Function, Opcode, RegName};
use rustc_hash::{FxHashMap, FxHashSet};

/// `CHECK`, unless FileCheck would then take one of the user's names for a directive.
pub fn unused_prefix(output: &str) -> String {
    let mut prefix = String::from("CHECK");
    while [':', '-'].iter().any(|after| output.contains(&format!("{prefix}{after}"))) {
        prefix.push('S');
    }
    prefix
}

/// `printed` is the function's YAML document. Each line comes with its prefix and no indentation.
pub fn check_lines(
    function: &Function,
    printed: &str,
    prefix: &str,
    has_probabilities: bool,
) -> Vec<String> {
    let name = printed.lines().find_map(|line| line.strip_prefix("name:")).unwrap_or_default();
    let mut lines = vec![format!("; {prefix}-LABEL: name: {}{{{{$}}}}", escaped(name.trim()))];
    if function.properties.failed_isel {
        lines.push(format!("; {prefix}: failedISel: true"));
        return lines;
    }
    let mut variables = Variables::of(function);
    let body = printed.lines().skip_while(|line| !line.starts_with("body:")).skip(1);
    for (index, line) in body.take_while(|line| line.starts_with(' ')).enumerate() {
        let pattern = match line.get(2..).unwrap_or_default() {
            "" => "{{  $}}".into(),
            line if !has_probabilities && line.starts_with("  successors: ") => {
                any_probability(line)
            }
            // llc prints such a name bare, and then cannot read it.
            line if let Some((label, _)) = line.split_once(" (%ir-block.\"")
                && label.starts_with("bb.") =>
            {
                format!("{label}.{{{{.*}}}}:")
            }
            line => variables.outside_quotes(&escaped(line)),
        };
        lines.push(format!("; {prefix}{}: {pattern}", if index == 0 { "" } else { "-NEXT" }));
    }
    lines
}

/// Keeps FileCheck from reading the user's brackets as its own.
fn escaped(text: &str) -> String {
    text.replace("{{", "{{[{][{]}}").replace("[[", "{{[[][[]}}")
}

fn any_probability(line: &str) -> String {
    let mut pieces = line.split("(0x");
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |text, piece| {
        text + "({{0x[0-9a-f]+}}" + piece.trim_start_matches(|c: char| c.is_ascii_hexdigit())
    })
}

/// llc numbers registers and metadata in its own way, so the checks name them.
struct Variables {
    names: FxHashMap<u32, String>,
    seen: FxHashSet<u32>,
}

impl Variables {
    fn of(function: &Function) -> Self {
        let (mut names, mut counts) = (FxHashMap::default(), FxHashMap::<String, usize>::default());
        for inst in function.insts().map(|inst| &function[inst]) {
            let stem = match inst.opcode {
                Opcode::Constant | Opcode::Fconstant => "C",
                Opcode::ImplicitDef => "DEF",
                Opcode::GlobalValue => "GV",
                Opcode::MergeValues => "MV",
                Opcode::UnmergeValues => "UV",
                Opcode::Intrinsic | Opcode::IntrinsicWSideEffects => "INT",
                Opcode::InsertVectorElt => "IVEC",
                Opcode::ExtractVectorElt => "EVEC",
                Opcode::ShuffleVector => "SHUF",
                _ => inst.mnemonic().trim_start_matches("G_"),
            };
            let mut stem = stem.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
            stem.extend(stem.ends_with(|c: char| c.is_ascii_digit()).then_some('_'));
            for reg in inst.results() {
                if let RegName::Numbered(number) = function.reg(reg).name {
                    let count = counts.entry(stem.clone()).or_default();
                    names.insert(
                        number,
                        if *count == 0 { stem.clone() } else { format!("{stem}{count}") },
                    );
                    *count += 1;
                }
            }
        }
        Self { names, seen: FxHashSet::default() }
    }

    fn outside_quotes(&mut self, line: &str) -> String {
        let pieces = line.split_inclusive('"').enumerate();
        pieces
            .map(|(index, it)| if index % 2 == 0 { self.pattern(it) } else { it.into() })
            .collect()
    }

    fn pattern(&mut self, line: &str) -> String {
        let (mut pattern, mut rest) = (String::new(), line);
        while let Some(at) = rest.find(['%', '!']) {
            let after = rest[at + 1..].trim_start_matches(|c: char| c.is_ascii_digit());
            let token = &rest[at..rest.len() - after.len()];
            pattern += &rest[..at];
            pattern += &match token[1..].parse() {
                Err(_) => token.into(),
                Ok(_) if token.starts_with('!') => "{{![0-9]+|<0x[0-9a-f]+>}}".into(),
                Ok(number) => match self.names.get(&number) {
                    Some(name) if self.seen.insert(number) => format!("[[{name}:%[0-9]+]]"),
                    Some(name) => format!("[[{name}]]"),
                    None => "{{%[0-9]+}}".into(),
                },
            };
            rest = after;
        }
        pattern + rest
    }
}
