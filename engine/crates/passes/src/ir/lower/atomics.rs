//! Atomic operations that the machine lacks become loops of those that it has.

use gisel_mir::config::Release as Llvm;
use gisel_mir::mir::AtomicOrdering::{self, AcqRel, Acquire, Monotonic, Release, SeqCst};
use gisel_mir::mir::Opcode;
use gisel_mir::text::Parsed;
use gisel_mir::text::llvm::Type;

use super::draft::BEFORE;
use super::{Context, Draft};
use crate::ir::refuse;
use crate::ir::scope::Place;
use crate::ir::syntax::{Instruction, MemoryAccess, Op, Value};
use crate::target::translation::{Atomic, Exclusive, Expansion, Translation};

const WIDEST_BYTES: u64 = 16;
const NEARLY_ALWAYS: &str = "!prof !{!\"branch_weights\", i32 1048575, i32 1}";

/// Adds a line of IR.
macro_rules! emit {
    ($expander:expr, $($format:tt)*) => {{
        let line = format!($($format)*);
        $expander.lines.push(line)
    }};
}

/// Adds an instruction with a result, and gives that. An empty name stands for none.
macro_rules! define {
    ($expander:expr, $name:expr, $($format:tt)*) => {{
        let operation = format!($($format)*);
        $expander.define($name, &operation)
    }};
}

/// Writes what takes the place of one atomic operation.
struct Expander<'a, 's> {
    draft: &'a mut Draft<'s>,
    target: &'a dyn Translation,
    release: Llvm,
    place: Place,
    access: &'a MemoryAccess,
    address: &'a Value,
    /// The address, written with its type.
    pointer: String,
    /// What is loaded and stored.
    ty: Type,
    ordering: AtomicOrdering,
    lines: Vec<String>,
}

pub fn expand(draft: &mut Draft, context: &Context) -> Parsed<()> {
    let scope = draft.scope;
    for (block, code) in scope.blocks.iter().enumerate() {
        // LLVM works backwards, which shows in the numbers that it adds to names.
        for (index, it) in code.instructions.iter().enumerate().rev() {
            let (Op::Memory(opcode, access), [address, ..]) = (&it.op, &it.operands[..]) else {
                continue;
            };
            let Some(ordering) = access.ordering else { continue };
            let ty = it.operands.get(1).map_or(&it.ty, |value| &value.ty).clone();
            if ty.size() > WIDEST_BYTES || access.align.is_some_and(|align| align < ty.size()) {
                let what = "atomics that become library calls: those too wide or not aligned";
                return refuse(what, scope.body.source(it.span));
            }
            let (target, place) = (context.target.translation(), Place { block, index });
            let (pointer, lines) = (format!("{} {address}", address.ty), Vec::new());
            let release = context.config.release;
            Expander {
                draft,
                target,
                release,
                place,
                access,
                address,
                pointer,
                ty,
                ordering,
                lines,
            }
            .run(it, *opcode);
        }
    }
    Ok(())
}

impl Expander<'_, '_> {
    fn run(mut self, it: &Instruction, mut opcode: Opcode) {
        let ask = |opcode| {
            self.target.atomic_expansion(&Atomic {
                opcode,
                ty: self.ty.ty(),
                ordering: self.ordering,
            })
        };
        let mut expansion = ask(opcode);
        let is_exchanged = expansion == Expansion::Exchange;
        if is_exchanged {
            (opcode, expansion) = (Opcode::AtomicrmwXchg, ask(Opcode::AtomicrmwXchg));
        }
        // An access that only moves a float or a pointer moves it as an integer.
        let (own, bits) = (self.ty.clone(), Type::Int(self.ty.ty().bits()));
        let is_cast = match opcode {
            Opcode::Load | Opcode::Store => matches!(own.element(), Type::Float(_)),
            Opcode::AtomicrmwXchg | Opcode::AtomicCmpxchgWithSuccess => own != bits,
            _ => false,
        };
        if expansion == Expansion::None && !is_cast && !is_exchanged {
            return;
        }
        self.ty = if is_cast { bits } else { own.clone() };
        let ty = self.ty.clone();
        let as_operand = |value: &Value| self.cast(value.to_string(), &own, &ty);
        let values: Vec<String> = it.operands[1..].iter().map(as_operand).collect();
        let result = match opcode {
            Opcode::AtomicCmpxchgWithSuccess => self.compare_exchange(expansion, &values, &own),
            _ => {
                let result = self.access(opcode, expansion, values.first().map_or("", |it| it));
                if it.name.is_empty() { result } else { self.cast(result, &ty, &own) }
            }
        };
        self.finish(it, result, expansion);
    }

