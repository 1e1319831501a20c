//! The fields that llc knows of a function. It refuses any other, and here that is a warning.

use std::ops::Range;

use super::cursor::Parsed;
use super::documents::first_code;
use super::yaml::Node;
use crate::diag::{Diagnostic, Severity, Span};
use crate::limits;
use crate::mir::physical_bits;

/// The keys of a map, by what their values are.
struct Keys {
    flags: &'static [&'static str],
    numbers: &'static [&'static str],
    others: &'static [&'static str],
}

#[rustfmt::skip]
const FUNCTION: Keys = Keys {
    flags: &["exposesReturnsTwice", "legalized", "regBankSelected", "selected", "failedISel",
        "tracksRegLiveness", "hasWinCFI", "noPhis", "isSSA", "noVRegs", "hasFakeUses",
        "callsEHReturn", "callsUnwindInit", "hasEHContTarget", "hasEHScopes", "hasEHFunclets",
        "isOutlined", "debugInstrRef", "failsVerification", "tracksDebugUserValues"],
    numbers: &["alignment"],
    others: &["name", "body", "registers", "liveins", "calleeSavedRegisters", "frameInfo",
        "fixedStack", "stack", "entry_values", "callSites", "debugValueSubstitutions",
        "constants", "machineFunctionInfo", "jumpTable", "machineMetadataNodes", "calledGlobals",
        "prefetch-targets"],
};

#[rustfmt::skip]
const FRAME: Keys = Keys {
    flags: &["isFrameAddressTaken", "isReturnAddressTaken", "hasStackMap", "hasPatchPoint",
        "adjustsStack", "hasCalls", "hasOpaqueSPAdjustment", "hasVAStart",
        "hasMustTailInVarArgFunc", "hasTailCall", "isCalleeSavedInfoValid"],
    numbers: &["stackSize", "offsetAdjustment", "maxAlignment", "maxCallFrameSize",
        "localFrameSize", "cvBytesOfCalleeSavedRegisters"],
    others: &["framePointerPolicy", "stackProtector", "functionContext", "savePoint",
        "restorePoint"],
};

#[rustfmt::skip]
const STACK_OBJECT: Keys = Keys {
    flags: &["isImmutable", "isAliased", "callee-saved-restored"],
    numbers: &["id", "offset", "size", "alignment", "local-offset"],
    others: &["name", "type", "stack-id", "callee-saved-register", "debug-info-variable",
        "debug-info-expression", "debug-info-location"],
};

const REGISTER: Keys = Keys {
    flags: &[],
    numbers: &["id"],
    others: &["class", "preferred-register", "flags", "split-from", "assigned-phys"],
};

const LIVE_IN: Keys = Keys { flags: &[], numbers: &[], others: &["reg", "virtual-reg"] };

impl Keys {
    fn check(&self, key: &str, value: &str) -> Parsed<()> {
        let wanted = match () {
            () if self.flags.contains(&key) => flag(value).is_none().then_some("true or false"),
            () if self.numbers.contains(&key) => {
                value.parse::<i128>().is_err().then_some("a number")
            }
            () if key == "reg" => {
                value.strip_prefix('$').and_then(physical_bits).is_none().then_some("a register")
            }
            () if self.others.contains(&key) => None,
            () => {
                let known = [self.flags, self.numbers, self.others].concat();
                let warning = Diagnostic::warning(format!("llc has no field {key} here"));
                return Err(warning.suggesting(key, known).into());
            }
        };
        wanted.map_or(Ok(()), |it| Err(Diagnostic::warning(format!("{key} must be {it}")).into()))
    }

    /// `required` is a key that the map must have.
    fn check_map(&self, map: &Node, required: Option<&str>) -> Parsed<()> {
        for (index, (key, value)) in map.entries().iter().enumerate() {
            self.check(key, value.text())?;
            if map.entries()[..index].iter().any(|(earlier, _)| earlier == key) {
                return Err(Diagnostic::warning(format!("{key} is given twice")).into());
            }
        }
        match required.filter(|key| map.get(key).is_none()) {
            Some(key) => Err(Diagnostic::warning(format!("an entry here has no {key}")).into()),
            None => Ok(()),
        }
    }
}

pub fn flag(value: &str) -> Option<bool> {
    match value {
        "true" | "True" | "TRUE" | "yes" | "on" => Some(true),
        "false" | "False" | "FALSE" | "no" | "off" => Some(false),
        _ => None,
    }
}

/// The first line of what follows a key, without its comment.
pub fn plain_value(value: &str) -> &str {
    let end = value.bytes().position(|byte| matches!(byte, b'#' | b'\n'));
    value[..end.unwrap_or(value.len())].trim()
}

/// Looks at a top-level field. Only those with a structure are worth starting the YAML parser for.
pub fn check(text: &str, field: Range<usize>) -> Parsed<()> {
    let (key, value) = text[field.clone()].split_once(':').unwrap_or_default();
    let span = Span::new(field.start, field.start + key.len());
    FUNCTION.check(key, plain_value(value)).map_err(|it| it.at(span))?;
    if key == "registers" || text.len() > limits::CLOSELY_READ_BYTES {
        return Ok(());
    }
    if FUNCTION.others.contains(&key) && !matches!(plain_value(value), "[]" | "{}") {
        let node = Node::read(text, field).map_err(|it| it.with_severity(Severity::Warning))?;
        return check_node(key, &node).map_err(|it| it.at(span).into());
    }
    let line_end = text[field.clone()].find('\n').map_or(field.end, |end| field.start + end);
    match first_code(text, line_end..field.end) {
        Some(stray) => Err(Diagnostic::warning("this line belongs to no field").at(stray).into()),
        None => Ok(()),
    }
}

/// Looks at the structure under `key`.
pub fn check_node(key: &str, node: &Node) -> Parsed<()> {
    let (keys, required) = match key {
        _ if !node.text().is_empty() && !node.is_absent() => {
            return Err(Diagnostic::warning(format!("{key} must be a list or a map")).into());
        }
        "frameInfo" => return FRAME.check_map(node, None),
        "stack" | "fixedStack" => (STACK_OBJECT, "id"),
        "registers" => (REGISTER, "class"),
        "liveins" => (LIVE_IN, "reg"),
        _ => return Ok(()),
    };
    node.items().iter().try_for_each(|item| keys.check_map(item, Some(required)))
}
