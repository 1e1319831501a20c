//! The syntax tree.

use std::fmt;
use std::sync::Arc;

use gisel_mir::diag::{Diagnostic, Span};
use gisel_mir::mir::Name;

use crate::{Entry, IntKind, Value};

/// The text that some code was read from.
pub struct Origin {
    pub text: String,
    /// Where that text is among the user's rules. The built-in library is nowhere.
    pub span: Option<Span>,
}

impl Origin {
    /// Where a part of the text is. Text that TableGen pieced together has only one place.
    pub fn locate(&self, part: Span) -> Option<Span> {
        let whole = self.span?;
        let is_verbatim = whole.range().len() == self.text.len();
        let moved = Span { start: whole.start + part.start, end: whole.start + part.end };
        Some(if is_verbatim { moved } else { whole })
    }

    /// A part of the text, on one line.
    pub fn quote(&self, part: Span) -> String {
        let lines = self.text.get(part.range()).unwrap_or_default().lines();
        let code = lines.flat_map(|line| line.split("//").next());
        code.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
    }

    /// Gives an error this place, unless it has one.
    pub(crate) fn blame(&self, mut error: Box<Diagnostic>, part: Span) -> Box<Diagnostic> {
        error.span = error.span.or(self.locate(part));
        error
    }
}

/// A name such as `LLT::scalar` or `cast<GAdd>`.
#[derive(Clone, Default)]
pub struct Path {
    /// The last qualifier, unless that is one of LLVM's or the standard library's namespaces.
    pub scope: Name,
    pub name: Name,
    pub arguments: Vec<Type>,
}

#[derive(Clone, Default)]
pub struct Type {
    pub(crate) path: Path,
    pub(crate) shape: Shape,
    pub(crate) is_pointer: bool,
    pub(crate) is_reference: bool,
    pub(crate) is_const: bool,
}

/// What the name of a type says about its values.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Shape {
    /// `auto`, and a template's parameter.
    #[default]
    Any,
    Void,
    Int(IntKind),
    Double,
    Text,
    Optional,
    Sequence(Container),
    Tuple,
    Function,
    /// A number among template arguments.
    Count(u32),
    /// A class, an enumeration, or another name for a type.
    Named,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Container {
    Vector,
    Set,
    SetVector,
    Map,
}

impl Type {
    pub fn name(&self) -> &str {
        &self.path.name
    }

    pub(crate) fn named(path: Path) -> Self {
        Self { shape: Shape::of(&path.name), path, ..Self::default() }
    }

    pub(crate) fn of_shape(shape: Shape) -> Self {
        Self { shape, ..Self::default() }
    }

    /// A template argument, or `auto` if there is none.
    pub(crate) fn argument(&self, index: usize) -> Type {
        self.path.arguments.get(index).cloned().unwrap_or_default()
    }

    /// Whether the callee may change what it is given.
    pub(crate) fn is_output(&self) -> bool {
        self.is_reference && (self.is_pointer || !self.is_const)
    }
}

impl Shape {
    fn of(name: &str) -> Self {
        match name {
            "auto" => Self::Any,
            "void" => Self::Void,
            "double" | "float" => Self::Double,
            "StringRef" | "string" | "Twine" => Self::Text,
            "optional" | "Optional" => Self::Optional,
            "SmallVector" | "SmallVectorImpl" | "ArrayRef" | "MutableArrayRef" | "vector"
            | "array" | "initializer_list" => Self::Sequence(Container::Vector),
            "SmallSet" | "SmallPtrSet" | "SmallPtrSetImpl" | "DenseSet" | "SmallDenseSet" => {
                Self::Sequence(Container::Set)
            }
            "SetVector" | "SmallSetVector" => Self::Sequence(Container::SetVector),
            "DenseMap" | "SmallDenseMap" | "MapVector" => Self::Sequence(Container::Map),
            "pair" | "tuple" => Self::Tuple,
            "function" | "function_ref" | "unique_function" => Self::Function,
            _ => IntKind::named(name).map_or(Self::Named, Self::Int),
        }
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let separator = if self.scope.is_empty() { "" } else { "::" };
        write!(f, "{}{separator}{}", self.scope, self.name)
    }
}

pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

