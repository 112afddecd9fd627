"""Ungrounded graphs, read from logical forms, and the grounded queries they become."""
