//! IR types, and where AArch64 puts them in memory.

use std::sync::Arc;

use super::Outline;
use crate::limits;
use crate::mir::{Name, Ty};
use crate::num::FloatFormat;
use crate::text::{Cursor, Parsed};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    Int(u32),
    Float(FloatFormat),
    /// With its address space.
    Pointer(u32),
    Vector {
        lanes: u32,
        is_scalable: bool,
        element: Arc<Type>,
    },
    Array(u64, Arc<Type>),
    Struct(Arc<Struct>),
    /// With its result.
    Function(Arc<Type>, Arc<Parameters>),
    /// `metadata`, `label`, `token`, an opaque struct, or a type of another target.
    Other(Name),
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Parameters {
    pub types: Vec<Type>,
    pub is_variadic: bool,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Struct {
    /// Each with its offset.
    fields: Vec<(Type, u64)>,
    leaf_count: u64,
    depth: usize,
    size: u64,
    align: u64,
}

impl Type {
    pub fn structure(types: Vec<Type>, is_packed: bool) -> Self {
        let mut layout = Struct { fields: Vec::new(), leaf_count: 0, depth: 1, size: 0, align: 1 };
        for field in types {
            let align = if is_packed { 1 } else { field.align() };
            let offset = aligned(layout.size, align);
            layout.size = offset.saturating_add(field.size());
            layout.align = layout.align.max(align);
            layout.leaf_count = layout.leaf_count.saturating_add(field.leaf_count());
            layout.depth = layout.depth.max(field.depth() + 1);
            layout.fields.push((field, offset));
        }
        layout.size = aligned(layout.size, layout.align);
        Self::Struct(Arc::new(layout))
    }

    /// The type of the one register that holds it, or [`Ty::NONE`].
    pub fn ty(&self) -> Ty {
        match self {
            Self::Int(bits) => Ty::integer(*bits),
            Self::Float(format) => Ty::float(*format),
            Self::Pointer(space) => {
                Ty::pointer(*space, if matches!(space, 270 | 271) { 32 } else { 64 })
            }
            Self::Vector { lanes, is_scalable: true, element } => {
                Ty::scalable_vector(*lanes, element.ty())
            }
            Self::Vector { lanes, element, .. } => Ty::vector(*lanes, element.ty()),
            _ => Ty::NONE,
        }
    }

    pub fn is_aggregate(&self) -> bool {
        matches!(self, Self::Array(..) | Self::Struct(_))
    }

    /// The type of one lane, or the type itself if it is no vector.
    pub fn element(&self) -> &Self {
        if let Self::Vector { element, .. } = self { element } else { self }
    }

    /// A field, element or lane, with its offset.
    pub fn member(&self, index: u64) -> Option<(&Self, u64)> {
        let (length, element) = match self {
            Self::Struct(layout) => {
                return layout.fields.get(usize::try_from(index).ok()?).map(|it| (&it.0, it.1));
            }
            Self::Array(length, element) => (*length, element),
            Self::Vector { lanes, element, .. } => ((*lanes).into(), element),
            _ => return None,
        };
        (index < length).then(|| (&**element, index.wrapping_mul(element.size())))
    }

    /// How many scalars and vectors it holds, counting an empty member as one.
    pub fn leaf_count(&self) -> u64 {
        match self {
            Self::Array(length, element) => length.saturating_mul(element.leaf_count()).max(1),
            Self::Struct(layout) => layout.leaf_count.max(1),
            _ => 1,
        }
    }

    fn depth(&self) -> usize {
        match self {
            Self::Array(_, inner) | Self::Function(inner, _) => inner.depth() + 1,
            Self::Struct(layout) => layout.depth,
            _ => 0,
        }
    }

    /// The scalars and vectors in it, each with its offset.
    pub fn leaves(&self) -> Vec<(&Self, u64)> {
        let (mut leaves, mut pending) = (Vec::new(), vec![(self, 0u64)]);
        while let Some((ty, start)) = pending.pop() {
            if ty.is_aggregate() {
                let members = (0..).map_while(|index| ty.member(index));
                pending
                    .extend(members.map(|(member, offset)| (member, start.wrapping_add(offset))));
            } else if *ty != Self::Void {
                leaves.push((ty, start));
            }
        }
        leaves.reverse();
        leaves
    }

    pub fn is_sized(&self) -> bool {
        !matches!(self, Self::Void | Self::Function(..) | Self::Other(_))
    }

    /// The bytes from one element of an array of it to the next.
    pub fn size(&self) -> u64 {
        match self {
            Self::Array(length, element) => length.saturating_mul(element.size()),
            Self::Struct(layout) => layout.size,
            _ => aligned(self.ty().bytes().into(), self.align()),
        }
    }

    pub fn align(&self) -> u64 {
        let natural = u64::from(self.ty().bytes()).next_power_of_two();
        match self {
            Self::Array(_, element) => element.align(),
            Self::Struct(layout) => layout.align,
            Self::Int(_) => natural.min(16),
            _ => natural,
        }
    }
}

/// As IR writes it, but for a struct's fields.
impl std::fmt::Display for Type {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Void => f.write_str("void"),
            Self::Int(bits) => write!(f, "i{bits}"),
            Self::Float(format) => f.write_str(format.name()),
            Self::Pointer(0) => f.write_str("ptr"),
            Self::Pointer(space) => write!(f, "ptr addrspace({space})"),
            Self::Vector { lanes, element, .. } => write!(f, "<{lanes} x {element}>"),
            Self::Array(length, element) => write!(f, "[{length} x {element}]"),
            Self::Struct(layout) => write!(f, "a struct of {} fields", layout.fields.len()),
            Self::Function(result, _) => write!(f, "{result} (…)"),
            Self::Other(name) => f.write_str(name),
        }
    }
}

