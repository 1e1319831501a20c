// A store can drop the high bits itself.
def form_truncstore : RustRule<(match (G_STORE $value, $address):$r)>;
//> %t:_(s32) = G_TRUNC %x(s64)
//> G_STORE %t, %p(p0) :: (store (s32))

// A float that is only stored is its bits, which are easier to build in a general register.
def fconstant_to_constant : RustRuleOn<[G_FCONSTANT]>, Until<22>;
//> %c:_(s32) = G_FCONSTANT float 1.000000e+02
//> G_STORE %c, %p(p0) :: (store (s32))
