//! The operators that the language defines. Those of classes are calls, such as `operator+`.

use std::sync::Arc;

use super::calls::Setting;
use super::{Held, Machine};
use crate::{Place, Result, Value, error, require};

impl Machine<'_> {
    pub(super) fn unary(&mut self, operator: &str, operand: Value) -> Result<Value> {
        match (operator, operand) {
            (_, Value::Int(value)) => value.unary(operator).map(Value::Int),
            ("-", Value::Double(value)) => Ok(Value::Double(-value)),
            (_, operand) => self.overloaded(operator, &[&operand])?.ok_or_else(|| {
                error(format!("there is no {operator} for {}", operand.type_name()))
            }),
        }
    }

    pub(super) fn binary(&mut self, operator: &str, a: &Value, b: &Value) -> Result<Value> {
        let equality = |is_equal: bool| Ok(Value::from(is_equal == (operator == "==")));
        let is_equality = matches!(operator, "==" | "!=");
        match (a, b) {
            (Value::Int(_) | Value::Reg(_), Value::Int(_) | Value::Reg(_)) => {
                if is_equality {
                    self.host.note_comparison(a, b);
                }
                return a.integer()?.binary(operator, b.integer()?).map(Value::Int);
            }
            (Value::Ty(a), Value::Ty(b)) if is_equality => return equality(a == b),
            (Value::Double(_) | Value::Int(_), Value::Double(_) | Value::Int(_)) => {
                return doubles(operator, double(a)?, double(b)?);
            }
            (Value::Pointer(place), Value::Int(distance)) if matches!(operator, "+" | "-") => {
                let distance = if operator == "+" { distance.get()? } else { -distance.get()? };
                return place.moved(distance).map(Value::Pointer);
            }
            (Value::Pointer(a), Value::Pointer(b)) if !is_equality => {
                return self.iterators(operator, a, b);
            }
            _ => {}
        }
        if let Some(result) = self.overloaded(operator, &[a, b])? {
            return Ok(result);
        }
        let is_equal = is_equality.then(|| self.deeper(|it| it.sameness(a, b))).transpose()?;
        is_equal.flatten().map(equality).unwrap_or_else(|| {
            let (a, b) = (a.type_name(), b.type_name());
            Err(error(format!("there is no {operator} for {a} and {b}")))
        })
    }

    pub fn are_equal(&mut self, a: &Value, b: &Value) -> Result<bool> {
        self.spend(1)?;
        self.binary("==", a, b)?.truth()
    }

    pub(crate) fn position_in(&mut self, items: &[Value], wanted: &Value) -> Result<Option<usize>> {
        for (index, item) in items.iter().enumerate() {
            if self.are_equal(item, wanted)? {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    /// `None` if the two cannot be compared.
    fn sameness(&mut self, a: &Value, b: &Value) -> Result<Option<bool>> {
        Ok(Some(match (a, b) {
            (Value::Optional(..), _) | (_, Value::Optional(..)) => match (a.present(), b.present())
            {
                (Some(a), Some(b)) => self.are_equal(a, b)?,
                (a, b) => a.is_none() && b.is_none(),
            },
            (Value::Null, other) | (other, Value::Null) => !other.truth()?,
            (Value::Handle(_, a), Value::Handle(_, b)) => a == b,
            (Value::Pointer(a), Value::Pointer(b)) => a == b,
            (Value::Object(_, a), Value::Object(_, b)) => Arc::ptr_eq(a, b),
            (Value::Text(a), Value::Text(b)) => a == b,
            (Value::List(_), Value::List(_)) | (Value::Tuple(_), Value::Tuple(_)) => {
                for (a, b) in a.parts().iter().zip(b.parts()) {
                    if !self.are_equal(a, b)? {
                        return Ok(Some(false));
                    }
                }
                a.parts().len() == b.parts().len()
            }
            _ => return Ok(None),
        }))
    }

    fn iterators(&mut self, operator: &str, a: &Place, b: &Place) -> Result<Value> {
        let ((list, a), (other, b)) = (a.split()?, b.split()?);
        require(list == other, || "these iterators are of different lists".into())?;
        self.binary(operator, &(a as i64).into(), &(b as i64).into())
    }

    fn overloaded(&mut self, operator: &str, operands: &[&Value]) -> Result<Option<Value>> {
        let name = format!("operator{operator}");
        let mut args: Vec<_> = operands.iter().map(|&it| Held::Temporary(it.clone())).collect();
        let held = if let Some(method) = self.method(operands[0].class(), &name, &args[1..]) {
            let this = Some(self.place_of(args.remove(0)));
            self.enter(method, args, Setting { this, ..Setting::default() })?
        } else if let Some(function) = self.overload("", &name, &args) {
            self.enter(function, args, Setting::default())?
        } else {
            return Ok(None);
        };
        self.load(held).map(Some)
    }
}

fn double(value: &Value) -> Result<f64> {
    if let Value::Double(value) = value { Ok(*value) } else { Ok(value.int()? as f64) }
}

fn doubles(operator: &str, a: f64, b: f64) -> Result<Value> {
    Ok(match operator {
        "+" => Value::Double(a + b),
        "-" => Value::Double(a - b),
        "*" => Value::Double(a * b),
        "/" => Value::Double(a / b),
        "==" => (a == b).into(),
        "!=" => (a != b).into(),
        "<" => (a < b).into(),
        "<=" => (a <= b).into(),
        ">" => (a > b).into(),
        ">=" => (a >= b).into(),
        _ => return Err(error(format!("there is no {operator} for double"))),
    })
}
