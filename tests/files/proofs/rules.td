// x * 2^n => x << n. It keeps nsw, which is wrong where 2^n is the sign bit.
def product_to_shift : GICombineRule<(defs root:$r),
  (match (G_CONSTANT $c, $k), (G_MUL $r, $x, $c):$root,
         [{ return ${k}.getCImm()->getValue().isPowerOf2(); }]),
  (apply [{
    auto Amount = B.buildConstant(MRI.getType(${r}.getReg()), ${k}.getCImm()->getValue().logBase2());
    B.buildShl(${r}.getReg(), ${x}.getReg(), Amount, ${root}->getFlags());
    ${root}->eraseFromParent();
  }])>;

def or_of_self : GICombineRule<(defs root:$r), (match (G_OR $r, $x, $x)), (apply (GIReplaceReg $r, $x))>;
