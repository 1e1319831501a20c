// Adding a negation subtracts: (0 - a) + b => b - a.
// Fault: the subtraction inherits nuw and nsw from the addition, and they need not hold for it.
def ZeroMinusAPlusB : GICombineRule<(defs root:$r),
  (match (G_SUB $negated, 0, $a), (G_ADD $r, $negated, $b)),
  (apply (G_SUB $r, $b, $a))>;
//> %c:_(s32) = G_CONSTANT i32 0
//> %zero:_(<2 x s32>) = G_BUILD_VECTOR %c, %c
//> %n:_(<2 x s32>) = G_SUB %zero, %a
//> %r:_(<2 x s32>) = G_ADD %n, %b

// Adding a negation subtracts: a + (0 - b) => a - b.
// Fault: the subtraction inherits nuw and nsw from the addition, and they need not hold for it.
def APlusZeroMinusB : GICombineRule<(defs root:$r),
  (match (G_SUB $negated, 0, $b), (G_ADD $r, $a, $negated)),
  (apply (G_SUB $r, $a, $b))>;
//> %c:_(s32) = G_CONSTANT i32 0
//> %zero:_(<2 x s32>) = G_BUILD_VECTOR %c, %c
//> %n:_(<2 x s32>) = G_SUB %zero, %b
//> %r:_(<2 x s32>) = G_ADD %a, %n

def add_of_negation : GICombinePatFrag<(outs root:$r), (ins $x, $y),
  !foreach(add, [(G_ADD $r, $negated, $x), (G_ADD $r, $x, $negated)],
    (pattern (G_CONSTANT $zero, 0), (G_SUB $negated, $zero, $y), add))>;
// Adding a negated scalar subtracts, and the flags are dropped: x + (0 - y) => x - y.
def simplify_add_to_sub : GICombineRule<(defs root:$r),
  (match (add_of_negation $r, $x, $y)),
  (apply (G_SUB $r, $x, $y))>, MatchedInCxx;
//> %zero:_(s32) = G_CONSTANT i32 0
//> %n:_(s32) = G_SUB %zero, %y
//> %r:_(s32) = G_ADD %x, %n

// What is subtracted and then added cancels: a + (b - a) => b.
def APlusBMinusB : GICombineRule<(defs root:$r),
  (match (G_SUB $difference, $b, $a), (G_ADD $r, $a, $difference)),
  (apply (GIReplaceReg $r, $b))>;
//> %d:_(s32) = G_SUB %b, %a
//> %r:_(s32) = G_ADD %a, %d

// What is subtracted and then added cancels: (b - a) + a => b.
def BMinusAPlusA : GICombineRule<(defs root:$r),
  (match (G_SUB $difference, $b, $a), (G_ADD $r, $difference, $a)),
  (apply (GIReplaceReg $r, $b))>;
//> %d:_(s32) = G_SUB %b, %a
//> %r:_(s32) = G_ADD %d, %a

def added_back : GICombinePatFrag<(outs root:$r), (ins $b),
  !foreach(add, [(G_ADD $r, $a, $difference), (G_ADD $r, $difference, $a)],
    (pattern (G_SUB $difference, $b, $a), add))>;
// The same cancellation in either order, for the combiner that lacks the two rules above it.
def add_sub_reg : GICombineRule<(defs root:$r),
  (match (added_back $r, $b)),
  (apply (GIReplaceReg $r, $b))>;
//> without BMinusAPlusA
//> %d:_(s32) = G_SUB %b, %a
//> %r:_(s32) = G_ADD %d, %a

// A term cancels across two differences: (a - b) + (c - a) => c - b.
// Fault: the subtraction inherits nuw and nsw from the addition, and they need not hold for it.
def AMinusBPlusCMinusA : GICombineRule<(defs root:$r),
  (match (G_SUB $left, $a, $b), (G_SUB $right, $c, $a), (G_ADD $r, $left, $right)),
  (apply (G_SUB $r, $c, $b))>;
//> %p:_(s32) = G_SUB %a, %b
//> %q:_(s32) = G_SUB %c, %a
//> %r:_(s32) = G_ADD %p, %q

// A term cancels across two differences: (a - b) + (b - c) => a - c.
// Fault: the subtraction inherits nuw and nsw from the addition, and they need not hold for it.
def AMinusBPlusBMinusC : GICombineRule<(defs root:$r),
  (match (G_SUB $left, $a, $b), (G_SUB $right, $b, $c), (G_ADD $r, $left, $right)),
  (apply (G_SUB $r, $a, $c))>;
//> %p:_(s32) = G_SUB %a, %b
//> %q:_(s32) = G_SUB %b, %c
//> %r:_(s32) = G_ADD %p, %q

