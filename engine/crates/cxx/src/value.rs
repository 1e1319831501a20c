//! What expressions come to. Values are plain data: a reference is a [`Place`] in a memory.

use std::any::Any;
use std::sync::Arc;

use gisel_mir::diag::Diagnostic;
use gisel_mir::mir::{BlockId, InstId, Name, Opcode, Predicate, Reg, Ty};
use gisel_mir::num::{Float, Int};

use crate::syntax::{Class, Container, Function, Path};
use crate::{IntKind, Integer, Place, Result, Type, error};

#[derive(Clone, Default)]
pub enum Value {
    #[default]
    Void,
    /// `nullptr`, `std::nullopt`, and a function that is empty.
    Null,
    Int(Integer),
    Double(f64),
    Text(Name),
    ApInt(Int),
    ApFloat(Box<Float>),
    Ty(Ty),
    Reg(Reg),
    Optional(Arc<Type>, Option<Box<Value>>),
    List(Box<List>),
    Tuple(Vec<Value>),
    /// `{a, b}`, until it meets a type.
    Braces(Vec<Value>),
    /// What `std::tie` gives.
    Tie(Vec<Value>),
    Record(Arc<Class>, Vec<Value>),
    /// A pointer or an iterator.
    Pointer(Place),
    Function(Arc<Callable>),
    /// A part of the function and its class. It is also a pointer and a reference to that part.
    Handle(&'static str, Handle),
    /// Something of the host's, and its class.
    Object(&'static str, Arc<dyn Any + Send + Sync>),
}

/// A vector, a set in the order of insertion, or a map as a set of pairs.
#[derive(Clone)]
pub struct List {
    pub container: Container,
    pub element: Type,
    pub items: Vec<Value>,
}

pub enum Callable {
    Lambda {
        function: Arc<Function>,
        class: Name,
        captured: Vec<(Name, Place)>,
        this: Option<Place>,
    },
    Named(Path),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Handle {
    Inst(InstId),
    Operand(InstId, u32),
    Block(BlockId),
    /// The iterator past a block's last instruction.
    End(BlockId),
}

impl Value {
    pub fn object(class: &'static str, object: impl Any + Send + Sync) -> Self {
        Self::Object(class, Arc::new(object))
    }

    pub fn downcast<T: Any>(&self) -> Option<&T> {
        if let Self::Object(_, object) = self { object.downcast_ref() } else { None }
    }

    /// The class whose methods it has.
    pub fn class(&self) -> &str {
        match self {
            Self::Void => "void",
            Self::Null => "nullptr",
            Self::Int(_) => "TypeSize",
            Self::Double(_) => "double",
            Self::Text(_) => "StringRef",
            Self::ApInt(_) => "APInt",
            Self::ApFloat(_) => "APFloat",
            Self::Ty(_) => "LLT",
            Self::Reg(_) => "Register",
            Self::Optional(..) => "optional",
            Self::List(list) => match list.container {
                Container::Vector => "SmallVector",
                Container::Set => "SmallSet",
                Container::SetVector => "SetVector",
                Container::Map => "DenseMap",
            },
            Self::Tuple(_) | Self::Tie(_) => "tuple",
            Self::Braces(_) => "initializer_list",
            Self::Record(class, _) => &class.name,
            Self::Pointer(_) => "pointer",
            Self::Function(_) => "function",
            Self::Handle(class, _) | Self::Object(class, _) => class,
        }
    }

    /// What to call its type in a message.
    pub fn type_name(&self) -> &str {
        match self {
            Self::Int(Integer { kind: IntKind::BOOL, .. }) => "bool",
            Self::Int(_) => "integer",
            _ => self.class(),
        }
    }

    /// The error for a value of the wrong type.
    pub fn is_not(&self, wanted: &str) -> Box<Diagnostic> {
        match self {
            Self::Null => error(format!("expected {wanted}, found a null pointer")),
            _ => error(format!("expected {wanted}, found {}", self.type_name())),
        }
    }

    /// The elements, fields or content.
    pub fn parts(&self) -> &[Value] {
        match self {
            Self::Optional(_, Some(content)) => std::slice::from_ref(content),
            Self::List(list) => &list.items,
            Self::Tuple(parts) | Self::Braces(parts) | Self::Record(_, parts) => parts,
            Self::Tie(parts) => parts,
            _ => &[],
        }
    }

    pub(crate) fn parts_mut(&mut self) -> &mut [Value] {
        match self {
            Self::Optional(_, Some(content)) => std::slice::from_mut(content),
            Self::List(list) => &mut list.items,
            Self::Tuple(parts) | Self::Braces(parts) | Self::Record(_, parts) => parts,
            _ => &mut [],
        }
    }

    pub(crate) fn field_index(&self, name: &str) -> Option<usize> {
        match self {
            Self::Record(class, _) => class.fields.iter().position(|field| field.name == name),
            Self::Tuple(parts) if parts.len() == 2 => {
                ["first", "second"].iter().position(|&field| field == name)
            }
            _ => None,
        }
    }

    pub fn field(&self, name: &str) -> Result<&Value> {
        let field = self.field_index(name).and_then(|index| self.parts().get(index));
        field.ok_or_else(|| error(format!("{} has no field {name}", self.type_name())))
    }

    /// What an optional holds, or the value itself unless it is null.
    pub fn present(&self) -> Option<&Value> {
        match self {
            Self::Optional(_, content) => content.as_deref(),
            Self::Null => None,
            other => Some(other),
        }
    }

    pub(crate) fn integer(&self) -> Result<Integer> {
        match *self {
            Self::Int(integer) => Ok(integer),
            Self::Reg(reg) => Ok(Integer::new(IntKind::UNSIGNED, reg.index() as i128)),
            _ => Err(self.is_not("an integer")),
        }
    }

    pub fn int(&self) -> Result<i128> {
        self.integer()?.get()
    }

    /// The bits of an integer, as many as its type has.
    pub(crate) fn bits(&self) -> Result<Int> {
        self.integer()?.bits()
    }

    pub(crate) fn of_bits(kind: IntKind, bits: &Int) -> Self {
        Self::Int(Integer::of_int(kind, bits))
    }

    pub fn unsigned(&self) -> Result<u32> {
        Ok(self.int()? as u32)
    }

    /// Every branch that code takes is decided here.
    pub fn truth(&self) -> Result<bool> {
        match self {
            Self::Int(_) | Self::Reg(_) => Ok(!self.integer()?.bits()?.is_zero()),
            Self::Double(value) => Ok(*value != 0.0),
            Self::Null | Self::Optional(..) => Ok(self.present().is_some()),
            Self::Text(_) | Self::Pointer(_) | Self::Function(_) => Ok(true),
            Self::Handle(..) | Self::Object(..) => Ok(true),
            // A class with no data, such as `LegalizerInfo`, also stands for a pointer to it.
            Self::Record(_, fields) if fields.is_empty() => Ok(true),
            _ => Err(self.is_not("a condition")),
        }
    }

    pub fn ty(&self) -> Result<Ty> {
        if let Self::Ty(ty) = *self { Ok(ty) } else { Err(self.is_not("an LLT")) }
    }

    pub fn reg(&self) -> Result<Reg> {
        if let Self::Reg(reg) = *self { Ok(reg) } else { Err(self.is_not("a Register")) }
    }

    pub fn ap_int(&self) -> Result<Int> {
        if let Self::ApInt(value) = self { Ok(value.clone()) } else { Err(self.is_not("an APInt")) }
    }

    pub fn ap_float(&self) -> Result<Float> {
        if let Self::ApFloat(value) = self { Ok(**value) } else { Err(self.is_not("an APFloat")) }
    }

    pub fn as_opcode(&self) -> Option<Opcode> {
        if let Self::Int(number) = self { number.opcode() } else { None }
    }

    pub fn opcode(&self) -> Result<Opcode> {
        let number = self.integer()?;
        number.opcode().ok_or_else(|| error(format!("expected an opcode, found {number}")))
    }

    pub fn predicate(&self) -> Result<Predicate> {
        let number = self.integer()?;
        number.get()?;
        number.predicate().ok_or_else(|| error(format!("expected a predicate, found {number}")))
    }

    pub fn list(&self) -> Result<&[Value]> {
        match self {
            Self::List(_) | Self::Braces(_) => Ok(self.parts()),
            _ => Err(self.is_not("a list")),
        }
    }

    pub fn place(&self) -> Result<&Place> {
        if let Self::Pointer(place) = self { Ok(place) } else { Err(self.is_not("a variable")) }
    }
}

macro_rules! conversions {
    ($($ty:ty: |$value:ident| $body:expr;)*) => {$(
        impl From<$ty> for Value {
            fn from($value: $ty) -> Self {
                $body
            }
        }
    )*};
}

conversions! {
    (): |_nothing| Self::Void;
    bool: |it| Self::Int(Integer::new(IntKind::BOOL, it.into()));
    i32: |it| Self::Int(Integer::new(IntKind::INT, it.into()));
    u32: |it| Self::Int(Integer::new(IntKind::UNSIGNED, it.into()));
    i64: |it| Self::Int(Integer::new(IntKind::INT64, it.into()));
    u64: |it| Self::Int(Integer::new(IntKind::UINT64, it.into()));
    usize: |it| Self::from(it as u64);
    Opcode: |it| Self::Int(Integer::of_opcode(it));
    Predicate: |it| Self::Int(Integer::of_predicate(it));
    Int: |it| Self::ApInt(it);
    Float: |it| Self::ApFloat(Box::new(it));
    Ty: |it| Self::Ty(it);
    Reg: |it| Self::Reg(it);
    InstId: |it| Self::Handle("MachineInstr", Handle::Inst(it));
    BlockId: |it| Self::Handle("MachineBasicBlock", Handle::Block(it));
}

/// A built-in's result then becomes the optional or the pointer that its signature names.
impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, T::into)
    }
}

impl<T: Into<Value>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let items = items.into_iter().map(T::into).collect();
        Self::List(Box::new(List { container: Container::Vector, element: Type::default(), items }))
    }
}

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Self {
        items.into_iter().collect()
    }
}
