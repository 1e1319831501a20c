// A reduction of narrow lanes whose result is extended in a general register.

def FPR8 : RegisterClass;
def FPR16 : RegisterClass;
def FPR32 : RegisterClass;
def FPR64 : RegisterClass;
def FPR128 : RegisterClass;
def bsub : SubRegIndex<FPR128, FPR8>;
def hsub : SubRegIndex<FPR128, FPR16>;
def ssub : SubRegIndex<FPR128, FPR32>;

class Narrow<int size, RegisterClass home, int count, SubRegIndex low> : ValueType<"i", size, home, count> {
  SubRegIndex part = low;
  string name = "v" # count # "i" # size;
}
defvar Narrows = [Narrow<8, FPR64, 8, bsub>, Narrow<8, FPR128, 16, bsub>,
                  Narrow<16, FPR64, 4, hsub>, Narrow<16, FPR128, 8, hsub>];

class across<string name> : Intrinsic<"aarch64.neon." # !tolower(name) # "v">;

// The reduction has cleared the rest of its register, so it is zero-extended already.
foreach pair = [["UADD", "ADD"], ["UMAX", "UMAX"], ["UMIN", "UMIN"]] in foreach t = Narrows in {
  defvar reduced = (INSERT_SUBREG (IMPLICIT_DEF), (inst<pair[1], "V", t.name, "v"> $v), t.part);
  def unsigned_reduction#pair[0]#t.name
    : Pat<(i32 (zext (across<pair[0]> t:$v))), (COPY_TO_REGCLASS (EXTRACT_SUBREG reduced, ssub), GPR32)>,
      IgnoresCopies;
}

// The sign is extended as the result is moved to a general register.
foreach pair = [["SADD", "ADD"], ["SMAX", "SMAX"], ["SMIN", "SMIN"]] in foreach t = Narrows in {
  defvar reduced = (INSERT_SUBREG (IMPLICIT_DEF), (inst<pair[1], "V", t.name, "v"> $v), t.part);
  def signed_reduction#pair[0]#t.name
    : Pat<(i32 (sext (across<pair[0]> t:$v))), (inst<"SMOVvi", t.bits, "to32"> reduced, 0)>, IgnoresCopies;
}
