const LLT Word = LLT::scalar(16);

getActionDefinitionsBuilder({G_ADD, G_SUB, G_AND, G_OR, G_XOR, G_MUL, G_UMULH, G_CONSTANT})
    .legalFor({Word})
    .widenScalarToNextMultipleOf(0, 16)
    .clampScalar(0, Word, Word);
getActionDefinitionsBuilder({G_UADDO, G_UADDE, G_USUBO, G_USUBE}).maxScalar(0, Word).lower();
getActionDefinitionsBuilder({G_SHL, G_LSHR, G_ASHR})
    .legalFor({{Word, Word}})
    .clampScalar(1, Word, Word)
    .clampScalar(0, Word, Word);
getActionDefinitionsBuilder(G_ICMP).legalFor({{s1, Word}}).clampScalar(1, Word, Word);
getActionDefinitionsBuilder(G_SELECT).legalForCartesianProduct({Word, p0}, {s1}).clampScalar(0, Word, Word);
getActionDefinitionsBuilder({G_MERGE_VALUES, G_UNMERGE_VALUES, G_ZEXT, G_SEXT, G_ANYEXT, G_TRUNC})
    .alwaysLegal();
getActionDefinitionsBuilder({G_LOAD, G_STORE}).alwaysLegal();
