class ShuffleRule<string hook = NAME> : RustRuleOn<[G_SHUFFLE_VECTOR], hook>;

// A shuffle that spreads a scalar which has just entered a vector duplicates that scalar.
def dup : ShuffleRule;
//> %u:_(<4 x s32>) = G_IMPLICIT_DEF
//> %i:_(s64) = G_CONSTANT i64 0
//> %v:_(<4 x s32>) = G_INSERT_VECTOR_ELT %u, %x(s32), %i
//> %r:_(<4 x s32>) = G_SHUFFLE_VECTOR %v, %u, shufflemask(0, 0, 0, 0)

// A shuffle that spreads one lane duplicates that lane.
def form_duplane : ShuffleRule;
//> %r:_(<4 x s32>) = G_SHUFFLE_VECTOR %x, %y, shufflemask(2, 2, 2, 2)

// A shuffle that reverses the lanes within each 16, 32 or 64 bits is a rev.
// Fault: LLVM 23 makes one lane of each pair of bytes, which one poison byte poisons whole.
def rev : ShuffleRule, ChangedIn<23>;
//> %r:_(<4 x s32>) = G_SHUFFLE_VECTOR %x, %y, shufflemask(1, 0, 3, 2)

// A shuffle that takes consecutive lanes of its joined sources is an ext.
def ext : ShuffleRule;
//> %r:_(<4 x s32>) = G_SHUFFLE_VECTOR %x, %y, shufflemask(1, 2, 3, 4)

// A shuffle that interleaves the low or the high halves of its sources is a zip.
def zip : ShuffleRule;
//> %r:_(<4 x s32>) = G_SHUFFLE_VECTOR %x, %y, shufflemask(0, 4, 1, 5)

// A shuffle that takes every other lane of its joined sources is a uzp.
def uzp : ShuffleRule;
//> %r:_(<4 x s32>) = G_SHUFFLE_VECTOR %x, %y, shufflemask(0, 2, 4, 6)

// A shuffle that interleaves the even or the odd lanes of its sources is a trn.
def trn : ShuffleRule;
//> %r:_(<4 x s32>) = G_SHUFFLE_VECTOR %x, %y, shufflemask(0, 4, 2, 6)

// Reversing a whole vector is reversing each half, and then exchanging the halves.
def fullrev : RustRule<(match (G_IMPLICIT_DEF $u), (G_SHUFFLE_VECTOR $r, $x, $u, $mask))>;
//> %u:_(<4 x s32>) = G_IMPLICIT_DEF
//> %r:_(<4 x s32>) = G_SHUFFLE_VECTOR %x, %u, shufflemask(3, 2, 1, 0)

// A shuffle that changes one lane of a source moves just that lane.
def shuf_to_ins : ShuffleRule;
//> %r:_(<4 x s32>) = G_SHUFFLE_VECTOR %x, %y, shufflemask(0, 1, 7, 3)
