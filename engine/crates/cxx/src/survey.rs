//! Finding, before code runs, a name that it uses and that nothing defines.
//!
//! Types are not worked out, so a method counts as known if any class has it.

use std::sync::Arc;

use gisel_mir::diag::{Diagnostic, Span};
use gisel_mir::mir::Name;
use rustc_hash::FxHashSet;

use crate::program::Names;
use crate::syntax::*;
use crate::{Program, Result, common, error};

pub struct Survey<'a> {
    names: Names<'a>,
    /// The user's functions that the code reaches, in the order that they were met.
    reached: Vec<&'a Arc<Function>>,
    seen_types: FxHashSet<Name>,
    locals: Vec<Name>,
    /// The class of the method that is being read.
    class: Name,
}

pub(crate) fn unknown(what: impl std::fmt::Display) -> Box<Diagnostic> {
    error(format!("gisel does not implement {what}, and no text that was given defines it"))
}

impl<'a> Survey<'a> {
    pub fn new(program: &'a Program, library: &'static Program) -> Self {
        let (reached, seen_types, locals, class) = Default::default();
        Self { names: Names { own: Some(program), library }, reached, seen_types, locals, class }
    }

    /// Looks through `code` and all that it calls.
    pub fn code(&mut self, code: &Function) -> Result<()> {
        let mut next = self.reached.len();
        self.class = code.class.clone();
        self.function(code)?;
        while let Some(&callee) = self.reached.get(next) {
            next += 1;
            self.class = callee.class.clone();
            self.function(callee)?;
        }
        Ok(())
    }

    pub fn ty(&mut self, ty: &Type) -> Result<()> {
        let mut pending = vec![ty];
        while let Some(ty) = pending.pop() {
            // The second argument of a vector is its room, which may be any constant.
            let count = if ty.shape == Shape::Sequence(Container::Vector) { 1 } else { usize::MAX };
            pending.extend(ty.path.arguments.iter().take(count));
            if ty.shape != Shape::Named || self.seen_types.contains(ty.name()) {
                continue;
            }
            match (self.names.alias(ty.name()), self.names.class(ty.name())) {
                (Some(meant), _) => pending.push(meant),
                (None, Some(_)) => self.reach(ty.name(), |class| class == ty.name()),
                (None, None) => return Err(unknown(&ty.path)),
            }
            self.seen_types.insert(ty.path.name.clone());
        }
        Ok(())
    }

    fn function(&mut self, function: &Function) -> Result<()> {
        let outer = self.locals.len();
        let origin = &function.origin;
        function.parameters.iter().try_for_each(|it| self.variable(it, origin))?;
        match &function.body {
            Body::Code(statements) => self.statements(statements, origin)?,
            Body::Unreadable(problem) => return Err(problem.clone()),
            Body::Missing | Body::Native(_) => {}
        }
        self.locals.truncate(outer);
        Ok(())
    }

    fn statements(&mut self, statements: &[Stmt], origin: &Origin) -> Result<()> {
        let outer = self.locals.len();
        statements.iter().try_for_each(|statement| self.statement(statement, origin))?;
        self.locals.truncate(outer);
        Ok(())
    }

    fn statement(&mut self, statement: &Stmt, origin: &Origin) -> Result<()> {
        match &statement.kind {
            StmtKind::Expr(expr) | StmtKind::Assert(expr) => self.expr(expr, origin),
            StmtKind::Return(value) | StmtKind::Case(value) => self.exprs(value, origin),
            StmtKind::Declare(all) => all.iter().try_for_each(|it| self.variable(it, origin)),
            StmtKind::Block(statements) => self.statements(statements, origin),
            StmtKind::If { condition, then, otherwise } => {
                self.expr(condition, origin)?;
                self.statement(then, origin)?;
                otherwise.iter().try_for_each(|branch| self.statement(branch, origin))
            }
            StmtKind::Loop { condition, step, body, .. } => {
                self.exprs(condition.iter().chain(step), origin)?;
                self.statement(body, origin)
            }
            StmtKind::ForEach { variable, range, body } => {
                self.expr(range, origin)?;
                self.variable(variable, origin)?;
                self.statement(body, origin)
            }
            StmtKind::Switch(subject, statements) => {
                self.expr(subject, origin)?;
                self.statements(statements, origin)
            }
            StmtKind::Break | StmtKind::Continue => Ok(()),
        }
    }

