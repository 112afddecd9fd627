"""What a file may hold. docs/loading.md states each limit."""

MEGABYTE = 1 << 20

TERM_SIZE = 16 * MEGABYTE
"""One literal or IRI. pyoxigraph's Turtle and JSON parsers have this limit built in."""
LINE_SIZE = 64 * MEGABYTE
"""One line of Turtle or its relatives, or one tag of XML."""
OBJECT_SIZE = 256 * MEGABYTE
"""One top-level object of JSON-LD. The parser holds it whole, and aborts if memory runs out."""
EXPANSION = 500
"""How many times a compressed file may grow, once it has passed `FREE_EXPANSION`."""
FREE_EXPANSION = 8 * MEGABYTE
"""Small, because the JSON-LD parser may hold dozens of bytes for each one that it reads."""
DEPTH = 500
"""Nesting of JSON, XML and triple terms. A few thousand levels overflow pyoxigraph's stack."""
