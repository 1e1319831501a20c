//! Whether IR lets a call take the place of its function's return.

use gisel_mir::config::Os;
use gisel_mir::mir::{Intrinsic, IntrinsicTraits, Linkage, Opcode};

use super::Translator;
use super::values::leaf_range;
use crate::ir::scope::Origin;
use crate::ir::syntax::{Call, Instruction, Kind, Op, Value, ValueAttributes};

/// How far back a returned value is followed.
const DEPTH: usize = 64;

/// Where one member of a value comes from.
#[derive(PartialEq)]
enum Source<'a> {
    Undefined,
    /// A value, and which of its members.
    Member(&'a Value, usize),
}

impl<'t> Translator<'t> {
    /// `attributes` are those of its arguments.
    pub(super) fn may_be_tail_call(
        &self,
        it: &Instruction,
        call: &Call,
        attributes: &[ValueAttributes],
        after: &[Instruction],
    ) -> bool {
        let is_asked = call.tail.ends_with("tail") && call.tail != "notail";
        let callee = it.callee().and_then(|name| self.module().globals.get(name));
        let may_be_absent = callee.is_some_and(|it| it.linkage == Linkage::ExternWeak)
            && self.e.config.subtarget.os != Os::Windows;
        let mut own = self.scope.signature.parameters.iter().map(|it| &it.attributes);
        let has_duties = own.any(|it| it.has("byval") || it.has("inreg") || it.has("swifterror"));
        is_asked
            && !self.e.attributes.has("disable-tail-calls")
            && !may_be_absent
            && !has_duties
            && !it
                .operands
                .iter()
                .zip(attributes)
                .any(|(value, its)| self.needs_frame(call, value, its))
            && self.is_last_act(it, call, after)
    }

    /// A result's address may be in this frame, and a saved register must be left as it was found.
    fn needs_frame(&self, call: &Call, argument: &Value, attributes: &ValueAttributes) -> bool {
        let origin = self.scope.origin(argument);
        let changes = |word| {
            attributes.has(word)
                && !matches!(origin, Some(Origin::Parameter(own)) if own.attributes.has(word))
        };
        let saves_context =
            self.scope.signature.convention != "swifttailcc" && call.convention != "tailcc";
        attributes.has("swifterror")
            || attributes.has("sret") && matches!(origin, Some(Origin::Instruction(..)))
            || saves_context && (changes("swiftself") || changes("swiftasync"))
    }

    /// Whether the function does nothing after this call but return what it gave, or nothing.
    fn is_last_act(&self, it: &Instruction, call: &Call, after: &[Instruction]) -> bool {
        let Some((last, between)) = after.split_last() else { return false };
        let is_guaranteed = matches!(&*call.convention, "tailcc" | "swifttailcc");
        let leaves =
            matches!(last.op, Op::Return) || is_guaranteed && matches!(last.op, Op::Unreachable);
        leaves
            && between.iter().all(|it| self.is_harmless(it))
            && last.operands.iter().all(|value| self.is_result_of(value, it, call))
    }

    /// Whether leaving it out changes nothing but its own result.
    fn is_harmless(&self, it: &Instruction) -> bool {
        use Opcode::{Sdiv, Srem, Udiv, Urem, Vaarg};
        match it.op {
            Op::Plain(Sdiv | Udiv | Srem | Urem) => it.operands[1]
                .int()
                .is_some_and(|divisor| !divisor.is_zero() && !divisor.is_all_ones()),
            Op::Plain(opcode) => opcode != Vaarg,
            Op::Compare(_) | Op::ElementPointer(_) | Op::Debug(..) => true,
            Op::ExtractValue(_) | Op::InsertValue(_) => true,
            _ => {
                let intrinsic = it.callee().and_then(|name| Intrinsic::named(name, self.e.release));
                let markers =
                    ["lifetime.end", "assume", "experimental.noalias.scope.decl", "fake.use"];
                intrinsic.is_some_and(|it| {
                    it.has(IntrinsicTraits::SPECULATABLE) || markers.contains(&it.name())
                })
            }
        }
    }

    fn is_result_of(&self, returned: &Value, it: &Instruction, call: &Call) -> bool {
        let (own, is_unused) = (&self.scope.signature.result.attributes, self.scope.uses(it) == 0);
        let agree = |word| own.has(word) == call.result.has(word) || is_unused && !own.has(word);
        let result = Value { ty: it.ty.clone(), kind: Kind::Local(it.name.clone()) };
        let given = it.ty.leaves().len();
        let is_given = |member| match self.source(returned, member) {
            Source::Undefined => true,
            source => member < given && source == self.source(&result, member),
        };
        returned.is_undef_or_poison()
            || ["signext", "zeroext", "inreg"].into_iter().all(agree)
                && (0..returned.ty.leaves().len()).all(is_given)
    }

    /// Looks through all that takes no code.
    fn source<'a>(&self, mut value: &'a Value, mut member: usize) -> Source<'a>
    where
        't: 'a,
    {
        for _ in 0..DEPTH {
            let Some(it) = self.scope.definition(value) else { break };
            (value, member) = match (&it.op, &it.operands[..]) {
                (Op::InsertValue(path), [whole, part]) => match leaf_range(&whole.ty, path) {
                    range if range.contains(&member) => (part, member - range.start),
                    _ => (whole, member),
                },
                (Op::ExtractValue(path), [whole]) => {
                    (whole, leaf_range(&whole.ty, path).start + member)
                }
                (Op::Plain(Opcode::Bitcast), [from]) if is_same_register(from, value) => {
                    (from, member)
                }
                (Op::Plain(Opcode::Inttoptr | Opcode::Ptrtoint), [from])
                    if from.ty.ty().bits() == 64 && value.ty.ty().bits() == 64 =>
                {
                    (from, member)
                }
                (Op::ElementPointer(_), [base, indices @ ..])
                    if indices.iter().all(|it| it.int().is_some_and(|it| it.is_zero())) =>
                {
                    (base, member)
                }
                (Op::Call(call), arguments) => {
                    let mut marked = self.argument_attributes(it, call).into_iter().zip(arguments);
                    let Some((_, returned)) = marked.find(|it| it.0.has("returned")) else { break };
                    (returned, member)
                }
                _ => break,
            };
        }
        if value.is_undef_or_poison() { Source::Undefined } else { Source::Member(value, member) }
    }
}

fn is_same_register(a: &Value, b: &Value) -> bool {
    let is_whole_vector =
        |it: &Value| it.ty.element() != &it.ty && matches!(it.ty.ty().bits(), 64 | 128);
    a.ty == b.ty || is_whole_vector(a) && is_whole_vector(b)
}
