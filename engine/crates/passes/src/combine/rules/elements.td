// A lane of undef is undef.
def match_extract_of_element_undef_vector : GICombineRule<(defs root:$r),
  (match (G_IMPLICIT_DEF $u), (G_EXTRACT_VECTOR_ELT $r, $u, $i)),
  (apply (G_IMPLICIT_DEF $r))>;
//> %u:_(<2 x s32>) = G_IMPLICIT_DEF
//> %r:_(s32) = G_EXTRACT_VECTOR_ELT %u, %i(s64)

// An undef index may be out of range, so the lane is undef.
def match_extract_of_element_undef_index : GICombineRule<(defs root:$r),
  (match (G_IMPLICIT_DEF $u), (G_EXTRACT_VECTOR_ELT $r, $v, $u)),
  (apply (G_IMPLICIT_DEF $r))>;
//> %u:_(s64) = G_IMPLICIT_DEF
//> %r:_(s32) = G_EXTRACT_VECTOR_ELT %v(<2 x s32>), %u

// An undef index may be out of range, so the vector is undef.
def insert_vector_element_idx_undef : GICombineRule<(defs root:$r),
  (match (G_IMPLICIT_DEF $u), (G_INSERT_VECTOR_ELT $r, $v, $x, $u)),
  (apply (G_IMPLICIT_DEF $r))>;
//> %u:_(s64) = G_IMPLICIT_DEF
//> %r:_(<2 x s32>) = G_INSERT_VECTOR_ELT %v, %x(s32), %u

// A lane that is set to undef may keep its value, if that is not poison.
def insert_vector_element_elt_undef : GICombineRule<(defs root:$r),
  (match (G_IMPLICIT_DEF $u), (G_INSERT_VECTOR_ELT $r, $v, $u, $i),
         [{ return isGuaranteedNotToBePoison(${v}.getReg(), MRI); }]),
  (apply (GIReplaceReg $r, $v))>;
//> %f:_(<2 x s32>) = G_FREEZE %v
//> %u:_(s32) = G_IMPLICIT_DEF
//> %r:_(<2 x s32>) = G_INSERT_VECTOR_ELT %f, %u, %i(s64)

// A lane past the end is undef.
def match_extract_of_element : RustRuleOn<[G_EXTRACT_VECTOR_ELT], "index_out_of_range">;
//> %i:_(s64) = G_CONSTANT i64 2
//> %r:_(s32) = G_EXTRACT_VECTOR_ELT %v(<2 x s32>), %i

// Inserting past the end gives undef.
def insert_vector_elt_oob : RustRuleOn<[G_INSERT_VECTOR_ELT], "index_out_of_range">;
//> %i:_(s64) = G_CONSTANT i64 2
//> %r:_(<2 x s32>) = G_INSERT_VECTOR_ELT %v, %x(s32), %i

// Reading or writing past the end gives undef; this one also runs after the legalizer.
def insert_extract_vec_elt_out_of_bounds : RustRuleOn<[G_INSERT_VECTOR_ELT, G_EXTRACT_VECTOR_ELT]>;
//> without match_extract_of_element
//> %i:_(s64) = G_CONSTANT i64 2
//> %r:_(s32) = G_EXTRACT_VECTOR_ELT %v(<2 x s32>), %i

// The lane that was just written holds what was written.
def extract_vector_element_not_const : GICombineRule<(defs root:$r),
  (match (G_INSERT_VECTOR_ELT $w, $v, $x, $i), (G_EXTRACT_VECTOR_ELT $r, $w, $i)),
  (apply (GIReplaceReg $r, $x))>;
//> %w:_(<2 x s32>) = G_INSERT_VECTOR_ELT %v, %x(s32), %i(s64)
//> %r:_(s32) = G_EXTRACT_VECTOR_ELT %w, %i

