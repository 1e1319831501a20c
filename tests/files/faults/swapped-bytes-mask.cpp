getActionDefinitionsBuilder(G_BSWAP).lower();