    fn finish(self, it: &Instruction, result: String, expansion: Expansion) {
        let summary = match expansion {
            Expansion::Exclusives => "It becomes a loop of an exclusive load and store.",
            Expansion::CompareExchange => "It is done by compare-and-exchange.",
            Expansion::Fenced => "It becomes a relaxed access, with fences for its ordering.",
            Expansion::None | Expansion::Exchange => {
                "It is done as the machine has it, on an integer."
            }
        };
        let kept = it.metadata.iter().filter(|(kind, _)| kind == "dbg" || kind == "pcsections");
        let kept: String = kept.map(|(kind, node)| format!(", !{kind} {node}")).collect();
        let line =
            |line: String| if line.ends_with(':') { line + "\n" } else { line + &kept + "\n" };
        self.draft.record("atomic-expand", it, summary);
        self.draft.replace(self.place, self.lines.into_iter().map(line).collect());
        self.draft.substitute(it, result);
    }

    fn define(&mut self, name: &str, operation: &str) -> String {
        let name = if name.is_empty() { self.draft.unnamed() } else { self.draft.name(name) };
        emit!(self, "{name} = {operation}");
        name
    }

    fn start_block(&mut self, name: &str) {
        emit!(self, "{}:", &name[1..]);
    }

    fn cast(&mut self, value: String, from: &Type, to: &Type) -> String {
        let operation = match (from, to) {
            _ if from == to => return value,
            (Type::Int(from), Type::Int(to)) => {
                if from < to {
                    "zext"
                } else {
                    "trunc"
                }
            }
            (Type::Pointer(_), _) => "ptrtoint",
            (_, Type::Pointer(_)) => "inttoptr",
            _ => "bitcast",
        };
        define!(self, "", "{operation} {from} {value} to {to}")
    }

    /// What follows the operands of an atomic instruction.
    fn clauses(&self, orderings: &[AtomicOrdering]) -> String {
        let words: Vec<&str> = orderings.iter().map(|it| it.name()).collect();
        let align = self.access.align.unwrap_or(self.ty.size());
        format!("{} {}, align {align}", self.access.sync_scope, words.join(" "))
    }

