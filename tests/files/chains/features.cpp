const bool HasCSSC = ST.hasCSSC();

auto &Extremes = getActionDefinitionsBuilder({G_SMIN, G_UMAX});
if (HasCSSC)
  Extremes.legalFor({s32, s64});
Extremes.legalFor({v4s16, v4s32})
    .minScalar(HasCSSC, 0, s32)
    .moreElementsToNextPow2(0)
    .widenVectorEltsToVectorMinSize(0, 64)
    .clampNumElements(0, v4s32, v4s32)
    .lower();

getActionDefinitionsBuilder(G_CTPOP)
    .legalFor(HasCSSC, {{s32, s32}})
    .legalFor({{v8s8, v8s8}})
    .customFor(!HasCSSC, {{s32, s32}})
    .clampScalar(0, s32, s32)
    .minScalarEltSameAsIf(isScalar(1), 1, 0)
    .maxScalarEltSameAsIf(isScalar(1), 1, 0);
getActionDefinitionsBuilder({G_LOAD, G_STORE}).alwaysLegal();
getActionDefinitionsBuilder({G_BUILD_VECTOR, G_CONCAT_VECTORS, G_UNMERGE_VALUES, G_IMPLICIT_DEF}).alwaysLegal();
