//! The instructions that move lanes about without computing.

use super::names::{Arrangement, number};
use super::{Decoded, Outputs, scalar, split};
use crate::semantics::machine::Machine;
use crate::semantics::term::Term;

impl<'t> Machine<'t> {
    pub(super) fn move_lanes(&mut self, decoded: &Decoded<'_, 't>) -> Outputs<'t> {
        let Some((arrangement, rest)) = Arrangement::read(decoded.form) else {
            return self.move_one_lane(decoded);
        };
        let (count, width) = (arrangement.lanes as usize, arrangement.width);
        let all = || decoded.regs.iter().flat_map(|&it| split(it, width)).collect::<Vec<_>>();
        let (head, regs) = (decoded.head, &decoded.regs[..]);
        Some(vec![match (head, rest, regs) {
            ("DUP", "gpr", &[value]) => vec![value.zext(width); count],
            ("DUP", "lane", &[vector]) => vec![self.lane(decoded, 0, vector, width)?; count],
            ("EXT", "", [_, _]) => {
                let start = self.field(decoded, 0, arrangement.lanes)? as usize;
                all().get(start..start + count)?.to_vec()
            }
            ("REV16" | "REV32" | "REV64", "", [_]) => {
                let group = (number(&head[3..])?.0 / width).max(1) as usize;
                all().chunks(group).flat_map(|it| it.iter().rev().copied()).collect()
            }
            ("TBL", _, &[table, indices]) | ("TBX", _, &[_, table, indices]) => {
                let old = if head == "TBX" { regs[0] } else { indices.like(0) };
                let (table, lanes) =
                    (split(table, 8), split(indices, 8).into_iter().zip(split(old, 8)));
                lanes.map(|(index, otherwise)| look_up(&table, index, otherwise)).collect()
            }
            (_, "", &[a, b]) => permute(head, &split(a, width), &split(b, width))?,
            _ => return None,
        }])
    }

    fn move_one_lane(&mut self, decoded: &Decoded<'_, 't>) -> Outputs<'t> {
        let (width, rest) = number(decoded.form.trim_start_matches('v').strip_prefix('i')?)?;
        let (vector, element) = match (decoded.head, rest, &decoded.regs[..]) {
            ("DUP" | "UMOV" | "SMOV", _, &[vector]) => {
                self.require_encoding(!rest.ends_with("_idx0") || decoded.imms == [0]);
                let lane = self.lane(decoded, 0, vector, width)?;
                return scalar(lane.extend(*decoded.widths.first()?, decoded.head == "SMOV"));
            }
            ("INS", "gpr", &[vector, value]) => (vector, value.zext(width)),
            ("INS", "lane", &[vector, other]) => (vector, self.lane(decoded, 1, other, width)?),
            _ => return None,
        };
        let mut lanes = split(vector, width);
        let index = self.field(decoded, 0, lanes.len() as u32)?;
        lanes[index as usize] = element;
        Some(vec![lanes])
    }

    /// The lane that the immediate at `position` names.
    fn lane(
        &mut self,
        decoded: &Decoded,
        position: usize,
        vector: Term<'t>,
        width: u32,
    ) -> Option<Term<'t>> {
        Some(vector.extract(width * self.field(decoded, position, vector.width() / width)?, width))
    }
}

fn permute<'t>(name: &str, a: &[Term<'t>], b: &[Term<'t>]) -> Option<Vec<Term<'t>>> {
    let (stem, part) = name.split_at_checked(3)?;
    let second = ["1", "2"].iter().position(|it| *it == part)?;
    let pairs = a.iter().zip(b).map(|(&a, &b)| [a, b]);
    Some(match stem {
        "ZIP" => pairs.skip(second * a.len() / 2).take(a.len() / 2).flatten().collect(),
        "TRN" => pairs.skip(second).step_by(2).flatten().collect(),
        "UZP" => a.iter().chain(b).copied().skip(second).step_by(2).collect(),
        _ => return None,
    })
}

/// The entry at `index`, or `otherwise` past the end.
pub fn look_up<'t>(table: &[Term<'t>], index: Term<'t>, otherwise: Term<'t>) -> Term<'t> {
    let pick = |others, (&entry, at)| index.equals(index.like(at)).pick(entry, others);
    table.iter().zip(0..).fold(otherwise, pick)
}
