"""Loading files into a knowledge base's folder."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from graphqa.store.conventions import DEFAULT
from graphqa.store.loading.folder import writing
from graphqa.store.loading.formats import check_file
from graphqa.store.loading.generation import StoredDraft
from graphqa.store.loading.manifest import Manifest, Source, read_manifest
from graphqa.store.loading.streams import Meter


@dataclass(frozen=True, slots=True)
class Loaded:
    """The outcome of a load."""

    manifest: Manifest
    warnings: tuple[str, ...]


def load_files(
    files: Sequence[Path],
    folder: Path,
    *,
    replace: bool = False,
    skip_broken: bool = False,
    progress: Callable[[str], None] = lambda stage: None,
    meter: Meter | None = None,
) -> Loaded:
    """Add `files` to the knowledge base in `folder`, or with `replace` start it afresh.

    A file that was loaded before loses its earlier facts. Either all the files load or none does.
    """
    for file in files:
        check_file(file)
    sources = [Source.of(file) for file in files]
    paths = {source.path for source in sources}
    by_target = {source.target: file for source, file in zip(sources, files, strict=True)}
    warnings = []
    with writing(folder, progress):
        earlier = None if replace else read_manifest(folder)
        before = earlier.sources if earlier else ()
        kept = [s for s in before if s.path not in paths and s.target not in by_target]
        with StoredDraft(folder, progress, meter, earlier, kept) as draft:
            for file in by_target.values():
                skipped = draft.add_file(file, skip_broken=skip_broken)
                if skipped.first:
                    lines = f"{skipped.count:,} broken line{'s' * (skipped.count != 1)}"
                    warnings.append(f"Skipped {lines}. The first: {skipped.first.at(str(file))}")
            manifest = draft.commit(DEFAULT)
    warnings += [
        f"{by_target[source.target]} states no facts."
        for source in manifest.sources
        if source.target in by_target and not source.statements
    ]
    return Loaded(manifest, tuple(warnings))
