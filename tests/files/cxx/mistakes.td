class OnAdd<code test, code change> : GICombineRule<(defs root:$r),
  (match (G_ADD $r, $x, $y):$add, test), (apply change)>;
def null_cast : GICombineRule<(defs root:$r), (match (G_ADD $r, $x, $y):$add,
  [{ return dyn_cast<GSub>(${add})->getLHSReg().isValid(); }]), (apply (G_OR $r, $x, $y))>;
def wrong_cast : GICombineRule<(defs root:$r), (match (G_ADD $r, $x, $y):$add,
  [{ return cast<GSub>(*${add}).getLHSReg().isValid(); }]), (apply (G_OR $r, $x, $y))>;
def wrong_operand : GICombineRule<(defs root:$r), (match (G_ADD $r, $x, $y),
  [{ return ${y}.getImm() == 1; }]), (apply (G_OR $r, $x, $y))>;
def dangling : GICombineRule<(defs root:$r, build_fn_matchinfo:$info), (match (G_ADD $r, $x, $y):$add,
  [{ Register Dst = ${r}.getReg();
     ${info} = [&](MachineIRBuilder &B) { B.buildUndef(Dst); }; }]),
  (apply [{ Helper.applyBuildFn(*${add}, ${info}); }])>;
def misspelt : GICombineRule<(defs root:$r), (match (G_ADD $r, $x, $y),
  [{ return true || MRI.hasOneNonDbgUse(${x}.getReg()); }]), (apply (G_OR $r, $x, $y))>;
def root_kept : OnAdd<"return true;", "B.buildUndef(${r});">;
def root_lost : OnAdd<"return true;", "${add}->eraseFromParent();">;
def left_invalid : OnAdd<"return true;", "${add}->removeOperand(2);">;
