//! AArch64's own generic opcodes, and the intrinsics that are other names for opcodes.

use gisel_mir::mir::Opcode::{self, *};

use super::integer::carryless_product;
use super::shape::lane_at;
use super::{Operation, Results};
use crate::semantics::machine::Machine;
use crate::semantics::term::Term;
use crate::semantics::value::{Lane, Value, recut, reshape};

impl<'t> Machine<'t> {
    pub(super) fn aarch64(&mut self, operation: &Operation<'t>) -> Results<'t> {
        let (terms, &ty) = (self.terms, operation.types.first()?);
        let (lanes, width) = (ty.lanes() as usize, ty.element_bits());
        let opcode = match operation.inst.intrinsic() {
            Some(name) => intrinsic_opcode(name.strip_prefix("llvm.aarch64.neon.")?)?,
            None => operation.opcode,
        };
        let signed = opcode.name().starts_with("G_S");
        let widen = |lane: &Lane<'t>| lane.map(|bits| bits.extend(width, signed));
        let amount = || {
            let register = operation.args.last().filter(|last| last.len() == 1);
            let register = register.and_then(|last| last[0].bits.as_int()?.to_u64());
            operation.small_imm().or(register.and_then(|it| u16::try_from(it).ok().map(u32::from)))
        };
        let gather = |index: &dyn Fn(usize) -> usize| -> Option<Value<'t>> {
            let both = operation.args.concat();
            (0..lanes).map(|lane| both.get(index(lane)).copied()).collect()
        };
        let each = |compute: &dyn Fn(&[Term<'t>]) -> Option<Term<'t>>| -> Option<Value<'t>> {
            let vectors = || operation.args.iter().filter(|arg| arg.len() == lanes);
            let lane = |index: usize| {
                let bits: Vec<_> = vectors().map(|arg| arg[index].bits).collect();
                Some(Lane::made_from(compute(&bits)?, vectors().map(|arg| arg[index])))
            };
            (0..lanes).map(lane).collect()
        };
        let value = match (opcode, &operation.args[..]) {
            (Duplane8 | Duplane16 | Duplane32 | Duplane64, [vector, index]) => {
                let outside = index[0].poison | !index[0].bits.below(vector.len() as u32);
                vec![lane_at(vector, index[0].bits)?.poisoned_if(outside); lanes]
            }
            (Ext, [low, high, ..]) => {
                recut(&[&low[..], high].concat(), 8 * amount()?, ty.lanes(), width)?
            }
            (Rev16 | Rev32 | Rev64, _) if ty.is_vector() => {
                let group: u32 = opcode.name().strip_prefix("G_REV")?.parse().ok()?;
                let last = (group / width).checked_sub(1)? as usize;
                gather(&|lane| lane ^ last)?
            }
            (Rev16 | Rev32, [value]) => {
                let group = if opcode == Rev16 { 16 } else { 32 };
                let groups = recut(value, 0, width / group, group)?;
                let reversed: Value =
                    groups.iter().map(|it| it.map(|bits| bits.reverse(8))).collect();
                recut(&reversed, 0, 1, width)?
            }
            (Pmull, [a, b]) if a.len() == b.len() => {
                let wide = ty.bits() / a.len() as u32;
                let product = |(&a, &b): (&Lane<'t>, &Lane<'t>)| {
                    Lane::made_from(carryless_product(a.bits.zext(wide), b.bits), [a, b])
                };
                reshape(&a.iter().zip(b).map(product).collect::<Value>(), ty)?
            }
            (Trn1 | Trn2, _) => {
                gather(&|lane| lane % 2 * lanes + lane / 2 * 2 + usize::from(opcode == Trn2))?
            }
            (Uzp1 | Uzp2, _) => gather(&|lane| 2 * lane + usize::from(opcode == Uzp2))?,
            (Zip1 | Zip2, _) => gather(&|lane| {
                lane % 2 * lanes + lane / 2 + usize::from(opcode == Zip2) * lanes / 2
            })?,
            (Saddlp | Uaddlp, [vector]) => {
                vector.chunks(2).map(|pair| sum(pair.iter().map(widen))).collect::<Option<_>>()?
            }
            (Saddlv | Uaddlv, [vector]) => {
                // The instruction's result is twice as wide as a lane, and the rest is cleared.
                let own = if ty.is_vector() { 2 * vector[0].bits.width() } else { width };
                let total = sum(vector.iter().map(widen))?.map(|bits| bits.zext(own).zext(width));
                let zeros = std::iter::repeat(Lane::defined(terms.int(width, 0)));
                [total].into_iter().chain(zeros).take(lanes).collect()
            }
            (Sdot | Udot | Usdot, [start, a, b]) => {
                let product = |(&a, &b): (&Lane<'t>, &Lane<'t>)| {
                    let bits = a.bits.extend(width, signed) * b.bits.extend(width, opcode != Udot);
                    Lane::made_from(bits, [a, b])
                };
                let products: Vec<_> = a.iter().zip(b).map(product).collect();
                let lane = |(&start, four): (_, &[_])| sum(four.iter().copied().chain([start]));
                start.iter().zip(products.chunks(4)).map(lane).collect::<Option<_>>()?
            }
            (Smull | Umull, _) => each(&|it| {
                Some(it.first()?.extend(width, signed) * it.get(1)?.extend(width, signed))
            })?,
            (Bsp, _) => each(&|it| Some(*it.first()? & *it.get(1)? | !it[0] & *it.get(2)?))?,
            (Vashr | Vlshr | Sli | Sri | SrshrI | UrshrI | SqshluI, _) => {
                let amount = amount().filter(|&amount| amount <= width)?;
                each(&|it| shift_by_constant(opcode, it, amount))?
            }
            (AddLow, [page]) => {
                let address = self.symbol_address(operation.inst.symbol(2)?, width);
                let is_own_page = page[0].bits == address & address.like(-4096);
                vec![
                    page[0].map(|page| if is_own_page { address } else { page + address.zext(12) }),
                ]
            }
            _ if opcode == operation.opcode => return None,
            _ => return self.perform_as(opcode, operation),
        };
        Some(vec![value])
    }

    /// An intrinsic that is another name for a generic opcode.
    fn perform_as(&mut self, opcode: Opcode, operation: &Operation<'t>) -> Results<'t> {
        let (types, args) = (operation.types.clone(), operation.args.clone());
        let renamed = Operation { opcode, types, args, ..*operation };
        self.rearrange(&renamed).or_else(|| self.by_lane(&renamed))
    }
}

fn intrinsic_opcode(name: &str) -> Option<Opcode> {
    let name = name.split('.').next()?;
    Some(match name {
        "uaddv" | "saddv" => VecreduceAdd,
        "umaxv" => VecreduceUmax,
        "uminv" => VecreduceUmin,
        "smaxv" => VecreduceSmax,
        "sminv" => VecreduceSmin,
        "fmax" => Fmaximum,
        "fmin" => Fminimum,
        "fmaxnm" => Fmaxnum,
        "fminnm" => Fminnum,
        "pmul" => Clmul,
        "cls" => Ctls,
        "fcvtzs" => FptosiSat,
        "fcvtzu" => FptouiSat,
        "sabd" => Abds,
        "uabd" => Abdu,
        "sqadd" => Saddsat,
        "uqadd" => Uaddsat,
        "sqsub" => Ssubsat,
        "uqsub" => Usubsat,
        "shadd" => Savgfloor,
        "uhadd" => Uavgfloor,
        "srhadd" => Savgceil,
        "urhadd" => Uavgceil,
        "sqxtn" => TruncSsatS,
        "sqxtun" => TruncSsatU,
        "uqxtn" => TruncUsatU,
        "vsli" => Sli,
        "vsri" => Sri,
        "abs" | "smax" | "smin" | "umax" | "umin" | "smull" | "umull" | "saddlp" | "uaddlp"
        | "saddlv" | "uaddlv" | "sdot" | "udot" | "usdot" => {
            Opcode::named(&format!("G_{}", name.to_uppercase()))?
        }
        _ => return None,
    })
}

fn sum<'t>(lanes: impl Iterator<Item = Lane<'t>>) -> Option<Lane<'t>> {
    lanes.reduce(|a, b| Lane::made_from(a.bits + b.bits, [a, b]))
}

fn shift_by_constant<'t>(opcode: Opcode, args: &[Term<'t>], amount: u32) -> Option<Term<'t>> {
    let a = *args.first()?;
    let (width, by, ones) = (a.width(), a.like(amount.into()), a.like(-1));
    Some(match opcode {
        Vashr => a.ashr(by),
        Vlshr => a >> by,
        Sli => *args.get(1)? << by | a & !(ones << by),
        Sri => *args.get(1)? >> by | a & !(ones >> by),
        SqshluI => (a.extend(2 * width + 1, true) << by).saturate(width, false),
        _ => {
            let wide = a.extend(2 * width + 1, opcode == SrshrI);
            (wide + (wide.like(1) << by >> wide.like(1))).extract(amount, width)
        }
    })
}
