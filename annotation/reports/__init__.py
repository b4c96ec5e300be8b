"""Reports as plain values: one document's counts, a corpus's figures, and tables to show them."""