    fn volatile(&self) -> &'static str {
        if self.access.is_volatile { "volatile " } else { "" }
    }

    fn acquires(&self) -> bool {
        let orderings = [Some(self.ordering), self.access.failure_ordering];
        orderings.into_iter().any(|it| matches!(it, Some(Acquire | AcqRel | SeqCst)))
    }

    fn releases(&self) -> bool {
        matches!(self.ordering, Release | AcqRel | SeqCst)
    }

    /// A load, a store or an `atomicrmw`. Returns what was there before.
    fn access(&mut self, opcode: Opcode, expansion: Expansion, value: &str) -> String {
        match expansion {
            Expansion::Exclusives => self.exclusive_loop(opcode, value),
            Expansion::CompareExchange if opcode == Opcode::Load => {
                let (pair, ty) = (self.exchange("0", "0"), self.ty.clone());
                define!(self, "loaded", "extractvalue {{ {ty}, i1 }} {pair}, 0")
            }
            Expansion::CompareExchange => self.exchange_loop(opcode, value),
            Expansion::Fenced => {
                let fence = format!("fence {} {}", self.access.sync_scope, self.ordering.name());
                self.lines
                    .extend((opcode == Opcode::Store && self.releases()).then(|| fence.clone()));
                let is_ordered_load = opcode == Opcode::Load && self.ordering == SeqCst;
                if is_ordered_load && self.release.orders_pair_loads_by_a_word() {
                    define!(
                        self,
                        "",
                        "load atomic i64, {}{}",
                        self.pointer,
                        self.clauses(&[SeqCst])
                    );
                }
                let result = self.as_it_is(opcode, value, Monotonic);
                self.lines.extend(self.acquires().then_some(fence));
                result
            }
            Expansion::None | Expansion::Exchange => self.as_it_is(opcode, value, self.ordering),
        }
    }

    fn as_it_is(&mut self, opcode: Opcode, value: &str, ordering: AtomicOrdering) -> String {
        let (ty, pointer, volatile) = (self.ty.clone(), self.pointer.clone(), self.volatile());
        let clauses = self.clauses(&[ordering]);
        match opcode {
            Opcode::Load => define!(self, "", "load atomic {volatile}{ty}, {pointer}{clauses}"),
            Opcode::Store => {
                emit!(self, "store atomic {volatile}{ty} {value}, {pointer}{clauses}");
                String::new()
            }
            _ => define!(self, "", "atomicrmw {volatile}xchg {pointer}, {ty} {value}{clauses}"),
        }
    }

    /// What an `atomicrmw` stores in place of `old`.
    fn updated(&mut self, opcode: Opcode, old: &str, value: &str) -> String {
        let ty = self.ty.clone();
        let name = opcode.name().strip_prefix("G_ATOMICRMW_").unwrap_or("").to_ascii_lowercase();
        let mut unnamed =
            |operation: &str, right: &str| define!(self, "", "{operation} {ty} {old}, {right}");
        let choice =
            |test: String, yes: &str, no: &str| format!("select i1 {test}, {ty} {yes}, {ty} {no}");
        let call = |name: &str| format!("call {ty} @llvm.{name}({ty} {old}, {ty} {value})");
        let operation = match &*name {
            "" => return old.into(),
            "xchg" => return value.into(),
            "nand" => format!("xor {ty} {}, -1", unnamed("and", value)),
            "max" => choice(unnamed("icmp sgt", value), old, value),
            "min" => choice(unnamed("icmp sle", value), old, value),
            "umax" => choice(unnamed("icmp ugt", value), old, value),
            "umin" => choice(unnamed("icmp ule", value), old, value),
            "uinc_wrap" => {
                let next = unnamed("add", "1");
                choice(unnamed("icmp uge", value), "0", &next)
            }
            "udec_wrap" => {
                let (next, is_zero) = (unnamed("sub", "1"), unnamed("icmp eq", "0"));
                let is_above = unnamed("icmp ugt", value);
                choice(define!(self, "", "or i1 {is_zero}, {is_above}"), value, &next)
            }
            "usub_cond" => choice(unnamed("icmp uge", value), &unnamed("sub", value), old),
            "usub_sat" => call("usub.sat"),
            "fmax" | "fmin" => return self.define("", &call(&format!("{}num", &name[1..]))),
            _ if name.starts_with("fm") => return self.define("", &call(&name[1..])),
            _ => format!("{name} {ty} {old}, {value}"),
        };
        self.define("new", &operation)
    }

    /// Makes the two blocks of a loop, and goes on in the first.
    fn start_loop(&mut self, stem: &str) -> [String; 2] {
        let [end, start] = ["end", "start"].map(|it| self.draft.name(&format!("{stem}.{it}")));
        self.draft.split(self.place.block, &end);
        emit!(self, "br label {start}");
        self.start_block(&start);
        [start, end]
    }

    fn exclusive_loop(&mut self, opcode: Opcode, value: &str) -> String {
        let [start, end] = self.start_loop("atomicrmw");
        let old = self.load_exclusive();
        let new = self.updated(opcode, &old, value);
        let status = self.store_exclusive(new);
        let again = define!(self, "tryagain", "icmp ne i32 {status}, 0");
        emit!(self, "br i1 {again}, label {start}, label {end}");
        self.start_block(&end);
        old
    }

    fn load_exclusive(&mut self) -> String {
        let (ty, bits) = (self.ty.clone(), Type::Int(self.ty.ty().bits()));
        let name = self.target.exclusive(Exclusive::Load, self.acquires(), bits == Type::Int(128));
        let loaded = if bits == Type::Int(128) {
            let pair = define!(self, "lohi", "call {{ i64, i64 }} @llvm.{name}({})", self.pointer);
            let low = define!(self, "lo", "extractvalue {{ i64, i64 }} {pair}, 0");
            let high = define!(self, "hi", "extractvalue {{ i64, i64 }} {pair}, 1");
            let low = define!(self, "lo64", "zext i64 {low} to i128");
            let high = define!(self, "hi64", "zext i64 {high} to i128");
            let high = define!(self, "", "shl i128 {high}, 64");
            define!(self, "val64", "or i128 {low}, {high}")
        } else {
            let word = define!(self, "", "call i64 @llvm.{name}.p0({})", self.pointer_to(&bits));
            self.cast(word, &Type::Int(64), &bits)
        };
        self.cast(loaded, &bits, &ty)
    }

    /// Returns an `i32` that is zero if it stored.
    fn store_exclusive(&mut self, value: String) -> String {
        let (ty, bits) = (self.ty.clone(), Type::Int(self.ty.ty().bits()));
        let name = self.target.exclusive(Exclusive::Store, self.releases(), bits == Type::Int(128));
        let value = self.cast(value, &ty, &bits);
        if bits == Type::Int(128) {
            let low = define!(self, "lo", "trunc i128 {value} to i64");
            let high = define!(self, "", "lshr i128 {value}, 64");
            let high = define!(self, "hi", "trunc i128 {high} to i64");
            return define!(
                self,
                "",
                "call i32 @llvm.{name}(i64 {low}, i64 {high}, {})",
                self.pointer
            );
        }
        let word = self.cast(value, &bits, &Type::Int(64));
        define!(self, "", "call i32 @llvm.{name}.p0(i64 {word}, {})", self.pointer_to(&bits))
    }

    fn pointer_to(&self, element: &Type) -> String {
        format!("{} elementtype({element}) {}", self.address.ty, self.address)
    }

    /// A `cmpxchg` of integers, as strong as the operation that it stands for.
    fn exchange(&mut self, expected: &str, new: &str) -> String {
        let success = self.ordering.max(Monotonic);
        let failure = self.access.failure_ordering.unwrap_or(match success {
            Release => Monotonic,
            AcqRel => Acquire,
            _ => success,
        });
        let (bits, clauses) = (self.ty.ty().bits(), self.clauses(&[success, failure]));
        let (weak, volatile) = (if self.access.is_weak { "weak " } else { "" }, self.volatile());
        let operands = format!("{}, i{bits} {expected}, i{bits} {new}", self.pointer);
        define!(self, "", "cmpxchg {weak}{volatile}{operands}{clauses}")
    }

    fn exchange_loop(&mut self, opcode: Opcode, value: &str) -> String {
        let (ty, bits) = (self.ty.clone(), Type::Int(self.ty.ty().bits()));
        let first = define!(self, "", "load {ty}, {}, align {}", self.pointer, ty.size());
        let [start, end] = self.start_loop("atomicrmw");
        let (old, phi_line) = (self.draft.name("loaded"), self.lines.len());
        let new = self.updated(opcode, &old, value);
        let (new, expected) = (self.cast(new, &ty, &bits), self.cast(old.clone(), &ty, &bits));
        let pair = self.exchange(&expected, &new);
        let success = define!(self, "success", "extractvalue {{ {bits}, i1 }} {pair}, 1");
        let found = define!(self, "newloaded", "extractvalue {{ {bits}, i1 }} {pair}, 0");
        let found = self.cast(found, &bits, &ty);
        emit!(self, "br i1 {success}, label {end}, label {start}");
        self.start_block(&end);
        let phi = format!("{old} = phi {ty} [ {first}, {BEFORE} ], [ {found}, {start} ]");
        self.lines.insert(phi_line, phi);
        found
    }

    /// Returns the pair of what was there, as an `own`, and whether it was replaced.
    fn compare_exchange(&mut self, expansion: Expansion, values: &[String], own: &Type) -> String {
        let ty = self.ty.clone();
        let (found, success) = if expansion == Expansion::Exclusives {
            self.compare_exclusively(&values[0], values[1].clone())
        } else {
            let pair = self.exchange(&values[0], &values[1]);
            [0, 1]
                .map(|member| define!(self, "", "extractvalue {{ {ty}, i1 }} {pair}, {member}"))
                .into()
        };
        let found = self.cast(found, &ty, own);
        let half = define!(self, "", "insertvalue {{ {own}, i1 }} poison, {own} {found}, 0");
        define!(self, "", "insertvalue {{ {own}, i1 }} {half}, i1 {success}, 1")
    }

    /// LLVM writes more blocks than these, and then has SimplifyCFG fold them away.
    fn compare_exclusively(&mut self, expected: &str, new: String) -> (String, String) {
        let [start, end] = self.start_loop("cmpxchg");
        let [store, leave] = ["cmpxchg.trystore", "cmpxchg.nostore"].map(|it| self.draft.name(it));
        let found = self.load_exclusive();
        let is_expected = define!(self, "should_store", "icmp eq {} {found}, {expected}", self.ty);
        emit!(self, "br i1 {is_expected}, label {store}, label {leave}, {NEARLY_ALWAYS}");

        self.start_block(&store);
        let status = self.store_exclusive(new);
        let mut has_stored = define!(self, "success", "icmp eq i32 {status}, 0");
        if self.access.is_weak {
            emit!(self, "br label {end}");
        } else {
            emit!(self, "br i1 {has_stored}, label {end}, label {start}, {NEARLY_ALWAYS}");
            has_stored = "true".into();
        }

        self.start_block(&leave);
        emit!(self, "call void @llvm.{}()", self.target.exclusive(Exclusive::Clear, false, false));
        emit!(self, "br label {end}");

        self.start_block(&end);
        (found, define!(self, "success", "phi i1 [ false, {leave} ], [ {has_stored}, {store} ]"))
    }
}
