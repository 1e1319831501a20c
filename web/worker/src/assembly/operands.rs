//! Fills the slots of a template, such as `<2:mask32>`, and decodes the immediates that go in them.

use gisel_mir::mir::{Function, Inst, Operand, Reg, RegName};

const CONDITIONS: [&str; 16] = [
    "eq", "ne", "hs", "lo", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le", "al", "nv",
];
const SHIFTS: [&str; 5] = ["lsl", "lsr", "asr", "ror", "msl"];
const EXTENSIONS: [&str; 8] = ["uxtb", "uxth", "uxtw", "uxtx", "sxtb", "sxth", "sxtw", "sxtx"];
const BARRIERS: [&str; 16] = [
    "#0", "oshld", "oshst", "osh", "#4", "nshld", "nshst", "nsh", "#8", "ishld", "ishst", "ish",
    "#12", "ld", "st", "sy",
];

pub fn fill(template: &str, function: &Function, inst: &Inst) -> String {
    with_slots(template, |at, kind| slot(function, inst, at, kind)).replace(", #0]", "]")
}

/// With a name in each slot, for when there is no instruction at hand.
pub fn named(template: &str) -> String {
    with_slots(template, |at, kind| match kind {
        "condition" => "cond".into(),
        "shift" | "extend" => String::new(),
        _ if kind.starts_with("index") => String::new(),
        _ => format!("op{at}"),
    })
}

fn with_slots(template: &str, slot: impl Fn(usize, &str) -> String) -> String {
    let mut parts = template.split('<');
    let mut text = String::from(parts.next().unwrap_or_default());
    for (inside, rest) in parts.filter_map(|part| part.split_once('>')) {
        let (at, kind) = inside.split_once(':').unwrap_or((inside, ""));
        text.extend([&slot(at.parse().unwrap_or(0), kind), rest]);
    }
    text
}

fn slot(function: &Function, inst: &Inst, at: usize, kind: &str) -> String {
    // Assembly has one register for a result and the source that is tied to it.
    let info = inst.target_opcode().and_then(|opcode| opcode.operands().get(at));
    let tied_to = info.and_then(|info| info.tied_to).filter(|_| kind != "source");
    match inst.operands.get(tied_to.map_or(at, usize::from)) {
        Some(Operand::Reg(reg, state)) => {
            let part = state.sub_register.checked_sub(1);
            let part = part.map(|index| format!(".{}", function.sub_registers[usize::from(index)]));
            let member = kind.strip_prefix("part").map(|index| format!("[{index}]"));
            register(function, *reg) + &part.or(member).unwrap_or_default()
        }
        Some(Operand::Imm(value)) => immediate(*value, kind, inst.imm(at + 1)),
        Some(Operand::Int(value)) => format!("#{value}"),
        Some(Operand::Block(block)) => format!("%bb.{}", block.index()),
        Some(Operand::Stack(slot)) => {
            let kind = if slot.is_fixed { "fixed-stack" } else { "stack" };
            format!("%{kind}.{}", function.frame.printed_id(*slot))
        }
        Some(Operand::Symbol(it)) => address(&it.name, it.offset, &it.target_flags, kind),
        Some(Operand::Data(it)) => address(&it.item.to_string(), it.offset, &it.target_flags, kind),
        Some(Operand::Verbatim(text)) => {
            match text.strip_prefix("target-flags(").and_then(|it| it.split_once(") ")) {
                Some((flags, name)) => address(name, 0, flags, kind),
                None => text.trim_start_matches("%subreg.").into(),
            }
        }
        _ => String::new(),
    }
}

pub fn register(function: &Function, reg: Reg) -> String {
    match &function.reg(reg).name {
        RegName::Physical(name) => name.to_string(),
        name => name.to_string(),
    }
}

