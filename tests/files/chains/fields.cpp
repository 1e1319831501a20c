getActionDefinitionsBuilder({G_EXTRACT, G_INSERT}).lower();
for (unsigned Opcode : {G_MERGE_VALUES, G_UNMERGE_VALUES}) {
  const unsigned Whole = Opcode == G_MERGE_VALUES ? 0 : 1;
  getActionDefinitionsBuilder(Opcode).lowerIf(any(isScalar(Whole), typeIs(Whole, v2s16))).alwaysLegal();
}
getActionDefinitionsBuilder({G_UBFX, G_SEXT_INREG}).minScalarIf(isScalar(0), 0, s32).alwaysLegal();
getActionDefinitionsBuilder({G_LOAD, G_STORE, G_BUILD_VECTOR}).alwaysLegal();
