"""The vocabulary file, in which users say what their words mean in their graph."""

from graphqa.vocabulary.reader import Vocabulary, read_vocabulary

__all__ = ["Vocabulary", "read_vocabulary"]