fn aligned(offset: u64, align: u64) -> u64 {
    offset.checked_next_multiple_of(align).unwrap_or(u64::MAX)
}

impl<'a> Outline<'a> {
    pub fn parse_type(&self, cursor: &mut Cursor<'a>) -> Parsed<Type> {
        self.nested_type(cursor, 0)
    }

    /// Reads each named type, to find the first that is wrong.
    pub fn check_types(&self) -> Parsed<()> {
        let mut definitions: Vec<_> = self.type_definitions.values().collect();
        definitions.sort_by_key(|range| range.start);
        definitions.into_iter().try_for_each(|definition| {
            let mut cursor = self.cursor(definition);
            self.parse_type(&mut cursor)?;
            if cursor.is_done() { Ok(()) } else { cursor.expected("the end of the type") }
        })
    }

    /// Whether a type starts at the cursor, as opposed to an attribute or a keyword.
    pub fn is_at_type(cursor: &Cursor) -> bool {
        let word = cursor.peek_word();
        matches!(cursor.peek(), b'%' | b'[' | b'{' | b'<')
            || word == "ptr"
            || simple_type(word.split('-').next().unwrap_or(word)).is_some()
    }

    fn nested_type(&self, cursor: &mut Cursor<'a>, depth: usize) -> Parsed<Type> {
        let mut ty = self.base_type(cursor, depth)?;
        for depth in depth + 1.. {
            let mut ahead = *cursor;
            let space = address_space(&mut ahead)?;
            if ahead.eat(b'*') {
                // A pointer as written before LLVM 15.
                (*cursor, ty) = (ahead, Type::Pointer(space));
            } else if !matches!(ty, Type::Function(..)) && cursor.peek() == b'(' {
                cursor.advance(1);
                let (types, is_variadic) = self.type_list(cursor, b')', depth)?;
                ty = Type::Function(Arc::new(ty), Arc::new(Parameters { types, is_variadic }));
            } else {
                break;
            }
        }
        Ok(ty)
    }

    fn base_type(&self, cursor: &mut Cursor<'a>, depth: usize) -> Parsed<Type> {
        let start = *cursor;
        if depth > limits::NESTING {
            return too_deep(&start);
        }
        if cursor.eat(b'%') {
            let name = cursor.name()?;
            // Only behind a pointer may a struct mention itself, and there its layout is not needed.
            let is_pointee = cursor.peek() == b'*' || cursor.peek_word() == "addrspace";
            return if is_pointee { Ok(Type::Void) } else { self.named_type(name, &start, depth) };
        }
        if cursor.eat(b'{') {
            return Ok(Type::structure(self.type_list(cursor, b'}', depth)?.0, false));
        }
        if cursor.eat(b'[') {
            let length = cursor.number()?;
            cursor.expect_word("x")?;
            let element = Arc::new(self.member_type(cursor, depth)?);
            return cursor.expect(b']').map(|()| Type::Array(length, element));
        }
        if cursor.eat(b'<') {
            let ty = if cursor.eat(b'{') {
                Type::structure(self.type_list(cursor, b'}', depth)?.0, true)
            } else {
                self.vector_type(cursor, depth)?
            };
            return cursor.expect(b'>').map(|()| ty);
        }
        if cursor.eat_word("ptr") {
            return address_space(cursor).map(Type::Pointer);
        }
        // The name of an integer type ends with its digits, so that `i16-1` is a type and a value.
        let word = cursor.peek_word();
        let word =
            if word.starts_with('i') { word.split('-').next().unwrap_or(word) } else { word };
        match simple_type(word).inspect(|_| cursor.advance(word.len())) {
            Some(Type::Int(bits)) => crate::text::parse::scalar_width(&start, bits).map(Type::Int),
            Some(Type::Other(name)) if name == "target" => {
                cursor.skip_item().map(|()| Type::Other(name))
            }
            Some(ty) => Ok(ty),
            None => start.expected("a type"),
        }
    }

