for (unsigned Opcode : {G_ADD, G_SMULH, G_FMA, G_CTLZ, G_UADDO})
  getActionDefinitionsBuilder(Opcode).scalarizeIf(predNot(typeIs(0, v2s64)), 0).alwaysLegal();

getActionDefinitionsBuilder({G_SHUFFLE_VECTOR, G_EXTRACT_VECTOR_ELT, G_INSERT_VECTOR_ELT}).lower();
getActionDefinitionsBuilder({G_BUILD_VECTOR, G_UNMERGE_VALUES}).alwaysLegal();
getActionDefinitionsBuilder({G_LOAD, G_STORE}).alwaysLegal();
