//! The `!operators`.

use gisel_mir::diag::Span;
use smol_str::format_smolstr;

use super::eval::{Draft, Evaluator, Scope};
use super::records::Arg;
use super::records::Value::{self, Dag, Int, List, Text};
use super::syntax::{Expr, ExprKind};
use super::{Result, error};

impl<'a> Evaluator<'a, '_> {
    /// The operators that choose what to evaluate or that bind a variable.
    pub(super) fn operator(
        &mut self,
        name: &str,
        operands: &'a [Expr<'a>],
        span: Span,
        scope: &Scope<'a>,
        within: &Draft<'a>,
    ) -> Result<Value<'a>> {
        match (name, operands) {
            ("if", [test, then, otherwise]) => {
                let holds = self.int(test, scope, within)? != 0;
                self.value(if holds { then } else { otherwise }, scope, within)
            }
            ("cond", cases) => {
                for [test, result] in cases.as_chunks().0 {
                    if self.int(test, scope, within)? != 0 {
                        return self.value(result, scope, within);
                    }
                }
                Err(error(span, "no case of this !cond holds"))
            }
            ("foreach" | "filter", [variable, list, body]) => {
                let mut results = Vec::new();
                for item in self.list(list, scope, within)? {
                    let scope = scope.clone().with(variable_name(variable)?, item.clone());
                    if name == "foreach" {
                        results.push(self.value(body, &scope, within)?);
                    } else if self.int(body, &scope, within)? != 0 {
                        results.push(item);
                    }
                }
                Ok(Value::list(results))
            }
            ("foldl", [start, list, total, variable, body]) => {
                let mut result = self.value(start, scope, within)?;
                for item in self.list(list, scope, within)? {
                    let scope = scope.clone().with(variable_name(total)?, result);
                    result =
                        self.value(body, &scope.with(variable_name(variable)?, item), within)?;
                }
                Ok(result)
            }
            ("#", [left, right]) => match self.value(left, scope, within)? {
                List(left) => {
                    Ok(Value::list([left.items.clone(), self.list(right, scope, within)?].concat()))
                }
                left => {
                    let left = self.as_text(&left, span)?;
                    Ok(Text(format_smolstr!("{left}{}", self.pasted(right, scope, within)?)))
                }
            },
            _ => {
                let values = self.values(operands, scope, within)?;
                self.compute(name, &values, span)
            }
        }
    }

    fn compute(&mut self, name: &str, values: &[Value<'a>], span: Span) -> Result<Value<'a>> {
        let misused = || error(span, format!("!{name} cannot take these operands"));
        if let Some(operation) = arithmetic(name) {
            let ints: Option<Vec<i64>> = values.iter().map(Value::as_int).collect();
            return ints
                .and_then(|ints| ints.into_iter().reduce(operation))
                .map(Int)
                .ok_or_else(misused);
        }
        Ok(match (name, values) {
            ("not", [Int(value)]) => Int((*value == 0).into()),
            ("eq" | "ne", [left, right]) => {
                let equal = self.as_text(left, span)? == self.as_text(right, span)?;
                Int((equal == (name == "eq")).into())
            }
            ("logtwo", &[Int(value @ 1..)]) => Int(value.ilog2().into()),
            ("size", [value]) => Int(value.size() as i64),
            ("empty", [value]) => Int((value.size() == 0).into()),
            ("head", [List(list)]) => list.items.first().cloned().ok_or_else(misused)?,
            ("tail", [List(list)]) => {
                Value::list(list.items.get(1..).ok_or_else(misused)?.to_vec())
            }
            ("[]", [List(list), Int(index)]) => {
                let item = usize::try_from(*index).ok().and_then(|index| list.items.get(index));
                item.cloned()
                    .ok_or_else(|| error(span, format!("this list has no item {index}")))?
            }
            ("range", &[Int(end)]) => self.range(0, end, span)?,
            ("range", &[Int(start), Int(end)]) => self.range(start, end, span)?,
            ("...", &[Int(start), Int(last)]) => self.range(start, last.saturating_add(1), span)?,
            ("listsplat", [item, Int(count)]) => {
                let count = usize::try_from(*count).map_err(|_| misused())?;
                self.burn(count, span)?;
                Value::list(vec![item.clone(); count])
            }
            ("listconcat", lists) | ("listflatten", lists) => {
                let lists = match (name, lists) {
                    ("listflatten", [List(outer)]) => &outer.items,
                    _ => lists,
                };
                self.burn(lists.iter().map(Value::size).sum(), span)?;
                let lists: Option<Vec<_>> = lists.iter().map(Value::as_list).collect();
                Value::list(lists.ok_or_else(misused)?.concat())
            }
            ("strconcat", parts) => {
                let parts: Option<String> =
                    parts.iter().map(|p| p.as_text().map(|t| &**t)).collect();
                Text(parts.ok_or_else(misused)?.into())
            }
            ("tolower", [Text(text)]) => Text(text.to_ascii_lowercase().into()),
            ("toupper", [Text(text)]) => Text(text.to_ascii_uppercase().into()),
            ("dag", [operator, List(items), Value::Unset]) => {
                let arg = |value: &Value<'a>| Arg { value: value.clone(), name: None, span };
                Value::dag(arg(operator), items.items.iter().map(arg).collect())
            }
            ("con", [Dag(first), ..]) => {
                let mut args = Vec::new();
                for dag in values {
                    args.extend_from_slice(&dag.as_dag().ok_or_else(misused)?.args);
                }
                Value::dag(first.operator.clone(), args)
            }
            _ if KNOWN.split(' ').any(|known| known == name) => return Err(misused()),
            _ => return Err(error(span, format!("gisel does not implement TableGen's !{name}"))),
        })
    }

    fn range(&mut self, start: i64, end: i64, span: Span) -> Result<Value<'a>> {
        self.burn(usize::try_from(end.saturating_sub(start).max(0)).unwrap_or(usize::MAX), span)?;
        Ok(Value::list((start..end).map(Int).collect()))
    }
}

const KNOWN: &str = "if foreach filter foldl not eq ne logtwo size empty head tail [] range ... listsplat tolower toupper con dag";

fn arithmetic(name: &str) -> Option<fn(i64, i64) -> i64> {
    Some(match name {
        "add" => i64::wrapping_add,
        "sub" => i64::wrapping_sub,
        "mul" => i64::wrapping_mul,
        "and" => |a, b| a & b,
        "or" => |a, b| a | b,
        "xor" => |a, b| a ^ b,
        "shl" => |a, b| a.wrapping_shl(b as u32),
        "sra" => |a, b| a.wrapping_shr(b as u32),
        "srl" => |a, b| (a as u64).wrapping_shr(b as u32) as i64,
        "lt" => |a, b| (a < b).into(),
        "le" => |a, b| (a <= b).into(),
        "gt" => |a, b| (a > b).into(),
        "ge" => |a, b| (a >= b).into(),
        _ => return None,
    })
}

fn variable_name<'a>(expr: &Expr<'a>) -> Result<&'a str> {
    match expr.kind {
        ExprKind::Word(name) => Ok(name),
        _ => Err(error(expr.span, "expected the name of a variable")),
    }
}
