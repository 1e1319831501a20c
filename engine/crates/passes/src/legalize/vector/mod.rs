//! Doing an operation on a vector with more elements, or on pieces with fewer.

mod reductions;
mod shuffles;

use gisel_mir::config::Release;
use gisel_mir::edit::{Dst, Editor};
use gisel_mir::mir::{Flags, Opcode, Opcode::*, Operand, Reg, Traits, Ty};

use super::Done::{Changed, Replaced};
use super::parts::{
    common_part, cover, cut_to, join, join_covering, part_types, regroup, split_evenly, split_lanes,
};
use super::root::drop_padding;
use super::{Applied, Root, lower, memory, require, unused_lanes};

pub fn more_elements(e: &mut Editor, root: &mut Root, index: usize, padded: Ty) -> Applied {
    let lanes = padded.lanes();
    let sources: &[usize] = match root.opcode {
        opcode if opcode.is_undef_or_poison() => &[],
        Load => &[],
        Freeze | Insert | InsertVectorElt | SextInreg | Abs | Bswap | Bitreverse | Ctlz | Ctpop
        | Fneg | Fabs | Fsqrt | Fceil | Ffloor | Frint | Fnearbyint | Fcanonicalize
        | IntrinsicTrunc | IntrinsicRound | IntrinsicRoundeven
            if index == 0 =>
        {
            &[1]
        }
        Sext | Zext | Anyext | Trunc | Fpext | Fptrunc | Fptosi | Fptoui | FptosiSat
        | FptouiSat | Sitofp | Uitofp => &[1],
        Add | Sub | Mul | And | Or | Xor | Shl | Lshr | Ashr | Smin | Smax | Umin | Umax
        | Saddsat | Ssubsat | Uaddsat | Usubsat => &[1, 2],
        Fcopysign if e.ty(root.reg(2)) == e.ty(root.result()) => &[1, 2],
        Fadd | Fsub | Fmul | Fdiv | StrictFadd | StrictFsub | StrictFmul => &[1, 2],
        Fminnum | Fmaxnum | FminnumIeee | FmaxnumIeee | Fminimum | Fmaximum | Fminimumnum
        | Fmaximumnum => &[1, 2],
        Fma | StrictFma | Fshl | Fshr => &[1, 2, 3],
        Icmp | Fcmp if index == 1 => &[2, 3],

        Select => {
            require(e.ty(root.reg(1)).is_scalar())?;
            if index == 1 {
                require(e.ty(root.result()).same_shape(padded))?;
                root.draft.set_reg(1, lower::splat_by_shuffle(e, padded, root.reg(1)));
                return Some(Changed);
            }
            &[2, 3]
        }
        Store | Extract | ExtractVectorElt => {
            require(index == usize::from(root.opcode != Store))?;
            root.pad_source(e, index, lanes);
            return Some(Changed);
        }
        Phi => {
            root.for_incoming(e, |e, root, position| root.pad_source(e, position, lanes));
            root.build_after_phis(e);
            &[]
        }
        Bitcast => {
            let source = e.ty(root.reg(1));
            require(index == 0 && source.is_vector())?;
            require(padded.bits().is_multiple_of(source.element_bits()))?;
            root.pad_source(e, 1, padded.bits() / source.element_bits());
            &[]
        }
        BuildVector => {
            let mut elements: Vec<Reg> = root.sources().collect();
            elements.resize_with(lanes as usize, || unused_lanes(e, padded.element()));
            let vector = e.op(BuildVector, padded, &elements);
            drop_padding(e, root.result(), vector);
            return Some(Replaced);
        }
        ShuffleVector => return shuffles::lengthen(e, root, index, lanes),
        _ => return reductions::pad(e, root, padded),
    };
    for &position in sources {
        root.pad_source(e, position, lanes);
    }
    root.pad_result(e, lanes);
    Some(Changed)
}

