auto isPacked = [](unsigned Index) -> LegalityPredicate {
  return [=](const LegalityQuery &Query) {
    const LLT Ty = Query.Types[Index];
    return Ty.isVector() && Ty.getScalarSizeInBits() != 32 && Ty.getSizeInBits() % 32 == 0;
  };
};
auto asWords = [=](unsigned Index) -> LegalizeMutation {
  return [=](const LegalityQuery &Query) {
    const unsigned Words = Query.Types[Index].getSizeInBits() / 32;
    return std::make_pair(Index, LLT::scalarOrVector(ElementCount::getFixed(Words), s32));
  };
};

getActionDefinitionsBuilder({G_AND, G_XOR, G_SELECT, G_INSERT_VECTOR_ELT})
    .bitcastIf(isPacked(0), asWords(0))
    .alwaysLegal();
getActionDefinitionsBuilder(G_EXTRACT_VECTOR_ELT).bitcastIf(isPacked(1), asWords(1)).alwaysLegal();
getActionDefinitionsBuilder({G_ADD, G_FSHL}).clampMaxNumElementsStrict(0, s16, 2).alwaysLegal();
getActionDefinitionsBuilder({G_BITCAST, G_BUILD_VECTOR, G_CONCAT_VECTORS, G_UNMERGE_VALUES, G_SHL, G_LSHR})
    .alwaysLegal();
getActionDefinitionsBuilder({G_LOAD, G_STORE}).alwaysLegal();
