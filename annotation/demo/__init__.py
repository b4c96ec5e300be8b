"""The sample project that `nident demo` opens with. Its texts and labels were made by a model."""
