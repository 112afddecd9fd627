"""What a grounded query means on the index. `graphqa.store.sparql` gives it the same meaning."""

from graphqa.store.evaluate.nodes import select
from graphqa.store.evaluate.tables import run

__all__ = ["run", "select"]
