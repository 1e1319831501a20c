//! The items of a `match`, `apply` or `pattern` list, read from TableGen's dags.

use gisel_mir::diag::{Diagnostic, Source, Span};
use gisel_mir::mir::{Flags, Name, Opcode, Slot, Traits, Ty};

use super::tablegen::{Arg, Dag, Record, Records, Result, Value, error};
use super::vocabulary;

#[derive(Clone)]
pub struct Clause<'r> {
    pub kind: Kind<'r>,
    /// The `$name` after the closing parenthesis.
    pub name: Option<Name>,
    pub operands: Vec<Argument>,
    pub flags: FlagList,
    pub span: Span,
}

#[derive(Clone)]
pub enum Kind<'r> {
    Inst(Opcode),
    AnyOpcode(Vec<Opcode>),
    Fragment(&'r Record<'r>),
    Code(Name),
    ReplaceReg,
    EraseRoot,
    HasOneUse,
}

#[derive(Clone)]
pub struct Argument {
    pub name: Option<Name>,
    pub literal: Option<i64>,
    pub ty: Option<Type>,
    pub span: Span,
}

#[derive(Clone, PartialEq)]
pub enum Type {
    Fixed(Ty),
    Of(Name),
    /// At least and at most so many operands.
    Variadic(usize, usize),
}

#[derive(Clone, Default)]
pub struct FlagList {
    pub copied_from: Vec<(Name, Span)>,
    pub set: Flags,
    pub cleared: Flags,
}

/// Reads the clauses of one rule, and collects the notes on what LLVM 22 would not take.
pub struct Reader<'r> {
    pub records: &'r Records<'r>,
    /// `None` for the built-in rules, whose notes nobody reads.
    pub notes: Option<Vec<Diagnostic>>,
}

impl Clause<'_> {
    /// How many of its operands it defines.
    pub fn result_count(&self) -> usize {
        match self.kind {
            Kind::Inst(Opcode::UnmergeValues) => self.operands.len() - 1,
            Kind::Inst(opcode) => fixed(opcode.info().results),
            Kind::ReplaceReg => 1,
            _ => 0,
        }
    }

    pub fn defines(&self, name: &str) -> bool {
        self.operands[..self.result_count()].iter().any(|it| it.name.as_deref() == Some(name))
    }

    /// What the opcode table says of the operand at `position`.
    pub fn slot(&self, position: usize) -> Slot {
        let Kind::Inst(opcode) = self.kind else { return Slot::Other };
        let (slots, position) = match position.checked_sub(self.result_count()) {
            Some(position) => (opcode.info().operands, position),
            None => (opcode.info().results, position),
        };
        let mut fixed = slots.iter().filter(|&&slot| slot != Slot::Rest).take(position + 1);
        fixed.by_ref().last().copied().unwrap_or(Slot::Other)
    }
}

fn fixed(slots: &[Slot]) -> usize {
    slots.iter().filter(|&&slot| slot != Slot::Rest).count()
}

impl<'r> Reader<'r> {
    pub fn note(&mut self, span: Span, message: impl FnOnce() -> String) {
        if let Some(notes) = &mut self.notes {
            let note = Diagnostic::note(message()).at(span).about(Source::Rules);
            if !notes.contains(&note) {
                notes.push(note);
            }
        }
    }

    /// Notes something that we accept and LLVM 22 does not.
    pub fn beyond_llvm(&mut self, span: Span, what: &str) {
        self.note(span, || format!("llvm-tblgen-22 does not accept {what}"));
    }

