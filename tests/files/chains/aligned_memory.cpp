auto &Accesses = getActionDefinitionsBuilder({G_LOAD, G_STORE});
Accesses.unsupportedIf(atomicOrderingAtLeastOrStrongerThan(0, AtomicOrdering::Acquire))
    .legalForTypesWithMemDesc({{s32, p0, s8, 8}, {s32, p0, s16, 16}, {s32, p0, s32, 32}, {p0, p0, p0, 64}})
    .lowerIfMemSizeNotByteSizePow2()
    .clampScalar(0, s32, s32);
Accesses.lowerIf([](const LegalityQuery &Query) {
  const auto &Access = Query.MMODescrs[0];
  return Access.AlignInBits < Access.MemoryTy.getSizeInBits();
});

getActionDefinitionsBuilder({G_MEMCPY, G_ATOMICRMW_SUB, G_VAARG, G_DYN_STACKALLOC}).lower();
