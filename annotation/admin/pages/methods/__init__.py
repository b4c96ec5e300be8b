"""The pages of the papers' other methods. Each is listed only where its method is in use."""
