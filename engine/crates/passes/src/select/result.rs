//! The half of a `Pat` that says what to build.

use gisel_mir::diag::Span;
use gisel_mir::mir::{Opcode, RegClass, TargetOpcode};

use super::pattern::{Node, Output, Shape};
use super::read::{Reader, Scope, list, miscounted, text, value};
use crate::pattern::tablegen::{Arg, Dag, Result, Value, error};

/// Where a part of the result stands.
#[derive(Clone, Copy)]
struct Place<'s, 'a> {
    scope: &'s Scope<'s, 'a>,
    /// The source, which says what each name holds.
    root: &'s Node,
    /// What a cast, or the instruction around it, says of its class.
    class: Option<RegClass>,
}

impl<'a> Reader<'a> {
    pub fn result(&mut self, result: &Arg<'a>, root: &Node) -> Result<Output> {
        let output = self.output(result, Place { scope: &Scope::default(), root, class: None })?;
        let has_result = match &output {
            Output::Inst { opcode, .. } => opcode.result_count() > 0,
            _ => true,
        };
        // Only the instruction at hand can tell whether an intrinsic has a result.
        let opcode = root.operation().map_or(Opcode::Intrinsic, |it| it.opcode);
        if opcode != Opcode::Intrinsic && has_result == opcode.info().results.is_empty() {
            let [source, built] = if has_result { ["no", "one"] } else { ["a", "none"] };
            return Err(error(
                result.span,
                format!("{opcode} has {source} result, and this has {built}"),
            ));
        }
        match output {
            Output::Inst { .. } | Output::Copy { .. } => Ok(output),
            Output::Bound(slot, Some(class)) if piece_count(root, slot) == 1 => {
                Ok(Output::Copy { source: Box::new(Output::Bound(slot, None)), part: None, class })
            }
            _ => Err(error(
                result.span,
                "a result must be an instruction, or a register with a class",
            )),
        }
    }

    fn output(&mut self, arg: &Arg<'a>, place: Place<'_, 'a>) -> Result<Output> {
        self.count_part(arg.span)?;
        let leaf = &arg.value;
        if let Value::Dag(dag) = leaf {
            return self.applied(dag, arg.span, place);
        }
        if let Some((argument, scope)) = place.scope.argument(arg.name) {
            return self.output(argument, Place { scope, ..place });
        }
        if let Some(name) = arg.name {
            let unbound = || error(arg.span, format!("the pattern does not match a ${name}"));
            let slot = self.names.iter().position(|it| it == name).ok_or_else(unbound)?;
            let class = self.as_class(leaf).or_else(|| node_in(place.root, slot)?.class);
            return Ok(Output::Bound(slot, class.or(place.class)));
        }
        if let Some(register) = self.record(leaf, "Register") {
            return Ok(Output::Physical(text(register, "RegisterName").into()));
        }
        if let Some(index) = self.record(leaf, "SubRegIndex") {
            return Ok(Output::SubRegister(format!("%subreg.{}", index.name).into()));
        }
        let unexpected = || self.expected("a $name, a number or a register", leaf, arg.span);
        leaf.as_int().map(Output::Imm).ok_or_else(unexpected)
    }

    fn applied(&mut self, dag: &Dag<'a>, span: Span, place: Place<'_, 'a>) -> Result<Output> {
        let operator = &dag.operator.value;
        let cast = self.record(operator, "ValueType").map_or(operator, |ty| value(ty, "reg"));
        if let (Some(_), [inner]) = (self.record(cast, "RegisterClass"), &dag.args[..]) {
            return self.output(inner, Place { class: Some(self.class(cast, span)?), ..place });
        }
        if let Some(fragment) = self.record(operator, "PatFrags") {
            let scope = &self.enter(fragment, &dag.args, place.scope, span)?;
            let value = list(fragment, "Fragments").first().cloned().unwrap_or(Value::Unset);
            return self.output(&Arg { value, name: None, span }, Place { scope, ..place });
        }
        let name = match self.record(operator, "inst") {
            Some(record) => text(record, "Name"),
            None => self.records.name(operator).unwrap_or_default(),
        };
        let unknown = || {
            let error = error(span, format!("there is no machine instruction {name}"));
            Box::new(error.suggesting(name, TargetOpcode::all().map(TargetOpcode::name)))
        };
        let opcode = TargetOpcode::named(name).ok_or_else(unknown)?;
        match self.pseudo(opcode, &dag.args, span, place)? {
            Some(output) => Ok(output),
            None => self.machine_inst(opcode, &dag.args, span, place),
        }
    }

