// A comparison gives 0 or 1, so extending it with zeros is free and says more.
def mutate_anyext_to_zext : RustRuleOn<[G_ANYEXT]>;
//> %c:_(s32) = G_ICMP intpred(eq), %x, %y
//> %r:_(s64) = G_ANYEXT %c

// A zero high word is a zero extension.
def fold_merge_to_zext : RustRuleOn<[G_MERGE_VALUES]>;
//> %c:_(s32) = G_CONSTANT i32 0
//> %r:_(s64) = G_MERGE_VALUES %x(s32), %c

// The sum of a vector's first two lanes is a scalar addition, which becomes faddp.
def extractvecelt_pairwise_add : RustRuleOn<[G_EXTRACT_VECTOR_ELT]>;
//> %u:_(<2 x s64>) = G_IMPLICIT_DEF
//> %s:_(<2 x s64>) = G_SHUFFLE_VECTOR %v, %u, shufflemask(1, undef)
//> %a:_(<2 x s64>) = G_FADD %s, %v
//> %i:_(s64) = G_CONSTANT i64 0
//> %r:_(s64) = G_EXTRACT_VECTOR_ELT %a, %i

// Multiplying by a neighbour of a power of two shifts and adds: x * 9 => (x << 3) + x.
// Fault: x * 0 becomes a shift by the whole width, which is poison.
def mul_const : RustRuleOn<[G_MUL]>;
//> %c:_(s32) = G_CONSTANT i32 9
//> %r:_(s32) = G_MUL %x, %c

// A product of lanes that fit in half their width is a widening multiplication.
def extmultomull : RustRule<(match (G_MUL $r, $x, $y))>;
//> %a:_(<4 x s32>) = G_ZEXT %x(<4 x s16>)
//> %b:_(<4 x s32>) = G_ZEXT %y(<4 x s16>)
//> %r:_(<4 x s32>) = G_MUL %a, %b

// Spreading the sign of each half lane by a multiplication is a comparison with zero.
def combine_mul_cmlt : RustRuleOn<[G_MUL]>;
//> %c15:_(s32) = G_CONSTANT i32 15
//> %c1:_(s32) = G_CONSTANT i32 65537
//> %c2:_(s32) = G_CONSTANT i32 65535
//> %n:_(<2 x s32>) = G_BUILD_VECTOR %c15, %c15
//> %ones:_(<2 x s32>) = G_BUILD_VECTOR %c1, %c1
//> %spread:_(<2 x s32>) = G_BUILD_VECTOR %c2, %c2
//> %s:_(<2 x s32>) = G_LSHR %x, %n
//> %a:_(<2 x s32>) = G_AND %s, %ones
//> %r:_(<2 x s32>) = G_MUL %a, %spread

// Two vectors under opposite masks are a bitwise select: (x & m) | (y & ~m) => bsp m, x, y.
def or_to_bsp : RustRule<(match (G_OR $r, $left, $right))>;
//> %c:_(s32) = G_CONSTANT i32 255
//> %d:_(s32) = G_CONSTANT i32 -256
//> %m:_(<2 x s32>) = G_BUILD_VECTOR %c, %c
//> %n:_(<2 x s32>) = G_BUILD_VECTOR %d, %d
//> %a:_(<2 x s32>) = G_AND %x, %m
//> %b:_(<2 x s32>) = G_AND %y, %n
//> %r:_(<2 x s32>) = G_OR %a, %b

// A 128-bit zero is stored as two words, which pair up and need no vector register.
def split_store_zero_128 : RustRule<(match (G_STORE $value, $address):$r)>;
//> %c:_(s64) = G_CONSTANT i64 0
//> %zero:_(<2 x s64>) = G_BUILD_VECTOR %c, %c
//> G_STORE %zero, %p(p0) :: (store (<2 x s64>))

// Two products are subtracted one at a time, which msub does in one each: a - (p + q) => (a - p) - q.
// Fault: nuw and nsw stay on the last subtraction, where they may not hold.
def subaddmulreassoc : RustRule<(match (G_ADD $sum, $p, $q), (G_SUB $r, $a, $sum))>, Since<23>;
//> %p:_(i32) = G_MUL %x, %y
//> %q:_(i32) = G_MUL %z, %w
//> %s:_(i32) = G_ADD %p, %q
//> %r:_(i32) = G_SUB %a, %s
