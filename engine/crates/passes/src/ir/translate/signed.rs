//! Calls through an address that is signed.

use gisel_mir::mir::{Opcode, Reg};
use gisel_mir::text::Parsed;
use gisel_mir::text::llvm::Type;

use super::Translator;
use crate::ir::syntax::{Call, Kind, Op, Value};

impl Translator<'_> {
    /// The callee, and the key and discriminator that it is to be checked with.
    pub(super) fn signed_callee<'c>(
        &mut self,
        call: &'c Call,
    ) -> Parsed<(&'c Value, Option<(i64, Reg)>)> {
        let Some([key, discriminator]) = call.bundle("ptrauth") else {
            return Ok((&call.callee, None));
        };
        // Signing a function's address only to check it again is a plain call.
        if let Kind::Signed(parts) = &call.callee.kind
            && self.global(&parts[0]).is_some_and(|it| it.is_function)
            && self.is_signed_with(parts, key, discriminator)
        {
            return Ok((&parts[0], None));
        }
        let key = key.int().map_or(0, |key| key.low_u128() as i64);
        Ok((&call.callee, Some((key, self.reg(discriminator)?))))
    }

    fn is_signed_with(&self, parts: &[Value], key: &Value, discriminator: &Value) -> bool {
        let zero = Value::zero(&Type::Int(64));
        let number = parts.get(2).unwrap_or(&zero);
        let is_address = |value: &Value, address: &Value| {
            let cast = self
                .scope
                .computation(value)
                .filter(|it| matches!(it.op, Op::Plain(Opcode::Ptrtoint)));
            cast.is_some_and(|it| {
                self.scope.base_and_offset(&it.operands[0]) == self.scope.base_and_offset(address)
            })
        };
        let blend =
            self.scope.definition(discriminator).filter(|it| it.calls_intrinsic("ptrauth.blend"));
        parts[1] == *key
            && match (parts.get(3).filter(|it| it.kind != Kind::Zero), blend) {
                (None, _) => discriminator == number,
                (Some(address), _) if *number == zero => is_address(discriminator, address),
                (Some(address), Some(blend)) => {
                    blend.operands[1] == *number && is_address(&blend.operands[0], address)
                }
                (Some(_), None) => false,
            }
    }
}
