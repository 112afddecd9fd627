"""`graphqa load`: RDF files into a knowledge base."""

from pathlib import Path

import click

from graphqa.commands.progress import Progress
from graphqa.store.loading.formats import local_path

_EXAMPLES = """\b
Examples:
  graphqa load people.ttl places.nt.gz --kb my-kb
  graphqa load dump.nq.bz2 --kb my-kb --replace --skip-broken
"""


@click.command(epilog=_EXAMPLES)
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--kb", metavar="DIR", required=True, help="The knowledge base's folder.")
@click.option("--replace", is_flag=True, help="Drop everything that was loaded before.")
@click.option("--skip-broken", is_flag=True, help="Skip and count lines with syntax errors.")
def load(files: tuple[str, ...], kb: str, replace: bool, skip_broken: bool) -> None:
    """Load RDF files into a knowledge base, making it if need be.

    A file may be Turtle (.ttl), N-Triples (.nt), N-Quads (.nq), TriG (.trig), N3 (.n3), RDF/XML
    (.rdf, .owl, .xml) or JSON-LD (.jsonld), plain or compressed (.gz, .bz2, .xz).

    Another file adds to the knowledge base. The same file again replaces its earlier facts. A load
    that fails changes nothing.
    """
    from graphqa.store.loading.loader import load_files

    with Progress() as progress:
        loaded = load_files(
            [local_path(file) for file in files],
            local_path(kb),
            replace=replace,
            skip_broken=skip_broken,
            progress=progress,
            meter=progress.advance,
        )
    for warning in loaded.warnings:
        click.echo(warning, err=True)
    triples, sources = loaded.manifest.triples, len(loaded.manifest.sources)
    click.echo(
        f"{click.format_filename(Path(kb))} holds {triples:,} triple{'s' * (triples != 1)} "
        f"from {sources} file{'s' * (sources != 1)}."
    )