// A term cancels against a subtracted sum: a + (b - (a + c)) => b - c.
// Fault: the subtraction inherits nuw and nsw from the addition, and they need not hold for it.
def APlusBMinusAplusC : GICombineRule<(defs root:$r),
  (match (G_ADD $sum, $a, $c), (G_SUB $difference, $b, $sum), (G_ADD $r, $a, $difference)),
  (apply (G_SUB $r, $b, $c))>;
//> %s:_(s32) = G_ADD %a, %c
//> %d:_(s32) = G_SUB %b, %s
//> %r:_(s32) = G_ADD %a, %d

// A term cancels against a subtracted sum: a + (b - (c + a)) => b - c.
// Fault: the subtraction inherits nuw and nsw from the addition, and they need not hold for it.
def APlusBMinusCPlusA : GICombineRule<(defs root:$r),
  (match (G_ADD $sum, $c, $a), (G_SUB $difference, $b, $sum), (G_ADD $r, $a, $difference)),
  (apply (G_SUB $r, $b, $c))>;
//> %s:_(s32) = G_ADD %c, %a
//> %d:_(s32) = G_SUB %b, %s
//> %r:_(s32) = G_ADD %a, %d

// A term cancels against a sum: (x + y) - y => x, and x - (y + x) => 0 - y.
def sub_add_reg : RustRuleOn<[G_SUB]>;
//> %s:_(s32) = G_ADD %x, %y
//> %r:_(s32) = G_SUB %s, %y

class TwoConstants<dag inner, dag outer, string hook>
  : RustRule<(match (G_CONSTANT $c1, $k1), (G_CONSTANT $c2, $k2), inner, outer), hook>;
// Two constants meet: (a + c1) - c2 => a + (c1 - c2).
def APlusC1MinusC2 : TwoConstants<(G_ADD $inner, $a, $c1), (G_SUB $r, $inner, $c2), "sum_minus_constant">;
//> %c1:_(s32) = G_CONSTANT i32 7
//> %c2:_(s32) = G_CONSTANT i32 2
//> %i:_(s32) = G_ADD %a, %c1
//> %r:_(s32) = G_SUB %i, %c2
// Two constants meet: c2 - (a + c1) => (c2 - c1) - a.
def C2MinusAPlusC1 : TwoConstants<(G_ADD $inner, $a, $c1), (G_SUB $r, $c2, $inner), "constant_minus_sum">;
//> %c1:_(s32) = G_CONSTANT i32 2
//> %c2:_(s32) = G_CONSTANT i32 7
//> %i:_(s32) = G_ADD %a, %c1
//> %r:_(s32) = G_SUB %c2, %i
// Two constants meet: (a - c1) - c2 => a - (c1 + c2).
def AMinusC1MinusC2 : TwoConstants<(G_SUB $inner, $a, $c1), (G_SUB $r, $inner, $c2), "minus_two_constants">;
//> without sub_to_add
//> %c1:_(s32) = G_CONSTANT i32 7
//> %c2:_(s32) = G_CONSTANT i32 2
//> %i:_(s32) = G_SUB %a, %c1
//> %r:_(s32) = G_SUB %i, %c2
// Two constants meet: (c1 - a) - c2 => (c1 - c2) - a.
def C1Minus2MinusC2 : TwoConstants<(G_SUB $inner, $c1, $a), (G_SUB $r, $inner, $c2), "complement_minus_constant">;
//> %c1:_(s32) = G_CONSTANT i32 7
//> %c2:_(s32) = G_CONSTANT i32 2
//> %i:_(s32) = G_SUB %c1, %a
//> %r:_(s32) = G_SUB %i, %c2
// Two constants meet: (a - c1) + c2 => a + (c2 - c1).
def AMinusC1PlusC2 : TwoConstants<(G_SUB $inner, $a, $c1), (G_ADD $r, $inner, $c2), "difference_plus_constant">;
//> without sub_to_add
//> %c1:_(s32) = G_CONSTANT i32 2
//> %c2:_(s32) = G_CONSTANT i32 7
//> %i:_(s32) = G_SUB %a, %c1
//> %r:_(s32) = G_ADD %i, %c2

// A constant moves to the outside of a sum, where it can meet another: (x + c) + y => (x + y) + c.
def reassoc_comm_binops : RustRule<(match (G_ADD $r, $x, $y))>;
//> %c:_(s32) = G_CONSTANT i32 7
//> %i:_(s32) = G_ADD %x, %c
//> %r:_(s32) = G_ADD %i, %y

// Subtracting a constant adds its negation: x - c => x + -c.
def sub_to_add : RustRule<(match (G_CONSTANT $c, $k), (G_SUB $r, $x, $c))>;
//> %c:_(s32) = G_CONSTANT i32 7
//> %r:_(s32) = G_SUB %x, %c