/// With the relocation that ELF's assemblers write.
fn address(name: &str, offset: i64, flags: &str, kind: &str) -> String {
    let has = |flag| flags.split(", ").any(|it| it.strip_prefix("aarch64-") == Some(flag));
    let unchecked = if has("nc") { "_nc" } else { "" };
    let relocation = match ["g0", "g1", "g2", "g3"].into_iter().find(|it| has(it)) {
        _ if kind == "bare" => String::new(),
        Some(group) if has("prel") => format!("#:prel_{group}{unchecked}:"),
        Some(group) => format!("#:abs_{group}{unchecked}:"),
        None if has("got") && has("pageoff") => ":got_lo12:".into(),
        None if has("got") => ":got:".into(),
        None if has("pageoff") => ":lo12:".into(),
        None => String::new(),
    };
    match offset {
        0 => format!("{relocation}{name}"),
        _ => format!("{relocation}{name}{offset:+}"),
    }
}

pub fn condition(code: i64) -> &'static str {
    CONDITIONS[(code & 15) as usize]
}

fn immediate(value: i64, kind: &str, next: Option<i64>) -> String {
    if let Some(scale) = kind.strip_prefix("times").and_then(|it| it.parse().ok()) {
        return format!("#{}", value.wrapping_mul(scale));
    }
    if let Some(index) = kind.strip_prefix("index") {
        return index_extension(index, value != 0, next != Some(0));
    }
    let bits = value as u64;
    match kind {
        "lane" => value.to_string(),
        "condition" => condition(value).into(),
        "hex" if value != 0 => format!("#{value:#x}"),
        "shift" if value == 0 => String::new(),
        "shift" => format!(", {} #{}", SHIFTS[(bits >> 6).min(4) as usize], bits & 63),
        "extend" => match (EXTENSIONS[(bits >> 3 & 7) as usize], bits & 7) {
            (extension, 0) => format!(", {extension}"),
            (extension, amount) => format!(", {extension} #{amount}"),
        },
        "mask32" => format!("#{:#x}", bit_mask(bits) as u32),
        "mask64" => format!("#{:#x}", bit_mask(bits)),
        "bytes" => {
            format!("#{:#x}", (0..8).map(|at| ((bits >> at & 1) * 0xff) << (8 * at)).sum::<u64>())
        }
        "float" => small_float(bits),
        "barrier" => BARRIERS[(bits & 15) as usize].into(),
        "prefetch" if bits < 24 => {
            let purpose = ["pld", "pli", "pst"][(bits >> 3) as usize];
            let cache = ["l1", "l2", "l3", "slc"][(bits >> 1 & 3) as usize];
            format!("{purpose}{cache}{}", ["keep", "strm"][(bits & 1) as usize])
        }
        _ => format!("#{value}"),
    }
}

/// `index` is the register's letter and the log of the access's size, as in `w2`.
fn index_extension(index: &str, is_signed: bool, is_scaled: bool) -> String {
    let (width, amount) = index.split_at(1);
    let extension = match (width, is_signed) {
        ("x", false) if !is_scaled => return String::new(),
        ("x", false) => "lsl".into(),
        (_, false) => format!("uxt{width}"),
        (_, true) => format!("sxt{width}"),
    };
    if is_scaled { format!(", {extension} #{amount}") } else { format!(", {extension}") }
}

/// A logical immediate is a rotated run of ones in an element, which repeats to fill 64 bits.
fn bit_mask(encoded: u64) -> u64 {
    let (is_wide, rotation, length) = (encoded >> 12 & 1, encoded >> 6 & 63, encoded & 63);
    let size = 1 << (is_wide << 6 | !length & 63 | 1).ilog2();
    let run = u64::MAX >> (63 - length % size);
    let repeated = (0..64 / size).map(|element| run << (element * size)).sum::<u64>();
    repeated.rotate_right(rotation as u32)
}

/// Eight bits hold a sign, an exponent from -3 to 4, and sixteenths. Seven decimals are exact.
fn small_float(encoded: u64) -> String {
    const ONE: u64 = 100_000_000;
    let sign = if encoded & 0x80 == 0 { "" } else { "-" };
    let scaled = ((16 + (encoded & 15)) * ONE / 128) << ((encoded >> 4 & 7) ^ 4);
    format!("#{sign}{}.{:08}", scaled / ONE, scaled % ONE)
}
