// One rule in each paragraph, with any fragments it needs. `verdicts.tblgen` records which of them
// llvm-tblgen-22 accepts.

def plain : GICombineRule<(defs root:$r),
  (match (G_ADD $r, $x, $y)), (apply (G_SUB $r, $x, $y))>;

def empty_match : GICombineRule<(defs root:$r),
  (match), (apply (COPY $r, $x))>;

def empty_apply : GICombineRule<(defs root:$r),
  (match (COPY $r, $x)), (apply)>;

def lists_exchanged : GICombineRule<(defs root:$r),
  (apply (COPY $r, $x)), (match (COPY $r, $x))>;

def no_root : GICombineRule<(defs root:$r),
  (match (COPY $d, $x)), (apply (COPY $d, $x))>;

def root_is_an_operand : GICombineRule<(defs root:$r),
  (match (COPY $d, $r)), (apply (COPY $d, $r))>;

def root_names_instruction : GICombineRule<(defs root:$r),
  (match (COPY $d, $x):$r), (apply (COPY $d, $x):$r)>;

def root_name_left_out_of_apply : GICombineRule<(defs root:$r),
  (match (COPY $d, $x):$r), (apply (COPY $d, $x))>;

def too_few_operands : GICombineRule<(defs root:$r),
  (match (G_ADD $r, $x)), (apply (COPY $r, $x))>;

def too_many_operands : GICombineRule<(defs root:$r),
  (match (G_ADD $r, $x, $y, $z)), (apply (COPY $r, $x))>;

def too_few_in_apply : GICombineRule<(defs root:$r),
  (match (G_ADD $r, $x, $y)), (apply (G_SUB $r, $x))>;

def variadic_opcode : GICombineRule<(defs root:$r),
  (match (G_BUILD_VECTOR $r, $x, $y, $z)), (apply (G_BUILD_VECTOR $r, $z, $y, $x))>;

def variadic_opcode_bare : GICombineRule<(defs root:$r),
  (match (G_BUILD_VECTOR $r)), (apply (G_IMPLICIT_DEF $r))>;

def unmerge : GICombineRule<(defs root:$r),
  (match (G_UNMERGE_VALUES $r, $s, $x)), (apply (G_TRUNC $r, $x), (G_TRUNC $s, $x))>;

def unmerge_half_defined : GICombineRule<(defs root:$r),
  (match (G_UNMERGE_VALUES $r, $s, $x)), (apply (G_TRUNC $r, $x))>;

def second_result_left_out : GICombineRule<(defs root:$r),
  (match (G_UADDO $r, $o, $x, $y)), (apply (G_ADD $r, $x, $y))>;

def second_result_is_root : GICombineRule<(defs root:$r),
  (match (G_UADDO $s, $r, $x, $y)), (apply (G_SADDO $s, $r, $x, $y))>;

def nested_instruction : GICombineRule<(defs root:$r),
  (match (G_FNEG $r, (G_FNEG $t, $x))), (apply (COPY $r, $x))>;

def literal_result : GICombineRule<(defs root:$r),
  (match (COPY 0, $x):$r), (apply (COPY $r, $x))>;

def defined_twice : GICombineRule<(defs root:$r),
  (match (G_FNEG $t, $x), (G_FABS $t, $x), (COPY $r, $t)), (apply (COPY $r, $x))>;

def defined_twice_in_apply : GICombineRule<(defs root:$r),
  (match (COPY $r, $x)), (apply (COPY $r, $x), (G_FNEG $r, $x))>;

def named_twice : GICombineRule<(defs root:$r),
  (match (G_FNEG $t, $x):$a, (G_FNEG $r, $t):$a), (apply (COPY $r, $x))>;

def name_in_both_lists : GICombineRule<(defs root:$r),
  (match (G_FNEG $r, $x):$a), (apply (COPY $r, $x):$a)>;

def unreachable : GICombineRule<(defs root:$r),
  (match (G_FNEG $t, $x), (COPY $r, $x)), (apply (COPY $r, $x))>;

def user_of_root : GICombineRule<(defs root:$r),
  (match (G_FNEG $t, $r), (COPY $r, $x)), (apply (COPY $r, $x))>;

def cycle : GICombineRule<(defs root:$r),
  (match (G_FNEG $r, $t), (G_FNEG $t, $r)), (apply (COPY $r, $t))>;

