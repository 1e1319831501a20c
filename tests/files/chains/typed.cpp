getActionDefinitionsBuilder({G_FADD, G_FNEG}).legalFor({f32}).widenScalarFor({f16}, changeTo(0, f32));
getActionDefinitionsBuilder(G_SELECT).legalFor({{i32, i1}}).bitcastIf(typeIs(0, f32), changeTo(0, i32));
getActionDefinitionsBuilder({G_CTLS, G_FMODF, G_SMULFIX}).lower();
getActionDefinitionsBuilder({G_FPEXT, G_FPTRUNC}).lowerIf(any(typeIs(0, f64), typeIs(1, f64))).alwaysLegal();
getActionDefinitionsBuilder({G_FPEXTLOAD, G_FPTRUNCSTORE, G_FCOPYSIGN}).alwaysLegal();
getActionDefinitionsBuilder({G_LOAD, G_STORE}).alwaysLegal();
