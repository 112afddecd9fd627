"""`graphqa cache`: where the indexes made on first use are, and clearing them."""

from pathlib import Path

import click

from graphqa.cache import cache_folder
from graphqa.commands.progress import Progress
from graphqa.files import file_sizes
from graphqa.store.loading.cached import clear_indexes, indexes_folder


@click.group(invoke_without_command=True)
@click.pass_context
def cache(context: click.Context) -> None:
    """Show the cache's place and size.

    It holds the sentence encoder, and an index for each RDF file or endpoint named with --kb. Set
    GRAPHQA_CACHE to keep it somewhere else.
    """
    if context.invoked_subcommand is None:
        indexes = indexes_folder()
        click.echo(click.format_filename(cache_folder()))
        count = len(list(indexes.iterdir()))
        click.echo(f"  indexes  {_megabytes(_size(indexes))} ({count} graph{'s' * (count != 1)})")
        click.echo(f"  encoder  {_megabytes(_size(cache_folder() / 'encoder'))}")


@cache.command()
def clear() -> None:
    """Remove the indexes, and keep the encoder."""
    before = _size(indexes_folder())
    clear_indexes()
    left = _size(indexes_folder())
    click.echo(f"Removed {_megabytes(max(before - left, 0))} of indexes.")
    if left:
        click.echo(f"Kept {_megabytes(left)} that a running process is using.")


@cache.command()
@click.argument("url")
def refresh(url: str) -> None:
    """Fetch an endpoint's copy or summary again."""
    from graphqa.store.endpoint import Endpoint
    from graphqa.store.knowledge_base import open_kb

    endpoint = Endpoint.from_environment(url, max_age=0)
    with Progress() as progress, open_kb(endpoint, progress=progress) as kb:
        kept = "a summary" if kb.is_live else "a copy"
    click.echo(f"Kept {kept} of {endpoint.name}: {kb.triples:,} triples.")


def _size(folder: Path) -> int:
    return sum(file_sizes(folder).values())


def _megabytes(size: int) -> str:
    return f"{size / 1e6:,.1f} MB"
