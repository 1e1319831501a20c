//! The legality table of one opcode as a grid of types, with a function to try for each cell.

use std::fmt::Write;

use gisel_mir::analysis::verify;
use gisel_mir::config::{Release, Subtarget};
use gisel_mir::mir::ty::*;
use gisel_mir::mir::{Function, Inst, Opcode, Opcode::*, Slot, Traits};
use gisel_mir::num::{Float, FloatFormat};
use gisel_mir::text::parse_function_for;
use gisel_passes::legality::{Chains, Form, Query, Table};

use crate::legality::legality;
use crate::subtarget::plain;

pub struct Grid {
    pub row_label: &'static str,
    pub column_label: &'static str,
    pub rows: Vec<String>,
    pub columns: Vec<String>,
    /// By row. `None` where the opcode cannot have those types.
    pub cells: Vec<Vec<Option<Cell>>>,
    /// The table as C++.
    pub chain: String,
}

pub struct Cell {
    pub query: String,
    pub action: &'static str,
    pub detail: String,
    /// Each line of the table, and whether it answered.
    pub lines: Vec<(String, bool)>,
    /// What the built-in table says, if the user's chain says otherwise.
    pub was: Option<String>,
}

const S24: Ty = Ty::scalar(24);
const ELEMENTS: [Ty; 9] = [S1, S8, S16, S24, S32, S64, S128, Ty::scalar(256), P0];
const LANES: [u32; 7] = [1, 2, 3, 4, 8, 16, 32];
/// The types on both sides of the grid of a cast.
const CAST_TYPES: [Ty; 16] = [
    S1,
    S8,
    S16,
    S24,
    S32,
    S64,
    S128,
    V2S16,
    V2S32,
    V2S64,
    V4S8,
    V4S16,
    V4S32,
    Ty::vector(4, S64),
    V8S8,
    V8S16,
];

pub fn opcodes_with_rules(release: Release) -> Vec<Opcode> {
    let table = legality(plain(), release);
    let has_rules = |opcode| !table.explain(&Query::new(opcode, &[S32]), Form::Words).1.is_empty();
    Opcode::ALL.iter().copied().filter(|&it| it.is_in(release) && has_rules(it)).collect()
}

/// The opcodes that have rules, and types worth varying.
pub fn opcodes(release: Release) -> Vec<Opcode> {
    let is_drawn = |opcode: Opcode| {
        let is_plain =
            |slot: Slot| slot.type_index().is_some() || !matches!(slot, Slot::Other | Slot::Block);
        let is_indexed =
            matches!(opcode, IndexedLoad | IndexedSextload | IndexedZextload | IndexedStore);
        let has_effect = opcode.has(Traits::EFFECT | Traits::TERMINATOR | Traits::PHI);
        let is_call = matches!(
            opcode,
            Memcpy | MemcpyInline | Memmove | Memset | MemsetInline | Bzero | Vastart
        );
        opcode.slots().all(is_plain)
            && !(is_indexed || has_effect || is_call || opcode == SplatVector)
    };
    opcodes_with_rules(release).into_iter().filter(|&it| is_drawn(it)).collect()
}

pub fn grid(
    opcode: Opcode,
    subtarget: Subtarget,
    release: Release,
    chains: Option<&Chains>,
) -> Grid {
    let table = Table { chains, ..legality(subtarget, release) };
    let [row_types, column_types] = axes(opcode, release);
    let names = |types: &[Ty]| types.iter().map(Ty::to_string).collect::<Vec<_>>();
    let lanes = LANES.map(|lanes| if lanes == 1 { "scalar".into() } else { lanes.to_string() });
    let (row_label, column_label, rows, columns) = match is_cast(opcode) {
        true => ("result", "source", names(&row_types), names(&column_types)),
        false => ("element", "lanes", names(&row_types), lanes.into()),
    };
    let cell = |row, column| {
        let query = sample(opcode, release, row, column)?.1;
        let (action, lines) = table.explain(&query, Form::Words);
        let built_in = table.built_in().action(&query);
        let lines = lines.into_iter().map(|line| (line.text, line.answered)).collect();
        Some(Cell {
            query: query.text(release),
            action: action.name(),
            detail: action.to_string(),
            lines,
            was: (built_in != action).then(|| built_in.to_string()),
        })
    };
    let cells = (0..rows.len())
        .map(|row| (0..columns.len()).map(|column| cell(row, column)).collect())
        .collect();
    Grid { row_label, column_label, rows, columns, cells, chain: table.chain(opcode) }
}

