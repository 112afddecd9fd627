"""What is wrong with a file's content, in words that its author can act on."""

import re

from graphqa.store.loading import limits

_PLACE = re.compile(r"^Parser error .*?: ")
_LONGEST = 200
_NOT_UTF8 = "this is not UTF-8 text; save the file as UTF-8"
_REWORDINGS = [
    (r"The prefix (\S*:) has not been declared.*", r'prefix "\1" is not declared'),
    (r"Line jumps are not allowed in string.*", "a string has no closing quote on its line"),
    (r"Invalid IRI code point.*", 'an IRI has no closing ">"'),
    (r"No scheme found in an absolute IRI", 'an IRI must start with a scheme, such as "http:"'),
    (r"Unexpected end( of file)?", "the file ends in the middle of a statement"),
    (r"Invalid UTF-8.*", _NOT_UTF8),
    (
        r".*(LoadDocumentCallback|remote context).*",
        "its @context is a URL, and loading never uses the network; "
        "put the context itself in the file",
    ),
]


class Fault(Exception):
    """Content that cannot be loaded. The loader adds the name of the file."""

    def __init__(self, cause: str, line: int | None = None, *, skippable: bool = False) -> None:
        super().__init__(cause)
        self.cause = cause
        self.line = line
        self.skippable = skippable

    def at(self, name: str) -> str:
        """The fault as a sentence that begins with its place in the file called `name`."""
        place = name if self.line is None else f"{name}, line {self.line}"
        return f"{place}: {self.cause}."


def syntax_fault(error: SyntaxError, line: int | None = None, *, skippable: bool = False) -> Fault:
    """Reword an error of pyoxigraph's parsers. `line` overrides the line that it names."""
    cause = " ".join(_PLACE.sub("", error.msg).split())
    for pattern, wording in _REWORDINGS:
        if match := re.fullmatch(pattern, cause):
            cause = match.expand(wording)
            break
    if re.match(r"(A|[A-Z][a-z]+) (?!is not)", cause):
        cause = cause[0].lower() + cause[1:]
    if len(cause) > _LONGEST:
        cause = f"{cause[: _LONGEST // 2]} ... {cause[-_LONGEST // 2 :]}"
    cause = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in cause)
    return Fault(cause.rstrip("."), line or error.lineno, skippable=skippable)


def too_deep(what: str, line: int | None = None) -> Fault:
    """The fault of passing the limit on nesting."""
    return Fault(f"{what} are nested deeper than the limit of {limits.DEPTH}", line)


def too_large(what: str, limit: int, line: int | None = None) -> Fault:
    """The fault of passing one of the limits on size."""
    return Fault(f"{what} is longer than the limit of {limit >> 20} MB", line)
