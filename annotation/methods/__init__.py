"""The papers' other methods as plain functions: explicit grades, fast-track, schemes, pairs."""