// A write to another lane does not matter to a read.
def extract_vector_element_different_indices : GICombineRule<(defs root:$r),
  (match (G_INSERT_VECTOR_ELT $w, $v, $x, $j), (G_EXTRACT_VECTOR_ELT $r, $w, $i),
         [{ rust::indices_differ }]),
  (apply (G_EXTRACT_VECTOR_ELT $r, $v, $i))>, AppliedInCxx;
//> %i:_(s64) = G_CONSTANT i64 0
//> %j:_(s64) = G_CONSTANT i64 1
//> %w:_(<2 x s32>) = G_INSERT_VECTOR_ELT %v, %x(s32), %j
//> %r:_(s32) = G_EXTRACT_VECTOR_ELT %w, %i

// Writing a lane's own value back changes nothing.
def insert_vector_element_extract_vector_element : GICombineRule<(defs root:$r),
  (match (G_EXTRACT_VECTOR_ELT $x, $v, $i), (G_INSERT_VECTOR_ELT $r, $v, $x, $i)),
  (apply (GIReplaceReg $r, $v))>;
//> %x:_(s32) = G_EXTRACT_VECTOR_ELT %v(<2 x s32>), %i(s64)
//> %r:_(<2 x s32>) = G_INSERT_VECTOR_ELT %v, %x, %i

// A lane of a built vector is the value that it was built from.
def extract_vec_elt_build_vec : RustRuleOn<[G_EXTRACT_VECTOR_ELT]>;
//> %v:_(<2 x s32>) = G_BUILD_VECTOR %x(s32), %y(s32)
//> %i:_(s64) = G_CONSTANT i64 1
//> %r:_(s32) = G_EXTRACT_VECTOR_ELT %v, %i

// A vector that is built only to have every lane read need not be built.
def extract_all_elts_from_build_vector : RustRuleOn<[G_BUILD_VECTOR]>;
//> %v:_(<2 x s32>) = G_BUILD_VECTOR %x(s32), %y(s32)
//> %i:_(s64) = G_CONSTANT i64 0
//> %j:_(s64) = G_CONSTANT i64 1
//> %a:_(s32) = G_EXTRACT_VECTOR_ELT %v, %i
//> %b:_(s32) = G_EXTRACT_VECTOR_ELT %v, %j

// A lane of a vector that is built only to be read is a copy of the value that it was built from.
def extract_vector_element_build_vector : RustRule<
  (match (G_CONSTANT $i, $k), (G_BUILD_VECTOR $v, GIVariadic<>:$lanes), (G_EXTRACT_VECTOR_ELT $r, $v, $i)),
  "lane_of_built_vector">;
//> without extract_vec_elt_build_vec
//> %v:_(<2 x s32>) = G_BUILD_VECTOR %x(s32), %y(s32)
//> %i:_(s64) = G_CONSTANT i64 1
//> %r:_(s32) = G_EXTRACT_VECTOR_ELT %v, %i

class LaneOf<dag build>
  : RustRule<(match build, (G_EXTRACT_VECTOR_ELT $r, $v, $i)), "lane_of_built_vector">;
