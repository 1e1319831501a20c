//! TableGen as it was written.

use gisel_base::diag::Span;

pub enum Statement<'a> {
    Include(&'a str, Span),
    Class(Template<'a, Body<'a>>),
    Multiclass(Template<'a, Vec<Statement<'a>>>),
    Def { name: Option<Expr<'a>>, body: Body<'a>, span: Span },
    Defm { name: Option<Expr<'a>>, multiclasses: Vec<Call<'a>> },
    Defvar(Binding<'a>),
    Let(Vec<Binding<'a>>, Vec<Statement<'a>>),
    Foreach(Binding<'a>, Vec<Statement<'a>>),
    If(Expr<'a>, Vec<Statement<'a>>, Vec<Statement<'a>>),
    Assert(Expr<'a>, Expr<'a>),
}

/// A class or a multiclass.
pub struct Template<'a, B> {
    pub name: &'a str,
    pub span: Span,
    pub parameters: Vec<Parameter<'a>>,
    pub body: B,
}

pub struct Parameter<'a> {
    pub ty: Type<'a>,
    pub name: &'a str,
    pub default: Option<Expr<'a>>,
}

#[derive(Clone, Copy)]
pub enum Type<'a> {
    Int,
    Text,
    Dag,
    List,
    Class(&'a str),
}

pub struct Body<'a> {
    pub parents: Vec<Call<'a>>,
    pub items: Vec<Item<'a>>,
}

pub enum Item<'a> {
    Field(Binding<'a>),
    Let(Binding<'a>),
    Defvar(Binding<'a>),
}

/// `name = value`
pub struct Binding<'a> {
    pub name: &'a str,
    pub span: Span,
    pub value: Expr<'a>,
}

/// `Class<value, name = value>`
pub struct Call<'a> {
    pub name: &'a str,
    pub span: Span,
    pub args: Vec<Named<'a>>,
}

/// An argument of a class or of a dag.
pub struct Named<'a> {
    pub name: Option<&'a str>,
    pub value: Expr<'a>,
}

pub struct Expr<'a> {
    pub kind: ExprKind<'a>,
    pub span: Span,
}

pub enum ExprKind<'a> {
    Unset,
    Int(i64),
    Text(&'a str),
    Code(&'a str),
    Word(&'a str),
    List(Vec<Expr<'a>>),
    /// The operator, then the arguments.
    Dag(Vec<Named<'a>>),
    Instance(Box<Call<'a>>),
    /// `!name(…)`. Also `a # b`, `a[i]` and `a...b`, under the names `#`, `[]` and `...`.
    Operator(&'a str, Vec<Expr<'a>>),
    /// `!cast<type>(…)`
    Cast(Type<'a>, Box<Expr<'a>>),
    Field(Box<Expr<'a>>, &'a str),
}