// Multiplying by a power of two shifts: x * 2^n => x << n.
def mul_to_shl : RustRule<(match (G_MUL $r, $x, $c))>;
//> %c:_(s32) = G_CONSTANT i32 8
//> %r:_(s32) = G_MUL %x, %c

// Multiplying by minus one negates: x * -1 => 0 - x.
// Fault: the subtraction inherits nuw, which makes it poison for x = 1.
def mul_by_neg_one : GICombineRule<(defs root:$r),
  (match (G_MUL $r, $x, -1)),
  (apply (G_SUB $r, 0, $x))>;
//> %c:_(s32) = G_CONSTANT i32 -1
//> %r:_(s32) = G_MUL %x, %c

// Negating the smaller of x and -x gives the larger: 0 - min(x, -x) => max(x, -x).
def simplify_neg_minmax : RustRuleOn<[G_SUB]>;
//> %zero:_(s32) = G_CONSTANT i32 0
//> %n:_(s32) = G_SUB %zero, %x
//> %m:_(s32) = G_SMIN %x, %n
//> %r:_(s32) = G_SUB %zero, %m
//> -mattr=+cssc

// A constant goes on the right, where the other rules look for it: c + x => x + c.
def commute_int_constant_to_rhs : RustRuleOn<[
  G_ADD, G_MUL, G_AND, G_OR, G_XOR, G_SMIN, G_SMAX, G_UMIN, G_UMAX, G_SMULH, G_UMULH,
  G_SADDO, G_UADDO, G_SMULO, G_UMULO, G_SADDSAT, G_UADDSAT,
  G_SMULFIX, G_UMULFIX, G_SMULFIXSAT, G_UMULFIXSAT]>;
//> %c:_(s32) = G_CONSTANT i32 5
//> %r:_(s32) = nsw G_ADD %c, %x

// A term cancels against one inside a sum: (a + (b - c)) - b => a - c.
// Fault: what it builds inherits nuw and nsw from the root, and they need not hold for that.
def APlusBMinusCMinusB : GICombineRule<(defs root:$r),
  (match (G_SUB $difference, $b, $c), (G_ADD $sum, $a, $difference), (G_SUB $r, $sum, $b)),
  (apply (G_SUB $r, $a, $c))>, Since<23>;
//> %d:_(i32) = G_SUB %b, %c
//> %s:_(i32) = G_ADD %a, %d
//> %r:_(i32) = G_SUB %s, %b

// A term cancels against one that was subtracted twice over: (a - (b - c)) - c => a - b.
// Fault: what it builds inherits nuw and nsw from the root, and they need not hold for that.
def AMinusBMinusCMinusC : GICombineRule<(defs root:$r),
  (match (G_SUB $inner, $b, $c), (G_SUB $outer, $a, $inner), (G_SUB $r, $outer, $c)),
  (apply (G_SUB $r, $a, $b))>, Since<23>;
//> without AMinusBMinusC
//> %i:_(i32) = G_SUB %b, %c
//> %o:_(i32) = G_SUB %a, %i
//> %r:_(i32) = G_SUB %o, %c

// Subtracting a difference adds its opposite: a - (b - c) => a + (c - b).
// Fault: what it builds inherits nuw and nsw from the root, and they need not hold for that.
def AMinusBMinusC : GICombineRule<(defs root:$r),
  (match (G_SUB $difference, $b, $c), (G_SUB $r, $a, $difference),
         [{ return MRI.hasOneNonDBGUse(${difference}.getReg()); }]),
  (apply (G_SUB $opposite, $c, $b), (G_ADD $r, $a, $opposite))>, Since<23>;
//> %d:_(i32) = G_SUB %b, %c
//> %r:_(i32) = G_SUB %a, %d

// Subtracting a negation adds: a - (0 - b) => a + b.
// Fault: what it builds inherits nuw and nsw from the root, and they need not hold for that.
def AMinusZeroMinusB : GICombineRule<(defs root:$r),
  (match (G_SUB $negated, 0, $b), (G_SUB $r, $a, $negated)),
  (apply (G_ADD $r, $a, $b))>, Since<23>;
//> without AMinusBMinusC
//> %zero:_(i32) = G_CONSTANT i32 0
//> %n:_(i32) = G_SUB %zero, %b
//> %r:_(i32) = G_SUB %a, %n

// A term cancels against a subtracted difference: a - (a - b) => b.
def AMinusBMinusA : GICombineRule<(defs root:$r),
  (match (G_SUB $difference, $a, $b), (G_SUB $r, $a, $difference)),
  (apply (GIReplaceReg $r, $b))>, Since<23>;
//> without AMinusBMinusC
//> %d:_(i32) = G_SUB %a, %b
//> %r:_(i32) = G_SUB %a, %d

