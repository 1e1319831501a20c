// Two negations of a product's factors cancel.
def unnegate : GICombineRule<(defs root:$r),
  (match (G_FNEG $a, $x, (MIFlags FmNoNans)):$first, (G_FNEG $b, $y),
         (G_FMUL $r, $a, $b, (MIFlags (not FmAfn))),
         [{ return MRI.hasOneNonDBGUse(${a}.getReg()) && !MRI.getType(${r}.getReg()).isVector(); }]),
  (apply (G_FMUL $r, $x, $y, (MIFlags $first, FmNsz, (not FmArcp))))>;

def endless : GICombineRule<(defs root:$r), (match (G_FMUL $r, $x, $y)), (apply (G_FMUL $r, $y, $x))>;

def invalid : GICombineRule<(defs root:$r), (match (G_FNEG $r, $x)), (apply (G_ZEXT $r, $x))>;

def in_cxx : GICombineRule<(defs root:$r),
  (match (G_FNEG $r, $x), [{ return Helper.isNice(${x}); }]), (apply (COPY $r, $x))>;

// Takes the built-in's place.
def fneg_fneg_fold : GICombineRule<(defs root:$r), (match (G_FNEG $r, $x)), (apply (G_FABS $r, $x))>;
