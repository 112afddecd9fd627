"""Knowledge bases: loading, the memory-mapped index, and evaluation of grounded queries."""
