//! The part of TableGen that rule files use: `gisel-tablegen`'s statements to records.
//!
//! Nothing here knows what a combine rule is.

mod eval;
mod expr;
mod operators;
mod records;

pub use eval::evaluate;
pub use gisel_tablegen::syntax::{self, Statement};
use gisel_tablegen::too_deep;
pub use gisel_tablegen::{Result, error, parse};
pub use records::{Arg, Dag, Record, Records, Value};

#[cfg(test)]
mod tests {
    use super::*;

    /// The value of field `X` of the last record, or the error.
    fn x(text: &str) -> String {
        let show = || -> Result<String> {
            let statements = parse(text)?;
            let records =
                evaluate(statements.iter().map(|it| &it.0), None, &|name| name.starts_with("G_"))?;
            let last = records.own().last().expect("a record");
            Ok(format!("{} {}", last.name, records.show(last.field("X").expect("a field X"))))
        };
        show().unwrap_or_else(|error| error.message)
    }

    #[test]
    fn fields_see_later_overrides() {
        let text = "class C<int n = 2> { int A = n; int X = !add(A, n); } def d : C { let A = 5; }";
        assert_eq!(x(text), "d 7");
    }

    #[test]
    fn foreach_substitutes_dag_operators() {
        let text = "def d { list<dag> X = !foreach(op, [G_A, G_B], (op $d, 0:$z)); }";
        assert_eq!(x(text), "d [(G_A $d, 0:$z), (G_B $d, 0:$z)]");
    }

    #[test]
    fn names_are_pasted() {
        assert_eq!(x("foreach op = [G_MUL] in def op#_k { int X = 1; }"), "G_MUL_k 1");
        assert_eq!(x("multiclass M<int n> { def _a { int X = n; } } defm m : M<3>;"), "m_a 3");
        assert_eq!(x("foreach i = 1...3 in def r#i { string X = NAME # i; }"), "r3 \"r33\"");
    }

    #[test]
    fn outer_let_and_defvar_apply() {
        let text = "class C { int X = 0; } defvar v = 0x10; let X = v in { def d : C; }";
        assert_eq!(x(text), "d 16");
    }

    #[test]
    fn runaway_programs_are_stopped() {
        assert!(x("class C { int X = X; } def d : C;").contains("limit"));
        assert!(x("class C<int n> { int X = C<n>.X; } def d : C<1>;").contains("limit"));
        let doubling = "def d { string X = !foldl(\"ab\", !range(99), s, i, s # s); }";
        assert!(x(doubling).contains("limit"));
        let nesting = "def d { dag X = !foldl((G_A), !range(999), s, i, (G_A s)); }";
        assert!(x(nesting).contains("limit"));
    }

    #[test]
    fn arguments_are_checked() {
        assert_eq!(x("class C<dag d>; def d : C<1>;"), "argument d of C must be a dag, not 1");
        assert_eq!(x("class C<dag d>; def d : C;"), "C needs a value for its argument d");
    }
}
