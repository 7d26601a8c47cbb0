"""A pressurized soft-body balloon: a toy, and a solver to import."""