def reads_itself : GICombineRule<(defs root:$r),
  (match (G_FNEG $r, $r)), (apply (G_IMPLICIT_DEF $r))>;

def repeated_operand : GICombineRule<(defs root:$r),
  (match (G_AND $r, $x, $x)), (apply (COPY $r, $x))>;

def repeated_definition : GICombineRule<(defs root:$r),
  (match (G_FNEG $t, $x), (G_FMUL $r, $t, $t)), (apply (G_FMUL $r, $x, $x))>;

def shared_definition : GICombineRule<(defs root:$r),
  (match (G_FNEG $t, $x), (G_FABS $u, $t), (G_FMUL $r, $t, $u)), (apply (COPY $r, $x))>;

def unknown_operand : GICombineRule<(defs root:$r),
  (match (COPY $r, $x)), (apply (COPY $r, $y))>;

def root_not_defined : GICombineRule<(defs root:$r),
  (match (COPY $r, $x)), (apply (COPY i32:$t, $x))>;

def unused_in_apply : GICombineRule<(defs root:$r),
  (match (COPY $r, $x)), (apply (G_FNEG i32:$t, $x), (COPY $r, $x))>;

def redefines_inner : GICombineRule<(defs root:$r),
  (match (G_FNEG $t, $x), (G_FNEG $r, $t)), (apply (G_FABS $t, $x), (COPY $r, $t))>;

def redefines_input : GICombineRule<(defs root:$r),
  (match (G_FNEG $r, $x)), (apply (G_IMPLICIT_DEF $x), (COPY $r, $x))>;

def apply_in_any_order : GICombineRule<(defs root:$r),
  (match (G_FNEG $r, $x)), (apply (G_FABS $r, $t), (G_FNEG $t, $x))>;

def apply_cycle : GICombineRule<(defs root:$r),
  (match (G_FNEG $r, $x)), (apply (G_FABS $r, $t), (G_FNEG $t, $u), (G_FNEG $u, $t))>;

def inferred_temporary : GICombineRule<(defs root:$r),
  (match (G_ADD $r, $x, $y)), (apply (G_MUL $t, $x, $y), (G_SUB $r, $t, $y))>;

def untyped_temporary : GICombineRule<(defs root:$r),
  (match (G_ZEXT $r, $x)), (apply (G_SEXT $t, $x), (G_ZEXT $r, $t))>;

def typed_temporary : GICombineRule<(defs root:$r),
  (match (G_ZEXT $r, $x)), (apply (G_SEXT i32:$t, $x), (G_ZEXT $r, $t))>;

def temporary_through_copy : GICombineRule<(defs root:$r),
  (match (G_FNEG $r, $x)), (apply (COPY $t, $x), (COPY $r, $t))>;

def two_types : GICombineRule<(defs root:$r),
  (match (G_ADD $r, i32:$x, i64:$x)), (apply (COPY $r, $x))>;

def two_types_across_lists : GICombineRule<(defs root:$r),
  (match (COPY $r, i32:$x)), (apply (COPY $r, i64:$x))>;

def type_only_in_apply : GICombineRule<(defs root:$r),
  (match (COPY $r, $x)), (apply (COPY $r, i64:$x))>;

def vector_type : GICombineRule<(defs root:$r),
  (match (COPY $r, v4i32:$x)), (apply (G_FREEZE $r, $x))>;

def type_without_name : GICombineRule<(defs root:$r),
  (match (COPY $r, i32)), (apply (G_IMPLICIT_DEF $r))>;

def opcode_as_type : GICombineRule<(defs root:$r),
  (match (COPY $r, G_ADD:$x)), (apply (COPY $r, $x))>;

def string_operand : GICombineRule<(defs root:$r),
  (match (COPY $r, "x")), (apply (G_IMPLICIT_DEF $r))>;

def typed_literal : GICombineRule<(defs root:$r),
  (match (G_ADD $r, $x, (i32 1))), (apply (G_SUB $r, $x, (i32 -1)))>;

def inferred_literal : GICombineRule<(defs root:$r),
  (match (G_ADD $r, $x, 1)), (apply (G_SUB $r, $x, -1))>;

def untyped_shift_amount : GICombineRule<(defs root:$r),
  (match (G_ADD $r, $x, $x)), (apply (G_SHL $r, $x, 1))>;

