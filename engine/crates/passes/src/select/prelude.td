// What selection patterns are made of. Generic opcodes, their SelectionDAG names (`add`, `srl`),
// machine instructions and `int_…` intrinsics are known to the engine and need no definition.

class Predicate<string condition, bit holds = 1> {
  string Condition = condition;
  bit Holds = holds;
}
class Requires<list<Predicate> all> { list<Predicate> Predicates = all; }

// Larger patterns are tried first, and `AddedComplexity` counts as size. A statement is one rule,
// which is called `Name`, or else after the first word of the first name that it defines.
class Pat<dag from, dag to> {
  dag Source = from;
  dag Result = to;
  string Name = "";
  int AddedComplexity = 0;
  list<Predicate> Predicates = [];
}
// Its inner instructions may be behind copies.
class IgnoresCopies;
// LLVM does this by hand, so it comes after the other patterns and inherits no flags.
class SelectedInCxx;
class Since<int release> { int FirstRelease = release; }
class Until<int release> { int LastRelease = release; }

// Whatever can head a part of the source.
class Operation;

// A pattern by name: any of `choices`.
class PatFrags<dag operands, list<dag> choices> : Operation {
  dag Operands = operands;
  list<dag> Fragments = choices;
  bit HasOneUse = 0;
}
class PatFrag<dag operands, dag only> : PatFrags<operands, [only]>;
// An operation on one value, whose result has no other use.
class only_use<Operation op> : PatFrag<(ops node:$x), (op node:$x)> { let HasOneUse = 1; }
class OutPatFrag<dag operands, dag only> : PatFrag<operands, only>;

// `kind` is how its registers' types begin, where all begin alike.
class RegisterClass<string name = !tolower(NAME), string kind = "s"> {
  string ClassName = name;
  string Kind = kind;
}
class Register<string name = !tolower(NAME)> { string RegisterName = name; }
// A register of this class, or `zero` in place of the constant 0.
class OrZero<RegisterClass rest, Register zero> : RegisterClass<rest.ClassName, rest.Kind> {
  Register Zero = zero;
}
class SubRegIndex<RegisterClass whole, RegisterClass part> {
  RegisterClass Whole = whole;
  RegisterClass Part = part;
}

// As an operand it means "of this type, and in `home`". Kind "s" takes any type of its shape.
class ValueType<string kind, int size, RegisterClass home, int count = 1> {
  string Kind = kind;
  int bits = size;
  int lanes = count;
  RegisterClass reg = home;
}

// A constant that a Rust hook encodes, or that lies in a range.
class Immediate<string noun, string hook = "", int number = 0> {
  string Noun = noun;
  string Hook = hook;
  int Number = number;
}
class ImmRange<int low, int high> : Immediate<"constant from " # low # " to " # high> {
  int Low = low;
  int High = high;
}
def imm : Immediate<"constant">;
defvar timm = imm;

// `count` operands that a Rust hook makes of a register and what defines it.
class ComplexPattern<int count, string noun, string hook, int number = 0> {
  int Count = count;
  string Noun = noun;
  string Hook = hook;
  int Number = number;
  int Complexity = !mul(count, 3);
}

// A generic opcode with conditions. `bytes` is 0 for an access as wide as its value.
class SDNode<Instruction opcode> : Operation { Instruction Opcode = opcode; }
class MemoryNode<Instruction opcode, int bytes, list<string> orderings = ["plain"]> : SDNode<opcode> {
  int Bytes = bytes;
  list<string> Orderings = orderings;
}
class FlaggedNode<Instruction opcode, string flag> : SDNode<opcode> { string Flag = flag; }
class CompareNode<string predicate> : SDNode<G_ICMP> { string Compares = predicate; }
class Intrinsic<string name, bit commutes = 0> : Operation {
  string IntrinsicName = name;
  bit Commutes = commutes;
}

// The machine instruction whose name is these parts.
class inst<string a, string b = "", string c = "", string d = ""> { string Name = a # b # c # d; }

def load : MemoryNode<G_LOAD, 0>;
def store : MemoryNode<G_STORE, 0>;
def not : PatFrag<(ops node:$x), (xor node:$x, -1)>;
def ineg : PatFrag<(ops node:$x), (sub 0, node:$x)>;
