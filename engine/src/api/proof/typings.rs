//! The types at which a sketch is tried.

use gisel_mir::analysis::verify_meaning;
use gisel_mir::mir::ty::{BF16, F16, F32, F64, F128, I1, I8, I32, I64, P0, V2F32, V2I32};
use gisel_mir::mir::{Opcode, Ty};
use gisel_mir::num::FloatFormat;
use gisel_mir::text::parse_function_for;
use rustc_hash::FxHashMap;

use super::drawing::{Paper, draw};
use super::sketch::{Origin, Sketch};

pub const WIDTHS: [u32; 21] =
    [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 24, 32, 33, 64, 128];

/// The more types are independent, the fewer widths each can be mixed from.
const MIXED_WIDTHS: [&[u32]; 5] =
    [&WIDTHS, &[1, 2, 3, 4, 8, 16, 32, 64], &[1, 2, 3, 8, 32], &[1, 3, 8], &[2, 8]];

/// How many types the search for one typing may try.
const FUEL: u32 = 2000;

#[derive(Clone)]
pub struct Typing {
    /// By value.
    pub types: Vec<Ty>,
    /// The types that may differ, each with a register that has it. The one that matters most is first.
    pub free: Vec<FreeType>,
    /// Whether its types vary apart. Otherwise all follow from one, as plainly as they can.
    pub is_mixed: bool,
}

#[derive(Clone, Debug)]
pub struct FreeType {
    pub register: String,
    pub ty: Ty,
    pub is_integer: bool,
    pub is_condition: bool,
}

/// What the values of one type are for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    /// They are only moved about.
    Any,
    IntegerOrPointer,
    Integer,
    Float,
    Condition,
    Index,
    Pointer,
}

struct Group {
    first: usize,
    role: Role,
    fixed: Option<Ty>,
}

/// Finds typings, and remembers which instructions are valid.
pub struct Typist<'a> {
    paper: Paper<'a>,
    /// The types that the user picked, if any.
    picked: &'a [Ty],
    validity: FxHashMap<(Opcode, String), bool>,
}

struct Groups<'s> {
    sketch: &'s Sketch,
    all: Vec<Group>,
    /// By value. One that no instruction reads has none.
    of_value: Vec<Option<usize>>,
}

impl<'a> Typist<'a> {
    pub fn new(paper: Paper<'a>, picked: &'a [Ty]) -> Self {
        Self { paper, picked, validity: FxHashMap::default() }
    }

    /// One typing for each width, float format and kind of vector or pointer, smallest first.
    pub fn plain(&mut self, sketch: &Sketch) -> Vec<Typing> {
        let groups = Groups::of(sketch);
        let found = self.plain_choices(&groups);
        self.sorted(&groups, found, false)
    }

    /// The other ways to combine those types, from as many widths as give about `most` of them.
    pub fn mixed(&mut self, sketch: &Sketch, most: usize) -> Vec<Typing> {
        let groups = Groups::of(sketch);
        let plain = self.plain_choices(&groups);
        let menus = MIXED_WIDTHS.map(|widths| self.menus(&groups, &plain, widths));
        let is_small = |menus: &&Vec<Vec<Ty>>| {
            let scalars = menus.iter().map(|menu| menu.iter().filter(|it| it.is_scalar()).count());
            scalars.fold(1usize, |product, count| product.saturating_mul(count.max(1))) <= most
        };
        let mut found = Vec::new();
        if let Some(menus) = menus.iter().find(is_small) {
            self.extend(&groups, menus, &mut Vec::new(), &mut u32::MAX.clone(), &mut |choice| {
                found.extend((!plain.iter().any(|it| it == choice)).then(|| choice.to_vec()));
                found.len() >= 2 * most
            });
        }
        self.sorted(&groups, found, true)
    }

    fn plain_choices(&mut self, groups: &Groups) -> Vec<Vec<Ty>> {
        let others =
            [F16, BF16, F32, F64, F128, P0, V2I32, Ty::vector(3, I8), V2F32, Ty::vector(3, F16)];
        let has_bfloats = self.paper.release.has_typed_scalars();
        let usual = WIDTHS.map(Ty::integer).into_iter().chain(others);
        let has_floats = groups.all.iter().any(|it| matches!(it.role, Role::Any | Role::Float));
        let is_apt =
            |it: &Ty| !it.holds_floats() || has_floats && (has_bfloats || !it.holds_bfloats());
        let bases: Vec<_> = match self.picked {
            [] => usual.filter(is_apt).collect(),
            picked => picked.to_vec(),
        };
        let mut found: Vec<Vec<Ty>> = Vec::new();
        for base in bases {
            let spelled = |ty: Ty| ty.in_release(self.paper.release);
            let menu = |group: &Group| group.near(base).into_iter().map(spelled).collect();
            let menus: Vec<_> = groups.all.iter().map(menu).collect();
            self.extend(groups, &menus, &mut Vec::new(), &mut FUEL.clone(), &mut |choice| {
                found.extend((!found.iter().any(|it| it == choice)).then(|| choice.to_vec()));
                true
            });
        }
        found
    }