def two_values_in_literal : GICombineRule<(defs root:$r),
  (match (G_ADD $r, $x, (i32 1, 2))), (apply (COPY $r, $x))>;

def named_literal : GICombineRule<(defs root:$r),
  (match (G_MUL $r, $x, 0:$z)), (apply (COPY $r, $z))>;

def named_literal_in_apply : GICombineRule<(defs root:$r),
  (match (G_MUL $r, $x, $y)), (apply (COPY $r, (i32 0):$z))>;

def named_literal_defined : GICombineRule<(defs root:$r),
  (match (G_FNEG $z, $y), (G_MUL $r, $x, 0:$z)), (apply (COPY $r, $y))>;

def constant_typed : GICombineRule<(defs root:$r),
  (match (G_SUB $r, $x, $x)), (apply (G_CONSTANT $r, (i32 0)))>;

def constant_untyped : GICombineRule<(defs root:$r),
  (match (G_SUB $r, $x, $x)), (apply (G_CONSTANT $r, 0))>;

def constant_type_of : GICombineRule<(defs root:$r),
  (match (G_SUB $r, $x, $x)), (apply (G_CONSTANT $r, (GITypeOf<"$r"> 0)))>;

def float_constant : GICombineRule<(defs root:$r),
  (match (G_FSUB $r, $x, $x)), (apply (G_FCONSTANT $r, (f32 0)))>;

def float_constant_matched : GICombineRule<(defs root:$r),
  (match (G_FCONSTANT $c, 0), (G_FADD $r, $x, $c)), (apply (COPY $r, $x))>;

def immediate : GICombineRule<(defs root:$r),
  (match (G_SEXT_INREG $r, $x, 8)), (apply (G_SEXT_INREG $r, $x, 16))>;

def type_of_in_match : GICombineRule<(defs root:$r),
  (match (G_ADD $r, GITypeOf<"$r">:$x, $y)), (apply (COPY $r, $x))>;

def type_of_unknown : GICombineRule<(defs root:$r),
  (match (COPY $r, $x)), (apply (COPY $r, (GITypeOf<"$q"> 0)))>;

def type_of_without_dollar : GICombineRule<(defs root:$r),
  (match (COPY $r, $x)), (apply (COPY $r, (GITypeOf<"x"> 0)))>;

def type_of_temporary : GICombineRule<(defs root:$r),
  (match (COPY $r, $x)), (apply (G_FNEG i32:$t, $x), (G_ADD $r, $t, (GITypeOf<"$t"> 0)))>;

def type_of_on_matched : GICombineRule<(defs root:$r),
  (match (COPY $r, $x)), (apply (COPY $r, GITypeOf<"$r">:$x))>;

def variadic : GICombineRule<(defs root:$r),
  (match (G_BUILD_VECTOR $r, GIVariadic<>:$v)), (apply (G_MERGE_VALUES $r, $v))>;

def variadic_bounded : GICombineRule<(defs root:$r),
  (match (G_BUILD_VECTOR $r, GIVariadic<2, 4>:$v)), (apply (G_MERGE_VALUES $r, $v))>;

def variadic_exact : GICombineRule<(defs root:$r),
  (match (G_BUILD_VECTOR $r, GIVariadic<2, 2>:$v)), (apply (G_MERGE_VALUES $r, $v))>;

def variadic_from_zero : GICombineRule<(defs root:$r),
  (match (G_BUILD_VECTOR $r, $x, GIVariadic<0, 2>:$v)), (apply (COPY $r, $x))>;

def variadic_backwards : GICombineRule<(defs root:$r),
  (match (G_BUILD_VECTOR $r, GIVariadic<3, 2>:$v)), (apply (G_MERGE_VALUES $r, $v))>;

def variadic_not_last : GICombineRule<(defs root:$r),
  (match (G_BUILD_VECTOR $r, GIVariadic<>:$v, $x)), (apply (COPY $r, $x))>;

def variadic_result : GICombineRule<(defs root:$r),
  (match (G_UNMERGE_VALUES GIVariadic<>:$r, $x)), (apply (COPY $r, $x))>;

def variadic_on_fixed_opcode : GICombineRule<(defs root:$r),
  (match (COPY $r, GIVariadic<>:$v)), (apply (G_IMPLICIT_DEF $r))>;

