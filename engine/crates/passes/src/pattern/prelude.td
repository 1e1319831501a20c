// What every rule file may use. Opcodes, types, flags and the words of the pattern language
// (`match`, `root`, `GIReplaceReg`, …) are known to the engine and need no definition.

class Predicate<string code> { string CondString = code; }

class GICombine { list<GICombine> Rules = ?; }
class GICombineGroup<list<GICombine> members> : GICombine { let Rules = members; }
class GICombiner<string name, list<GICombine> members> : GICombineGroup<members> {
  string CombineAllMethodName = ?;
}

class GICombineRule<dag declared, dag first, dag second = ?> : GICombine {
  dag Defs = declared;
  dag Action0 = first;
  dag Action1 = second;
  list<Predicate> Predicates = [];
  int MaxPermutations = 16;
}

class GICombinePatFrag<dag results, dag operands, list<dag> patterns> {
  dag OutOperands = results;
  dag InOperands = operands;
  list<dag> Alternatives = patterns;
}

class GIDefMatchData<string cxx> { string Type = cxx; }
class GITypeOf<string operand> { string OpName = operand; }
class GIVariadic<int least = 1, int most = 0> { int MinArgs = least; int MaxArgs = most; }

class MIFlagEnum<string name> { string EnumName = name; }
// The first spelling of flags in the discussion that led to `(MIFlags …)`.
class MIFlags<list<MIFlagEnum> flags> { list<MIFlagEnum> Flags = flags; }

// The rest is gisel's own.

// LLVM applies this rule in C++: it builds with folding and CSE, and inherits no flags.
class AppliedInCxx;
// LLVM matches it in C++ too, so it ranks as a `wip_match_opcode` rule does.
class MatchedInCxx : AppliedInCxx;

// The first and the last release of LLVM that have a built-in rule. Two may share a name.
class Since<int release>;
class Until<int release>;
// Its Rust hook does otherwise from this release on.
class ChangedIn<int release>;

// A Rust function finishes the match and says what to build.
class RustRule<dag shape, string hook = NAME>
  : GICombineRule<(defs root:$r), shape, (apply "rust::" # hook)>;
class RustRuleOn<list<Instruction> ops, string hook = NAME>
  : RustRule<(match !dag(wip_match_opcode, ops, ?):$r), hook>;

// A fragment whose operands the rule may go on to match.
class OpenFragment;
// One of `ops`, with $x on either side.
class EitherOperand<list<Instruction> ops> : GICombinePatFrag<(outs root:$r), (ins $x),
  !listflatten(!foreach(op, ops, [(pattern (op $r, $x, $other)), (pattern (op $r, $other, $x))]))>,
  OpenFragment;
// `op` of $x and $y, in either order.
class EitherOrder<Instruction op> : GICombinePatFrag<(outs root:$r), (ins $x, $y),
  [(pattern (op $r, $x, $y)), (pattern (op $r, $y, $x))]>, OpenFragment;
