"""Where prompts come from: the published splits, the starter set and users' files."""