def variadic_into_fixed_opcode : GICombineRule<(defs root:$r),
  (match (G_BUILD_VECTOR $r, GIVariadic<>:$v)), (apply (COPY $r, $v))>;

def variadic_only_in_apply : GICombineRule<(defs root:$r),
  (match (COPY $r, $x)), (apply (G_BUILD_VECTOR $r, GIVariadic<>:$x))>;

def variadic_used_first : GICombineRule<(defs root:$r),
  (match (G_BUILD_VECTOR $r, $x, GIVariadic<>:$v)), (apply (G_BUILD_VECTOR $r, $v, $x))>;

def type_of_variadic : GICombineRule<(defs root:$r),
  (match (G_BUILD_VECTOR $r, GIVariadic<>:$v)), (apply (COPY $r, (GITypeOf<"$v"> 0)))>;

def replace : GICombineRule<(defs root:$r),
  (match (COPY $r, $x)), (apply (GIReplaceReg $r, $x))>;

def replace_by_temporary : GICombineRule<(defs root:$r),
  (match (COPY $r, $x)), (apply (G_FNEG $t, $x), (GIReplaceReg $r, $t))>;

def replace_by_literal : GICombineRule<(defs root:$r),
  (match (COPY $r, $x)), (apply (GIReplaceReg $r, (i32 0)))>;

def replace_one_operand : GICombineRule<(defs root:$r),
  (match (COPY $r, $x)), (apply (GIReplaceReg $r))>;

def replace_inner : GICombineRule<(defs root:$r),
  (match (G_FNEG $t, $x), (COPY $r, $t)), (apply (GIReplaceReg $t, $x), (COPY $r, $x))>;

def replace_in_match : GICombineRule<(defs root:$r),
  (match (COPY $r, $x), (GIReplaceReg $r, $x)), (apply (COPY $r, $x))>;

def replace_and_define : GICombineRule<(defs root:$r),
  (match (COPY $r, $x)), (apply (GIReplaceReg $r, $x), (COPY $r, $x))>;

def erase : GICombineRule<(defs root:$r),
  (match (G_STORE $x, $p):$r), (apply (GIEraseRoot))>;

def erase_with_result : GICombineRule<(defs root:$r),
  (match (COPY $r, $x)), (apply (GIEraseRoot))>;

def erase_and_more : GICombineRule<(defs root:$r),
  (match (G_STORE $x, $p):$r), (apply (GIEraseRoot), (G_STORE $p, $x):$r)>;

def erase_with_operand : GICombineRule<(defs root:$r),
  (match (G_STORE $x, $p):$r), (apply (GIEraseRoot $x))>;

def store_rebuilt : GICombineRule<(defs root:$r),
  (match (G_STORE $x, $p):$r), (apply (G_STORE $p, $x):$r)>;

def store_rebuilt_unnamed : GICombineRule<(defs root:$r),
  (match (G_STORE $x, $p):$r), (apply (G_STORE $p, $x))>;

def one_use : GICombineRule<(defs root:$r),
  (match (G_FNEG $t, $x), (G_FNEG $r, $t), (GIHasOneUse $t)), (apply (COPY $r, $x))>;

def any_opcode_with_code : GICombineRule<(defs root:$r),
  (match (wip_match_opcode G_ADD, G_SUB):$r), (apply [{ f(*${r}); }])>;

def any_opcode_with_pattern : GICombineRule<(defs root:$r),
  (match (wip_match_opcode G_ADD):$r), (apply (G_IMPLICIT_DEF $r))>;

def any_opcode_twice : GICombineRule<(defs root:$r),
  (match (wip_match_opcode G_ADD):$r, (wip_match_opcode G_SUB):$s), (apply [{ f(); }])>;

def any_opcode_and_instruction : GICombineRule<(defs root:$r),
  (match (wip_match_opcode G_ADD):$r, (COPY $a, $b)), (apply [{ f(); }])>;

def any_opcode_unnamed : GICombineRule<(defs root:$r),
  (match (wip_match_opcode G_ADD)), (apply [{ f(); }])>;

def any_opcode_in_apply : GICombineRule<(defs root:$r),
  (match (COPY $r, $x)), (apply (wip_match_opcode G_ADD):$r)>;

def only_code : GICombineRule<(defs root:$r),
  (match [{ return true; }]), (apply [{ f(); }])>;