/// A function in MIR with one instruction of the cell's types.
pub fn example(opcode: Opcode, release: Release, row: usize, column: usize) -> Option<String> {
    Some(sample(opcode, release, row, column)?.0)
}

fn is_cast(opcode: Opcode) -> bool {
    opcode.is_extend()
        || matches!(
            opcode,
            Trunc | TruncSsatS | TruncSsatU | TruncUsatU | Bitcast | Extract | Insert
        )
        || matches!(opcode, MergeValues | UnmergeValues | ConcatVectors | ExtractSubvector)
        || matches!(
            opcode,
            Fpext | Fptrunc | Fptosi | Fptoui | FptosiSat | FptouiSat | Sitofp | Uitofp
        )
        || matches!(opcode, Lround | Llround | IntrinsicLrint | IntrinsicLlrint)
}

/// The types of the rows, and those of the columns of a cast.
fn axes(opcode: Opcode, release: Release) -> [Vec<Ty>; 2] {
    let axis = |types: &[Ty], is_float: bool| -> Vec<Ty> {
        let typed = |&ty: &Ty| match ty.element_bits() {
            _ if !release.has_typed_scalars() || ty.holds_pointers() => vec![ty],
            _ if !is_float => vec![ty.as_integers()],
            16 => vec![ty.as_floats(), ty.with_element(BF16)],
            _ => Vec::from_iter(Some(ty.as_floats()).filter(|it| it.holds_floats())),
        };
        types.iter().flat_map(typed).collect()
    };
    let floats = opcode.float_types();
    match is_cast(opcode) {
        true => [0, 1].map(|index| axis(&CAST_TYPES, floats.contains(&index))),
        false => [axis(&ELEMENTS, !floats.is_empty()), Vec::new()],
    }
}

fn sample(opcode: Opcode, release: Release, row: usize, column: usize) -> Option<(String, Query)> {
    let [rows, columns] = axes(opcode, release);
    let types = match is_cast(opcode) {
        true => [*rows.get(row)?, *columns.get(column)?, Ty::NONE],
        false => types_around(opcode, Ty::vector(*LANES.get(column)?, *rows.get(row)?))?,
    }
    .map(|ty| ty.in_release(release));
    let is_float = |index: usize| FloatFormat::of_width(types[index].element_bits()).is_some();
    if opcode.float_types().iter().any(|&index| types[index].is_some() && !is_float(index)) {
        return None;
    }
    if opcode == UnmergeValues && types[0].is_vector() && types[0].element() != types[1].element() {
        return None;
    }
    let text = function_text(opcode, types, release)?;
    let function = parse_function_for(release, &text)
        .ok()
        .filter(|it| !verify(it).iter().any(|it| it.is_error()))?;
    let inst = function
        .insts()
        .map(|id| &function[id])
        .find(|inst| inst.opcode == opcode && is_subject(&function, inst))?;
    let query = Query::about(&function, inst);
    Some((text, query))
}

/// The instruction that the example is about, and not one that feeds it or takes its results.
fn is_subject(function: &Function, inst: &Inst) -> bool {
    let name = function.reg(inst.reg(0)).name.to_string();
    name == "%r0" || (inst.opcode == Store && name == "%a")
}