// Inverting one less than a number negates it: ~(a - 1) => 0 - a.
def NotAPlusNegOne : GICombineRule<(defs root:$r),
  (match (G_ADD $less, $a, -1), (G_XOR $r, $less, -1),
         [{ return MRI.hasOneNonDBGUse(${less}.getReg()); }]),
  (apply (G_SUB $r, 0, $a))>, Since<23>;
//> %ones:_(i32) = G_CONSTANT i32 -1
//> %l:_(i32) = G_ADD %a, %ones
//> %r:_(i32) = G_XOR %l, %ones

// Subtracting from all ones inverts: -1 - x => ~x.
def sub_minus_one : GICombineRule<(defs root:$r),
  (match (G_SUB $r, -1, $x)),
  (apply (G_XOR $r, $x, -1))>, Since<23>;
//> %ones:_(i32) = G_CONSTANT i32 -1
//> %r:_(i32) = G_SUB %ones, %x

// One less than a difference adds an inverse: (a - b) - 1 => ~b + a.
// Fault: what it builds inherits nuw and nsw from the root, and they need not hold for that.
def sub_one_from_sub : GICombineRule<(defs root:$r),
  (match (G_SUB $difference, $a, $b), (G_SUB $r, $difference, 1),
         [{ return MRI.hasOneNonDBGUse(${difference}.getReg()); }]),
  (apply (G_XOR $inverse, $b, -1), (G_ADD $r, $inverse, $a))>, Since<23>;
//> %one:_(i32) = G_CONSTANT i32 1
//> %d:_(i32) = G_SUB %a, %b
//> %r:_(i32) = G_SUB %d, %one

// Subtracting a multiple adds the opposite multiple: a - x * c => a + x * -c.
// Fault: what it builds inherits nuw and nsw from the root, and they need not hold for that.
def sub_of_mul_const : GICombineRule<(defs root:$r),
  (match (G_CONSTANT $c, $k), (G_MUL $product, $x, $c), (G_SUB $r, $a, $product),
         [{ return MRI.hasOneNonDBGUse(${product}.getReg()); }]),
  (apply (G_SUB $negated, 0, $c), (G_MUL $opposite, $x, $negated), (G_ADD $r, $a, $opposite))>,
  Since<23>;
//> %c:_(i32) = G_CONSTANT i32 7
//> %p:_(i32) = G_MUL %x, %c
//> %r:_(i32) = G_SUB %a, %p

def add_of_shifted_negation : GICombinePatFrag<(outs root:$r), (ins $x, $y, $n),
  !foreach(add, [(G_ADD $r, $x, $shifted), (G_ADD $r, $shifted, $x)],
    (pattern (G_CONSTANT $zero, 0), (G_SUB $negated, $zero, $y), (G_SHL $shifted, $negated, $n), add,
             [{ return MRI.hasOneNonDBGUse(${shifted}.getReg()) &&
                       MRI.hasOneNonDBGUse(${negated}.getReg()); }]))>;
// Adding a shifted negation subtracts: x + (-y << n) => x - (y << n).
// Fault: what it builds inherits nuw and nsw from the root, and they need not hold for that.
def add_shift : GICombineRule<(defs root:$r),
  (match (add_of_shifted_negation $r, $x, $y, $n)),
  (apply (G_SHL $term, $y, $n), (G_SUB $r, $x, $term))>, Since<23>;
//> %zero:_(i32) = G_CONSTANT i32 0
//> %m:_(i32) = G_SUB %zero, %y
//> %s:_(i32) = G_SHL %m, %n
//> %r:_(i32) = G_ADD %x, %s

class NegatedMaximum<Instruction max, Instruction min> : GICombineRule<(defs root:$r),
  (match (G_SUB $negated, 0, $x), (max $larger, $x, $negated), (G_SUB $r, 0, $larger),
         [{ return MRI.hasOneNonDBGUse(${negated}.getReg()) &&
                   MRI.hasOneNonDBGUse(${larger}.getReg()); }]),
  (apply (G_SUB $again, 0, $x), (min $r, $x, $again))>;
// Negating the larger of x and -x gives the smaller, for signed numbers.
def SubSmaxSub : NegatedMaximum<G_SMAX, G_SMIN>, Since<23>;
//> %zero:_(i32) = G_CONSTANT i32 0
//> %n:_(i32) = G_SUB %zero, %x
//> %m:_(i32) = G_SMAX %x, %n
//> %r:_(i32) = G_SUB %zero, %m
// Negating the larger of x and -x gives the smaller, for unsigned numbers.
def SubUmaxSub : NegatedMaximum<G_UMAX, G_UMIN>, Since<23>;
//> %zero:_(i32) = G_CONSTANT i32 0
//> %n:_(i32) = G_SUB %zero, %x
//> %m:_(i32) = G_UMAX %x, %n
//> %r:_(i32) = G_SUB %zero, %m