def code_and_pattern : GICombineRule<(defs root:$r),
  (match (COPY $r, $x)), (apply (COPY $r, $x), [{ f(); }])>;

def two_guards : GICombineRule<(defs root:$r),
  (match (COPY $r, $x), [{ return true; }], [{ return false; }]), (apply (COPY $r, $x))>;

def unknown_name_in_guard : GICombineRule<(defs root:$r),
  (match (COPY $r, $x), [{ return MRI.hasOneUse(${q}.getReg()); }]), (apply (COPY $r, $x))>;

def unknown_name_in_code : GICombineRule<(defs root:$r),
  (match (COPY $r, $x)), (apply [{ f(${q}); }])>;

def combine_list : GICombineRule<(defs root:$r),
  (combine (COPY $r, $x), [{ return f(${x}); }])>;

def combine_without_code : GICombineRule<(defs root:$r),
  (combine (COPY $r, $x))>;

def match_alone : GICombineRule<(defs root:$r),
  (match (COPY $r, $x))>;

def flags : GICombineRule<(defs root:$r),
  (match (G_ADD $r, $x, $y, (MIFlags NoSWrap, (not NoUWrap))):$a), (apply (G_SUB $r, $x, $y, (MIFlags $a, IsExact, (not NoSWrap))))>;

def flags_first : GICombineRule<(defs root:$r),
  (match (G_ADD (MIFlags NoSWrap), $r, $x, $y)), (apply (COPY $r, $x))>;

def flags_empty : GICombineRule<(defs root:$r),
  (match (G_ADD $r, $x, $y, (MIFlags))), (apply (COPY $r, $x))>;

def flags_twice : GICombineRule<(defs root:$r),
  (match (G_ADD $r, $x, $y, (MIFlags NoSWrap), (MIFlags NoUWrap))), (apply (COPY $r, $x))>;

def flags_copied_in_match : GICombineRule<(defs root:$r),
  (match (G_FNEG $t, $x):$a, (G_FNEG $r, $t, (MIFlags $a))), (apply (COPY $r, $x))>;

def flags_from_operand : GICombineRule<(defs root:$r),
  (match (G_FNEG $r, $x)), (apply (G_FABS $r, $x, (MIFlags $x)))>;

def flags_from_root_result : GICombineRule<(defs root:$r),
  (match (G_FNEG $r, $x)), (apply (G_FABS $r, $x, (MIFlags $r)))>;

def flags_from_built : GICombineRule<(defs root:$r),
  (match (G_FNEG $r, $x)), (apply (G_FNEG $t, $x):$a, (G_FABS $r, $t, (MIFlags $a)))>;

def flags_on_replace : GICombineRule<(defs root:$r),
  (match (COPY $r, $x)), (apply (GIReplaceReg $r, $x, (MIFlags NoSWrap)))>;

def flag_is_a_type : GICombineRule<(defs root:$r),
  (match (G_ADD $r, $x, $y, (MIFlags i32))), (apply (COPY $r, $x))>;

def flag_negated_twice : GICombineRule<(defs root:$r),
  (match (G_ADD $r, $x, $y, (MIFlags (not (not NoSWrap))))), (apply (COPY $r, $x))>;

def flag_llvm_lacks : GICombineRule<(defs root:$r),
  (match (G_OR $r, $x, $y, (MIFlags Disjoint))), (apply (G_ADD $r, $x, $y))>;

def flag_alone : GICombineRule<(defs root:$r),
  (match (G_ADD $r, $x, $y, (MIFlag NoSWrap))), (apply (COPY $r, $x))>;

def poison : GICombineRule<(defs root:$r),
  (match (G_POISON $p), (G_FNEG $r, $p)), (apply (G_POISON $r))>;

def no_definitions : GICombineRule<(defs),
  (match (COPY $r, $x)), (apply (COPY $r, $x))>;

def two_roots : GICombineRule<(defs root:$r, root:$x),
  (match (COPY $r, $x)), (apply (COPY $r, $x))>;

def root_without_name : GICombineRule<(defs root),
  (match (COPY $r, $x)), (apply (COPY $r, $x))>;

def type_in_definitions : GICombineRule<(defs root:$r, i32:$x),
  (match (COPY $r, $x)), (apply (COPY $r, $x))>;

