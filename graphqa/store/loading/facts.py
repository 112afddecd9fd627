"""The facts of one source as a generation keeps them: valid N-Triples, gzipped.

The store and the index are both made from this text, which is several times quicker to read than
the store, and which remembers what the store cannot: the file that each fact came from.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path

from isal import igzip, isal_zlib
from pyoxigraph import Quad, RdfFormat, Triple, serialize

from graphqa.errors import InputError
from graphqa.store.loading.streams import BLOCK, Meter

BLANK = b"_:s"
"""How the label of every blank node begins."""
_BATCH = 2048
_UP_TO_BLANK = re.compile(rb'((?:[^"<_]++|<<|<[^>]*+>|"(?:[^"\\]++|\\.)*+")*+)(_:\S++)?')


def ntriples(facts: Iterable[Triple] | Iterable[Quad]) -> Iterator[bytes]:
    """Triples, or quads of the default graph, as blocks of whole lines."""
    rest = iter(facts)
    while block := serialize(islice(rest, _BATCH), format=RdfFormat.N_TRIPLES):  # type: ignore[arg-type]
        yield block


def write_facts(
    path: Path, blocks: Iterable[bytes], number: int, share: Callable[[bytes], None]
) -> int:
    """Keep the N-Triples of the source with this `number`, and count its statements.

    Blank nodes are labelled by that and by their order, so those of two sources stay apart, and
    one file gives the same index every time. Each gzipped packet of the file is given to `share`.
    """
    labels: dict[bytes, int] = {}

    def relabel(match: re.Match[bytes]) -> bytes:
        if not match[2]:
            return match[0]
        return match[1] + BLANK + b"%db%d" % (number, labels.setdefault(match[2], len(labels)))

    statements = 0
    rest = (_UP_TO_BLANK.sub(relabel, block) if b"_:" in block else block for block in blocks)
    with path.open("xb") as file, ThreadPoolExecutor(1) as pool:

        def keep(text: bytes) -> None:
            file.write(packet := igzip.compress(text, 1, mtime=0))
            share(packet)

        kept = pool.submit(keep, b"")
        while text := gathered(rest, 8 * BLOCK):
            statements += text.count(b"\n")
            kept.result()
            kept = pool.submit(keep, text)
        kept.result()
    return statements


def gathered(blocks: Iterator[bytes], least: int) -> bytes:
    """The next blocks, up to the one that makes `least` bytes."""
    parts, size = [], 0
    while size < least and (block := next(blocks, None)) is not None:
        parts.append(block)
        size += len(block)
    return b"".join(parts)


def read_facts(paths: Sequence[Path], meter: Meter | None = None) -> Iterator[bytes]:
    """The N-Triples of some sources, in blocks of whole lines."""
    done, total = 0, sum(path.stat().st_size for path in paths)
    for path in paths:
        try:
            with path.open("rb") as file, igzip.open(file) as content:  # type: ignore[no-untyped-call]
                while block := content.read(BLOCK) + content.readline():
                    if meter:
                        meter(done + file.tell(), total)
                    yield block
                done += file.tell()
        except (EOFError, isal_zlib.error, igzip.BadGzipFile) as error:  # type: ignore[misc]
            raise InputError(
                f"{path.parents[1]} is damaged ({error}). Load its files again, with --replace."
            ) from error
