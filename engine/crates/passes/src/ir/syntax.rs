//! A function of LLVM IR, as far as translation needs it.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use gisel_mir::diag::Span;
use gisel_mir::mir::{AtomicOrdering, Attributes, Flags, Name, Opcode, Predicate};
use gisel_mir::num::{Float, Int};
use gisel_mir::text::llvm::Type;
use smallvec::SmallVec;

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
    /// The type in `elementtype(…)`.
    pub element: Option<Type>,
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
    pub operands: SmallVec<[Value; 2]>,
    /// The blocks that it names, in the order written.
    pub labels: SmallVec<[(Name, Span); 2]>,
    /// Each kind without its `!`, and its node as written.
    pub metadata: Vec<(Name, Name)>,
    /// Up to its metadata.
    pub span: Span,
    /// Where its metadata ends.
    pub end: u32,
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
        is_swift_error: bool,
    },
    /// A load, store, fence or atomic operation. The address is its first operand.
    Memory(Opcode, MemoryAccess),
    /// A `call`, or with two labels an `invoke`.
    Call(Box<Call>),
    /// A record of debug information. It has an operand if it names one value.
    Debug(DebugKind, Vec<Name>),
    /// With where its first bracket opens.
    Phi(u32),
    /// The operands are what its clauses catch or let through.
    LandingPad,
    Resume,
    IndirectBranch,
    Branch,
    Switch,
    Return,
    Unreachable,
}

/// `#dbg_value` and `#dbg_declare` have a variable and an expression, and `#dbg_label` a label.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DebugKind {
    Value,
    Declare,
    Label,
}

#[derive(Default)]
pub struct MemoryAccess {
    pub is_atomic: bool,
    pub is_weak: bool,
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
    /// The type of its result is written by its name.
    pub names_its_type: bool,
    /// If the callee is variadic, how many of the arguments are its named ones.
    pub named_count: Option<usize>,
    /// Its arguments end with `...`, which stands for the caller's own variable arguments.
    pub forwards: bool,
    pub attributes: Attributes,
    pub bundles: Vec<Bundle>,
}

pub struct Bundle {
    /// Without its quotes.
    pub tag: Name,
    pub values: Vec<Value>,
}

#[derive(PartialEq, Eq, Hash)]
pub struct Assembly {
    /// `sideeffect` and its kin.
    pub words: Vec<Name>,
    pub code: Vec<u8>,
    pub constraints: Name,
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
    Assembly(Rc<Assembly>),
    /// With its function and its block.
    BlockAddress(Rc<[Name; 2]>),
    /// `ptrauth`: a pointer, a key, and perhaps two discriminators.
    Signed(Rc<[Value]>),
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

    /// The one float, or the null pointer, that is in every lane.
    pub fn uniform_lane(&self) -> Option<&Kind> {
        let Kind::Members(lanes) = &self.kind else { return None };
        let first = lanes.first().filter(|first| lanes.iter().all(|it| it == *first))?;
        matches!(first.kind, Kind::Float(_) | Kind::Zero).then_some(&first.kind)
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

/// As IR writes it, without its type. Only what an atomic operation can take is written in full.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.kind {
            Kind::Local(name) => write!(f, "%{name}"),
            Kind::Global(name) => write!(f, "@{name}"),
            Kind::Int(value) if value.width() == 1 => write!(f, "{}", value.is_one()),
            Kind::Int(value) => write!(f, "{value}"),
            Kind::Float(value) => write!(f, "{value}"),
            Kind::Zero if self.ty.is_aggregate() => f.write_str("zeroinitializer"),
            Kind::Zero => f.write_str("null"),
            Kind::Undef => f.write_str("undef"),
            Kind::Members(lanes) => write!(f, "<{}>", typed_list(lanes)),
            Kind::Expression(expression) => f.write_str(&expression.text),
            Kind::BlockAddress(names) => write!(f, "blockaddress(@{}, %{})", names[0], names[1]),
            Kind::Signed(parts) => write!(f, "ptrauth ({})", typed_list(parts)),
            Kind::Metadata(text) => f.write_str(text),
            Kind::Poison | Kind::Assembly(_) => f.write_str("poison"),
        }
    }
}

fn typed_list(values: &[Value]) -> String {
    values.iter().map(|it| format!("{} {it}", it.ty)).collect::<Vec<_>>().join(", ")
}

impl Call {
    pub fn bundle(&self, tag: &str) -> Option<&[Value]> {
        self.bundles.iter().find(|it| it.tag == tag).map(|it| &it.values[..])
    }
}

impl Block {
    pub fn terminator(&self) -> &Instruction {
        &self.instructions[self.instructions.len() - 1]
    }

    /// What follows its phis, without the records of debug information.
    pub fn code(&self) -> impl DoubleEndedIterator<Item = &Instruction> {
        self.instructions.iter().filter(|it| !matches!(it.op, Op::Phi(_) | Op::Debug(..)))
    }
}

/// Whether a value or a block has only a number, and no name.
pub fn is_unnamed(name: &str) -> bool {
    name.bytes().all(|byte| byte.is_ascii_digit())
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
            self.dereferenceable = self.dereferenceable.max(attributes.dereferenceable);
            self.align = self.align.or(attributes.align);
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
        match self.op {
            Op::Call(_) => !self.labels.is_empty(),
            Op::Branch | Op::Switch | Op::IndirectBranch => true,
            Op::Return | Op::Resume | Op::Unreachable => true,
            _ => false,
        }
    }

    pub fn is_phi(&self) -> bool {
        matches!(self.op, Op::Phi(_))
    }

    pub fn call(&self) -> Option<&Call> {
        if let Op::Call(call) = &self.op { Some(call) } else { None }
    }

    /// Its operands, and for a call also its callee and what its bundles hold.
    pub fn inputs(&self) -> impl Iterator<Item = &Value> {
        let bundled = self.call().into_iter().flat_map(|call| &call.bundles);
        let callee = self.call().map(|call| &call.callee);
        self.operands.iter().chain(callee).chain(bundled.flat_map(|it| &it.values))
    }

    /// Whether it calls the intrinsic `llvm.NAME`, at any types.
    pub fn calls_intrinsic(&self, name: &str) -> bool {
        let rest = self.callee().and_then(|it| it.strip_prefix("llvm.")?.strip_prefix(name));
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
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