/// All the types of an instruction that works on `ty`.
fn types_around(opcode: Opcode, ty: Ty) -> Option<[Ty; 3]> {
    let (flag, integer) = (ty.with_element(I1), ty.as_integers());
    let moves_values = opcode.is_undef_or_poison()
        || matches!(
            opcode,
            Freeze | ConstantFoldBarrier | Constant | Select | Icmp | Load | Store | Vaarg
        )
        || matches!(opcode, BuildVector | InsertVectorElt | ExtractVectorElt | ShuffleVector);
    let needs_pointers = matches!(opcode, PtrAdd | Ptrmask);
    if !moves_values && needs_pointers != ty.holds_pointers() {
        return None;
    }
    Some(match opcode {
        Icmp | Fcmp | IsFpclass => [flag, ty, Ty::NONE],
        Select | VectorCompress | Saddo | Ssubo | Uaddo | Usubo | Sadde | Ssube | Uadde | Usube
        | Smulo | Umulo => [ty, flag, Ty::NONE],
        AtomicCmpxchgWithSuccess => [ty, I1, P0],
        _ if opcode.has(Traits::LOADS | Traits::STORES) => [ty, P0, Ty::NONE],
        Ptrtoint => [ty, ty.with_element(P0), Ty::NONE],
        Inttoptr => [ty.with_element(P0), ty, Ty::NONE],
        Fpowi => [ty, I32, Ty::NONE],
        Fldexp => [ty, ty.with_element(I32), Ty::NONE],
        BuildVectorTrunc => [ty, Ty::integer(2 * ty.element_bits()), Ty::NONE],
        BuildVector | InsertVectorElt => [ty, ty.element(), I64],
        VecreduceSeqFadd | VecreduceSeqFmul => [ty.element(), ty.element(), ty],
        _ if opcode == ExtractVectorElt || opcode.name().starts_with("G_VECREDUCE") => {
            [ty.element(), ty, if opcode == ExtractVectorElt { I64 } else { Ty::NONE }]
        }
        ShuffleVector | Fcopysign => [ty, ty, Ty::NONE],
        _ => [ty, integer, Ty::NONE],
    })
}

fn function_text(opcode: Opcode, types: [Ty; 3], release: Release) -> Option<String> {
    let [first, second, _] = types;
    let info = opcode.info();
    let repeats =
        (first.bits().max(second.bits()) / first.bits().min(second.bits()).max(1)) as usize;
    let expand = |slots: &[Slot]| match *slots {
        [slot, Slot::Rest] if opcode == BuildVectorTrunc => vec![slot; first.lanes() as usize],
        [slot, Slot::Rest] => vec![slot; repeats],
        _ => slots.to_vec(),
    };
    let mut body = Body { release, ..Body::default() };
    let mut operands = Vec::new();
    for slot in expand(info.operands) {
        operands.push(match slot {
            Slot::Imm if opcode == IsFpclass => "3".into(),
            Slot::Imm if opcode == SextInreg => (first.element_bits() / 2).to_string(),
            Slot::Imm => if opcode == Vaarg { "8" } else { "0" }.into(),
            Slot::Int => format!("i{} 1", first.element_bits()),
            Slot::Float => {
                let one = Float::from_f64(first.float_format()?, 1.0);
                format!("{} {}", one.format().name(), one.literal(release))
            }
            Slot::Pred => if opcode == Icmp { "intpred(slt)" } else { "floatpred(olt)" }.into(),
            Slot::Mask => {
                let lanes: Vec<String> =
                    (0..first.lanes()).map(|lane| (2 * lane).to_string()).collect();
                format!("shufflemask({})", lanes.join(", "))
            }
            _ => body.input(types[slot.type_index()?]),
        });
    }
    let results: Vec<Ty> = expand(info.results)
        .iter()
        .map(|slot| Some(types[slot.type_index()?]))
        .collect::<Option<_>>()?;
    let defs: Vec<String> =
        results.iter().enumerate().map(|(index, ty)| format!("%r{index}:_({ty})")).collect();
    let memory = match opcode {
        Load => format!(" :: (load ({first}))"),
        Store => format!(" :: (store ({first}))"),
        Sextload | Zextload => format!(" :: (load ({}))", first.with_element_bits(8)),
        AtomicCmpxchg | AtomicCmpxchgWithSuccess => {
            format!(" :: (load store seq_cst seq_cst ({first}))")
        }
        _ if opcode != Vaarg && opcode.has(Traits::STORES) => {
            format!(" :: (load store seq_cst ({first}))")
        }
        _ => String::new(),
    };
    let assigned = if defs.is_empty() { String::new() } else { defs.join(", ") + " = " };
    body.line(format_args!(
        "{assigned}{} {}{memory}",
        opcode.name_in(release),
        operands.join(", ")
    ));
    for (index, &ty) in results.iter().enumerate() {
        let name = format!("%r{index}");
        match ty.is_vector() && ty.element() == S1 {
            true => body.output_bits(&name, ty, if ty == first { second } else { first }, index),
            false => body.output(&name, ty, index),
        }
    }
    Some(format!("---\nname: example\nbody: |\n  bb.0:\n{}    RET_ReallyLR\n...\n", body.text))
}

