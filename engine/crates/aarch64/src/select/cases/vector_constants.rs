//! Vectors of constants: one `movi` where its forms allow, and otherwise a load.

use gisel_mir::mir::{Function, Inst, Opcode::*, Operand, Reg, TargetOpcode};
use gisel_mir::num::{Float, Int};
use gisel_mir::{reg_class, target_opcode as op};
use gisel_passes::select::Selecting;
use smallvec::{SmallVec, smallvec};

use super::cases;
use super::constants::load_from_pool;
use crate::select::emit::{Emit, fpr, named, operands};
use crate::select::{encodings, has};

cases! {
    repeated_constant: BeforePatterns [Dup]
        "A constant in every lane is one move if its bits have a short form, or else a load.";
    constant_vector: AfterPatterns [BuildVector]
        "A vector of constants is one move if its bits have a short form, or else a load.";
}

#[derive(Clone, PartialEq)]
pub enum Lane {
    Int(Int),
    Float(Float),
    Undefined,
}

impl Lane {
    fn of(f: &Function, reg: Reg) -> Option<Self> {
        let def = &f[f.origin_def(reg)?];
        match def.opcode {
            Constant => def.int().cloned().map(Self::Int),
            Fconstant => def.float().map(Self::Float),
            _ if def.opcode.is_undef_or_poison() => Some(Self::Undefined),
            _ => f
                .constant(reg)
                .filter(|_| f.release.finds_constant_lanes_through_casts())
                .map(Self::Int),
        }
    }

    fn bits(&self) -> Option<Int> {
        match self {
            Self::Int(value) => Some(value.clone()),
            Self::Float(value) => Some(value.bitcast()),
            Self::Undefined => None,
        }
    }
}

fn repeated_constant(s: &mut Selecting, root: &Inst) -> Option<()> {
    let (ty, source) = (s.ty(root.result()), root.reg(1));
    let extended = s.def_inst(source).filter(|def| def.opcode == Anyext);
    let extended = extended.filter(|_| s.release.finds_constant_lanes_through_casts());
    let value = s.any_constant(extended.map_or(source, |it| it.reg(1)))?.zext(ty.element_bits());
    build(s, root.result(), &vec![Lane::Int(value); ty.lanes() as usize])
}

fn constant_vector(s: &mut Selecting, root: &Inst) -> Option<()> {
    let lanes: Vec<_> = root.sources().map(|reg| Lane::of(s, reg)).collect::<Option<_>>()?;
    lanes.iter().find(|&lane| *lane != Lane::Undefined)?;
    build(s, root.result(), &lanes)
}

fn build(s: &mut Selecting, result: Reg, lanes: &[Lane]) -> Option<()> {
    let ty = s.ty(result);
    let class = fpr(ty.bits()).class().filter(|_| ty.bits() >= 32 && !ty.is_scalable())?;
    let repeated =
        lanes[0].bits().filter(|_| lanes.iter().all(|lane| lane.bits() == lanes[0].bits()));
    let word = repeated.filter(|_| ty.bits() >= 64).and_then(|it| it.repeat(64).to_u64());
    if word.and_then(|word| moved(s, result, word)).is_none() {
        let loaded = load(s, lanes, ty.element_bits())?;
        s.constrain(result, class);
        s.plain_copy(result, loaded);
    }
    Some(())
}

/// Fills `result` with a repeated 64-bit word, if one move and perhaps a negation give it.
fn moved(s: &mut Selecting, result: Reg, word: u64) -> Option<()> {
    let is_q = s.ty(result).bits() == 128;
    if word == 0 && !is_q {
        let zeros = s.make(op!(MOVIv2d_ns), operands![0]);
        let half = s.part_of(zeros, "dsub");
        s.constrain(result, reg_class!(fpr64));
        s.plain_copy(result, half);
        return Some(());
    }
    if let Some(direct) = Move::of(word, is_q) {
        direct.build(s, result);
        return Some(());
    }
    let sizes = [32, 64, 16].into_iter().filter(|&bits| bits != 16 || has(&s.config, "fullfp16"));
    let (negation, negated) = sizes.into_iter().find_map(|bits| {
        let signs = Int::signed_min(bits).repeat(64).to_u64()?;
        let lanes = if is_q { 128 / bits } else { 64 / bits };
        let negation = named(format_args!("FNEGv{lanes}f{bits}")).unwrap_or(op!(FNEGDr));
        Some((negation, Move::of(word ^ signs, is_q)?))
    })?;
    let opposite = s.new_reg_of(negation.operands()[0].class?);
    negated.build(s, opposite);
    s.emit(negation, &[result], operands![opposite]);
    Some(())
}

