getActionDefinitionsBuilder({G_FPTOUI, G_UITOFP, G_FFLOOR, G_INTRINSIC_ROUND, G_FMAXIMUM}).lower();
getActionDefinitionsBuilder(G_FPTOSI).lowerFor({{s64, s32}}).alwaysLegal();
getActionDefinitionsBuilder(G_SITOFP).lowerIf(sizeIs(1, 1)).alwaysLegal();
getActionDefinitionsBuilder(G_FPTRUNC).lowerIf(all(sizeIs(0, 16), sizeIs(1, 64))).alwaysLegal();
getActionDefinitionsBuilder({G_FCOPYSIGN, G_IS_FPCLASS, G_ICMP, G_SELECT, G_SMIN, G_SMAX}).alwaysLegal();
getActionDefinitionsBuilder({G_LOAD, G_STORE, G_UNMERGE_VALUES, G_ZEXT}).alwaysLegal();
