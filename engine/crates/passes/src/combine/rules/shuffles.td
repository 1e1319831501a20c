// Joining built vectors builds one longer vector.
def combine_concat_vector : RustRuleOn<[G_CONCAT_VECTORS]>;
//> %a:_(<2 x s32>) = G_BUILD_VECTOR %x(s32), %y(s32)
//> %b:_(<2 x s32>) = G_BUILD_VECTOR %y, %x
//> %r:_(<4 x s32>) = G_CONCAT_VECTORS %a, %b

// A shuffle that picks whole parts of joined vectors joins those parts.
def combine_shuffle_concat : RustRuleOn<[G_SHUFFLE_VECTOR]>;
//> %a:_(<4 x s32>) = G_CONCAT_VECTORS %x(<2 x s32>), %y(<2 x s32>)
//> %b:_(<4 x s32>) = G_CONCAT_VECTORS %z(<2 x s32>), %x
//> %r:_(<4 x s32>) = G_SHUFFLE_VECTOR %a, %b, shufflemask(2, 3, 4, 5)

// Lanes that a shuffle takes from undef are marked undef in its mask.
def combine_shuffle_undef_rhs : RustRule<(match (G_IMPLICIT_DEF $u), (G_SHUFFLE_VECTOR $r, $v, $u, $mask))>;
//> %u:_(<2 x s32>) = G_IMPLICIT_DEF
//> %r:_(<2 x s32>) = G_SHUFFLE_VECTOR %v, %u, shufflemask(1, 2)

// An operand that a shuffle never reads becomes undef, and goes on the right.
def combine_shuffle_disjoint_mask : RustRuleOn<[G_SHUFFLE_VECTOR]>;
//> %r:_(<2 x s32>) = G_SHUFFLE_VECTOR %a, %b, shufflemask(3, 2)

// A shuffle that lays its operands side by side joins them.
def shuffle_to_concat : RustRuleOn<[G_SHUFFLE_VECTOR]>, Until<22>;
//> %r:_(<4 x s32>) = G_SHUFFLE_VECTOR %a(<2 x s32>), %b(<2 x s32>), shufflemask(2, 3, 0, 1)

// A shuffle that lays its operands side by side joins them.
def combine_shuffle_vector : RustRuleOn<[G_SHUFFLE_VECTOR], "shuffle_to_concat">, Since<23>;
//> %r:_(<4 x i32>) = G_SHUFFLE_VECTOR %a(<2 x i32>), %b(<2 x i32>), shufflemask(2, 3, 0, 1)
