const bool HasHalves = ST.hasFullFP16();

getActionDefinitionsBuilder({G_FADD, G_FMUL, G_FMINIMUMNUM, G_FSQRT})
    .legalFor(HasHalves, {s16})
    .libcallFor({s32, s64})
    .minScalar(0, s32)
    .scalarize(0);
getActionDefinitionsBuilder({G_FSUB, G_FNEG, G_FPOWI}).lower();
getActionDefinitionsBuilder({G_FPTOSI, G_UITOFP}).libcallForCartesianProduct({s32, s64});
getActionDefinitionsBuilder(G_FCMP).libcallIf(typeInSet(1, {s32, s64}));
getActionDefinitionsBuilder(G_MUL).libcall();
getActionDefinitionsBuilder({G_LOAD, G_STORE}).alwaysLegal();
