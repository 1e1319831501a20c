getActionDefinitionsBuilder(G_FFLOOR).lower();
