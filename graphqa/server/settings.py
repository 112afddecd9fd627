"""What a server may do, for whom, and within which limits."""

import ipaddress
from dataclasses import dataclass

from graphqa.errors import InputError

TOKEN_VARIABLE = "GRAPHQA_SERVER_TOKEN"
MOST_HEAD_BYTES = 60_000
LONG_HEAD = f"The URL and headers are over {MOST_HEAD_BYTES:,} bytes. Send a long query by POST."
MOST_BODY_BYTES = 1_000_000
MOST_QUESTIONS = 1000
BATCH_TIME = 10
"""A whole batch may take this many times the limit of one question."""


@dataclass(frozen=True, slots=True)
class Limits:
    workers: int = 2
    seconds: float = 30.0
    """The longest that a request may take to arrive, to wait its turn, or to be worked on."""
    queue: int = 64
    """How many requests may wait for a worker."""


@dataclass(frozen=True, slots=True)
class Access:
    """Who is served. Refuses an address that others can reach unless it is guarded or `public`."""

    address: str = "127.0.0.1"
    token: str | None = None
    public: bool = False
    hosts: tuple[str, ...] = ()
    origins: tuple[str, ...] = ()
    sparql: bool | None = None

    def __post_init__(self) -> None:
        if not (self.local or self.token or self.public):
            raise InputError(
                f"{self.address} can be reached from other machines. Set {TOKEN_VARIABLE} to a "
                "secret that clients must send, or give --no-token to serve anyone."
            )

    @property
    def local(self) -> bool:
        return is_loopback(self.address)

    @property
    def serves_sparql(self) -> bool:
        return self.local if self.sparql is None else self.sparql


def is_loopback(host: str) -> bool:
    """Whether a name or an address can mean only this machine."""
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False