// One of 2 truncated lanes is read from its source.
def extract_vector_element_build_vector_trunc2 : LaneOf<(G_BUILD_VECTOR_TRUNC $v, $a, $b)>;
//> without extract_vec_elt_build_vec
//> %v:_(<2 x s32>) = G_BUILD_VECTOR_TRUNC %x(s64), %y(s64)
//> %i:_(s64) = G_CONSTANT i64 1
//> %r:_(s32) = G_EXTRACT_VECTOR_ELT %v, %i
// One of 3 truncated lanes is read from its source.
def extract_vector_element_build_vector_trunc3 : LaneOf<(G_BUILD_VECTOR_TRUNC $v, $a, $b, $c)>;
//> without extract_vec_elt_build_vec
//> %v:_(<3 x s32>) = G_BUILD_VECTOR_TRUNC %x(s64), %y(s64), %x
//> %i:_(s64) = G_CONSTANT i64 1
//> %r:_(s32) = G_EXTRACT_VECTOR_ELT %v, %i
// One of 4 truncated lanes is read from its source.
def extract_vector_element_build_vector_trunc4 : LaneOf<(G_BUILD_VECTOR_TRUNC $v, $a, $b, $c, $d)>;
//> without extract_vec_elt_build_vec
//> %v:_(<4 x s32>) = G_BUILD_VECTOR_TRUNC %x(s64), %y(s64), %x, %x
//> %i:_(s64) = G_CONSTANT i64 1
//> %r:_(s32) = G_EXTRACT_VECTOR_ELT %v, %i
// One of 5 truncated lanes is read from its source.
def extract_vector_element_build_vector_trunc5 : LaneOf<(G_BUILD_VECTOR_TRUNC $v, $a, $b, $c, $d, $e)>;
//> without extract_vec_elt_build_vec
//> %v:_(<5 x s32>) = G_BUILD_VECTOR_TRUNC %x(s64), %y(s64), %x, %x, %x
//> %i:_(s64) = G_CONSTANT i64 1
//> %r:_(s32) = G_EXTRACT_VECTOR_ELT %v, %i
// One of 6 truncated lanes is read from its source.
def extract_vector_element_build_vector_trunc6 : LaneOf<(G_BUILD_VECTOR_TRUNC $v, $a, $b, $c, $d, $e, $f)>;
//> without extract_vec_elt_build_vec
//> %v:_(<6 x s32>) = G_BUILD_VECTOR_TRUNC %x(s64), %y(s64), %x, %x, %x, %x
//> %i:_(s64) = G_CONSTANT i64 1
//> %r:_(s32) = G_EXTRACT_VECTOR_ELT %v, %i
// One of 7 truncated lanes is read from its source.
def extract_vector_element_build_vector_trunc7 : LaneOf<(G_BUILD_VECTOR_TRUNC $v, $a, $b, $c, $d, $e, $f, $g)>;
//> without extract_vec_elt_build_vec
//> %v:_(<7 x s32>) = G_BUILD_VECTOR_TRUNC %x(s64), %y(s64), %x, %x, %x, %x, %x
//> %i:_(s64) = G_CONSTANT i64 1
//> %r:_(s32) = G_EXTRACT_VECTOR_ELT %v, %i
// One of 8 truncated lanes is read from its source.
def extract_vector_element_build_vector_trunc8 : LaneOf<(G_BUILD_VECTOR_TRUNC $v, $a, $b, $c, $d, $e, $f, $g, $h)>;
//> without extract_vec_elt_build_vec
//> %v:_(<8 x s32>) = G_BUILD_VECTOR_TRUNC %x(s64), %y(s64), %x, %x, %x, %x, %x, %x
//> %i:_(s64) = G_CONSTANT i64 1
//> %r:_(s32) = G_EXTRACT_VECTOR_ELT %v, %i

// A lane of a shuffle is a lane of one of its operands.
def extract_vector_element_shuffle_vector : RustRule<
  (match (G_CONSTANT $i, $k), (G_SHUFFLE_VECTOR $v, $a, $b, $mask), (G_EXTRACT_VECTOR_ELT $r, $v, $i))>;
//> %v:_(<2 x s32>) = G_SHUFFLE_VECTOR %a, %b, shufflemask(3, 0)
//> %i:_(s64) = G_CONSTANT i64 0
//> %r:_(s32) = G_EXTRACT_VECTOR_ELT %v, %i

// A chain of inserts at constant indices builds the vector in one go.
def combine_insert_vec_elts_build_vector : RustRuleOn<[G_INSERT_VECTOR_ELT]>;
//> %u:_(<2 x s32>) = G_IMPLICIT_DEF
//> %i:_(s64) = G_CONSTANT i64 0
//> %j:_(s64) = G_CONSTANT i64 1
//> %v:_(<2 x s32>) = G_INSERT_VECTOR_ELT %u, %x(s32), %i
//> %r:_(<2 x s32>) = G_INSERT_VECTOR_ELT %v, %y(s32), %j
