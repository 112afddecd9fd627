"""Send the work that would be spread over this machine's cores to a Dask cluster instead."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from joblib import parallel_config

from graphqa.errors import BackendError, InputError

_PATIENCE = 10
"""Seconds to wait for the scheduler, and then for its first worker."""


@contextmanager
def cluster(address: str, shared: Sequence[Path]) -> Iterator[None]:
    """Within the block, joblib uses the scheduler at `address`. Its workers must see `shared`."""
    try:
        import distributed
    except ImportError as error:
        raise InputError('A scheduler needs Dask. Run: pip install "graphqa[dask]"') from error
    connect: Any = distributed.Client
    try:
        client = connect(address, timeout=_PATIENCE)
    except ValueError as error:
        raise InputError(
            f"{address} is not a scheduler's address, as tcp://host:8786 is."
        ) from error
    except OSError as error:
        raise BackendError(f"{address}: no Dask scheduler answers. Check the address.") from error
    with client, parallel_config(backend="dask"):
        try:
            client.wait_for_workers(1, timeout=_PATIENCE)
        except TimeoutError as error:
            raise BackendError(f"{address} has no workers. Run: dask worker {address}") from error
        for folder in shared:
            if not all(client.run(os.path.isdir, str(folder)).values()):
                raise InputError(f"{folder}: a worker cannot see this. Put it on a shared disk.")
        try:
            yield
        except (distributed.KilledWorker, distributed.client.FutureCancelledError) as error:
            raise BackendError(
                f"{address}: the cluster lost its scheduler, or too many workers. "
                "Run the same command again to resume."
            ) from error
