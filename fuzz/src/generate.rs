//! Valid MIR from any bytes.

use std::fmt::Write;

const UNARY: &str = "ABS BITREVERSE CTLZ CTTZ CTPOP CTLZ_ZERO_UNDEF FREEZE FNEG FABS FSQRT FCEIL FSIN";
const BINARY: &str = "ADD SUB MUL AND OR XOR SHL LSHR ASHR SDIV UDIV SREM UREM SMIN SMAX UMIN UMAX ROTL ROTR \
    UMULH SMULH UADDSAT SADDSAT USUBSAT SSUBSAT USHLSAT SSHLSAT ABDS FADD FSUB FMUL FDIV FMINNUM FMAXIMUM FCOPYSIGN";
const TERNARY: &str = "FSHL FSHR FMA UBFX SBFX";
const WITH_CARRY: &str = "UADDO SADDO USUBO SSUBO UMULO SMULO";
const CONVERSIONS: &str = "FPTOSI FPTOUI SITOFP UITOFP FPTOSI_SAT";
const REDUCTIONS: &str = "ADD MUL AND OR XOR SMAX UMIN FADD FMAX";
const FLAGS: [&str; 8] = ["", "", "", "nuw ", "nsw ", "exact ", "disjoint ", "nnan nsz reassoc arcp contract "];
const WIDTHS: [u32; 16] = [32, 64, 8, 16, 32, 64, 1, 128, 32, 64, 3, 24, 33, 65, 96, 256];
const LANES: [u32; 16] = [1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 4, 4, 3, 8, 5, 16];

#[derive(Clone, Copy, PartialEq)]
struct Ty {
    lanes: u32,
    bits: u32,
}

impl std::fmt::Display for Ty {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.lanes {
            1 => write!(f, "s{}", self.bits),
            lanes => write!(f, "<{lanes} x s{}>", self.bits),
        }
    }
}

struct Generator<'a> {
    choices: std::slice::Iter<'a, u8>,
    text: String,
    /// By register number.
    values: Vec<Ty>,
}

pub fn function(bytes: &[u8]) -> String {
    let text = "bb.0:\n%p:_(p0) = COPY $x0\n".to_owned();
    let mut generator = Generator { choices: bytes.iter(), text, values: Vec::new() };
    while generator.choices.len() > 0 {
        generator.instruction();
    }
    for (number, ty) in generator.values.iter().enumerate().rev().step_by(3).take(4) {
        _ = writeln!(generator.text, "G_STORE %{number}, %p :: (store ({ty}))");
    }
    generator.text + "RET_ReallyLR\n"
}

