//! Giving a value a type: conversions, constructors and assignment.

use std::sync::Arc;

use super::calls::Setting;
use super::{Frame, Held, Machine};
use crate::integer::Meaning;
use crate::syntax::{Class, Container, Initializer, Path, Shape};
use crate::value::List;
use crate::{IntKind, Integer, Place, Result, Type, Value, error, require};

/// How well an argument suits a parameter.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    No,
    Constructs,
    Converts,
    /// It needs no conversion, though another type may be nearer.
    Alike,
    Exact,
}

impl Machine<'_> {
    pub(super) fn fit(&self, value: &Value, ty: &Type) -> Fit {
        let ty = self.names().resolve(ty);
        match self.direct_fit(value, ty) {
            Fit::No if !ty.is_pointer && self.can_become(value, ty) => Fit::Constructs,
            fit => fit,
        }
    }

    fn direct_fit(&self, value: &Value, ty: &Type) -> Fit {
        let ty = self.names().resolve(ty);
        match (ty.shape, value) {
            (Shape::Any, _) => Fit::Alike,
            (_, Value::Null | Value::Pointer(_) | Value::Text(_)) if ty.is_pointer => Fit::Exact,
            (Shape::Named, _) if value.class() == ty.name() => Fit::Exact,
            (Shape::Named, _) if self.derives(value.class(), ty.name()) => Fit::Alike,
            _ if ty.is_pointer => Fit::No,
            (Shape::Int(kind), Value::Int(it)) if it.kind == kind => Fit::Exact,
            (Shape::Int(_), Value::Int(_)) => Fit::Converts,
            (Shape::Int(_), Value::Reg(_) | Value::Double(_)) => Fit::Constructs,
            (Shape::Int(IntKind::BOOL), Value::Null | Value::Pointer(_)) => Fit::Constructs,
            (Shape::Double, Value::Int(_)) => Fit::Constructs,
            (Shape::Sequence(_), Value::List(_) | Value::Braces(_)) => self.list_fit(value, ty),
            (Shape::Double, Value::Double(_))
            | (Shape::Text, Value::Text(_))
            | (Shape::Optional, Value::Optional(..))
            | (Shape::Tuple, Value::Tuple(_))
            | (Shape::Function, Value::Function(_) | Value::Null) => Fit::Exact,
            (_, Value::Braces(_)) => Fit::Constructs,
            _ => Fit::No,
        }
    }

    fn list_fit(&self, list: &Value, ty: &Type) -> Fit {
        let element = list.parts().first().map(|first| self.fit(first, &element_type(ty)));
        let best = if let Value::List(_) = list { Fit::Exact } else { Fit::Converts };
        element.map_or(best, |element| element.min(best))
    }

    /// Whether a constructor that is not explicit takes it.
    fn can_become(&self, value: &Value, ty: &Type) -> bool {
        match ty.shape {
            Shape::Optional => self.direct_fit(value, &ty.argument(0)) != Fit::No,
            Shape::Sequence(_) if ty.name() == "ArrayRef" => {
                self.direct_fit(value, &ty.argument(0)) != Fit::No
            }
            Shape::Named => self.names().functions(ty.name()).any(|constructor| {
                let [first, rest @ ..] = &constructor.parameters[..] else { return false };
                constructor.class == constructor.name
                    && !constructor.is_explicit
                    && rest.iter().all(|it| !matches!(it.initializer, Initializer::None))
                    && self.direct_fit(value, &first.ty) != Fit::No
            }),
            _ => false,
        }
    }

    pub fn convert(&mut self, value: Value, ty: &Type) -> Result<Value> {
        let ty = self.names().resolve(ty);
        match (ty.shape, value) {
            (Shape::Any, value) => Ok(value),
            (_, value) if ty.is_pointer => to_pointer(value),
            (Shape::Void, _) => Ok(Value::Void),
            (Shape::Int(kind), Value::Int(value)) => Ok(Value::Int(value.to(kind))),
            (Shape::Named, value) if self.derives(value.class(), ty.name()) => Ok(value),
            (_, value) => self.deeper(|it| it.convert_by_shape(value, ty)),
        }
    }

    fn convert_by_shape(&mut self, value: Value, ty: &Type) -> Result<Value> {
        match (ty.shape, value) {
            (Shape::Sequence(container), Value::Braces(items)) => {
                self.list(container, ty, without_inner_braces(ty, items))
            }
            (Shape::Sequence(container), Value::List(list)) => self.list(container, ty, list.items),
            (Shape::Sequence(container), one) if ty.name() == "ArrayRef" => {
                self.list(container, ty, vec![one])
            }
            (Shape::Optional, value) => self.optional(ty.argument(0), value),
            (_, Value::Braces(items)) => {
                self.construct(ty, items.into_iter().map(Held::Temporary).collect())
            }
            (Shape::Tuple, Value::Tuple(parts)) => self.tuple(ty, parts),
            (Shape::Int(IntKind::BOOL), value) => Ok(value.truth()?.into()),
            (Shape::Int(kind), Value::Double(value)) => {
                Ok(Value::Int(Integer::new(kind, value as i128)))
            }
            (Shape::Double, Value::Int(value)) => Ok(Value::Double(value.get()? as f64)),
            // Older code keeps registers in `unsigned`.
            (Shape::Int(_), value @ Value::Reg(_))
            | (Shape::Double, value @ Value::Double(_))
            | (Shape::Text, value @ Value::Text(_))
            | (Shape::Function, value @ (Value::Function(_) | Value::Null)) => Ok(value),
            (Shape::Named, value) if self.can_become(&value, ty) => {
                self.construct(ty, vec![Held::Temporary(value)])
            }
            (Shape::Named, _) if self.names().class(ty.name()).is_none() => {
                Err(crate::survey::unknown(&ty.path))
            }
            (_, value) => Err(value.is_not(ty.name())),
        }
    }

    fn optional(&mut self, content_type: Type, value: Value) -> Result<Value> {
        let content = match value {
            Value::Optional(_, content) => content.map(|content| *content),
            Value::Null if !content_type.is_pointer => None,
            Value::Braces(items) if items.is_empty() => None,
            value => Some(value),
        };
        let content = content.map(|it| self.convert(it, &content_type)).transpose()?;
        Ok(Value::Optional(Arc::new(content_type), content.map(Box::new)))
    }

    fn list(&mut self, container: Container, ty: &Type, items: Vec<Value>) -> Result<Value> {
        self.spend(items.len())?;
        let element = element_type(ty);
        let mut kept: Vec<Value> = Vec::with_capacity(items.len());
        for item in items {
            let item = self.convert(item, &element)?;
            let is_set = matches!(container, Container::Set | Container::SetVector);
            if !is_set || self.position_in(&kept, &item)?.is_none() {
                kept.push(item);
            }
        }
        Ok(Value::List(Box::new(List { container, element, items: kept })))
    }

    fn tuple(&mut self, ty: &Type, parts: Vec<Value>) -> Result<Value> {
        let wanted = ty.path.arguments.len();
        require(wanted == 0 || wanted == parts.len(), || {
            format!("this gives {} values to a {} of {wanted}", parts.len(), ty.name())
        })?;
        let parts = parts.into_iter().enumerate();
        let parts = parts.map(|(index, part)| self.convert(part, &ty.argument(index)));
        parts.collect::<Result<_>>().map(Value::Tuple)
    }

    /// What a variable holds that is declared with no value.
    pub(super) fn default_value(&mut self, ty: &Type) -> Result<Value> {
        let ty = self.names().resolve(ty);
        match ty.shape {
            Shape::Int(kind) if !ty.is_pointer => {
                Ok(Value::Int(Integer::new(kind, 0).meaning(Meaning::Unset)))
            }
            _ => self.construct(ty, Vec::new()),
        }
    }

    /// `T(args…)`
    pub fn make(&mut self, ty: &Type, args: Vec<Value>) -> Result<Value> {
        self.construct(ty, args.into_iter().map(Held::Temporary).collect())
    }

    pub(super) fn construct(&mut self, ty: &Type, args: Vec<Held>) -> Result<Value> {
        let ty = self.names().resolve(ty);
        self.deeper(|it| {
            if ty.shape == Shape::Named && !ty.is_pointer {
                return it.construct_class(ty, args);
            }
            let args = args.into_iter().map(|arg| it.load(arg)).collect::<Result<_>>()?;
            it.construct_shape(ty, args)
        })
    }

    fn construct_shape(&mut self, ty: &Type, mut args: Vec<Value>) -> Result<Value> {
        match (ty.shape, &args[..]) {
            (_, []) if ty.is_pointer => Ok(Value::Null),
            (Shape::Sequence(container), _) => {
                let items = self.constructed_items(ty, args)?;
                self.list(container, ty, items)
            }
            (Shape::Tuple, []) => {
                let parts = ty.path.arguments.iter().map(|part| self.make(part, Vec::new()));
                parts.collect::<Result<_>>().map(Value::Tuple)
            }
            (Shape::Tuple, [_, _, ..]) => self.tuple(ty, args),
            (Shape::Int(_) | Shape::Double, []) => self.convert(0.into(), ty),
            (Shape::Optional, []) => self.convert(Value::Braces(args), ty),
            (Shape::Text, []) => Ok(Value::Text("".into())),
            (_, []) => Ok(Value::Null),
            (_, [_]) => self.convert(args.remove(0), ty),
            _ => Err(error(format!("{} cannot be made of {} values", ty.name(), args.len()))),
        }
    }

    /// Those of `(count)`, `(count, value)`, `(list)` or `(first, last)`.
    fn constructed_items(&mut self, ty: &Type, args: Vec<Value>) -> Result<Vec<Value>> {
        let (count, item) = match (&args[..], ty.argument(1).shape) {
            ([], Shape::Count(count)) if ty.name() == "array" => (count, None),
            ([], _) => return Ok(args),
            ([Value::Pointer(first), Value::Pointer(last)], _) => return self.between(first, last),
            ([list @ (Value::List(_) | Value::Braces(_))], _) => return Ok(list.parts().to_vec()),
            ([_], _) if ty.name() == "ArrayRef" => return Ok(args),
            ([count, rest @ ..], _) => (count.unsigned()?, rest.first().cloned()),
        };
        let item = item.map_or_else(|| self.make(&ty.argument(0), Vec::new()), Ok)?;
        self.copies(item, count as usize)
    }

    pub(crate) fn copies(&mut self, item: Value, count: usize) -> Result<Vec<Value>> {
        self.spend(count.saturating_mul(1 + super::memory::weight(&item, 0)?))?;
        Ok(vec![item; count])
    }

    /// The items from one iterator up to another.
    pub(crate) fn between(&mut self, first: &Place, last: &Place) -> Result<Vec<Value>> {
        let ((list, start), (other, end)) = (first.split()?, last.split()?);
        require(list == other && start <= end, || "these iterators are not a range".into())?;
        (start..end).map(|index| self.load(Held::At(list.part(index)))).collect()
    }

    fn construct_class(&mut self, ty: &Type, mut args: Vec<Held>) -> Result<Value> {
        let name = ty.name();
        if let [only] = &args[..]
            && self.derives(self.peek(only)?.class(), name)
        {
            return self.load(args.remove(0));
        }
        let class = self.names().class(name).ok_or_else(|| crate::survey::unknown(&ty.path))?;
        let Some(constructor) = self.overload(name, name, &args) else {
            let has_constructors = self.names().functions(name).any(|it| it.is_defined());
            if args.len() > class.fields.len() || (has_constructors && !args.is_empty()) {
                return Err(self.no_function(&ty.path, &args));
            }
            return self.aggregate(class, args);
        };
        let blank = self.aggregate(class, Vec::new())?;
        let this = self.memory.allocate(blank);
        let setting = Setting { this: Some(this.clone()), ..Setting::default() };
        // A constructor that is built in gives its object as its result.
        match self.enter(constructor, args, setting)? {
            Held::Temporary(Value::Void) => self.load(Held::At(this)),
            made => self.load(made),
        }
    }

    /// An object with these values in its first fields, and defaults in the others.
    fn aggregate(&mut self, class: &Arc<Class>, given: Vec<Held>) -> Result<Value> {
        let is_braced = !given.is_empty();
        let given = given.into_iter().map(|held| self.load(held)).collect::<Result<Vec<_>>>()?;
        let mut given = given.into_iter();
        let frame = Frame { origin: Some(class.origin.clone()), ..Frame::default() };
        let fields = self.in_frame(frame, |it| {
            let fields = class.fields.iter().map(|field| {
                let value = match (given.next(), &field.initializer) {
                    (Some(value), _) => value,
                    (None, Initializer::None) if is_braced => it.make(&field.ty, Vec::new())?,
                    (None, given) => it.initial(&field.ty, given).and_then(|held| it.load(held))?,
                };
                it.convert(value, &field.ty)
            });
            fields.collect::<Result<_>>()
        })?;
        Ok(Value::Record(class.clone(), fields))
    }

    /// Stores a value, converted to the type of what is there.
    pub fn assign(&mut self, place: &Place, value: Value) -> Result<()> {
        let value = match (self.memory.get(place)?, value) {
            (Value::Tie(targets), value) => return self.assign_each(&targets.clone(), &value),
            (Value::ApInt(old), Value::Int(new)) => {
                new.to(IntKind::UINT64).bits()?.zext(old.width()).into()
            }
            // A `SrcOp` holds either.
            (Value::Reg(_), value @ Value::Handle("MachineInstrBuilder", _))
            | (Value::Handle("MachineInstrBuilder", _), value @ Value::Reg(_)) => value,
            (old, value) => self.convert(value, &type_of(old))?,
        };
        super::memory::weight(&value, 0)?;
        *self.memory.get_mut(place)? = value;
        Ok(())
    }

    fn assign_each(&mut self, targets: &[Value], value: &Value) -> Result<()> {
        require(targets.len() == value.parts().len(), || {
            format!("this ties {} variables to {} values", targets.len(), value.parts().len())
        })?;
        let mut pairs = targets.iter().zip(value.parts());
        pairs.try_for_each(|(to, part)| self.deeper(|it| it.assign(to.place()?, part.clone())))
    }
}