    fn menus(&self, groups: &Groups, plain: &[Vec<Ty>], widths: &[u32]) -> Vec<Vec<Ty>> {
        let menu = |(index, group): (usize, &Group)| {
            let mut seen: Vec<_> = plain.iter().map(|choice| choice[index]).collect();
            let is_free = group.fixed.is_none() && seen.iter().any(|it| it.is_scalar());
            match group.role {
                Role::Any | Role::IntegerOrPointer | Role::Integer
                    if is_free && self.picked.is_empty() =>
                {
                    seen.retain(|it| !it.is_scalar());
                    seen.extend(widths.iter().map(|&bits| Ty::integer(bits)));
                }
                Role::Condition if is_free => seen.push(I32),
                _ => {}
            }
            let mut menu = Vec::new();
            for ty in seen.into_iter().map(|it| it.in_release(self.paper.release)) {
                menu.extend((!menu.contains(&ty)).then_some(ty));
            }
            menu
        };
        groups.all.iter().enumerate().map(menu).collect()
    }

    /// Completes `choice` in each way that is valid, until `is_enough` says so of one.
    fn extend(
        &mut self,
        groups: &Groups,
        menus: &[Vec<Ty>],
        choice: &mut Vec<Ty>,
        fuel: &mut u32,
        is_enough: &mut dyn FnMut(&[Ty]) -> bool,
    ) -> bool {
        let group = choice.len();
        let Some(menu) = menus.get(group) else { return is_enough(choice) };
        for &ty in menu {
            *fuel = fuel.saturating_sub(1);
            choice.push(ty);
            let is_valid = groups.completed_by(group).all(|it| self.is_valid(groups, it, choice));
            let is_done = is_valid && self.extend(groups, menus, choice, fuel, is_enough);
            choice.pop();
            if is_done || *fuel == 0 {
                return true;
            }
        }
        false
    }

    fn is_valid(&mut self, groups: &Groups, inst: usize, choice: &[Ty]) -> bool {
        let (outline, types) = (&groups.sketch.insts[inst], groups.types(choice));
        let own: Vec<_> = outline.values().map(|value| types[value]).collect();
        let paper = self.paper;
        *self.validity.entry((outline.opcode, format!("{own:?}"))).or_insert_with(|| {
            let mut alone = Sketch { insts: vec![outline.clone()], ..groups.sketch.clone() };
            alone.values.iter_mut().for_each(|it| it.origin = Origin::Input(Vec::new()));
            let function = parse_function_for(paper.release, &draw(&alone, &types, paper).mir);
            function.is_ok_and(|f| f.insts().all(|id| verify_meaning(&f, &f[id]).is_ok()))
        })
    }

    fn sorted(&self, groups: &Groups, mut found: Vec<Vec<Ty>>, is_mixed: bool) -> Vec<Typing> {
        let order = groups.by_importance();
        found.sort_by_cached_key(|choice| {
            let is_odd = |it: &&Ty| it.is_vector() || it.holds_pointers();
            let main = choice[order[0]];
            let sizes = (main.bits(), choice.iter().map(|it| it.bits()).sum::<u32>());
            (
                choice.iter().filter(is_odd).count(),
                if is_mixed { (sizes.1, sizes.0) } else { sizes },
            )
        });
        let typing = |choice: Vec<Ty>| {
            let free = order.iter().map(|&index| FreeType {
                register: groups.sketch.values[groups.all[index].first].name.clone(),
                ty: choice[index],
                is_integer: groups.all[index].role <= Role::Integer,
                is_condition: groups.all[index].role == Role::Condition,
            });
            Typing { types: groups.types(&choice), free: free.collect(), is_mixed }
        };
        found.into_iter().map(typing).collect()
    }
}

impl Typing {
    pub fn main(&self) -> Ty {
        self.free.first().map_or(Ty::NONE, |it| it.ty)
    }

    /// One with a single type, which stands for whatever others its input has.
    pub fn of(ty: Ty) -> Self {
        let free =
            vec![FreeType { register: String::new(), ty, is_integer: false, is_condition: false }];
        Self { types: Vec::new(), free, is_mixed: false }
    }
}