    pub fn operator(&self, dag: &'r Dag<'r>) -> &'r str {
        self.records.name(&dag.operator.value).unwrap_or_default()
    }

    /// The clauses of `(operator …)`.
    pub fn list(&mut self, dag: &'r Dag<'r>, operator: &str) -> Result<Vec<Clause<'r>>> {
        let span = dag.operator.span;
        if self.operator(dag) != operator {
            return Err(error(span, format!("expected ({operator} …) here")));
        }
        if dag.args.is_empty() {
            return Err(error(span, format!("this {operator} is empty")));
        }
        let clauses: Vec<_> = dag.args.iter().map(|arg| self.clause(arg)).collect::<Result<_>>()?;
        for (index, clause) in clauses.iter().enumerate() {
            if let Some(name) = &clause.name
                && clauses[..index].iter().any(|earlier| earlier.name == clause.name)
            {
                return Err(error(clause.span, format!("two patterns are named ${name}")));
            }
        }
        Ok(clauses)
    }

    fn clause(&mut self, arg: &'r Arg<'r>) -> Result<Clause<'r>> {
        let (name, span) = (arg.name.map(Name::from), arg.span);
        let bare = |kind| Clause { kind, name, operands: vec![], flags: FlagList::default(), span };
        let dag = match &arg.value {
            Value::Text(code) => return Ok(bare(Kind::Code(code.clone()))),
            Value::Dag(dag) => dag,
            other => return Err(self.unexpected("an instruction or [{ code }]", other, span)),
        };
        let fragment = self.records.record(&dag.operator.value);
        let mut clause = bare(match (self.operator(dag), fragment) {
            (_, Some(fragment)) if fragment.is_a("GICombinePatFrag") => Kind::Fragment(fragment),
            ("wip_match_opcode", _) => {
                let opcodes = dag.args.iter().map(|arg| self.opcode(arg));
                Kind::AnyOpcode(opcodes.collect::<Result<_>>()?)
            }
            ("GIReplaceReg", _) => Kind::ReplaceReg,
            ("GIEraseRoot", _) => Kind::EraseRoot,
            ("GIHasOneUse", _) => {
                self.beyond_llvm(span, "GIHasOneUse, which came after it");
                Kind::HasOneUse
            }
            _ => Kind::Inst(self.opcode(&dag.operator)?),
        });
        if !matches!(clause.kind, Kind::AnyOpcode(_)) {
            self.arguments(dag, &mut clause)?;
            self.check_count(dag, &clause)?;
        }
        Ok(clause)
    }

    fn opcode(&mut self, arg: &Arg) -> Result<Opcode> {
        let name = self.records.name(&arg.value).unwrap_or_default();
        if vocabulary::is_intrinsic(name) {
            return Err(error(arg.span, "gisel does not implement intrinsics in patterns"));
        }
        let opcode = Opcode::named(name);
        let opcode = opcode.ok_or_else(|| self.unexpected("an opcode", &arg.value, arg.span))?;
        if opcode.has(Traits::PROPOSAL | Traits::UNRELEASED) || opcode.name() != name {
            self.beyond_llvm(arg.span, name);
        }
        Ok(opcode)
    }

    fn arguments(&mut self, dag: &'r Dag<'r>, clause: &mut Clause) -> Result<()> {
        let mut has_flags = false;
        clause.operands.reserve_exact(dag.args.len());
        for arg in &dag.args {
            match self.flag_list(arg)? {
                None => clause.operands.push(self.argument(arg)?),
                Some(_) if !matches!(clause.kind, Kind::Inst(_)) => {
                    return Err(error(arg.span, "only an instruction can have MIFlags"));
                }
                Some(_) if has_flags => {
                    return Err(error(arg.span, "an instruction can have only one MIFlags"));
                }
                Some(flags) => (clause.flags, has_flags) = (flags, true),
            }
        }
        Ok(())
    }

    fn check_count(&self, dag: &'r Dag<'r>, clause: &Clause) -> Result<()> {
        let (wanted, or_more) = match clause.kind {
            Kind::Inst(opcode) => {
                (fixed(opcode.info().results) + fixed(opcode.info().operands), opcode.is_variadic())
            }
            Kind::ReplaceReg => (2, false),
            Kind::HasOneUse => (1, false),
            Kind::EraseRoot => (0, false),
            _ => return Ok(()),
        };
        let (name, given) = (self.operator(dag), clause.operands.len());
        if given < wanted || (given > wanted && !or_more) {
            let least = if or_more { "at least " } else { "" };
            let message = format!("{name} takes {least}{wanted} operands, and this has {given}");
            return Err(error(clause.span, message)
                .with_help("results count, and come first")
                .into());
        }
        let named = if let Kind::Inst(_) = clause.kind { clause.result_count() } else { given };
        match clause.operands[..named].iter().find(|it| it.name.is_none()) {
            Some(literal) => Err(error(literal.span, format!("{name} needs a $name here"))),
            None => Ok(()),
        }
    }

    fn argument(&mut self, arg: &'r Arg<'r>) -> Result<Argument> {
        let (name, span) = (arg.name.map(Name::from), arg.span);
        let (literal, ty) = match &arg.value {
            Value::Unset => (None, None),
            &Value::Int(value) => (Some(value), None),
            Value::Dag(typed) => match typed.args[..] {
                [Arg { value: Value::Int(value), .. }] => {
                    (Some(value), Some(self.ty(&typed.operator)?))
                }
                _ => return Err(self.nested(arg)),
            },
            _ => (None, Some(self.ty(arg)?)),
        };
        if name.is_none() && literal.is_none() {
            return Err(error(span, "this operand needs a $name"));
        }
        if literal.is_some() && matches!(ty, Some(Type::Variadic(..))) {
            return Err(error(span, "a literal cannot be variadic"));
        }
        Ok(Argument { name, literal, ty, span })
    }

    fn nested(&self, arg: &Arg) -> Box<Diagnostic> {
        let error = self.unexpected("a $name, a number or (type number)", &arg.value, arg.span);
        error.with_help("patterns do not nest: give the inner result a $name").into()
    }

    fn ty(&self, arg: &Arg) -> Result<Type> {
        let record = self.records.record(&arg.value);
        let field = |name| record.and_then(|record| record.field(name));
        if let Some(operand) = field("OpName").and_then(Value::as_text) {
            let name = operand.strip_prefix('$');
            let invalid = || error(arg.span, format!("GITypeOf needs \"${operand}\", with the $"));
            return Ok(Type::Of(name.ok_or_else(invalid)?.into()));
        }
        let count = |name| usize::try_from(field(name)?.as_int()?).ok();
        match (count("MinArgs"), count("MaxArgs")) {
            (Some(least @ 1..), Some(0)) => Ok(Type::Variadic(least, usize::MAX)),
            (Some(least @ 1..), Some(most)) if most > least => Ok(Type::Variadic(least, most)),
            _ if field("MinArgs").is_some() => {
                Err(error(arg.span, "GIVariadic needs a least count above 0 and below its most"))
            }
            _ => {
                let ty = self.records.name(&arg.value).and_then(vocabulary::value_type);
                ty.map(Type::Fixed).ok_or_else(|| self.unexpected("a type", &arg.value, arg.span))
            }
        }
    }

    /// `None` if `arg` is an ordinary operand.
    fn flag_list(&mut self, arg: &'r Arg<'r>) -> Result<Option<FlagList>> {
        const SPELLING: &str = "this spelling: write (MIFlags …)";
        let mut list = FlagList::default();
        if let Some(record) = self.records.record(&arg.value).filter(|it| it.is_a("MIFlags")) {
            self.beyond_llvm(arg.span, SPELLING);
            for flag in record.field("Flags").and_then(Value::as_list).unwrap_or_default() {
                list.set |= self.flag(flag, arg.span)?;
            }
            return Ok(Some(list));
        }
        let Some(dag) = arg.value.as_dag() else { return Ok(None) };
        match self.operator(dag) {
            "MIFlags" => {}
            "MIFlag" => self.beyond_llvm(arg.span, SPELLING),
            _ => return Ok(None),
        }
        if dag.args.is_empty() {
            return Err(error(arg.span, "this MIFlags names no flag"));
        }
        for Arg { value, name, span } in &dag.args {
            match (value, name) {
                (Value::Unset, Some(name)) => list.copied_from.push(((*name).into(), *span)),
                (Value::Dag(negated), _) if self.operator(negated) == "not" => {
                    for flag in &negated.args {
                        list.cleared |= self.flag(&flag.value, flag.span)?;
                    }
                }
                _ => list.set |= self.flag(value, *span)?,
            }
        }
        Ok(Some(list))
    }

    fn flag(&mut self, value: &Value, span: Span) -> Result<Flags> {
        let defined = self.records.record(value).and_then(|it| it.field("EnumName")?.as_text());
        let name = defined.and_then(|it| it.rsplit(':').next()).or(self.records.name(value));
        let flag = name.and_then(vocabulary::flag);
        let flag = flag.ok_or_else(|| self.unexpected("a flag, such as NoSWrap", value, span))?;
        if let (None, Some(name)) = (defined, name)
            && !vocabulary::LLVM_22_FLAGS.contains(flag)
        {
            let what = format!("{name} without: def {name} : MIFlagEnum<\"{name}\">;");
            self.beyond_llvm(span, &what);
        }
        Ok(flag)
    }

    pub fn unexpected(&self, wanted: &str, found: &Value, span: Span) -> Box<Diagnostic> {
        error(span, format!("expected {wanted}, found {}", self.records.show(found)))
    }
}
