"""The NIdent application: coreference annotation with inferred near-identity."""
