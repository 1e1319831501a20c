//! Queries, lists of types and functions, between Rust and C++.

use std::sync::{Arc, LazyLock};

use gisel_cxx::{Call, Function, Machine, Result, Value, error};
use gisel_mir::mir::Ty;

use super::host::LIBRARY;
use crate::legality::Query;
use crate::legality::code::ordering_name;

pub fn of_query(machine: &mut Machine, query: &Query) -> Result<Value> {
    let types = query.types.iter().copied().filter(|ty| ty.is_some()).collect();
    let memory = query.memory;
    let mut accesses = Vec::new();
    if memory.align != 0 {
        let orderings =
            [memory.ordering, memory.failure_ordering].map(|it| ordering_name(it).1.into());
        let sizes = [memory.ty.into(), memory.align.saturating_mul(8).into()];
        accesses.push(machine.record("MemDesc", [sizes, orderings].concat())?);
    }
    machine.record("LegalityQuery", vec![query.opcode.into(), types, accesses.into()])
}

pub fn no_type(index: usize) -> Box<gisel_mir::diag::Diagnostic> {
    error(format!("this opcode has no type index {index}"))
}

/// A query that a predicate or a mutation was called with.
pub struct Asked<'a, 'm> {
    machine: &'a mut Machine<'m>,
    query: &'a Value,
}

impl Asked<'_, '_> {
    pub fn ty(&self, index: usize) -> Result<Ty> {
        self.query.field("Types")?.list()?.get(index).ok_or_else(|| no_type(index))?.ty()
    }

    /// A field of a `MemDesc`.
    pub fn memory(&self, index: usize, field: &str) -> Result<&Value> {
        let access = self.query.field("MMODescrs")?.list()?.get(index);
        access
            .ok_or_else(|| error(format!("this query has no memory operand {index}")))?
            .field(field)
    }

    pub fn holds(&mut self, predicate: &Value) -> Result<bool> {
        self.machine.invoke(predicate, vec![self.query.clone()])?.truth()
    }
}

#[derive(Clone)]
struct Native(Arc<Answering>);

type Answering = dyn Fn(&mut Asked) -> Result<Value> + Send + Sync;

/// `answer` as a function that C++ can store, pass and call.
pub fn callable(
    call: &mut Call,
    answer: impl Fn(&mut Asked) -> Result<Value> + Send + Sync + 'static,
) -> Result<Value> {
    static WRAP: LazyLock<Option<Arc<Function>>> = LazyLock::new(|| {
        LIBRARY.functions().into_iter().find(|it| it.name == "callable_").cloned()
    });
    let wrap = WRAP.as_ref().ok_or_else(|| error("the library lacks callable_"))?;
    call.machine.call_function(wrap, vec![Value::object("Native_", Native(Arc::new(answer)))])
}

pub fn run_native(call: &mut Call) -> Result<Value> {
    let this = call.this()?;
    let Native(answer) =
        this.downcast::<Native>().ok_or_else(|| this.is_not("a function"))?.clone();
    let query = call.arg(0).clone();
    answer(&mut Asked { machine: &mut *call.machine, query: &query })
}

/// The argument at `position`, as an index.
pub fn index(call: &Call, position: usize) -> Result<usize> {
    Ok(call.unsigned(position)? as usize)
}

pub fn types(list: &Value) -> Result<Vec<Ty>> {
    list.list()?.iter().map(Value::ty).collect()
}

/// `{s32, s64}` or `{{s32, s1}, {s64, s1}}`.
pub fn signatures(list: &Value) -> Result<Vec<Vec<Ty>>> {
    let signature = |item: &Value| match item.parts() {
        [] => Ok(vec![item.ty()?]),
        several => several.iter().map(Value::ty).collect(),
    };
    list.list()?.iter().map(signature).collect()
}

/// One of the accesses that `legalForTypesWithMemDesc` lists.
pub struct Access {
    types: [Ty; 2],
    bits: u32,
    least_align_bits: i128,
}

impl Access {
    pub fn list(list: &Value) -> Result<Vec<Self>> {
        let access = |item: &Value| match item.parts() {
            [value, address, memory, align] => Ok(Self {
                types: [value.ty()?, address.ty()?],
                bits: memory.ty()?.bits(),
                least_align_bits: align.int()?,
            }),
            _ => Err(item.is_not("{type, pointer, type in memory, alignment in bits}")),
        };
        list.list()?.iter().map(access).collect()
    }

    pub fn admits(&self, types: [Ty; 2], memory: Ty, align_bits: i128) -> bool {
        types == self.types && memory.bits() == self.bits && align_bits >= self.least_align_bits
    }
}

/// An argument that is divided by.
pub fn divisor(call: &Call, position: usize) -> Result<u32> {
    Some(call.unsigned(position)?)
        .filter(|&it| it != 0)
        .ok_or_else(|| error("this divides by zero"))
}
