//! Choosing a function, and calling it.

use std::sync::Arc;

use gisel_mir::diag::{Diagnostic, Span};
use gisel_mir::mir::Name;

use super::conversions::Fit;
use super::{Frame, Held, Machine};
use crate::syntax::{Body, Expr, ExprKind, Initializer, Path, Shape, Stmt};
use crate::value::Callable;
use crate::{Call, Entry, Function, Place, Result, Type, Value, common, error, require};

/// What a call has besides its arguments.
#[derive(Default)]
pub(super) struct Setting<'s> {
    pub this: Option<Place>,
    pub template_arguments: &'s [Type],
    pub captured: &'s [(Name, Place)],
    /// For a lambda, the class of the method that made it.
    pub class: Option<&'s Name>,
}

impl<'m> Machine<'m> {
    /// Calls a lambda, or a function that was named.
    pub fn invoke(&mut self, callee: &Value, args: Vec<Value>) -> Result<Value> {
        let held = self.call_value(callee, args.into_iter().map(Held::Temporary).collect())?;
        self.load(held)
    }

    pub fn call_function(&mut self, function: &Function, args: Vec<Value>) -> Result<Value> {
        let args = args.into_iter().map(Held::Temporary).collect();
        let held = self.enter(function, args, Setting::default())?;
        self.load(held)
    }

    pub(super) fn call(&mut self, callee: &Expr, args: &[Expr], span: Span) -> Result<Held> {
        let here = self.frame.origin.as_ref().and_then(|origin| origin.locate(span));
        let (path, receiver) = match &callee.kind {
            ExprKind::Name(path) if self.variable_named(path).is_none() => (path, None),
            ExprKind::Member { object, path, has_arrow } => {
                (path, Some(self.object(object, *has_arrow)?))
            }
            _ => {
                let (callee, args) = (self.value(callee)?, self.arguments(args)?);
                return self.call_value(&callee, args);
            }
        };
        let args = self.arguments(args)?;
        self.span = here.or(self.span);
        match receiver {
            Some(receiver) => self.call_method(receiver, path, args),
            None => self.call_named(path, args),
        }
    }

    fn call_value(&mut self, callee: &Value, args: Vec<Held>) -> Result<Held> {
        match callee {
            Value::Function(callable) => self.deeper(|it| match &**callable {
                Callable::Named(path) => it.call_named(path, args),
                Callable::Lambda { function, class, captured, this } => {
                    let (this, class) = (this.clone(), Some(class));
                    let setting = Setting { this, captured, class, ..Setting::default() };
                    it.enter(function, args, setting)
                }
            }),
            Value::Null => Err(error("this calls a function that was never set")),
            other => Err(other.is_not("a function")),
        }
    }

    fn call_named(&mut self, path: &Path, args: Vec<Held>) -> Result<Held> {
        let (names, ty) = (self.names(), Type::named(path.clone()));
        if (ty.shape != Shape::Named && path.scope.is_empty()) || names.is_type(&path.name) {
            return self.construct(&ty, args).map(Held::Temporary);
        }
        let class = if path.scope.is_empty() { &self.frame.class } else { &path.scope };
        let class = names.alias(class).map_or(class.as_str(), Type::name);
        let method = self.method(class, &path.name, &args);
        let this = method.and(self.frame.this.clone());
        if let Some(function) = method.or_else(|| self.overload("", &path.name, &args)) {
            let setting =
                Setting { this, template_arguments: &path.arguments, ..Setting::default() };
            return self.enter(function, args, setting);
        }
        if names.global(path).is_none() {
            return Err(self.no_function(path, &args));
        }
        let callee = self.named(path).and_then(|held| self.load(held))?;
        self.call_value(&callee, args)
    }

    pub(super) fn call_method(
        &mut self,
        this: Place,
        path: &Path,
        args: Vec<Held>,
    ) -> Result<Held> {
        let object = self.memory.get(&this)?;
        if let Some(function) = self.method(object.class(), &path.name, &args) {
            let template_arguments = &path.arguments;
            let setting = Setting { this: Some(this), template_arguments, ..Setting::default() };
            return self.enter(function, args, setting);
        }
        match (object, object.field(&path.name)) {
            (_, Ok(field)) => self.call_value(&field.clone(), args),
            (Value::Null, _) => Err(error(format!("this calls {} on a null pointer", path.name))),
            _ => {
                let path = Path { scope: object.type_name().into(), ..path.clone() };
                Err(self.no_function(&path, &args))
            }
        }
    }

    pub(super) fn no_function(&self, path: &Path, args: &[Held]) -> Box<Diagnostic> {
        let types = args.iter().map(|arg| self.peek(arg).map_or("?", Value::type_name));
        let types = types.collect::<Vec<_>>().join(", ");
        crate::survey::unknown(format_args!("{path}({types})"))
    }

