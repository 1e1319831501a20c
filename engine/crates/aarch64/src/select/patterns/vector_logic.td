// Bitwise operations on vector registers, which see only bytes.

// A bitwise operation on two vectors.
foreach t = IntsAndScalar in {
  def bitwise_lanes#t : Pat<(and t:$a, t:$b), (inst<"AND", t.bytes> $a, $b)>;
  def : Pat<(or t:$a, t:$b), (inst<"ORR", t.bytes> $a, $b)>;
  def : Pat<(xor t:$a, t:$b), (inst<"EOR", t.bytes> $a, $b)>;
}

// Inverting, alone or on the way into `and` or `or`.
foreach t = Ints in {
  def vector_invert#t : Pat<(vnot t:$a), (inst<"NOT", t.bytes> $a)>;
  def : Pat<(and t:$a, (vnot t:$b)), (inst<"BIC", t.bytes> $a, $b)>;
  def : Pat<(or t:$a, (vnot t:$b)), (inst<"ORN", t.bytes> $a, $b)>;
}

// A mask picks each bit from one of two vectors.
foreach t = IntsAndScalar in {
  def bitwise_select#t : Pat<(G_BSP t:$mask, t:$a, t:$b), (inst<"BSP", t.bytes> $mask, $a, $b)>;
  def : Pat<(or (and t:$mask, t:$a), (and (vnot $mask), t:$b)), (inst<"BSP", t.bytes> $mask, $a, $b)>;
}

// With SHA3, an exclusive or takes in another, or a `bic`.
foreach t = [v16i8, v8i16, v4i32, v2i64] in
let Predicates = [HasSHA3] in {
  def three_way_logic#t : Pat<(xor (xor t:$a, t:$b), t:$c), (EOR3 $a, $b, $c)>;
  def : Pat<(xor t:$a, (and t:$b, (vnot t:$c))), (BCAX $a, $b, $c)>;
}

// Counting and reversing the bits of each lane.
let Name = "lane_bits" in {
  defm : Unary<ctlz, "CLZ", NarrowInts>;
  defm : Unary<G_CTLS, "CLS", NarrowInts>;
  defm : Unary<ctpop, "CNT", [v8i8, v16i8]>;
  defm : Unary<bitreverse, "RBIT", [v8i8, v16i8]>;
  defm : Binary<G_CLMUL, "PMUL", [v8i8, v16i8]>;
}

// The bytes of each lane in the opposite order.
foreach t = [v4i16, v8i16, v2i32, v4i32, v2i64] in
def reverse_lane_bytes#t : Pat<(bswap t:$a), (inst<"REV", t.bits, t.bytes> $a)>;
