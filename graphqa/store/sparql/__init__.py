"""A grounded query as SPARQL 1.1 that people can read and a store with no reasoner can run.

Variables are never reused, so scopes cannot clash, and a subquery is never put inside EXISTS,
where the standard leaves its meaning open. Guards, casts and what the schema implies are written
only where the index shows that this graph needs them.
"""

from graphqa.store.sparql.queries import compile_query

__all__ = ["compile_query"]
