//! A function of LLVM IR, as far as translation needs it.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use gisel_mir::diag::Span;
use gisel_mir::mir::{AtomicOrdering, Attributes, Flags, Name, Opcode, Predicate};
use gisel_mir::num::{Float, Int};
use gisel_mir::text::llvm::Type;

pub struct Signature {
    /// The calling convention's word, or empty for C's.
    pub convention: Name,
    pub result: Parameter,
    pub parameters: Vec<Parameter>,
    pub is_variadic: bool,
}

#[derive(Clone)]
pub struct Parameter {
    pub name: Name,
    pub ty: Type,
    pub attributes: ValueAttributes,
}

/// The attributes of an argument or result that change its translation.
#[derive(Clone, Default)]
pub struct ValueAttributes {
    pub words: Vec<Name>,
    pub align: Option<u64>,
    pub stack_align: Option<u64>,
    pub dereferenceable: u64,
    /// The value lies in one of the half-open intervals of each.
    pub ranges: Vec<Vec<(Int, Int)>>,
    /// What `nofpclass` rules out, with a bit for each class as `G_IS_FPCLASS` has.
    pub excluded_classes: i64,
    /// The type in `byval(…)` or `sret(…)`.
    pub pointee: Option<Type>,
}

pub struct Block {
    pub name: Name,
    /// The last is a terminator.
    pub instructions: Vec<Instruction>,
}

pub struct Instruction {
    /// Empty if it has no result.
    pub name: Name,
    pub ty: Type,
    pub op: Op,
    pub flags: Flags,
    pub operands: Vec<Value>,
    /// The blocks that it names, in the order written.
    pub labels: Vec<(Name, Span)>,
    /// Each kind without its `!`, and its node as written.
    pub metadata: Vec<(Name, Name)>,
    pub span: Span,
}

pub enum Op {
    /// One that becomes this opcode, with the same operands.
    Plain(Opcode),
    Compare(Predicate),
    ExtractValue(Vec<u32>),
    InsertValue(Vec<u32>),
    ElementPointer(Type),
    Alloca {
        ty: Type,
        align: Option<u64>,
    },
    /// A load, store, fence or atomic operation. The address is its first operand.
    Memory(Opcode, MemoryAccess),
    Call(Box<Call>),
    /// `#dbg_value`, with its variable and its expression.
    DebugValue([Name; 2]),
    Phi,
    Branch,
    Switch,
    Return,
    Unreachable,
}

#[derive(Default)]
pub struct MemoryAccess {
    pub is_volatile: bool,
    pub align: Option<u64>,
    pub sync_scope: Name,
    pub ordering: Option<AtomicOrdering>,
    pub failure_ordering: Option<AtomicOrdering>,
}

/// The arguments are the instruction's operands.
pub struct Call {
    pub callee: Value,
    /// `tail`, `musttail`, `notail` or empty.
    pub tail: Name,
    pub convention: Name,
    pub result: ValueAttributes,
    pub arguments: Vec<ValueAttributes>,
    /// If the callee is variadic, how many of the arguments are its named ones.
    pub named_count: Option<usize>,
    pub attributes: Attributes,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Value {
    pub ty: Type,
    pub kind: Kind,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Kind {
    Local(Name),
    Global(Name),
    Int(Int),
    Float(Float),
    /// `null`, or `zeroinitializer` for an array or struct.
    Zero,
    Undef,
    Poison,
    /// The lanes of a vector, or the members of an array or struct.
    Members(Rc<[Value]>),
    Expression(Rc<Expression>),
    Metadata(Name),
}

/// A constant expression. Two are the same if they are written the same.
pub struct Expression {
    pub text: Name,
    pub instruction: Instruction,
}

impl PartialEq for Expression {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Eq for Expression {}

impl Hash for Expression {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.text.hash(state);
    }
}

impl Value {
    pub fn of_int(value: Int) -> Self {
        Self { ty: Type::Int(value.width()), kind: Kind::Int(value) }
    }

    /// `element` itself, or in each lane if `ty` is a vector.
    pub fn splat(ty: &Type, element: Value) -> Self {
        match ty {
            Type::Vector { lanes, .. } => {
                Self { ty: ty.clone(), kind: Kind::Members(vec![element; *lanes as usize].into()) }
            }
            _ => element,
        }
    }

    pub fn zero(ty: &Type) -> Self {
        let kind = match ty {
            Type::Int(bits) => Kind::Int(Int::zero(*bits)),
            Type::Float(format) => Kind::Float(Float::from_bits(*format, 0)),
            Type::Vector { element, .. } => return Self::splat(ty, Self::zero(element)),
            _ => Kind::Zero,
        };
        Self { ty: ty.clone(), kind }
    }

    pub fn int(&self) -> Option<&Int> {
        match &self.kind {
            Kind::Int(value) => Some(value),
            _ => None,
        }
    }

    pub fn local(&self) -> Option<&Name> {
        match &self.kind {
            Kind::Local(name) => Some(name),
            _ => None,
        }
    }

    pub fn is_undef_or_poison(&self) -> bool {
        matches!(self.kind, Kind::Undef | Kind::Poison)
    }
}

impl ValueAttributes {
    pub fn has(&self, word: &str) -> bool {
        self.words.iter().any(|own| own == word)
    }

    /// A call also has the attributes of the function that it names.
    pub fn with(mut self, declared: Option<&Parameter>) -> Self {
        if let Some(Parameter { attributes, .. }) = declared {
            self.words.extend(attributes.words.iter().cloned());
            self.ranges.extend(attributes.ranges.iter().cloned());
            self.excluded_classes |= attributes.excluded_classes;
            self.pointee = self.pointee.or_else(|| attributes.pointee.clone());
        }
        self
    }
}

impl Instruction {
    pub fn node(&self, kind: &str) -> Option<&Name> {
        self.metadata.iter().find(|(own, _)| own == kind).map(|(_, node)| node)
    }

    pub fn is_terminator(&self) -> bool {
        matches!(self.op, Op::Branch | Op::Switch | Op::Return | Op::Unreachable)
    }

    /// The name of the global that it calls.
    pub fn callee(&self) -> Option<&Name> {
        match &self.op {
            Op::Call(call) => match &call.callee.kind {
                Kind::Global(name) => Some(name),
                _ => None,
            },
            _ => None,
        }
    }
}