    fn member_type(&self, cursor: &mut Cursor<'a>, depth: usize) -> Parsed<Type> {
        let start = *cursor;
        match self.nested_type(cursor, depth + 1)? {
            Type::Void | Type::Function(..) => start.expected("a type that values can have"),
            ty => Ok(ty),
        }
    }

    fn vector_type(&self, cursor: &mut Cursor<'a>, depth: usize) -> Parsed<Type> {
        let is_scalable = cursor.eat_word("vscale") && cursor.eat_word("x");
        let start = *cursor;
        let lanes = cursor.number()?;
        if !(1..=limits::LANES).contains(&lanes) {
            return start.fail(format!("a vector has from 1 lane to a limit of {}", limits::LANES));
        }
        cursor.expect_word("x")?;
        let start = *cursor;
        match self.nested_type(cursor, depth + 1)? {
            element @ (Type::Int(_) | Type::Float(_) | Type::Pointer(_)) => {
                Ok(Type::Vector { lanes, is_scalable, element: Arc::new(element) })
            }
            _ => start.expected("an integer, float or pointer type"),
        }
    }

    /// The types up to `close`, and whether `...` ends them.
    fn type_list(
        &self,
        cursor: &mut Cursor<'a>,
        close: u8,
        depth: usize,
    ) -> Parsed<(Vec<Type>, bool)> {
        let (mut types, mut is_open) = (Vec::new(), false);
        while !cursor.eat(close) {
            is_open = cursor.eat_str("...");
            if !is_open {
                types.push(self.member_type(cursor, depth)?);
            }
            if cursor.peek() != close {
                cursor.expect(b',')?;
            }
        }
        Ok((types, is_open))
    }

    fn named_type(&self, name: &'a str, place: &Cursor, depth: usize) -> Parsed<Type> {
        if let Some(known) = self.types.lock().ok().and_then(|types| types.get(name).cloned()) {
            return Ok(known);
        }
        let Some(definition) = self.type_definitions.get(name) else {
            return place.fail(format!("the type %{name} is not defined"));
        };
        let mut cursor = self.cursor(definition);
        // A name for another name adds no level, but a circle of them must end.
        let is_alias = cursor.peek() == b'%';
        let ty = self.nested_type(&mut cursor, depth + usize::from(is_alias))?;
        if ty.depth() > limits::NESTING {
            return too_deep(place);
        }
        if let Ok(mut types) = self.types.lock() {
            types.insert(name.into(), ty.clone());
        }
        Ok(ty)
    }
}

fn too_deep(place: &Cursor) -> Parsed<Type> {
    place.fail(format!("this type is over the limit of {} levels", limits::NESTING))
}

fn simple_type(word: &str) -> Option<Type> {
    match word {
        "void" => Some(Type::Void),
        "metadata" | "label" | "token" | "opaque" | "x86_fp80" | "ppc_fp128" | "target" => {
            Some(Type::Other(word.into()))
        }
        _ => FloatFormat::named(word).map(Type::Float).or_else(|| {
            let bits: u64 = word.strip_prefix('i')?.parse().ok()?;
            Some(Type::Int(bits.try_into().unwrap_or(u32::MAX)))
        }),
    }
}

pub fn address_space(cursor: &mut Cursor) -> Parsed<u32> {
    if !cursor.eat_word("addrspace") {
        return Ok(0);
    }
    cursor.expect(b'(')?;
    let space = cursor.number()?;
    cursor.expect(b')').map(|()| space)
}