pub fn fewer_elements(e: &mut Editor, root: &mut Root, index: usize, piece: Ty) -> Applied {
    let result = root.reg(0);
    match root.opcode {
        Load | Store => return memory::in_parts(e, root, piece),
        ExtractVectorElt | InsertVectorElt => return one_lane(e, root, piece),
        ShuffleVector if index == 0 => return shuffles::halve(e, root),
        opcode if reductions::combining(opcode).is_some() => {
            return reductions::split(e, root, piece);
        }
        UnmergeValues => unmerge_in_pieces(e, root, index, piece)?,
        ConcatVectors => {
            let source = e.ty(root.reg(1));
            require(index == 1 && piece.is_vector())?;
            require(e.ty(result).lanes().is_multiple_of(piece.lanes()))?;
            let elements: Vec<Reg> =
                root.sources().flat_map(|it| e.unmerge(source.element(), it)).collect();
            let pieces = regroup(e, &elements, piece.lanes());
            e.merge(result, &pieces);
        }
        Phi => {
            let pieces = split_phi(e, root, piece);
            join(e, result, &pieces);
        }
        BuildVector => {
            require(piece.is_vector() && e.ty(result).lanes().is_multiple_of(piece.lanes()))?;
            let pieces = regroup(e, &root.sources().collect::<Vec<_>>(), piece.lanes());
            e.merge(result, &pieces);
        }
        Bitcast => {
            let source = e.ty(root.reg(1));
            require(index == 0 && source.is_vector())?;
            require(piece.bits().is_multiple_of(source.element_bits()))?;
            let part = source.with_lanes(piece.bits() / source.element_bits());
            let unit = if part.is_vector() {
                common_part(common_part(source, part), e.ty(result))
            } else {
                part
            };
            let parts = cut_to(e, root.reg(1), unit);
            require(unit == part)?;
            let pieces: Vec<Reg> = parts.into_iter().map(|it| e.bitcast(piece, it)).collect();
            e.merge(result, &pieces);
        }
        opcode if is_split_by_lanes(opcode, e.release) => lane_wise(e, root, piece.lanes())?,
        _ => return None,
    }
    Some(Replaced)
}

/// Those that do not work on each lane alone are not, and nor are some that LLVM has left out.
fn is_split_by_lanes(opcode: Opcode, release: Release) -> bool {
    match opcode {
        TruncSsatS | TruncSsatU | TruncUsatU => release.lowers_more_operations(),
        Extract | Insert | MergeValues | BuildVectorTrunc | ShuffleVector | VectorCompress
        | ExtractSubvector | InsertSubvector | SplatVector | StepVector | ScalarToVector => false,
        ConstantFoldBarrier | Ptrmask | Scmp | Ucmp | Sbfx | Ubfx | Abds | Abdu | Fsincos
        | Uavgfloor | Uavgceil | Savgfloor | Savgceil | Clmul | Clmulh | Clmulr => false,
        Smulfix | Umulfix | Smulfixsat | Umulfixsat | Sdivfix | Udivfix | Sdivfixsat
        | Udivfixsat => false,
        StrictFdiv | StrictFrem | StrictFsqrt | StrictFcmp | StrictFcmps => false,
        _ => !opcode.has(Traits::LOADS | Traits::STORES | Traits::HINT | Traits::AARCH64),
    }
}

/// Takes the vector apart into pieces, and then each of those into its share of the results.
fn unmerge_in_pieces(e: &mut Editor, root: &Root, index: usize, piece: Ty) -> Option<()> {
    let (part, source) = (e.ty(root.result()), root.sources().next()?);
    require(index == 1 && piece != part && piece.bits().is_multiple_of(part.bits()))?;
    require(e.ty(source).bits().is_multiple_of(piece.bits()))?;
    let results: Vec<Dst> = root.results().map(Dst::Reg).collect();
    let shares = results.chunks((piece.bits() / part.bits()) as usize);
    for (piece, share) in e.unmerge(piece, source).into_iter().zip(shares) {
        e.build_anew(UnmergeValues, share, &[piece.into()], Flags::NONE);
    }
    Some(())
}

