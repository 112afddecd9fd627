"""The CCG-lite parser: from tokens to derivations and logical forms, with no knowledge base."""
