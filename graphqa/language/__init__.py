"""English below the grammar: tokens, word forms, numbers, dates and sentence vectors."""
