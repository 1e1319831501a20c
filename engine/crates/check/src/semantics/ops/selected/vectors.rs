//! Which lanes a vector instruction computes from which.

use super::lanes::integer_lane;
use super::names::{Arrangement, number};
use super::{Decoded, Operation, Outputs, split};
use crate::semantics::machine::Machine;
use crate::semantics::value::{Lane, Value};

/// An operation on vectors, whether an instruction or an intrinsic asks for it.
pub struct Simd<'a, 't> {
    pub operation: &'a Operation<'t>,
    /// As the architecture spells it: `SQADD`.
    pub name: &'a str,
    pub args: Vec<Value<'t>>,
    /// The immediate of a shift, or of a conversion to or from a fixed point.
    pub amount: Option<u32>,
    /// That of a lane of the result.
    pub width: u32,
}

/// How the lanes of the result compare with those of the last source.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Growth {
    Same,
    /// Twice as wide, from one half of a register.
    Long,
    /// Half as wide, into one half of a register.
    Narrow,
    /// Each gathers this many times its bits.
    Gathering(u32),
}

fn growth_of(name: &str) -> Growth {
    const LONG: [&str; 11] =
        ["ADDL", "ADDW", "SUBL", "SUBW", "ABDL", "ABAL", "MULL", "MLAL", "MLSL", "SHLL", "FCVTL"];
    const NARROW: [&str; 7] = ["XTN", "XTUN", "SHRN", "SHRUN", "HN", "FCVTN", "FCVTXN"];
    let ends_in = |endings: &[&str]| endings.iter().any(|it| name.ends_with(it));
    match name {
        _ if ends_in(&LONG) => Growth::Long,
        _ if ends_in(&NARROW) => Growth::Narrow,
        _ if ends_in(&["ADDLP", "ADALP", "ADDLV"]) => Growth::Gathering(2),
        "SDOT" | "UDOT" | "USDOT" => Growth::Gathering(4),
        _ => Growth::Same,
    }
}

/// The amounts that a shift of this name can encode, where its narrowest lanes have `width` bits.
pub fn shift_range(name: &str, width: u32) -> std::ops::Range<i64> {
    let goes_left = name.contains("SHL") || name == "SLI";
    if goes_left { 0..width.into() } else { 1..i64::from(width) + 1 }
}

