//! The rules that fuse products, on a machine that is AArch64 but for what it says is cheap.
//!
//! The results are those of llc-22's AMDGPU target for gfx906, which fuses in GlobalISel.

use gisel_mir::config::Config;
use gisel_mir::edit::Editor;
use gisel_mir::mir::{Function, Inst, Opcode, Reg, Ty};
use gisel_mir::text::parse_function;
use gisel_passes::legality::Table;
use gisel_passes::legalize::{Applied, Root};
use gisel_passes::pass::Job;
use gisel_passes::target::translation::Translation;
use gisel_passes::target::{Abi, Costs, Fusing, Target};

use crate::combines::{PRELEGALIZER, known_rules};
use crate::pipeline::{Pass, declaration};
use crate::{AArch64, subtarget};

const EAGER: Fusing =
    Fusing { has_fast_fma: true, has_fmad: false, is_aggressive: true, extends_from: Some(16) };

/// In reverse Polish. `h`, `k`, `m` and `n` are halves.
const FUSED: [(&str, &str); 19] = [
    ("x y fmul z fadd", "x y z fma"),
    ("z x y fmul fadd", "x y z fma"),
    ("x y fmul u v fmul fadd", "x y u v fmul fma"),
    ("h k fmul fpext z fadd", "h fpext k fpext z fma"),
    ("z h k fmul fpext fadd", "h fpext k fpext z fma"),
    ("x y u v fmul fma z fadd", "x y u v z fma fma"),
    ("z x y u v fmul fma fadd", "x y u v z fma fma"),
    ("x y h k fmul fpext fma z fadd", "x y h fpext k fpext z fma fma"),
    ("z h k m n fmul fma fpext fadd", "h fpext k fpext m fpext n fpext z fma fma"),
    ("x y fmul z fsub", "x y z fneg fma"),
    ("z x y fmul fsub", "x fneg y z fma"),
    ("x y fmul u v fmul fsub", "x y u v fmul fneg fma"),
    ("x y fmul fneg z fsub", "x fneg y z fneg fma"),
    ("z x y fmul fneg fsub", "x y z fma"),
    ("h k fmul fpext z fsub", "h fpext k fpext z fneg fma"),
    ("z h k fmul fpext fsub", "h fpext fneg k fpext z fma"),
    ("h k fmul fneg fpext z fsub", "h fpext k fpext z fma fneg"),
    ("h k fmul fpext fneg z fsub", "h fpext k fpext z fma fneg"),
    ("z h k fmul fneg fpext fsub", "h fpext k fpext z fma"),
];

#[test]
fn each_shape_fuses_where_the_target_asks() {
    for (before, after) in FUSED {
        assert_eq!(combined(&Fuses(EAGER), before, "contract reassoc"), after, "{before}");
    }
}

#[test]
fn nothing_fuses_on_aarch64_or_without_leave() {
    for (before, _) in FUSED {
        assert_eq!(combined(&AArch64(subtarget::plain()), before, "contract reassoc"), before);
        assert_eq!(combined(&Fuses(EAGER), before, "reassoc"), before);
    }
}

#[test]
fn a_wary_target_keeps_its_extensions_and_the_order_of_its_sums() {
    let wary = Fuses(Fusing { has_fast_fma: true, ..Fusing::default() });
    for kept in ["h k fmul fpext z fadd", "x y u v fmul fma z fadd"] {
        assert_eq!(combined(&wary, kept, "contract"), kept);
    }
}

fn combined(target: &dyn Target, expression: &str, flags: &str) -> String {
    let switches = ["*".into(), "!fma_combines".into()];
    let rules = known_rules("", Default::default()).select(&PRELEGALIZER, &switches).ok().unwrap();
    let config = Config { subtarget: subtarget::plain(), ..Config::default() };
    let (mut editor, mut notes) = (Editor::new(function(expression, flags), config, false), vec![]);
    let job = Job { rules: Some(&rules), ..Job::new(&mut editor, target, &mut notes) };
    declaration(Pass::Prelegalizer).run_on(job).unwrap();
    written(&editor, editor[editor.insts().last().unwrap()].reg(1))
}

fn function(expression: &str, flags: &str) -> Function {
    let (mut text, mut stack) = (String::new(), Vec::new());
    for (number, word) in expression.split(' ').enumerate() {
        let arity = match word {
            "fma" => 3,
            "fadd" | "fsub" | "fmul" => 2,
            "fneg" | "fpext" => 1,
            _ => {
                let (ty, file) = if "hkmn".contains(word) { ("s16", 'h') } else { ("s32", 's') };
                text += &format!("%{word}:_({ty}) = COPY ${file}{number}\n");
                stack.push((format!("%{word}"), ty));
                continue;
            }
        };
        let (operands, types): (Vec<_>, Vec<_>) = stack.drain(stack.len() - arity..).unzip();
        let ty = if word == "fpext" { "s32" } else { types[0] };
        let (opcode, operands) = (word.to_uppercase(), operands.join(", "));
        text += &format!("%{number}:_({ty}) = {flags} G_{opcode} {operands}\n");
        stack.push((format!("%{number}"), ty));
    }
    parse_function(&format!("{text}$s0 = COPY {}", stack[0].0)).unwrap()
}

fn written(function: &Function, reg: Reg) -> String {
    let def = function.def_inst(reg).unwrap();
    if def.opcode == Opcode::Copy {
        return function.reg(reg).name.to_string()[1..].into();
    }
    let operands: String = def.sources().map(|source| written(function, source) + " ").collect();
    operands + &def.opcode.name()[2..].to_lowercase()
}

struct Fuses(Fusing);

impl Costs for Fuses {
    fn fusing(&self, _: Ty) -> Fusing {
        self.0
    }
}

impl Target for Fuses {
    fn banks(&self) -> &dyn gisel_passes::target::Banks {
        unreachable!("the combiner chooses no banks")
    }

    fn costs(&self) -> &dyn Costs {
        self
    }

    fn legality(&self, release: gisel_mir::config::Release) -> Table<'_> {
        crate::legality::legality(subtarget::plain(), release)
    }

    fn abi(&self) -> &dyn Abi {
        unreachable!("the combiner makes no calls")
    }

    fn accepts(&self, _: &Function, _: &Inst) -> bool {
        false
    }

    fn legalize(&self, _: &mut Editor, _: &mut Root, _: &Table) -> Applied {
        None
    }

    fn boolean_extension(&self, _: Ty) -> Opcode {
        Opcode::Zext
    }

    fn float_status(&self) -> &'static [&'static str] {
        &[]
    }

    fn translation(&self) -> &dyn Translation {
        unreachable!("no IR is translated")
    }
}