def data_with_code : GICombineRule<(defs root:$r, register_matchinfo:$m),
  (match (COPY $r, $x)), (apply [{ f(${m}); }])>;

def data_with_pattern : GICombineRule<(defs root:$r, register_matchinfo:$m),
  (match (COPY $r, $x)), (apply (COPY $r, $x))>;

def f : GICombinePatFrag<(outs root:$d), (ins $s), [(pattern (G_FNEG $d, $s)), (pattern (G_FABS $d, $s))]>;
def fragment : GICombineRule<(defs root:$r),
  (match (f $r, $x)), (apply (COPY $r, $x))>;

def f : GICombinePatFrag<(outs root:$d), (ins $s), [(pattern (G_FNEG $d, $s)), (pattern (G_FABS $d, $s))]>;
def fragment_under_root : GICombineRule<(defs root:$r),
  (match (f $t, $x), (G_FNEG $r, $t)), (apply (COPY $r, $x))>;

def f : GICombinePatFrag<(outs root:$d), (ins $s), [(pattern (G_FNEG $d, $s)), (pattern (G_FABS $d, $s))]>;
def fragment_over_instruction : GICombineRule<(defs root:$r),
  (match (f $r, $t), (G_FNEG $t, $x)), (apply (COPY $r, $x))>;

def f : GICombinePatFrag<(outs root:$d), (ins $s), [(pattern (G_FNEG $d, $s)), (pattern (G_FABS $d, $s))]>;
def fragment_over_fragment : GICombineRule<(defs root:$r),
  (match (f $r, $t), (f $t, $x)), (apply (COPY $r, $x))>;

def f : GICombinePatFrag<(outs root:$d), (ins $s), [(pattern (G_FNEG $d, $s)), (pattern (G_FABS $d, $s))]>;
def fragment_unreachable : GICombineRule<(defs root:$r),
  (match (f $t, $x), (G_FNEG $r, $x)), (apply (COPY $r, $x))>;

def f : GICombinePatFrag<(outs root:$d), (ins $s), [(pattern (G_FNEG $d, $s)), (pattern (G_FABS $d, $s))]>;
def fragment_in_apply : GICombineRule<(defs root:$r),
  (match (COPY $r, $x)), (apply (f $r, $x))>;

def f : GICombinePatFrag<(outs root:$d), (ins $s), [(pattern (G_FNEG $d, $s)), (pattern (G_FABS $d, $s))]>;
def fragment_short_call : GICombineRule<(defs root:$r),
  (match (f $r)), (apply (G_IMPLICIT_DEF $r))>;

def f : GICombinePatFrag<(outs root:$d), (ins $s), [(pattern (G_FNEG $d, $s)), (pattern (G_FABS $d, $s))]>;
def fragment_given_literal : GICombineRule<(defs root:$r),
  (match (f $r, 0)), (apply (G_IMPLICIT_DEF $r))>;

def f : GICombinePatFrag<(outs root:$d), (ins $s), [(pattern (G_FNEG $d, $s)), (pattern (G_FABS $d, $s))]>;
def fragment_given_type : GICombineRule<(defs root:$r),
  (match (f $r, i32:$x)), (apply (COPY $r, $x))>;

def f : GICombinePatFrag<(outs root:$d), (ins $s), [(pattern (G_FNEG $d, $s)), (pattern (G_FABS $d, $s))]>;
def fragment_with_flags : GICombineRule<(defs root:$r),
  (match (f $r, $x, (MIFlags FmNsz))), (apply (COPY $r, $x))>;

def f : GICombinePatFrag<(outs root:$d), (ins $s), [(pattern (G_FNEG $d, $s)), (pattern (G_FABS $d, $s))]>;
def fragment_flags_copied : GICombineRule<(defs root:$r),
  (match (f $r, $x):$a), (apply (G_FNEG $r, $x, (MIFlags $a)))>;

def f : GICombinePatFrag<(outs root:$d), (ins $s), [(pattern (G_FNEG $d, $s)), (pattern (G_FABS $d, $s))]>;
def fragment_type_inferred : GICombineRule<(defs root:$r),
  (match (f $r, $x)), (apply (G_FMUL $t, $x, $x), (G_FNEG $r, $t))>;

def f : GICombinePatFrag<(outs root:$d), (ins), [(pattern (G_FNEG $d, $s))]>;
def fragment_local_used : GICombineRule<(defs root:$r),
  (match (f $r)), (apply (COPY $r, $s))>;

