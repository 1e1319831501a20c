class Average<Instruction extend, Instruction average, dag shape> : GICombineRule<(defs root:$r),
  !con((match (extend $a, $x), (extend $b, $y)), shape,
       (match "return MRI.getType(${x}.getReg()) == MRI.getType(${y}.getReg()) && Helper.isLegal("
              # "{TargetOpcode::" # !cast<string>(average) # ", {MRI.getType(${x}.getReg())}});")),
  (apply (average $narrow, $x, $y), (extend $r, $narrow))>;
class RoundedDown<Instruction extend, Instruction shift, Instruction average>
  : Average<extend, average, (match (G_ADD $sum, $a, $b), (shift $r, $sum, 1))>;
class RoundedUp<Instruction extend, Instruction shift, Instruction average>
  : Average<extend, average, (match (G_ADD $sum, $a, $b), (G_ADD $more, $sum, 1), (shift $r, $more, 1))>;

// Half of a widened sum is an average, which needs no widening: (zext x + zext y) >> 1.
def avgfloor_u_match : RoundedDown<G_ZEXT, G_LSHR, G_UAVGFLOOR>, Since<23>;
//> %c:_(i32) = G_CONSTANT i32 1
//> %one:_(<4 x i32>) = G_BUILD_VECTOR %c, %c, %c, %c
//> %a:_(<4 x i32>) = G_ZEXT %x(<4 x i16>)
//> %b:_(<4 x i32>) = G_ZEXT %y(<4 x i16>)
//> %s:_(<4 x i32>) = G_ADD %a, %b
//> %r:_(<4 x i32>) = G_LSHR %s, %one
// Half of a widened signed sum is an average: (sext x + sext y) >> 1.
def avgfloor_s_match : RoundedDown<G_SEXT, G_ASHR, G_SAVGFLOOR>, Since<23>;
//> %c:_(i32) = G_CONSTANT i32 1
//> %one:_(<4 x i32>) = G_BUILD_VECTOR %c, %c, %c, %c
//> %a:_(<4 x i32>) = G_SEXT %x(<4 x i16>)
//> %b:_(<4 x i32>) = G_SEXT %y(<4 x i16>)
//> %s:_(<4 x i32>) = G_ADD %a, %b
//> %r:_(<4 x i32>) = G_ASHR %s, %one
// With 1 added first, half of a widened sum is an average rounded up: (zext x + zext y + 1) >> 1.
def avgceil_u_match : RoundedUp<G_ZEXT, G_LSHR, G_UAVGCEIL>, Since<23>;
//> %c:_(i32) = G_CONSTANT i32 1
//> %one:_(<4 x i32>) = G_BUILD_VECTOR %c, %c, %c, %c
//> %a:_(<4 x i32>) = G_ZEXT %x(<4 x i16>)
//> %b:_(<4 x i32>) = G_ZEXT %y(<4 x i16>)
//> %s:_(<4 x i32>) = G_ADD %a, %b
//> %m:_(<4 x i32>) = G_ADD %s, %one
//> %r:_(<4 x i32>) = G_LSHR %m, %one
// With 1 added first, half of a widened signed sum is an average rounded up.
def avgceil_s_match : RoundedUp<G_SEXT, G_ASHR, G_SAVGCEIL>, Since<23>;
//> %c:_(i32) = G_CONSTANT i32 1
//> %one:_(<4 x i32>) = G_BUILD_VECTOR %c, %c, %c, %c
//> %a:_(<4 x i32>) = G_SEXT %x(<4 x i16>)
//> %b:_(<4 x i32>) = G_SEXT %y(<4 x i16>)
//> %s:_(<4 x i32>) = G_ADD %a, %b
//> %m:_(<4 x i32>) = G_ADD %s, %one
//> %r:_(<4 x i32>) = G_ASHR %m, %one
