"""A graph behind a SPARQL endpoint: search runs on an index, and answers come from the server."""

from graphqa.store.endpoint.settings import Endpoint

__all__ = ["Endpoint"]