def f : GICombinePatFrag<(outs root:$d), (ins $s, gi_imm:$n), [(pattern (G_ADD $d, $s, $n))]>;
def fragment_immediate : GICombineRule<(defs root:$r),
  (match (f $r, $x, 0)), (apply (COPY $r, $x))>;

def f : GICombinePatFrag<(outs root:$d), (ins $s, gi_imm:$n), [(pattern (G_ADD $d, $s, $n))]>;
def fragment_immediate_named : GICombineRule<(defs root:$r),
  (match (f $r, $x, $y)), (apply (COPY $r, $x))>;

def f : GICombinePatFrag<(outs $d), (ins $s), [(pattern (G_FNEG $d, $s))]>;
def fragment_without_root : GICombineRule<(defs root:$r),
  (match (f $r, $x)), (apply (COPY $r, $x))>;

def f : GICombinePatFrag<(outs root:$d, root:$s), (ins), [(pattern (G_FNEG $s, $u), (G_FNEG $d, $s))]>;
def fragment_two_roots : GICombineRule<(defs root:$r),
  (match (f $r, $x)), (apply (COPY $r, $x))>;

def f : GICombinePatFrag<(outs root:$d), (ins root:$s), [(pattern (G_FNEG $d, $s))]>;
def fragment_root_is_input : GICombineRule<(defs root:$r),
  (match (f $r, $x)), (apply (COPY $r, $x))>;

def f : GICombinePatFrag<(outs root:$d), (ins $s), [(pattern (G_FNEG $e, $s))]>;
def fragment_result_not_defined : GICombineRule<(defs root:$r),
  (match (f $r, $x)), (apply (COPY $r, $x))>;

def f : GICombinePatFrag<(outs root:$d), (ins $s), [(pattern (G_FNEG $s, $u), (G_FNEG $d, $s))]>;
def fragment_defines_input : GICombineRule<(defs root:$r),
  (match (f $r, $x)), (apply (COPY $r, $x))>;

def f : GICombinePatFrag<(outs root:$d), (ins $s), [(pattern (G_FNEG $d, $u))]>;
def fragment_input_not_used : GICombineRule<(defs root:$r),
  (match (f $r, $x)), (apply (COPY $r, $x))>;

def f : GICombinePatFrag<(outs root:$d), (ins $d), [(pattern (G_FNEG $d, $u))]>;
def fragment_parameter_twice : GICombineRule<(defs root:$r),
  (match (f $r, $x)), (apply (COPY $r, $x))>;

def f : GICombinePatFrag<(outs root:$d), (ins $s), []>;
def fragment_without_patterns : GICombineRule<(defs root:$r),
  (match (f $r, $x)), (apply (COPY $r, $x))>;

def f : GICombinePatFrag<(outs root:$d), (ins $s), [(pattern (wip_match_opcode G_ADD):$d)]>;
def fragment_with_any_opcode : GICombineRule<(defs root:$r),
  (match (f $r, $x)), (apply (COPY $r, $x))>;

def f : GICombinePatFrag<(outs root:$d), (ins $s), [(pattern (G_FNEG $d, GITypeOf<"$d">:$s))]>;
def fragment_with_type_of : GICombineRule<(defs root:$r),
  (match (f $r, $x)), (apply (COPY $r, $x))>;

def f : GICombinePatFrag<(outs root:$d), (ins $s), [(pattern (G_UADDO $d, $o, $s, $s))]>;
def fragment_with_two_results : GICombineRule<(defs root:$r),
  (match (f $r, $x)), (apply (COPY $r, $x))>;

def f : GICombinePatFrag<(outs), (ins $s), [(pattern [{ return MRI.hasOneUse(${s}.getReg()); }])]>;
def fragment_of_code : GICombineRule<(defs root:$r),
  (match (COPY $r, $x), (f $x)), (apply (G_FNEG $r, $x))>;

def f : GICombinePatFrag<(outs root:$d), (ins), !foreach(op, [G_FNEG, G_FABS, G_ABS, G_BSWAP, G_CTPOP], (pattern (op $d, $s)))>;
def fragment_too_many_ways : GICombineRule<(defs root:$r),
  (match (f $x), (f $y), (G_ADD $r, $x, $y)), (apply (COPY $r, $x))>;
