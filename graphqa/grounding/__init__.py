"""Matching an ungrounded graph to a knowledge base: mentions, features and beam search."""