impl<'s> Groups<'s> {
    fn of(sketch: &'s Sketch) -> Self {
        let mut leaders: Vec<_> = (0..sketch.values.len()).collect();
        for inst in &sketch.insts {
            for (value, index) in inst.typed_values() {
                let alike = inst.typed_values().filter(|it| it.1 == index);
                let (old, new) = (leaders[value], alike.map(|it| leaders[it.0]).next());
                leaders.iter_mut().filter(|it| **it == old).for_each(|it| *it = new.unwrap_or(old));
            }
        }
        let (mut all, mut of_value) = (Vec::<Group>::new(), vec![None; leaders.len()]);
        for inst in &sketch.insts {
            for (value, index) in inst.typed_values() {
                let known = all.iter().position(|it| leaders[it.first] == leaders[value]);
                all.extend(known.is_none().then_some(Group {
                    first: value,
                    role: Role::Any,
                    fixed: None,
                }));
                let group = known.unwrap_or(all.len() - 1);
                let is_float = sketch.values[value].origin == Origin::Constant { is_float: true };
                let role = if is_float { Role::Float } else { role_of(inst.opcode, index) };
                all[group].role = all[group].role.max(role);
                all[group].fixed = all[group].fixed.or(sketch.values[value].ty);
                of_value[value] = Some(group);
            }
        }
        Self { sketch, all, of_value }
    }

    /// The instructions whose types are all known once `group` has one.
    fn completed_by(&self, group: usize) -> impl Iterator<Item = usize> {
        let last = |inst: usize| self.sketch.insts[inst].values().map(|it| self.of_value[it]).max();
        (0..self.sketch.insts.len()).filter(move |&inst| last(inst) == Some(Some(group)))
    }

    fn types(&self, choice: &[Ty]) -> Vec<Ty> {
        let ty = |group: &Option<usize>| choice.get((*group)?).copied();
        self.of_value.iter().map(|group| ty(group).unwrap_or(I32)).collect()
    }

    /// Conditions, indices and addresses say little of which case it is, and so come last.
    fn by_importance(&self) -> Vec<usize> {
        let mut order: Vec<_> = (0..self.all.len()).collect();
        order.sort_by_key(|&it| (self.all[it].role > Role::Float, self.all[it].fixed.is_some()));
        order
    }
}

impl Group {
    /// What it may be in the plain typing for `base`, best first.
    fn near(&self, base: Ty) -> Vec<Ty> {
        let is_float =
            base.float_format().is_some() && !base.holds_integers() && !base.holds_pointers();
        let own = match (self.fixed, self.role) {
            (Some(fixed), _) => return vec![fixed],
            (_, Role::Condition) => return vec![base.with_element(I1), I1],
            (_, Role::Index) => return vec![base.with_element(I64), I64],
            (_, Role::Pointer) => return vec![base.with_element(P0), P0],
            (_, Role::Any) => base,
            (_, Role::IntegerOrPointer) if base.holds_pointers() => base,
            (_, Role::IntegerOrPointer | Role::Integer) => base.as_integers(),
            (_, Role::Float) if base.holds_floats() => base,
            (_, Role::Float) if is_float => base.as_floats(),
            (_, Role::Float) => base.with_element(F32),
        };
        let (bits, lanes) = (own.element_bits(), own.lanes());
        let widths = [2 * bits, bits / 2, 3 * bits, bits / 3].into_iter().filter(|&it| it > 0);
        let resized = widths.map(|bits| own.with_element_bits(bits));
        let halves = Ty::vector(2, Ty::integer((own.bits() / 2).max(1)));
        let reshaped =
            [own.element()].into_iter().chain((2..=8).map(|times| own.with_lanes(times * lanes)));
        let recast = [halves, Ty::integer(own.bits())];
        let mut near: Vec<_> =
            [own].into_iter().chain(resized).chain(reshaped).chain(recast).collect();
        if self.role == Role::Float {
            near.retain(|it| FloatFormat::of_width(it.element_bits()).is_some());
            near.iter_mut().filter(|it| !it.holds_floats()).for_each(|it| *it = it.as_floats());
        }
        near
    }
}

/// The verifier lets a condition or an index have any width, but people mean the usual ones.
fn role_of(opcode: Opcode, index: usize) -> Role {
    use Opcode::*;
    match (opcode, index) {
        _ if opcode.float_types().contains(&index) => Role::Float,
        (Fconstant, _) => Role::Float,
        (Icmp | Fcmp | IsFpclass | Brcond, 0) | (Select, 1) => Role::Condition,
        (Uaddo | Saddo | Usubo | Ssubo | Umulo | Smulo | Uadde | Sadde | Usube | Ssube, 1) => {
            Role::Condition
        }
        (PtrAdd | Ptrmask | Inttoptr, 0) | (Ptrtoint | Load | Sextload | Zextload | Store, 1) => {
            Role::Pointer
        }
        (PtrAdd | Ptrmask, 1) | (ExtractVectorElt | InsertVectorElt, 2) => Role::Index,
        (Copy | Freeze | Select | ImplicitDef | Poison | Load | Store | Bitcast, _) => Role::Any,
        (BuildVector | ConcatVectors | UnmergeValues | ShuffleVector, _) => Role::Any,
        (ExtractVectorElt | InsertVectorElt, _) => Role::Any,
        (Icmp | Constant, _) => Role::IntegerOrPointer,
        _ => Role::Integer,
    }
}