impl<'t> Machine<'t> {
    pub(super) fn vector(&mut self, decoded: &Decoded<'_, 't>) -> Outputs<'t> {
        let (&[whole], &last) = (&decoded.widths[..], decoded.regs.last()?) else { return None };
        is_on_vector_registers(decoded).then_some(())?;
        let (name, arrangement, suffix) = parts_of(decoded)?;
        let growth = growth_of(name);
        let is_indexed = suffix == "_indexed";
        let own = &decoded.regs[usize::from(decoded.is_tied)..];
        // A scalar's name may give the size of its source or of its result, so its registers tell.
        let is_scalar = arrangement.is_none_or(|it| it.lanes == 1);
        let source = match (arrangement, growth) {
            _ if is_scalar => own.first()?.width(),
            (Some(it), Growth::Narrow) if !name.ends_with("HN") => 2 * it.width,
            (it, _) => it?.width,
        };
        let width = match growth {
            Growth::Same => source,
            Growth::Long => 2 * source,
            Growth::Narrow => source / 2,
            Growth::Gathering(factor) => factor * source,
        };
        let mut args = Vec::new();
        for (position, &register) in own.iter().enumerate() {
            let is_wide = position == 0 && name.ends_with('W');
            args.push(match split(register, source) {
                lanes if is_indexed && position + 1 == own.len() => {
                    let index = self.field(decoded, 0, lanes.len() as u32)?;
                    vec![*lanes.get(index as usize)?; args.first().map_or(1, Vec::len)]
                }
                _ if is_wide => split(register, width),
                lanes if growth == Growth::Long && register.width() == 128 => {
                    lanes[lanes.len() / 2..].to_vec()
                }
                lanes => lanes,
            });
        }
        if suffix == "rz" {
            args.push(split(last.like(0), source));
        }
        let old = Some(split(decoded.regs[0], width)).filter(|_| decoded.is_tied);
        let (kept, start) = if growth == Growth::Narrow { (old, None) } else { (None, old) };
        let args = start.into_iter().chain(args);
        let args = args.map(|lanes| lanes.into_iter().map(Lane::defined).collect()).collect();
        let amount = match decoded.imms[..] {
            [amount] if !is_indexed => {
                Some(self.encoded(amount, shift_range(name, source.min(width))) as u32)
            }
            [] | [_] => None,
            _ => return None,
        };
        let lanes = self.simd(&Simd { operation: decoded.operation, name, args, amount, width })?;
        let mut result = kept.map_or(Vec::new(), |old| old[..old.len() / 2].to_vec());
        result.extend(lanes.iter().map(|lane| lane.bits));
        (result.len() as u32 * width == whole).then(|| vec![result])
    }

    pub(super) fn simd(&mut self, simd: &Simd<'_, 't>) -> Option<Value<'t>> {
        let Simd { name, width, .. } = *simd;
        let widen = |lane: &Lane<'t>| lane.map(|bits| bits.extend(width, name.starts_with('S')));
        match (name, &simd.args[..]) {
            ("SADDLV" | "UADDLV", [all]) => Some(vec![total(all.iter().map(widen))?]),
            ("SADDLP" | "UADDLP", [all]) => {
                all.chunks(2).map(|it| total(it.iter().map(widen))).collect()
            }
            ("SADALP" | "UADALP", [start, all]) => {
                let sums = all.chunks(2).zip(start);
                sums.map(|(pair, &start)| total(pair.iter().map(widen).chain([start]))).collect()
            }
            ("SDOT" | "UDOT" | "USDOT", [start, a, b]) => {
                let product = |(a, &b): (&Lane<'t>, &Lane<'t>)| {
                    Lane::made_from(widen(a).bits * b.bits.extend(width, name != "UDOT"), [*a, b])
                };
                let products: Vec<_> = a.iter().zip(b).map(product).collect();
                let sums = products.chunks(4).zip(start);
                sums.map(|(four, &start)| total(four.iter().copied().chain([start]))).collect()
            }
            (_, args) if let Some(name) = combining(name, 'P') => {
                self.pairwise(simd, name, &args.concat())
            }
            (_, [all]) if let Some(name) = combining(name, 'V') => self.across(simd, name, all),
            (_, args) => {
                let count =
                    args.first().map(Vec::len).filter(|&n| args.iter().all(|it| it.len() == n))?;
                let column = |index: usize| args.iter().map(|arg| arg[index]).collect::<Vec<_>>();
                (0..count).map(|index| self.simd_lane(simd, name, &column(index))).collect()
            }
        }
    }

    fn pairwise(
        &mut self,
        simd: &Simd<'_, 't>,
        name: &str,
        lanes: &[Lane<'t>],
    ) -> Option<Value<'t>> {
        lanes.chunks(2).map(|pair| self.simd_lane(simd, name, pair)).collect()
    }

    /// Floats are taken pair by pair. The order makes no difference to integers.
    fn across(&mut self, simd: &Simd<'_, 't>, name: &str, lanes: &[Lane<'t>]) -> Option<Value<'t>> {
        let mut lanes = lanes.to_vec();
        while name.starts_with('F') && lanes.len() > 1 {
            lanes = self.pairwise(simd, name, &lanes)?;
        }
        let (&first, rest) = lanes.split_first()?;
        Some(vec![
            rest.iter().try_fold(first, |all, &lane| self.simd_lane(simd, name, &[all, lane]))?,
        ])
    }

    fn simd_lane(
        &mut self,
        simd: &Simd<'_, 't>,
        name: &str,
        lanes: &[Lane<'t>],
    ) -> Option<Lane<'t>> {
        let args: Vec<_> = lanes.iter().map(|lane| lane.bits).collect();
        let bits = match name.starts_with('F') || name.ends_with("CVTF") {
            true => self.float_lane(simd.operation, name, &args, simd.amount, simd.width),
            false => integer_lane(name, &args, simd.amount, simd.width),
        };
        Some(Lane::made_from(bits.filter(|it| it.width() == simd.width)?, lanes.iter().copied()))
    }
}

/// The operation that an instruction with this last letter applies within its vectors.
pub fn combining(name: &str, letter: char) -> Option<&str> {
    const COMBINING: [&str; 10] =
        ["ADD", "SMAX", "SMIN", "UMAX", "UMIN", "FADD", "FMAX", "FMIN", "FMAXNM", "FMINNM"];
    name.strip_suffix(letter).filter(|it| COMBINING.contains(it))
}

fn total<'t>(lanes: impl Iterator<Item = Lane<'t>>) -> Option<Lane<'t>> {
    lanes.reduce(|a, b| Lane::made_from(a.bits + b.bits, [a, b]))
}

fn is_on_vector_registers(decoded: &Decoded) -> bool {
    let infos = decoded.inst.target_opcode().map_or(&[][..], |it| it.operands());
    let is_vector =
        |name: &str| name.starts_with("fpr") || name.starts_with("v64") || name.starts_with("v128");
    infos.first().is_some_and(|it| it.class.is_some())
        && infos.iter().filter_map(|it| it.class).all(|class| is_vector(class.name()))
}

/// The operation, the lanes of a vector form, and the ending that says what else it takes.
fn parts_of<'t>(decoded: &Decoded<'_, 't>) -> Option<(&'t str, Option<Arrangement>, &'t str)> {
    let (head, form) = (decoded.head, decoded.form);
    if let Some((arrangement, rest)) = Arrangement::read(form) {
        let is_second_arrangement = rest.strip_prefix('_').and_then(Arrangement::read).is_some();
        let is_known = matches!(rest, "" | "v" | "p" | "rz" | "_shift" | "_indexed");
        return (is_known || is_second_arrangement).then_some((head, Some(arrangement), rest));
    }
    let is_sized = form.strip_prefix('i').and_then(number).is_some_and(|it| it.1.is_empty());
    match form {
        "" if matches!(head, "EOR3" | "BCAX") => Some((head, None, "")),
        "" => Some((["16", "32", "64"].iter().find_map(|it| head.strip_suffix(it))?, None, "")),
        _ if is_sized || matches!(form, "b" | "h" | "s" | "d") => Some((head, None, "")),
        _ => None,
    }
}
