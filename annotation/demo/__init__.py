"""The sample projects that `nident demo` opens with. A model made their texts and labels."""
