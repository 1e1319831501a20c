getActionDefinitionsBuilder(G_CTLZ).minScalarOrElt(1, s32).alwaysLegal();
