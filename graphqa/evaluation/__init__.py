"""Question files, gold answers and scores."""