    pub(super) fn method(
        &self,
        class: &str,
        name: &str,
        args: &[Held],
    ) -> Option<&'m Arc<Function>> {
        let mut classes = self.names().lineage(class).filter(|class| !class.is_empty());
        classes.find_map(|class| self.overload(class, name, args))
    }

    /// The function that fits best, in the first program that has one that fits.
    pub(super) fn overload(
        &self,
        class: &str,
        name: &str,
        args: &[Held],
    ) -> Option<&'m Arc<Function>> {
        self.names().programs().find_map(|program| {
            let candidates = program.named(name).iter();
            let candidates = candidates.filter(|it| it.class == class && it.is_defined());
            let scored = candidates.filter_map(|it| Some((self.score(it, args)?, it)));
            scored.min_by_key(|&(score, _)| std::cmp::Reverse(score)).map(|(_, function)| function)
        })
    }

    fn score(&self, function: &Function, args: &[Held]) -> Option<usize> {
        let count = function.parameters.len();
        let has_defaults =
            (args.len()..count).all(|at| self.default_argument(function, at).is_some());
        (has_defaults && (args.len() <= count || function.is_variadic)).then_some(())?;
        function.parameters.iter().zip(args).try_fold(0, |sum, (parameter, arg)| {
            // A dangling argument is reported once it is passed.
            let fit = self.peek(arg).map_or(Fit::Converts, |value| self.fit(value, &parameter.ty));
            (fit != Fit::No).then_some(sum + fit as usize)
        })
    }

    /// A default may stand in the definition or in any declaration.
    fn default_argument<'f>(&self, function: &'f Function, index: usize) -> Option<&'f Function>
    where
        'm: 'f,
    {
        let is_same = |it: &&Function| {
            it.class == function.class
                && it
                    .parameter_types()
                    .map(Type::name)
                    .eq(function.parameter_types().map(Type::name))
        };
        let declarations = self.names().functions(&function.name).map(|it| &**it).filter(is_same);
        let mut all = std::iter::once(function).chain(declarations);
        all.find(|it| matches!(it.parameters[index].initializer, Initializer::Value(_)))
    }

    fn add_defaults(&mut self, function: &Function, args: &mut Vec<Held>) -> Result<()> {
        let (given, count) = (args.len(), function.parameters.len());
        let mismatch = || format!("this passes {given} arguments to a function of {count}");
        require(given <= count || function.is_variadic, mismatch)?;
        for index in given..count {
            let giver = self.default_argument(function, index).ok_or_else(|| error(mismatch()))?;
            let frame = Frame { origin: Some(giver.origin.clone()), ..Frame::default() };
            let parameter = &giver.parameters[index];
            args.push(
                self.in_frame(frame, |it| it.initial(&parameter.ty, &parameter.initializer))?,
            );
        }
        Ok(())
    }

    pub(super) fn enter(
        &mut self,
        function: &Function,
        mut args: Vec<Held>,
        setting: Setting,
    ) -> Result<Held> {
        self.add_defaults(function, &mut args)?;
        match &function.body {
            Body::Code(statements) => self.interpret(function, statements, args, setting),
            Body::Native(entry) => self.built_in(function, *entry, args, setting),
            Body::Unreadable(problem) => Err(problem.clone()),
            Body::Missing => Err(error(format!("{} is declared but not defined", function.name))),
        }
    }

    fn interpret(
        &mut self,
        function: &Function,
        statements: &[Stmt],
        args: Vec<Held>,
        setting: Setting,
    ) -> Result<Held> {
        let frame = Frame {
            origin: Some(function.origin.clone()),
            base: 0,
            class: setting.class.unwrap_or(&function.class).clone(),
            this: setting.this,
            result: function.result.clone(),
        };
        let returned = self.in_frame(frame, |it| {
            setting.captured.iter().for_each(|(name, place)| it.refer(name, place.clone()));
            for (parameter, arg) in function.parameters.iter().zip(args) {
                it.introduce(parameter, arg)?;
            }
            it.initialize_fields(function)?;
            it.body(statements)
        })?;
        let may_end = matches!(function.result.shape, Shape::Void | Shape::Any)
            || function.name == function.class;
        returned.or(may_end.then_some(Held::Temporary(Value::Void))).ok_or_else(|| {
            let end = Span { start: function.span.end.saturating_sub(1), ..function.span };
            function.origin.blame(error("this function ends without returning a value"), end)
        })
    }

    fn initialize_fields(&mut self, constructor: &Function) -> Result<()> {
        let Some(this) = self.frame.this.clone() else { return Ok(()) };
        for (name, initializer) in &constructor.field_values {
            let object = self.memory.get(&this)?;
            let (Value::Record(class, _), Some(index)) = (object, object.field_index(name)) else {
                return Err(crate::unimplemented(format_args!("the initializer of {name}")));
            };
            let ty = class.fields[index].ty.clone();
            let value = self.initial(&ty, initializer).and_then(|held| self.load(held))?;
            *self.memory.get_mut(&this.part(index))? = self.convert(value, &ty)?;
        }
        Ok(())
    }

    fn built_in(
        &mut self,
        function: &Function,
        entry: Entry,
        args: Vec<Held>,
        setting: Setting,
    ) -> Result<Held> {
        let types = function.parameter_types().map(Some).chain(std::iter::repeat(None));
        let args = args.into_iter().zip(types).map(|(arg, ty)| self.pass(arg, ty));
        let args = args.collect::<Result<_>>()?;
        let (host, span) = (self.host, self.span);
        let Setting { this: receiver, template_arguments, .. } = setting;
        let name = &function.name;
        let mut call = Call { machine: self, name, template_arguments, receiver, args, span };
        let value = match entry.is_common {
            true => common::call(entry, &mut call)?,
            false => host.call(entry, &mut call)?,
        };
        match value {
            Value::Pointer(place) if function.result.is_reference => Ok(Held::At(place)),
            _ => self.convert(value, &function.result).map(Held::Temporary),
        }
    }

    /// An argument as a built-in gets it. One that `...` takes has no type.
    fn pass(&mut self, arg: Held, ty: Option<&Type>) -> Result<Value> {
        let Some(ty) = ty else { return self.load(arg) };
        let is_own_reference = match self.peek(&arg)? {
            Value::Handle(..) | Value::Object(..) => ty.shape == Shape::Named && !ty.is_pointer,
            _ => false,
        };
        if ty.is_output() && !is_own_reference {
            return Ok(Value::Pointer(self.place_of(arg)));
        }
        let value = self.load(arg)?;
        self.convert(value, ty)
    }
}