impl Generator<'_> {
    fn below(&mut self, count: usize) -> usize {
        self.choices.next().map_or(0, |&byte| usize::from(byte) % count)
    }

    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())]
    }

    fn word(&mut self, list: &'static str) -> &'static str {
        self.pick(&list.split_whitespace().collect::<Vec<_>>())
    }

    /// Mostly that of a recent value, so that instructions feed one another.
    fn ty(&mut self) -> Ty {
        let back = self.below(6);
        let recent = self.values.iter().rev().take(4).nth(back).copied();
        recent.unwrap_or_else(|| Ty { lanes: self.pick(&LANES), bits: self.pick(&WIDTHS) })
    }

    fn define(&mut self, ty: Ty, operation: &str) -> String {
        _ = writeln!(self.text, "%{}:_({ty}) = {operation}", self.values.len());
        self.values.push(ty);
        format!("%{}", self.values.len() - 1)
    }

    fn value(&mut self, ty: Ty) -> String {
        let choice = self.below(8);
        let known = (0..self.values.len()).rev().filter(|&number| self.values[number] == ty);
        match (known.clone().nth(choice), choice) {
            (Some(number), ..4) => format!("%{number}"),
            (_, 7) => {
                let opcode = self.pick(&["G_IMPLICIT_DEF", "G_POISON"]);
                self.define(ty, opcode)
            }
            (_, 4..) if ty.lanes == 1 => {
                let value = self.pick(&[0, 1, -1, 2, 3, 7, 8, 16, 31, 32, 63, 64, 255, i64::MIN, i64::MAX, 1 << 31]);
                self.define(ty, &format!("G_CONSTANT i{} {value}", ty.bits))
            }
            (_, 4..) => {
                let lanes = [(); 2].map(|()| self.value(Ty { lanes: 1, ..ty }));
                let lanes: Vec<&str> = (0..ty.lanes as usize).map(|lane| &*lanes[lane % 2 * (choice % 2)]).collect();
                self.define(ty, &format!("G_BUILD_VECTOR {}", lanes.join(", ")))
            }
            _ => self.define(ty, &format!("G_LOAD %p :: (volatile load ({ty}))")),
        }
    }

    fn values(&mut self, ty: Ty, count: u32) -> String {
        (0..count).map(|_| self.value(ty)).collect::<Vec<_>>().join(", ")
    }

    fn instruction(&mut self) {
        let ty = self.ty();
        let (lane, flag, index) = (Ty { lanes: 1, ..ty }, Ty { bits: 1, ..ty }, Ty { lanes: 1, bits: 64 });
        let other = Ty { bits: self.pick(&WIDTHS), ..ty };
        let (result, operation) = match (self.below(18), ty.lanes) {
            (0, _) => (ty, format!("G_{} {}", self.word(UNARY), self.values(ty, 1))),
            (1, _) => (ty, format!("G_{} {}", self.word(TERNARY), self.values(ty, 3))),
            (2, _) => {
                let predicate = self.word("eq ne ult uge slt sge sgt");
                (flag, format!("G_ICMP intpred({predicate}), {}", self.values(ty, 2)))
            }
            (3, _) => (flag, format!("G_FCMP floatpred({}), {}", self.word("oeq olt uge uno"), self.values(ty, 2))),
            (4, _) => (ty, format!("G_SELECT {}, {}", self.value(flag), self.values(ty, 2))),
            (5 | 6, _) if other.bits < ty.bits => (other, format!("G_TRUNC {}", self.value(ty))),
            (5 | 6, _) if other != ty => (other, format!("G_{} {}", self.word("ZEXT SEXT ANYEXT"), self.value(ty))),
            (7, _) => (other, format!("G_{} {}", self.word(CONVERSIONS), self.value(ty))),
            (8, _) => {
                let operation = format!("G_{} {}", self.word(WITH_CARRY), self.values(ty, 2));
                return self.define_two([ty, flag], &operation);
            }
            (9, 1) if ty.bits > 1 => (ty, format!("G_SEXT_INREG {}, {}", self.value(ty), 1 + self.below(ty.bits as usize - 1))),
            (9, 2..) => (lane, format!("G_EXTRACT_VECTOR_ELT {}, {}", self.value(ty), self.value(index))),
            (10, 1) => (Ty { bits: 2 * ty.bits, ..ty }, format!("G_MERGE_VALUES {}", self.values(ty, 2))),
            (10, _) => (ty, format!("G_INSERT_VECTOR_ELT {}, {}, {}", self.value(ty), self.value(lane), self.value(index))),
            (11, 1) if ty.bits % 2 == 0 => {
                let operation = format!("G_UNMERGE_VALUES {}", self.value(ty));
                return self.define_two([Ty { bits: ty.bits / 2, ..ty }; 2], &operation);
            }
            (11, 2..) => {
                let lanes = self.pick(&LANES).max(2);
                let mask: Vec<String> = (0..lanes).map(|_| self.below(2 * ty.lanes as usize).to_string()).collect();
                (Ty { lanes, ..ty }, format!("G_SHUFFLE_VECTOR {}, shufflemask({})", self.values(ty, 2), mask.join(", ")))
            }
            (12, 2..) => (lane, format!("G_VECREDUCE_{} {}", self.word(REDUCTIONS), self.value(ty))),
            (13, 2..) => (Ty { lanes: 1, bits: ty.lanes * ty.bits }, format!("G_BITCAST {}", self.value(ty))),
            (14, 2..=16) => (Ty { lanes: 2 * ty.lanes, ..ty }, format!("G_CONCAT_VECTORS {}", self.values(ty, 2))),
            _ => (ty, format!("{}G_{} {}", self.pick(&FLAGS), self.word(BINARY), self.values(ty, 2))),
        };
        if result.lanes * result.bits <= 2048 {
            self.define(result, &operation);
        }
    }

    fn define_two(&mut self, [first, second]: [Ty; 2], operation: &str) {
        _ = write!(self.text, "%{}:_({first}), ", self.values.len());
        self.values.push(first);
        self.define(second, operation);
    }
}