struct Move {
    opcode: TargetOpcode,
    immediates: SmallVec<[u32; 2]>,
}

impl Move {
    fn of(word: u64, is_q: bool) -> Option<Self> {
        let either = |d, q, immediate: u32| Self {
            opcode: if is_q { q } else { d },
            immediates: smallvec![immediate],
        };
        let bytes = || Some(either(op!(MOVID), op!(MOVIv2d_ns), encodings::byte_mask(word)?));
        let byte = || Some(either(op!(MOVIv8b_ns), op!(MOVIv16b_ns), lane(word, 8)?));
        let single = || {
            let encoded = encodings::float(lane(word, 32)?.into(), 32)?;
            Some(either(op!(FMOVv2f32_ns), op!(FMOVv4f32_ns), encoded as u32))
        };
        let double = || {
            let encoded = encodings::float(word as i64, 64).filter(|_| is_q)?;
            Some(Self { opcode: op!(FMOVv2f64_ns), immediates: smallvec![encoded as u32] })
        };
        (bytes().or_else(|| Self::shifted("MOVI", word, is_q)))
            .or_else(byte)
            .or_else(single)
            .or_else(double)
            .or_else(|| Self::shifted("MVNI", !word, is_q))
    }

    /// One byte shifted left in each lane, with zeros below it or with ones.
    fn shifted(name: &str, word: u64, is_q: bool) -> Option<Self> {
        const ONES_BELOW: u32 = 256;
        let zeros = |bits: u32| (0..bits).step_by(8).map(move |shift| (bits, shift, false));
        let mut forms = zeros(32).chain([(32, 8, true), (32, 16, true)]).chain(zeros(16));
        forms.find_map(|(bits, shift, has_ones)| {
            let (value, lanes) = (lane(word, bits)?, if is_q { 128 / bits } else { 64 / bits });
            let below = if has_ones { (1 << shift) - 1 } else { 0 };
            (value & !(0xff << shift) == below).then_some(())?;
            let (opcode, how) = match has_ones {
                true => (named(format_args!("{name}v{lanes}s_msl"))?, ONES_BELOW + shift),
                false => (named(format_args!("{name}v{lanes}i{bits}"))?, shift),
            };
            Some(Self { opcode, immediates: smallvec![value >> shift, how] })
        })
    }

    fn build(&self, s: &mut Selecting, result: Reg) {
        let immediates = self.immediates.iter().map(|&it| Operand::from(it));
        let inst = s.target_inst(self.opcode, [Operand::def(result)].into_iter().chain(immediates));
        s.insert_selected(inst);
    }
}

/// The lane of at most 32 bits that `word` repeats.
fn lane(word: u64, bits: u32) -> Option<u32> {
    (word == word.rotate_left(bits)).then_some((word & u64::MAX >> (64 - bits)) as u32)
}

pub fn load(s: &mut Selecting, lanes: &[Lane], lane_bits: u32) -> Option<Reg> {
    let float = lanes
        .iter()
        .find_map(|lane| if let Lane::Float(it) = lane { Some(it.format()) } else { None });
    let ty = float.map_or(format!("i{lane_bits}"), |format| format.name().into());
    let written = |lane: &Lane| match (lane.bits(), float) {
        (None, _) => format!("{ty} undef"),
        (Some(bits), None) => format!("{ty} {bits}"),
        (Some(bits), Some(format)) => {
            format!("{ty} {}", Float::from_bits(format, bits.low_u128()).literal(s.config.release))
        }
    };
    let value = match lanes.iter().all(|lane| *lane == lanes[0]) {
        true if lanes[0].bits().is_some_and(|it| it.is_zero()) => "zeroinitializer".into(),
        true => format!("splat ({})", written(&lanes[0])),
        false => format!("<{}>", lanes.iter().map(written).collect::<Vec<_>>().join(", ")),
    };
    let size = lane_bits * lanes.len() as u32;
    let mut placed = lanes.iter().zip((0..).step_by(lane_bits as usize));
    let bits =
        placed.try_fold(Int::zero(size), |all, (lane, at)| Some(all.insert(at, &lane.bits()?)));
    load_from_pool(s, format!("<{} x {ty}> {value}", lanes.len()), bits, size)
}
