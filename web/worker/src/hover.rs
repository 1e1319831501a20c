//! What to say about a register or an opcode.

use gisel_mir::analysis::Values;
use gisel_mir::config::OptLevel;
use gisel_mir::mir::{Function, InstId, Opcode, Reg, Traits};
use gisel_mir::text::inst_text;
use gisel_mir::trace::Step;

use super::step::built_by;
use super::traced_run::TracedRun;
use super::{Assembly, Hover, Responder, Word, assembly, step};

const MOST_LISTED: usize = 4;
const MOST_BITS: u32 = 128;

impl Responder {
    pub fn explain(&mut self, Word { text, line, steps_done }: Word) -> Option<Hover> {
        if let Some(hover) = opcode(&text).or_else(|| machine_opcode(&text)) {
            return Some(hover);
        }
        let run = self.run.as_mut()?;
        let is_value = text.starts_with('%');
        if let Some(note) = line.and_then(|line| run.note_on_other_line(line)) {
            return is_value
                .then(|| Hover { title: text, details: vec![("Not on show".into(), note)] });
        }
        // Before the first step, the diff has the IR too.
        match (run.is_ir && (line.is_some() || steps_done == 0), is_value) {
            (true, true) => ir_value(run, text, steps_done),
            (true, false) => ir_instruction(run, text, line?),
            (false, _) if line.is_some() => at_step(run, &text, steps_done),
            (false, _) => {
                let level = run.config.subtarget.opt_level;
                register(run.function_at(steps_done), &text, level)
            }
        }
    }
}

/// A register of the input as it is at a step, or as it began if it is not there at that step.
fn at_step(run: &mut TracedRun, name: &str, steps_done: usize) -> Option<Hover> {
    let (level, start) = (run.config.subtarget.opt_level, run.translation_steps());
    let began = if run.is_ir { "as it was translated" } else { "in the input" };
    let (when, mut hover) = match register(run.function_at(steps_done.max(start)), name, level) {
        Some(hover) if steps_done > start => (format!("after step {steps_done}"), hover),
        Some(hover) => (began.into(), hover),
        None => {
            let hover = register(run.function_at(start), name, level)?;
            (format!("{began}. It is gone after step {steps_done}"), hover)
        }
    };
    hover.details.insert(0, ("Shown".into(), when));
    Some(hover)
}

fn ir_instruction(run: &mut TracedRun, title: String, line: u32) -> Option<Hover> {
    let is_of_line =
        |it: &Step| step::translated(it).is_some_and(|it| run.lines.number(it) == line);
    let built = built_by(run.trace.steps.iter().find(|step| is_of_line(step))?);
    Some(Hover { title, details: vec![becomes(run, &built)] })
}

/// The register that holds an IR value, where that can be told, and otherwise what its line became.
fn ir_value(run: &mut TracedRun, name: String, steps_done: usize) -> Option<Hover> {
    let source = |it: &Step| run.request.input.get(step::translated(it)?.range());
    let defines = |text: &str| text.split_once('=').is_some_and(|(it, _)| it.trim() == name);
    let steps = &run.trace.steps[..run.translation_steps()];
    let (built, parameter) = match steps.iter().find(|it| source(it).is_some_and(defines)) {
        Some(step) => (built_by(step), None),
        None => {
            let header = source(steps.first()?)?.split_once('@')?.1;
            let words = header.split([' ', ',', '(', ')']).filter(|word| word.starts_with('%'));
            let place = words.clone().position(|word| word == name)?;
            (built_by(&steps[0]), Some((place, words.count())))
        }
    };
    let function = run.function_at(run.translation_steps());
    let results =
        built.iter().filter(|&&id| function.contains(id)).flat_map(|&id| function[id].results());
    let is_read_within = |reg| function.users(reg).any(|user| built.contains(&user));
    let given: Vec<_> =
        results.filter(|&reg| function.is_virtual(reg) && !is_read_within(reg)).collect();
    let (place, count) = parameter.unwrap_or((0, 1));
    if given.len() != count {
        return Some(Hover { title: name, details: vec![becomes(run, &built)] });
    }
    let register = function.reg(given[place]).name.to_string();
    let hover = at_step(run, &register, steps_done)?;
    Some(Hover { title: format!("{name} is {}", hover.title), ..hover })
}

fn becomes(run: &mut TracedRun, built: &[InstId]) -> (String, String) {
    let function = run.function_at(run.translation_steps());
    let text = listed(function, built.iter().copied().filter(|&id| function.contains(id)));
    ("Becomes".into(), if text.is_empty() { "no instruction of its own".into() } else { text })
}

fn listed(function: &Function, mut insts: impl Iterator<Item = InstId>) -> String {
    let shown = insts.by_ref().take(MOST_LISTED);
    let mut lines: Vec<_> = shown.map(|id| inst_text(function, &function[id])).collect();
    lines.extend(insts.next().map(|_| "…".into()));
    lines.join("\n")
}

fn opcode(word: &str) -> Option<Hover> {
    let opcode = Opcode::named(word)?;
    let info = opcode.info();
    let mut details = vec![("Meaning".into(), info.summary.into())];
    if !info.flags.is_empty() {
        details.push(("Flags".into(), info.flags.to_string()));
    }
    if opcode.has(Traits::PROPOSAL) {
        details.push(("Proposal".into(), "No release of LLVM has this opcode".into()));
    }
    Some(Hover { title: info.name.into(), details })
}

fn machine_opcode(word: &str) -> Option<Hover> {
    let Assembly { spelling, meaning } = assembly::in_general(word)?;
    let details = [("Assembly", spelling), ("Meaning", meaning)].into_iter();
    let details = details.filter(|(_, text)| !text.is_empty()).map(|(name, it)| (name.into(), it));
    Some(Hover { title: word.into(), details: details.collect() })
}

fn register(function: &Function, word: &str, opt_level: OptLevel) -> Option<Hover> {
    let reg = function
        .regs()
        .find(|&reg| function.def(reg).is_some() && function.reg(reg).name.to_string() == word)?;
    let text = |id| inst_text(function, &function[id]);
    let users = listed(function, function.users(reg));
    let uses = match function.use_count(reg) {
        0 => ("Uses".into(), "none".into()),
        1 => ("1 use".into(), users),
        count => (format!("{count} uses"), users),
    };
    let mut details = vec![("Definition".into(), text(function.def(reg)?)), uses];
    let ty = function.ty(reg);
    if ty.is_some() {
        let values = Values::new(function, opt_level);
        details.push(("Known bits".into(), known_bits(&values, reg, ty.element_bits())));
        details.push(("Sign bits".into(), values.sign_bits(reg).to_string()));
    }
    Some(Hover { title: if ty.is_some() { format!("{word}: {ty}") } else { word.into() }, details })
}

/// Highest first, in bytes.
fn known_bits(values: &Values, reg: Reg, width: u32) -> String {
    let known = values.known_bits(reg);
    if known.zero.is_zero() && known.one.is_zero() {
        return "none".into();
    }
    let mut text = String::from(if width > MOST_BITS { "… " } else { "" });
    for bit in (0..width.min(MOST_BITS)).rev() {
        text.push(if known.one.bit(bit) {
            '1'
        } else if known.zero.bit(bit) {
            '0'
        } else {
            '?'
        });
        text.extend((bit % 8 == 0 && bit > 0).then_some(' '));
    }
    text
}