    fn machine_inst(
        &mut self,
        opcode: TargetOpcode,
        args: &[Arg<'a>],
        span: Span,
        place: Place<'_, 'a>,
    ) -> Result<Output> {
        let (results, sources) = opcode.operands().split_at(opcode.result_count());
        let operands = self.outputs(args, Place { class: None, ..place })?;
        let pieces = |operand: &Output| match *operand {
            Output::Bound(slot, _) => piece_count(place.root, slot),
            _ => 1,
        };
        let count = operands.iter().map(pieces).sum();
        if count != sources.len() && !opcode.is_variadic() {
            return Err(miscounted(opcode.name(), sources.len(), count, span));
        }
        Ok(Output::Inst { opcode, class: results.first().and_then(|it| it.class), operands })
    }

    /// The instructions that have no classes of their own, and take them from their operands.
    fn pseudo(
        &mut self,
        opcode: TargetOpcode,
        args: &[Arg<'a>],
        span: Span,
        place: Place<'_, 'a>,
    ) -> Result<Option<Output>> {
        let within = |class| Place { class, ..place };
        let inst = |class, operands| Output::Inst { opcode, class: Some(class), operands };
        Ok(Some(match (opcode.name(), args) {
            ("IMPLICIT_DEF", []) => {
                let untyped = || error(span, "give this a type, as in (i32 (IMPLICIT_DEF))");
                inst(place.class.ok_or_else(untyped)?, Vec::new())
            }
            ("COPY_TO_REGCLASS", [source, class]) => {
                let source = match self.output(source, within(None))? {
                    Output::Bound(slot, _) => Output::Bound(slot, None),
                    built => built,
                };
                let class = self.class(&class.value, class.span)?;
                Output::Copy { source: Box::new(source), part: None, class }
            }
            ("EXTRACT_SUBREG", [source, index]) => {
                let [whole, part] = self.classes_of(index, place.scope)?;
                Output::Copy {
                    source: Box::new(self.output(source, within(Some(whole)))?),
                    part: self.records.name(&index.value).map(Into::into),
                    class: place.class.unwrap_or(part),
                }
            }
            ("INSERT_SUBREG", [into, inserted, index]) => {
                let [whole, part] = self.classes_of(index, place.scope)?;
                let whole = place.class.unwrap_or(whole);
                let operands = [(into, whole), (inserted, part), (index, part)];
                let operands = operands.map(|(arg, class)| self.output(arg, within(Some(class))));
                inst(whole, operands.into_iter().collect::<Result<_>>()?)
            }
            // LLVM 22 writes a zero first, which says nothing.
            ("SUBREG_TO_REG", [_, _, index] | [_, index]) => {
                let [whole, part] = self.classes_of(index, place.scope)?;
                let operands = self.outputs(&args[args.len() - 2..], within(Some(part)))?;
                inst(place.class.unwrap_or(whole), operands)
            }
            ("REG_SEQUENCE", [class, parts @ ..]) => {
                inst(self.class(&class.value, class.span)?, self.outputs(parts, within(None))?)
            }
            _ => return Ok(None),
        }))
    }

    fn outputs(&mut self, args: &[Arg<'a>], place: Place<'_, 'a>) -> Result<Vec<Output>> {
        args.iter().map(|arg| self.output(arg, place)).collect()
    }

    /// The classes of a whole register and of its part.
    fn classes_of(&self, index: &Arg<'a>, scope: &Scope<'_, 'a>) -> Result<[RegClass; 2]> {
        if let Some((argument, outer)) = scope.argument(index.name) {
            return self.classes_of(argument, outer);
        }
        let unexpected = || self.expected("a subregister index", &index.value, index.span);
        let record = self.record(&index.value, "SubRegIndex").ok_or_else(unexpected)?;
        let class = |field| self.class(value(record, field), index.span);
        Ok([class("Whole")?, class("Part")?])
    }
}

fn node_in(root: &Node, slot: usize) -> Option<&Node> {
    if root.slot == Some(slot) {
        return Some(root);
    }
    root.operation()?.operands.iter().find_map(|operand| node_in(operand, slot))
}

/// How many operands a name stands for.
fn piece_count(root: &Node, slot: usize) -> usize {
    match node_in(root, slot).map(|node| &node.shape) {
        Some(Shape::Complex(complex)) => complex.count,
        _ => 1,
    }
}
