"""Progress on stderr, drawn only on a terminal."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    import rich.progress


class Progress:
    """One line with the current stage, a bar and the time taken, erased when the block ends.

        with Progress() as progress:
            progress("Training")
            progress.advance(3, 10)

    Nothing is drawn or imported until the first stage, so quick commands pay nothing for it.
    """

    def __init__(self) -> None:
        self._wanted = sys.stderr is not None and sys.stderr.isatty()
        self._display: rich.progress.Progress | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._wanted = False
        if self._display:
            self._display.stop()
            self._display = None

    def __call__(self, stage: str) -> None:
        """Begin a stage. Its length is unknown until `advance` is called."""
        if not self._wanted:
            return
        self._display = self._display or _start()
        for task in self._display.task_ids:
            self._display.remove_task(task)
        self._display.add_task(stage[:1].upper() + stage[1:], total=None)

    def advance(self, done: int, total: int) -> None:
        """Say how much of the current stage is done."""
        if self._display:
            # A task that reaches its total stops its clock, but the stage lasts until the next.
            share = min(done / max(total, 1), 0.999)
            self._display.update(self._display.task_ids[0], completed=share, total=1)


def _start() -> rich.progress.Progress:
    from rich import progress
    from rich.console import Console

    display = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        refresh_per_second=4,
        redirect_stdout=False,
    )
    display.start()
    return display