pub enum ExprKind {
    Literal(Value),
    Name(Box<Path>),
    This,
    /// `object.name`, or with an arrow, `object->name`.
    Member {
        object: Box<Expr>,
        path: Box<Path>,
        has_arrow: bool,
    },
    Call(Box<Expr>, Vec<Expr>),
    Index(Box<Expr>, Box<Expr>),
    Unary(&'static str, Box<Expr>),
    /// `++` or `--`, as the operator that it applies.
    Step {
        operator: &'static str,
        target: Box<Expr>,
        is_postfix: bool,
    },
    Binary(&'static str, Box<Expr>, Box<Expr>),
    /// `=`, or with an operator, such as `+=`.
    Assign(Option<&'static str>, Box<Expr>, Box<Expr>),
    Choice(Box<[Expr; 3]>),
    Cast(Box<Type>, Box<Expr>),
    Braces(Vec<Expr>),
    Lambda(Box<Lambda>),
}

pub struct Lambda {
    pub function: Arc<Function>,
    /// Those that are written, and then each word of the body if there is a default.
    pub captures: Vec<Capture>,
}

pub struct Capture {
    pub name: Name,
    pub by_reference: bool,
    pub value: Option<Expr>,
}

pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

pub enum StmtKind {
    Expr(Expr),
    Declare(Vec<Variable>),
    Block(Vec<Stmt>),
    If {
        condition: Expr,
        then: Box<Stmt>,
        otherwise: Option<Box<Stmt>>,
    },
    Loop {
        condition: Option<Expr>,
        step: Option<Expr>,
        body: Box<Stmt>,
        tests_first: bool,
    },
    ForEach {
        variable: Box<Variable>,
        range: Expr,
        body: Box<Stmt>,
    },
    Switch(Expr, Vec<Stmt>),
    /// A label of a switch. `default` has no value.
    Case(Option<Expr>),
    Assert(Expr),
    Return(Option<Expr>),
    Break,
    Continue,
}

/// A local, a parameter, a field or a global.
pub struct Variable {
    pub ty: Type,
    pub name: Name,
    /// The names of a structured binding.
    pub parts: Vec<Name>,
    pub initializer: Initializer,
    pub span: Span,
}

pub enum Initializer {
    None,
    Value(Expr),
    /// A constructor's arguments.
    Arguments(Vec<Expr>),
}

pub struct Function {
    /// Empty for a free function.
    pub class: Name,
    pub name: Name,
    pub(crate) result: Type,
    pub(crate) parameters: Vec<Variable>,
    pub(crate) is_variadic: bool,
    pub(crate) is_explicit: bool,
    /// What a constructor gives to fields before its body runs.
    pub(crate) field_values: Vec<(Name, Initializer)>,
    pub(crate) body: Body,
    pub(crate) origin: Arc<Origin>,
    pub(crate) span: Span,
}

pub enum Body {
    /// A declaration, which may still give default arguments.
    Missing,
    Code(Vec<Stmt>),
    Native(Entry),
    Unreadable(Box<Diagnostic>),
}

impl Function {
    pub(crate) fn new(origin: &Arc<Origin>, span: Span) -> Self {
        Self {
            class: Name::default(),
            name: Name::default(),
            result: Type::default(),
            parameters: Vec::new(),
            is_variadic: false,
            is_explicit: false,
            field_values: Vec::new(),
            body: Body::Missing,
            origin: origin.clone(),
            span,
        }
    }

    pub fn parameter_types(&self) -> impl Iterator<Item = &Type> {
        self.parameters.iter().map(|parameter| &parameter.ty)
    }

    /// Whether its text has this word.
    pub fn mentions(&self, word: &str) -> bool {
        self.origin.text[self.span.range()].contains(word)
    }

    pub(crate) fn is_defined(&self) -> bool {
        !matches!(self.body, Body::Missing)
    }
}

pub struct Class {
    pub name: Name,
    pub base: Option<Name>,
    pub fields: Vec<Variable>,
    pub origin: Arc<Origin>,
}

/// A variable or an enumerator outside functions. It gets its value when it is first read.
pub struct Global {
    pub scope: Name,
    pub variable: Variable,
    pub origin: Arc<Origin>,
}

impl Expr {
    /// Its operands. A lambda's body is not among them.
    pub fn children(&self) -> Vec<&Expr> {
        match &self.kind {
            ExprKind::Literal(_) | ExprKind::Name(_) | ExprKind::This => Vec::new(),
            ExprKind::Member { object: only, .. }
            | ExprKind::Unary(_, only)
            | ExprKind::Step { target: only, .. }
            | ExprKind::Cast(_, only) => vec![only],
            ExprKind::Index(a, b) | ExprKind::Binary(_, a, b) | ExprKind::Assign(_, a, b) => {
                vec![a, b]
            }
            ExprKind::Call(callee, args) => std::iter::once(&**callee).chain(args).collect(),
            ExprKind::Choice(parts) => parts.iter().collect(),
            ExprKind::Braces(items) => items.iter().collect(),
            ExprKind::Lambda(lambda) => lambda.captures.iter().flat_map(|it| &it.value).collect(),
        }
    }
}
