getActionDefinitionsBuilder({G_SADDO, G_SSUBO, G_SADDE, G_SSUBE}).lowerFor({s32, s64}).minScalar(0, s32);
getActionDefinitionsBuilder({G_UADDSAT, G_SSUBSAT})
    .legalFor({s32})
    .minScalar(0, s32)
    .lowerIf(scalarWiderThan(0, 32));
getActionDefinitionsBuilder({G_ABDS, G_ABDU}).widenScalarOrEltToNextPow2OrMinSize(0, 32).lower();
getActionDefinitionsBuilder({G_LOAD, G_STORE, G_ZEXT, G_SEXT, G_ANYEXT}).alwaysLegal();
