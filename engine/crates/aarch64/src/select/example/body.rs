//! The text of an example, line by line, with its banks already chosen.

use std::fmt::Write;

use gisel_mir::config::Release;
use gisel_mir::mir::Ty;
use gisel_mir::num::{Float, FloatFormat};

#[derive(Clone)]
pub struct Value {
    pub name: String,
    pub ty: Ty,
    pub is_fpr: bool,
}

pub struct Body {
    pub release: Release,
    text: String,
    values: usize,
    /// How many registers of each bank have been read.
    inputs: [usize; 2],
    has_slot: bool,
}

impl Body {
    pub fn new(release: Release) -> Self {
        Self { release, text: String::new(), values: 0, inputs: [0; 2], has_slot: false }
    }

    pub fn function(&self, name: &str) -> String {
        let stack =
            if self.has_slot { "stack:\n  - { id: 0, size: 8, alignment: 8 }\n" } else { "" };
        let head = format!("---\nname: {name}\nlegalized: true\nregBankSelected: true\n{stack}");
        format!("{head}body: |\n  bb.0:\n{}...\n", self.text)
    }

    pub fn line(&mut self, text: &str) {
        _ = writeln!(self.text, "    {}", text.trim_end());
    }

    pub fn define(&mut self, ty: Ty, is_fpr: bool, text: &str) -> Value {
        let (value, written) = self.fresh(ty, is_fpr);
        self.line(&format!("{written} = {text}"));
        value
    }

    /// The second of the two parts that `whole` is split into.
    pub fn upper_part(&mut self, ty: Ty, whole: &Value) -> Value {
        let [(_, lower), (value, upper)] = [(); 2].map(|()| self.fresh(ty, true));
        self.line(&format!("{lower}, {upper} = G_UNMERGE_VALUES {}", whole.name));
        value
    }

    fn fresh(&mut self, ty: Ty, is_fpr: bool) -> (Value, String) {
        let (name, bank) = (format!("%{}", self.values), if is_fpr { "fpr" } else { "gpr" });
        let written = format!("{name}:{bank}({})", ty.in_release(self.release));
        self.values += 1;
        (Value { name, ty, is_fpr }, written)
    }

    pub fn input(&mut self, ty: Ty, is_fpr: bool) -> Option<Value> {
        if !is_fpr && ty.bits() < 32 {
            let word = self.input(Ty::integer(32), false)?;
            return Some(self.define(ty, false, &format!("G_TRUNC {}", word.name)));
        }
        let count = &mut self.inputs[usize::from(is_fpr)];
        let register = physical(ty, is_fpr, *count)?;
        *count += 1;
        Some(self.define(ty, is_fpr, &format!("COPY {register}")))
    }

    pub fn give(&mut self, result: &Value) -> Option<()> {
        let register = physical(result.ty, result.is_fpr, 0)?;
        self.line(&format!("{register} = COPY {}", result.name));
        self.line(&format!("RET_ReallyLR implicit {register}"));
        Some(())
    }

    pub fn stack_slot(&mut self) -> String {
        self.has_slot = true;
        "%stack.0".into()
    }

    pub fn constant(&mut self, ty: Ty, number: i64) -> Value {
        self.define(ty, false, &format!("G_CONSTANT i{} {number}", ty.bits()))
    }

    pub fn repeated(&mut self, ty: Ty, number: i64) -> Option<Value> {
        let lane = if ty.holds_floats() {
            let literal = self.float(ty.element(), number)?;
            self.define(ty.element(), true, &format!("G_FCONSTANT {literal}"))
        } else {
            self.constant(ty.element(), number)
        };
        let lanes = vec![lane.name; ty.lanes() as usize];
        Some(self.define(ty, true, &format!("G_BUILD_VECTOR {}", lanes.join(", "))))
    }

    /// The literal that has these bits.
    pub fn float(&self, ty: Ty, bits: i64) -> Option<String> {
        let format = FloatFormat::of_width(ty.bits())?;
        let literal = Float::from_bits(format, (bits as u64).into()).literal(self.release);
        Some(format!("{} {literal}", format.name()))
    }
}

fn physical(ty: Ty, is_fpr: bool, number: usize) -> Option<String> {
    let letter = match (is_fpr, ty.bits()) {
        (false, 32) => 'w',
        (false, 64) => 'x',
        (true, 8) => 'b',
        (true, 16) => 'h',
        (true, 32) => 's',
        (true, 64) => 'd',
        (true, 128) => 'q',
        _ => return None,
    };
    (number < 8).then(|| format!("${letter}{number}"))
}
