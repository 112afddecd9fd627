"""Learning from plain text, with no questions: see docs/sentences.md."""