/// The same operation on each piece. What is no vector, such as a predicate, goes to all of them.
fn lane_wise(e: &mut Editor, root: &Root, lanes: u32) -> Option<()> {
    let ty = Some(e.ty(root.result())).filter(|ty| ty.is_vector())?;
    let operands = &root.operands[root.result_count()..];
    let cut = |operand: &Operand| {
        let vector = operand.as_reg().filter(|&reg| e.ty(reg).is_vector())?;
        Some(split_lanes(e, vector, lanes))
    };
    let cut: Vec<Option<Vec<Reg>>> = operands.iter().map(cut).collect();
    let mut built = Vec::new();
    for (index, piece) in part_types(ty, ty.with_lanes(lanes)).enumerate() {
        let results: Vec<Dst> =
            root.results().map(|it| e.ty(it).with_lanes(piece.lanes()).into()).collect();
        let pick = |(whole, cut): (&Operand, &Option<Vec<Reg>>)| match cut {
            Some(pieces) => pieces.get(index).map(|&piece| piece.into()),
            None => Some(whole.clone()),
        };
        let operands: Vec<Operand> = operands.iter().zip(&cut).map(pick).collect::<Option<_>>()?;
        built.push(e.build(root.opcode, &results, &operands, root.flags));
    }
    for (position, result) in root.results().enumerate() {
        let pieces: Vec<Reg> = built.iter().map(|&id| e[id].reg(position)).collect();
        join(e, result, &pieces);
    }
    Some(())
}

/// A phi for each part of a scalar or piece of a vector. Building goes on after the phis.
pub fn split_phi(e: &mut Editor, root: &mut Root, part: Ty) -> Vec<Reg> {
    let ty = e.ty(root.result());
    let mut incoming = Vec::new();
    root.for_incoming(e, |e, root, position| {
        incoming.push(match ty.is_vector() {
            true => split_lanes(e, root.reg(position), part.lanes()),
            false => split_evenly(e, root.reg(position), part),
        });
    });
    e.move_to(e.before(root.id));
    let phi = |(index, ty): (usize, Ty)| {
        let pairs = incoming.iter().zip(root.blocks());
        let operands: Vec<_> =
            pairs.flat_map(|(parts, block)| [parts[index].into(), Operand::Block(block)]).collect();
        e.value(Phi, ty.into(), &operands, Flags::NONE)
    };
    let phis = part_types(ty, part).enumerate().map(phi).collect();
    root.build_after_phis(e);
    phis
}

/// Reads or writes a lane in the piece that holds it, if the index says which that is.
fn one_lane(e: &mut Editor, root: &Root, piece: Ty) -> Applied {
    let [result, vector, element] = root.regs();
    let (ty, index) = (e.ty(vector), root.sources().last()?);
    let Some(lane) = e.constant(index).map(|it| it.at_most(ty.lanes())) else {
        return lower::lane_through_stack(e, root);
    };
    let inserts = root.opcode == InsertVectorElt;
    let which = (lane / piece.lanes()) as usize;
    if lane == ty.lanes() {
        e.op(e.config.padding.opcode(), result, &[]);
    } else if piece.is_vector() {
        let unit = common_part(common_part(ty, piece), ty);
        let units = cut_to(e, vector, unit);
        let mut pieces = cover(e, (&units, unit), ty, piece, Anyext);
        let index = e.iconst(e.ty(index), (lane % piece.lanes()).into());
        if inserts {
            pieces[which] = e.insert_element(piece, pieces[which], element, index);
            join_covering(e, result, &pieces);
        } else {
            e.extract_element(result, pieces[which], index);
        }
    } else {
        let mut elements = split_evenly(e, vector, piece);
        if inserts {
            elements[which] = element;
            e.merge(result, &elements);
        } else {
            e.copy(result, elements[which]);
        }
    }
    Some(Replaced)
}
