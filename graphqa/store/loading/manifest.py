"""The one file that says what a knowledge base is. Replacing it is what commits a load."""

import json
import os
import re
from dataclasses import asdict, dataclass
from pathlib import Path

from graphqa.errors import InputError
from graphqa.files import atomic_write, cause

FORMAT = 1
"""The version of the folder's layout and of the index. Raise it when either changes."""
MANIFEST = "graphqa-kb.json"
STORE = "store"
INDEX = "index"
GENERATION = re.compile(r"generation-[0-9a-f]{16}")


@dataclass(frozen=True, slots=True)
class Source:
    """A file that was loaded."""

    path: str
    """Where it was, as an absolute path."""
    target: str
    """The same, or where that led if it was a symbolic link."""
    number: int = 0
    """What tells its facts and blank nodes from those of the other sources."""
    statements: int = 0
    """How many facts it stated, counting repeats."""
    skipped: int = 0
    """How many broken lines were passed over."""

    @staticmethod
    def of(file: Path) -> "Source":
        path = file.parent.resolve() / file.name
        return Source(str(path), str(path.resolve()))

    @property
    def facts(self) -> str:
        """The file in which a generation keeps its facts."""
        return f"facts-{self.number:d}.nt.gz"


@dataclass(frozen=True, slots=True)
class Manifest:
    """The current generation of a folder, and what it was made from."""

    encoder: str
    generation: str
    sizes: dict[str, int]
    """The size of each file of the generation, which shows up a copy that was cut short."""
    triples: int
    sources: tuple[Source, ...]
    stamp: str = ""
    """In the cache, the state of the original when it was indexed."""

    def is_whole(self, folder: Path) -> bool:
        """Whether every file of the generation is there, at its full size."""
        try:
            return all(
                os.stat(f"{folder}/{self.generation}/{name}").st_size == size
                for name, size in self.sizes.items()
            )
        except (FileNotFoundError, NotADirectoryError):
            return False


def read_manifest(folder: Path) -> Manifest | None:
    """The manifest of `folder`, if it has one. Raises `InputError` if that cannot be used."""
    path = folder / MANIFEST
    remedy = f"load the files again with: graphqa load FILE... --kb {folder} --replace"
    try:
        fields = json.loads(path.read_bytes())
        version = fields.pop("format")
        if version > FORMAT:
            raise InputError(
                f"{folder} was made by a newer GraphQA (format {version}; this one reads "
                f"{FORMAT}). Upgrade GraphQA, or {remedy}"
            )
        if version < FORMAT:
            raise InputError(f"{folder} was made by an older GraphQA (format {version}); {remedy}")
        sources = tuple(Source(**source) for source in fields.pop("sources"))
        manifest = Manifest(sizes=dict(fields.pop("sizes")), sources=sources, **fields)
        if not GENERATION.fullmatch(manifest.generation):
            raise ValueError("the generation's name is not one that a load gives")
    except FileNotFoundError:
        return None
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({cause(error)}).") from error
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise InputError(f"{path} is damaged; {remedy}") from error
    return manifest


def write_manifest(folder: Path, manifest: Manifest) -> None:
    """Make `manifest` the folder's, in one step."""
    with atomic_write(folder / MANIFEST) as file:
        file.write(json.dumps({"format": FORMAT, **asdict(manifest)}, indent=1).encode())