    fn variable(&mut self, variable: &Variable, origin: &Origin) -> Result<()> {
        located(self.ty(&variable.ty), origin, variable.span)?;
        self.locals.extend(variable.parts.iter().chain([&variable.name]).cloned());
        match &variable.initializer {
            Initializer::None => Ok(()),
            Initializer::Value(value) => self.expr(value, origin),
            Initializer::Arguments(args) => self.exprs(args, origin),
        }
    }

    fn exprs<'e>(
        &mut self,
        all: impl IntoIterator<Item = &'e Expr>,
        origin: &Origin,
    ) -> Result<()> {
        all.into_iter().try_for_each(|expr| self.expr(expr, origin))
    }

    fn expr(&mut self, expr: &Expr, origin: &Origin) -> Result<()> {
        self.exprs(expr.children(), origin)?;
        let outcome = match &expr.kind {
            ExprKind::Name(path) => self.name(path),
            ExprKind::Member { object, path, .. } => self.member(object, path),
            ExprKind::Cast(ty, _) => self.ty(ty),
            ExprKind::Lambda(lambda) => {
                let declared = lambda.captures.iter().filter(|it| it.value.is_some());
                self.locals.extend(declared.map(|capture| capture.name.clone()));
                self.function(&lambda.function)
            }
            _ => Ok(()),
        };
        located(outcome, origin, expr.span)
    }

    fn name(&mut self, path: &Path) -> Result<()> {
        let (names, name) = (self.names, path.name.as_str());
        path.arguments.iter().try_for_each(|argument| self.ty(argument))?;
        let is_field = || names.class(&self.class).is_some_and(|class| has_field(class, name));
        let is_variable = name.starts_with('$') || self.locals.contains(&path.name) || is_field();
        if (is_variable && path.scope.is_empty()) || common::constant(name).is_some() {
            return Ok(());
        }
        let ty = Type::named(path.clone());
        if (ty.shape != Shape::Named && path.scope.is_empty()) || names.is_type(name) {
            return self.ty(&ty);
        }
        let scope = if path.scope.is_empty() { &self.class } else { &path.scope };
        let scope = Name::from(names.alias(scope).map_or(scope.as_str(), Type::name));
        let is_visible =
            |class: &str| class.is_empty() || names.lineage(&scope).any(|it| it == class);
        self.reach(name, is_visible);
        let is_function = names.functions(name).any(|it| it.is_defined() && is_visible(&it.class));
        if is_function || names.global(path).is_some() { Ok(()) } else { Err(self.misspelt(path)) }
    }

    fn member(&mut self, object: &Expr, path: &Path) -> Result<()> {
        let (names, name) = (self.names, path.name.as_str());
        path.arguments.iter().try_for_each(|argument| self.ty(argument))?;
        let known_class = match &object.kind {
            ExprKind::Name(object) if !self.locals.contains(&object.name) => {
                names.global(object).map(|global| global.variable.ty.name())
            }
            _ => None,
        };
        let is_visible = |class: &str| match known_class.filter(|&it| names.class(it).is_some()) {
            Some(known) => names.lineage(known).any(|it| it == class),
            None => !class.is_empty(),
        };
        let is_method = |it: &Arc<Function>| it.is_defined() && is_visible(&it.class);
        let is_built_in = Names { own: None, ..names }.functions(name).any(is_method);
        if known_class.is_some() || !is_built_in {
            self.reach(name, is_visible);
        }
        let mut classes = names.programs().flat_map(|program| program.classes.values());
        let is_known = names.functions(name).any(is_method)
            || matches!(name, "first" | "second")
            || classes.any(|class| has_field(class, name));
        if is_known { Ok(()) } else { Err(self.misspelt(path)) }
    }

    fn reach(&mut self, name: &str, is_visible: impl Fn(&str) -> bool) {
        for function in self.names.own.iter().flat_map(|program| program.named(name)) {
            let is_new = !self.reached.iter().any(|it| Arc::ptr_eq(it, function));
            if is_new && function.is_defined() && is_visible(&function.class) {
                self.reached.push(function);
            }
        }
    }

    fn misspelt(&self, path: &Path) -> Box<Diagnostic> {
        let functions = self.names.programs().flat_map(|program| program.functions.keys());
        let mut known: Vec<_> = functions.chain(&self.locals).map(Name::as_str).collect();
        known.retain(|&name| name != path.name && !name.ends_with('_'));
        known.sort_unstable();
        unknown(path).suggesting(&path.name, known).into()
    }
}

fn has_field(class: &Class, name: &str) -> bool {
    class.fields.iter().any(|field| field.name == name)
}

fn located(outcome: Result<()>, origin: &Origin, span: Span) -> Result<()> {
    outcome.map_err(|problem| origin.blame(problem, span))
}