fn to_pointer(value: Value) -> Result<Value> {
    match value {
        Value::Null | Value::Pointer(_) | Value::Handle(..) | Value::Object(..) => Ok(value),
        Value::Record(..) | Value::Text(_) | Value::Function(_) => Ok(value),
        Value::Braces(items) if items.is_empty() => Ok(Value::Null),
        Value::Int(zero) if zero.raw() == 0 => Ok(Value::Null),
        other => Err(other.is_not("a pointer")),
    }
}

/// A `std::array` may have a second pair of braces, for the plain array inside it.
fn without_inner_braces(list: &Type, items: Vec<Value>) -> Vec<Value> {
    match (&items[..], list.argument(1).shape) {
        ([Value::Braces(inner)], Shape::Count(_)) if list.name() == "array" => inner.clone(),
        _ => items,
    }
}

fn element_type(list: &Type) -> Type {
    match list.shape {
        Shape::Sequence(Container::Map) => tuple_type(vec![list.argument(0), list.argument(1)]),
        _ => list.argument(0),
    }
}

fn tuple_type(arguments: Vec<Type>) -> Type {
    Type::named(Path { name: "tuple".into(), arguments, ..Path::default() })
}

/// The type that a variable must have been declared with, to hold this.
fn type_of(value: &Value) -> Type {
    let named =
        |arguments| Type::named(Path { name: value.class().into(), arguments, ..Path::default() });
    match value {
        Value::Int(it) => {
            let path = Path { name: "an integer".into(), ..Path::default() };
            Type { path, ..Type::of_shape(Shape::Int(it.kind)) }
        }
        Value::Optional(content, _) => named(vec![Type::clone(content)]),
        Value::List(list) if list.container == Container::Map => {
            named(list.element.path.arguments.clone())
        }
        Value::List(list) => named(vec![list.element.clone()]),
        Value::Tuple(parts) => tuple_type(parts.iter().map(type_of).collect()),
        Value::Double(_) | Value::ApInt(_) | Value::ApFloat(_) | Value::Ty(_) | Value::Reg(_) => {
            named(Vec::new())
        }
        Value::Record(_, fields) if !fields.is_empty() => named(Vec::new()),
        Value::Null | Value::Pointer(_) | Value::Handle(..) | Value::Function(_) => {
            Type { is_pointer: true, ..Type::of_shape(Shape::Void) }
        }
        _ => Type::default(),
    }
}