/// Brings values in and out by the shortest way that suits their types.
#[derive(Default)]
struct Body {
    release: Release,
    text: String,
    inputs: usize,
    has_memory: bool,
}

impl Body {
    fn line(&mut self, line: std::fmt::Arguments) {
        _ = writeln!(self.text, "    {}", line.to_string().trim_end());
    }

    fn input(&mut self, ty: Ty) -> String {
        let (name, number) =
            (format!("%{}", char::from(b'a' + (self.inputs % 4) as u8)), self.inputs);
        self.inputs += 1;
        match register_bank(ty) {
            // The operands of a long list repeat.
            _ if number >= 4 => {}
            Some(bank) => self.line(format_args!("{name}:_({ty}) = COPY ${bank}{number}")),
            None if ty.bits() < 32 && ty.is_scalar() => {
                self.line(format_args!(
                    "{name}32:_({}) = COPY $w{number}",
                    I32.in_release(self.release)
                ));
                self.line(format_args!("{name}:_({ty}) = G_TRUNC {name}32"));
            }
            None if ty.element_bits() < 8 => {
                let bytes = ty.with_element_bits(8);
                self.line(format_args!("{name}p:_(p0) = COPY $x{number}"));
                self.line(format_args!("{name}8:_({bytes}) = G_LOAD {name}p :: (load ({bytes}))"));
                self.line(format_args!("{name}:_({ty}) = G_TRUNC {name}8"));
            }
            None => {
                self.line(format_args!("{name}p:_(p0) = COPY $x{number}"));
                self.line(format_args!("{name}:_({ty}) = G_LOAD {name}p :: (load ({ty}))"));
            }
        }
        name
    }

    fn output(&mut self, name: &str, ty: Ty, number: usize) {
        match register_bank(ty) {
            Some(bank) if number < 8 => self.line(format_args!("${bank}{number} = COPY {name}")),
            None if ty.bits() < 32 && ty.is_scalar() && number < 8 => {
                self.line(format_args!(
                    "{name}w:_({}) = G_ANYEXT {name}",
                    I32.in_release(self.release)
                ));
                self.line(format_args!("$w{number} = COPY {name}w"));
            }
            _ => {
                if !std::mem::replace(&mut self.has_memory, true) {
                    self.line(format_args!("%out:_(p0) = COPY $x8"));
                }
                self.line(format_args!("G_STORE {name}, %out :: (store ({ty}))"));
            }
        }
    }

    /// Few vectors of bits can be stored, so they leave as a comparison's mask does: in lanes as wide
    /// as those of `like`, that fill a register.
    fn output_bits(&mut self, name: &str, ty: Ty, like: Ty, number: usize) {
        let filling = 64 / ty.lanes().next_power_of_two();
        let bits = like.element_bits().next_power_of_two().max(filling).clamp(8, 64);
        let wide = ty.with_element_bits(bits);
        self.line(format_args!("{name}w:_({wide}) = G_ANYEXT {name}"));
        self.output(&format!("{name}w"), wide, number);
    }
}

