"""Derivations, logical forms and ungrounded graphs, written for people and for other programs."""
