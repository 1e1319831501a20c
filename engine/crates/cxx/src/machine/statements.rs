//! Statements and declarations.

use super::conversions::Fit;
use super::{Binding, Held, Machine};
use crate::syntax::{Expr, ExprKind, Initializer, Shape, Stmt, StmtKind, Variable};
use crate::{IntKind, Place, Result, Type, Value, error, require};

/// How a statement ends.
pub(super) enum Flow {
    Next,
    Break,
    Continue,
    Return(Held),
}

impl Machine<'_> {
    /// What a function's statements return, if they do.
    pub(super) fn body(&mut self, statements: &[Stmt]) -> Result<Option<Held>> {
        match self.sequence(statements)? {
            Flow::Return(held) => Ok(Some(held)),
            Flow::Next => Ok(None),
            Flow::Break | Flow::Continue => Err(error("a break or continue is not in a loop")),
        }
    }

    pub(super) fn sequence(&mut self, statements: &[Stmt]) -> Result<Flow> {
        for statement in statements {
            match self.execute(statement)? {
                Flow::Next => {}
                jump => return Ok(jump),
            }
        }
        Ok(Flow::Next)
    }

    fn execute(&mut self, statement: &Stmt) -> Result<Flow> {
        self.step(statement.span, |it| match &statement.kind {
            StmtKind::Expr(expr) => it.evaluate(expr).map(|_| Flow::Next),
            StmtKind::Declare(variables) => {
                variables.iter().try_for_each(|variable| it.declare(variable)).map(|()| Flow::Next)
            }
            StmtKind::Block(statements) => it.in_scope(|it| it.sequence(statements)),
            StmtKind::If { condition, then, otherwise } => {
                let taken = if it.decide(condition)? { Some(then) } else { otherwise.as_ref() };
                taken.map_or(Ok(Flow::Next), |branch| it.in_scope(|it| it.execute(branch)))
            }
            StmtKind::Loop { condition, step, body, tests_first } => {
                it.repeat(condition.as_ref(), step.as_ref(), body, *tests_first)
            }
            StmtKind::ForEach { variable, range, body } => it.for_each(variable, range, body),
            StmtKind::Switch(subject, statements) => it.switch(subject, statements),
            StmtKind::Case(_) => Ok(Flow::Next),
            StmtKind::Assert(condition) => it.assert(condition).map(|()| Flow::Next),
            StmtKind::Return(None) => Ok(Flow::Return(Held::Temporary(Value::Void))),
            StmtKind::Return(Some(expr)) => it.returned(expr).map(Flow::Return),
            StmtKind::Break => Ok(Flow::Break),
            StmtKind::Continue => Ok(Flow::Continue),
        })
    }

    fn repeat(
        &mut self,
        condition: Option<&Expr>,
        step: Option<&Expr>,
        body: &Stmt,
        mut is_tested: bool,
    ) -> Result<Flow> {
        loop {
            if let Some(condition) = condition.filter(|_| is_tested)
                && !self.truth(condition)?
            {
                return Ok(Flow::Next);
            }
            is_tested = true;
            if let Some(exit) = self.in_scope(|it| it.execute(body))?.out_of_loop() {
                return Ok(exit);
            }
            step.map(|step| self.evaluate(step)).transpose()?;
        }
    }

    fn for_each(&mut self, variable: &Variable, range: &Expr, body: &Stmt) -> Result<Flow> {
        let range = self.evaluate(range)?;
        let range = self.place_of(range);
        for index in 0..self.memory.get(&range)?.list()?.len() {
            let flow = self.in_scope(|it| {
                it.introduce(variable, Held::At(range.part(index)))?;
                it.execute(body)
            })?;
            if let Some(exit) = flow.out_of_loop() {
                return Ok(exit);
            }
        }
        Ok(Flow::Next)
    }

    fn switch(&mut self, subject: &Expr, statements: &[Stmt]) -> Result<Flow> {
        let value = self.value(subject)?;
        self.record_switch(subject, &value);
        let mut start = None;
        for (index, statement) in statements.iter().enumerate() {
            match &statement.kind {
                StmtKind::Case(None) => start = Some(index),
                StmtKind::Case(Some(label)) => {
                    let label = self.value(label)?;
                    if self.are_equal(&value, &label)? {
                        start = Some(index);
                        break;
                    }
                }
                _ => {}
            }
        }
        let taken = &statements[start.unwrap_or(statements.len())..];
        match self.in_scope(|it| it.sequence(taken))? {
            Flow::Break => Ok(Flow::Next),
            flow => Ok(flow),
        }
    }

    fn assert(&mut self, condition: &Expr) -> Result<()> {
        if self.truth(condition)? {
            return Ok(());
        }
        Err(error(match &condition.kind {
            ExprKind::Binary("&&", _, last)
                if let ExprKind::Literal(Value::Text(why)) = &last.kind =>
            {
                format!("an assertion fails: {why}")
            }
            _ => format!("an assertion fails: {}", self.quote(condition)),
        }))
    }

    fn returned(&mut self, expr: &Expr) -> Result<Held> {
        let result = self.frame.result.clone();
        if result.shape == Shape::Int(IntKind::BOOL) && !matches!(expr.kind, ExprKind::Braces(_)) {
            return Ok(Held::Temporary(self.decide_result(expr)?.into()));
        }
        let held = self.evaluate(expr)?;
        if result.is_reference && !matches!(self.peek(&held)?, Value::Handle(..)) {
            return Ok(held);
        }
        let value = self.load(held)?;
        self.convert(value, &result).map(Held::Temporary)
    }

    fn declare(&mut self, variable: &Variable) -> Result<()> {
        let held = self.initial(&variable.ty, &variable.initializer)?;
        self.introduce(variable, held)
    }

    pub(super) fn initial(&mut self, ty: &Type, initializer: &Initializer) -> Result<Held> {
        match initializer {
            Initializer::None => self.default_value(ty).map(Held::Temporary),
            Initializer::Value(expr) => self.evaluate(expr),
            Initializer::Arguments(args) => {
                let args = self.arguments(args)?;
                self.construct(ty, args).map(Held::Temporary)
            }
        }
    }

    /// Brings a variable into scope, as a copy of `held` or a reference to it.
    pub(super) fn introduce(&mut self, variable: &Variable, held: Held) -> Result<()> {
        let place = self.bind(&variable.ty, held)?;
        let (count, wanted) = (self.memory.get(&place)?.parts().len(), variable.parts.len());
        require(wanted == 0 || wanted == count, || {
            format!("this gives {wanted} names to a value that has {count} parts")
        })?;
        for (index, name) in variable.parts.iter().enumerate() {
            self.refer(name, place.part(index));
        }
        let is_owner = !variable.ty.is_reference;
        self.variables.push(Binding { name: variable.name.clone(), place, is_owner });
        Ok(())
    }

    pub(super) fn bind(&mut self, ty: &Type, held: Held) -> Result<Place> {
        if let Held::At(place) = &held
            && ty.is_reference
            && (!ty.is_const || self.fit(self.memory.get(place)?, ty) >= Fit::Alike)
        {
            return Ok(place.clone());
        }
        let value = self.load(held)?;
        let value = self.convert(value, ty)?;
        Ok(self.memory.allocate(value))
    }
}

impl Flow {
    /// How the loop ends, if its body's ending this way ends it.
    fn out_of_loop(self) -> Option<Self> {
        match self {
            Self::Next | Self::Continue => None,
            Self::Break => Some(Self::Next),
            Self::Return(_) => Some(self),
        }
    }
}
