getActionDefinitionsBuilder({G_CTPOP, G_CTLZ, G_CTTZ}).minScalar(1, s16).scalarSameSizeAs(0, 1).lower();
getActionDefinitionsBuilder({G_BSWAP, G_BITREVERSE, G_ROTL, G_ROTR, G_USHLSAT, G_SSHLSAT}).lower();
getActionDefinitionsBuilder(G_FSHL).legalFor({{s32, s32}}).lower();
getActionDefinitionsBuilder(G_FSHR).lower();
getActionDefinitionsBuilder({G_LOAD, G_STORE, G_ZEXT, G_ANYEXT}).alwaysLegal();
