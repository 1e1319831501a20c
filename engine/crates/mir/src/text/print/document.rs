//! The YAML around a body.

use rustc_hash::FxHashMap;

use super::{Printer, Style};
use crate::mir::{Constraint, Function, Reg, RegName, StackObject};
use crate::text::scan::{is, lines_of, offsets};
use crate::text::{Envelope, yaml};

/// The document that holds the IR module, in pieces. Comments go, or a test would find its own checks.
pub fn ir_document(ir: &str) -> Vec<&str> {
    let ir = ir.trim_end();
    let indent = if is_indented(ir) { "" } else { "  " };
    let is_comment = |line: &str| line.trim_ascii_start().starts_with(';') || line.starts_with('#');
    let mut lines = lines_of(ir, 0..ir.len()).filter(|(_, line)| !is_comment(line));
    let mut pieces = vec!["--- |\n"];
    if let Some((start, first)) = lines.find(|(_, line)| !line.trim().is_empty()) {
        // The first line's indentation is the block's.
        pieces.push("  ");
        let end = start + first.len();
        let mut unbroken = end - first.trim_ascii_start().len()..end;
        for (start, line) in lines {
            let indent = if line.is_empty() { "" } else { indent };
            if start != unbroken.end + 1 || !indent.is_empty() {
                pieces.extend([&ir[unbroken.start..=unbroken.end], indent]);
                unbroken.start = start;
            }
            unbroken.end = start + line.len();
        }
        pieces.extend([&ir[unbroken], "\n"]);
    }
    pieces.push("...\n");
    pieces
}

/// Whether every line is empty or starts with two spaces.
fn is_indented(ir: &str) -> bool {
    let mut outdented = offsets(ir.as_bytes(), |[end, first, second]| {
        is(end, b'\n') & !is(first, b'\n') & !(is(first, b' ') & is(second, b' '))
    });
    (ir.starts_with('\n') || ir.starts_with("  ")) && outdented.next().is_none()
}

pub fn print_function(out: &mut String, function: &Function, envelope: &Envelope, style: Style) {
    // A line has about this many bytes, with its register's entry.
    out.reserve(48 * function.regs().len());
    let mut printer = Printer { out, function, style, is_in_yaml: true };
    printer.text("---\n").key("name").text(&yaml::scalar(&function.name)).text("\n");
    let properties = function.properties;
    for (key, is_set) in [
        ("legalized", properties.legalized),
        ("regBankSelected", properties.reg_bank_selected),
        ("selected", properties.selected),
        ("failedISel", properties.failed_isel),
        ("tracksRegLiveness", properties.tracks_liveness),
    ] {
        if is_set {
            printer.key(key).text("true\n");
        }
    }
    if envelope.registers.is_some() || function.regs().any(|reg| hides_class(function, reg)) {
        printer.registers(envelope.registers.as_deref().unwrap_or_default());
    }
    printer.carried(envelope);
    printer.constants();
    printer.jump_tables();
    printer.stack_objects("fixedStack:\n", function.frame.fixed.iter().rev());
    printer.stack_objects("stack:\n", function.frame.objects.iter());
    printer.key("body").text(" |\n").body();
    printer.text("...\n");
}

/// The body shows a class only before the `=`, and inline assembly defines registers after it.
fn hides_class(function: &Function, reg: Reg) -> bool {
    function.reg(reg).constraint.is_some()
        && function.def_inst(reg).is_some_and(|def| def.results().all(|result| result != reg))
}

impl Printer<'_> {
    pub(super) fn key(&mut self, key: &str) -> &mut Self {
        const PADDING: &str = "                ";
        self.text(key).text(":").text(&PADDING[key.len().min(PADDING.len() - 1)..])
    }

    fn registers(&mut self, hinted: &[(Reg, String)]) {
        let function = self.function;
        let hinted: FxHashMap<Reg, &str> =
            hinted.iter().map(|(reg, more)| (*reg, &**more)).collect();
        let mut is_first = true;
        for reg in function.regs() {
            let data = function.reg(reg);
            let is_mentioned = function.def(reg).is_some() || function.use_count(reg) > 0;
            if let RegName::Numbered(number) = data.name
                && (is_mentioned || data.constraint.is_some())
            {
                if std::mem::take(&mut is_first) {
                    self.text("registers:\n");
                }
                self.text("  - { id: ").short(number);
                self.text(", class: ").text(data.constraint.map_or("_", Constraint::name));
                if let Some(more) = hinted.get(&reg) {
                    self.text(more);
                }
                self.text(" }\n");
            }
        }
    }

    fn constants(&mut self) {
        let function = self.function;
        for (id, constant) in function.data.constants.iter().enumerate() {
            self.text(if id == 0 { "constants:\n" } else { "" });
            self.text("  - ").key("id").number(id).text("\n");
            self.text("    ").key("value").text(&yaml::scalar(&constant.value)).text("\n");
            if let Some(align) = constant.align {
                self.text("    ").key("alignment").number(align).text("\n");
            }
            if constant.is_target_specific {
                self.text("    ").key("isTargetSpecific").text("true\n");
            }
        }
    }

    fn jump_tables(&mut self) {
        let data = &self.function.data;
        if data.jump_tables.is_empty() {
            return;
        }
        let kind = data.jump_table_kind.as_deref().unwrap_or("block-address");
        self.text("jumpTable:\n  ").key("kind").text(&yaml::scalar(kind)).text("\n  entries:\n");
        for (id, blocks) in data.jump_tables.iter().enumerate() {
            self.text("    - ").key("id").number(id).text("\n      ").key("blocks").text("[ ");
            self.list(blocks, |printer, block| _ = printer.text("'%bb.").number(block.0).text("'"));
            self.text(" ]\n");
        }
    }

    fn stack_objects<'a>(&mut self, heading: &str, objects: impl Iterator<Item = &'a StackObject>) {
        for (id, object) in objects.enumerate() {
            self.text(if id == 0 { heading } else { "" }).text("  - { id: ").number(id);
            if !object.name.is_empty() {
                self.text(", name: ").text(&yaml::flow_scalar(&object.name));
            }
            let kind = object.carried.iter().find(|(key, _)| key == "type");
            let variable = object.size.is_none().then_some("variable-sized");
            if let Some(kind) = variable.or(kind.map(|(_, kind)| kind.as_str())) {
                self.text(", type: ").text(kind);
            }
            self.text(", offset: ").number(object.offset);
            if let Some(size) = object.size {
                self.text(", size: ").number(size);
            }
            self.text(", alignment: ").number(object.align);
            for (key, value) in object.carried.iter().filter(|(key, _)| key != "type") {
                self.text(", ").text(key).text(": ").text(value);
            }
            self.text(" }\n");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::ir_document;

    #[test]
    fn a_module_is_indented_once_and_loses_its_comments() {
        for (ir, body) in [
            ("", ""),
            ("; only this\n", ""),
            ("\n    a\n  ; b\n  c\n\n    d\n  ; e\n", "  a\n  c\n\n    d\n"),
            ("# a\nb\n\n  c\n; d\ne", "  b\n\n    c\n  e\n"),
            ("  a\n b", "  a\n   b\n"),
        ] {
            assert_eq!(ir_document(ir).concat(), format!("--- |\n{body}...\n"), "{ir:?}");
        }
    }
}
