//! The intrinsics that are an opcode of nearly the same name.

use gisel_mir::mir::Opcode;

/// Those whose opcode is their name in capitals, and those where it has an `F` before that.
const SAME_NAME: &str = "abs bitreverse bswap ctlz ctpop cttz fshl fshr smax smin umax umin scmp ucmp ptrmask \
    fabs fma lround llround fptosi.sat fptoui.sat is.fpclass stacksave stackrestore trap debugtrap ubsantrap \
    readcyclecounter readsteadycounter get.fpenv set.fpenv reset.fpenv get.fpmode set.fpmode reset.fpmode \
    get.rounding set.rounding";
const FLOAT_NAME: &str = "acos asin atan atan2 canonicalize ceil copysign cos cosh exp exp2 exp10 floor frexp ldexp \
    log log2 log10 maximum maximumnum maxnum minimum minimumnum minnum modf nearbyint pow powi rint sin sincos \
    sinh sqrt tan tanh";

/// `name` follows `llvm.`, and has no types.
pub fn opcode_of(name: &str) -> Option<Opcode> {
    let is_in = |list: &str| list.split_whitespace().any(|word| word == name);
    let spelling = match name.split('.').collect::<Vec<_>>()[..] {
        _ if is_in(SAME_NAME) => name.replace('.', "_"),
        _ if is_in(FLOAT_NAME) => format!("f{name}"),
        ["trunc" | "round" | "roundeven" | "lrint" | "llrint"] => format!("intrinsic_{name}"),
        [operation, "with", "overflow"] => format!("{operation}o"),
        [_, "sat"] | [_, "fix"] | [_, "fix", "sat"] => name.replace('.', ""),
        ["vector", "reduce", operation] => format!("vecreduce_{operation}"),
        ["experimental", "vector", "compress"] => "vector_compress".into(),
        ["experimental", "constrained", operation @ ("sqrt" | "ldexp")] => {
            format!("strict_f{operation}")
        }
        ["experimental", "constrained", operation] => format!("strict_{operation}"),
        _ => return None,
    };
    Opcode::named(&format!("G_{}", spelling.to_ascii_uppercase()))
}