fn register_bank(ty: Ty) -> Option<char> {
    match (ty.is_vector(), ty.bits()) {
        (false, 16) if ty.holds_floats() => Some('h'),
        (false, 32) if ty.holds_floats() => Some('s'),
        (false, 64) if ty.holds_floats() => Some('d'),
        (false, 32) => Some('w'),
        (false, 64) => Some('x'),
        (true, 64) => Some('d'),
        (_, 128) => Some('q'),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use gisel_mir::config::{Choice, Config, Filler};
    use gisel_mir::diag::Diagnostic;
    use gisel_mir::edit::Editor;
    use gisel_passes::legality::Action;
    use gisel_passes::legalize::Backend;
    use gisel_passes::pass::Job;

    use super::*;
    use crate::AArch64;
    use crate::pipeline::{Pass, declaration};

    fn in_each_release() -> impl Iterator<Item = (Opcode, Release)> {
        let of = |&(release, _): &(Release, _)| {
            opcodes(release).into_iter().map(move |it| (it, release))
        };
        Release::VALUES.iter().flat_map(of)
    }

    fn legalize(text: &str, release: Release, padding: Filler) -> (Editor, Result<(), Diagnostic>) {
        let config = Config { release, padding, subtarget: plain(), ..Config::default() };
        let mut e = Editor::new(parse_function_for(release, text).unwrap(), config, false);
        let (target, mut notes) = (AArch64(config.subtarget), Vec::new());
        let result = declaration(Pass::Legalizer).run_on(Job::new(&mut e, &target, &mut notes));
        (e, result)
    }

    #[test]
    fn every_opcode_has_a_cell_with_one_answer() {
        for (opcode, release) in in_each_release() {
            let cells: Vec<Cell> = grid(opcode, plain(), release, None)
                .cells
                .into_iter()
                .flatten()
                .flatten()
                .collect();
            assert!(!cells.is_empty(), "{opcode} has no cell");
            for cell in cells {
                let answers = cell.lines.iter().filter(|line| line.1).count();
                assert!(answers == 1 || cell.action == "unsupported", "{}", cell.query);
            }
        }
    }

    #[test]
    fn a_cell_changes_with_the_features() {
        let action = |list| {
            let mut subtarget = plain();
            subtarget.features.adjust(list, Release::Llvm22);
            let grid = grid(Fadd, subtarget, Release::Llvm22, None);
            let row = grid.rows.iter().position(|row| row == "s16").unwrap();
            grid.cells[row][0].as_ref().unwrap().action
        };
        assert_eq!([action(""), action("+fullfp16")], ["widen", "legal"]);
    }

    #[test]
    fn no_example_with_vectors_of_bits_fails_on_its_own_loads_and_stores() {
        let mut failures = Vec::new();
        for (opcode, release) in
            in_each_release().filter(|it| !it.0.has(Traits::LOADS | Traits::STORES))
        {
            let examples = (0..16 * 16).filter_map(|it| example(opcode, release, it / 16, it % 16));
            for text in examples.filter(|text| text.contains("x s1>") || text.contains("x i1>")) {
                let message = legalize(&text, release, Filler::Undef)
                    .1
                    .err()
                    .map(|it| it.message)
                    .unwrap_or_default();
                let is_elsewhere =
                    opcode == Icmp && !message.is_empty() && !message.contains("G_ICMP");
                if is_elsewhere || message.contains("G_STORE") || message.contains("G_LOAD") {
                    failures.push(format!("{opcode}: {message}"));
                }
            }
        }
        assert!(failures.is_empty(), "{}", failures.join("\n"));
    }

    #[test]
    fn examples_end_legal_and_valid_with_either_padding() {
        let cells = in_each_release().flat_map(|(opcode, release)| {
            (0..16 * 16).map(move |it| (opcode, release, it / 16, it % 16))
        });
        let mut legalized = 0;
        for (opcode, release, row, column) in cells.step_by(43) {
            let Some(text) = example(opcode, release, row, column) else { continue };
            let [undef, poison] = [Filler::Undef, Filler::Poison].map(|padding| {
                let (e, result) = legalize(&text, release, padding);
                let is_done = result.is_ok();
                let action =
                    |id| Backend::new(&AArch64(e.config.subtarget), release).action(&e, &e[id]);
                let is_legal = e.insts().all(|id| action(id) == Action::Legal);
                assert!(
                    !is_done || (is_legal && !verify(&e).iter().any(|it| it.is_error())),
                    "{text}"
                );
                is_done
            });
            assert!(poison || !undef, "{text}");
            legalized += usize::from(undef);
        }
        assert!(legalized > 50, "only {legalized} examples were legalized");
    }
}
