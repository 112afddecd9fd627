"""The user's cache folder, which holds the encoder and the indexes made on first use."""

import os
from pathlib import Path

from graphqa.errors import BackendError


def cache_folder() -> Path:
    """The folder named by GRAPHQA_CACHE, or the platform's own. It is created owner-only."""
    from platformdirs import user_cache_path

    folder = Path(os.environ.get("GRAPHQA_CACHE") or user_cache_path("graphqa"))
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise BackendError(
            f"{folder}: the cache folder cannot be made ({error.strerror}). "
            "Set GRAPHQA_CACHE to a folder that you can write to."
        ) from error
    return folder
