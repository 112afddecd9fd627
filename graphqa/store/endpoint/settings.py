"""Where an endpoint is, and how to use it."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from graphqa.errors import InputError

MODES = ("auto", "copy", "live")
PLACEHOLDER = re.compile(r"\{(words|all_words)\}")
_VISIBLE = re.compile(r"[!-~]+")
_IRI = re.compile(r'[A-Za-z][A-Za-z0-9+.-]*:[^\x00-\x20<>"{}|^`\\\ud800-\udfff]*')
_READERS: dict[str, Callable[[str], Any]] = {
    "graphs": str.split,
    **dict.fromkeys(("mode", "text_search", "user", "password", "token"), str),
    **dict.fromkeys(("timeout", "max_age"), float),
    **dict.fromkeys(("retries", "copy_limit"), int),
}
_RANGES = {
    "timeout": (0.01, 86_400),
    "retries": (0, 10),
    "max_age": (0, 10**10),
    "copy_limit": (0, 10**9),
}


def is_endpoint(kb: object) -> bool:
    """Whether a knowledge base is named by a web address."""
    return isinstance(kb, str) and kb.lower().startswith(("http://", "https://"))


def variable(setting: str) -> str:
    """The environment variable that holds a setting."""
    return f"GRAPHQA_ENDPOINT_{setting.upper()}"


@dataclass(frozen=True, slots=True)
class Endpoint:
    """A SPARQL endpoint. It can be given wherever a knowledge base can.

    Only `from_environment` reads the environment. A plain URL stands for that.
    """

    url: str = field(repr=False)
    graphs: Sequence[str] = ()
    """The named graphs to read as one. With none, the server's default graph."""
    mode: str = "auto"
    """Whether to search a "copy", or look each question up "live". "auto" goes by `copy_limit`."""
    copy_limit: int = 5_000_000
    max_age: float = 86_400
    """For how many seconds a cached copy or summary is used. With 0 it is made afresh."""
    text_search: str = ""
    """A pattern that binds `?thing`, `?property` and `?name`, given `{words}` or `{all_words}`."""
    timeout: float = 60
    """Seconds for one query, with its retries."""
    retries: int = 3
    user: str = field(default="", repr=False)
    password: str = field(default="", repr=False)
    token: str = field(default="", repr=False)

    def __post_init__(self) -> None:
        graphs = (self.graphs,) if isinstance(self.graphs, str) else self.graphs
        object.__setattr__(self, "graphs", tuple(sorted(set(graphs))))
        _check_url(self.url)
        for graph in self.graphs:
            _require(_IRI.fullmatch(graph), "graphs", f"must be whole IRIs, not {graph!r}")
        _require(self.mode in MODES, "mode", f"must be auto, copy or live, not {self.mode!r}")
        for name, (least, most) in _RANGES.items():
            number = getattr(self, name)
            within = isinstance(number, int | float) and least <= number <= most
            _require(within, name, f"must be from {least} to {most:,}, not {number!r}")
        if search := self.text_search:
            binds = all(re.search(rf"\?{v}\b", search) for v in ("thing", "property", "name"))
            rule = "must hold ?thing, ?property, ?name, and {words} or {all_words}"
            _require(binds and PLACEHOLDER.search(search), "text_search", rule)
        _require(not self.token or _VISIBLE.fullmatch(self.token), "token", "must be visible ASCII")
        _require(not (self.token and self.user), "token", "cannot be used with a user. Drop one")
        _require(self.user or not self.password, "user", "must be given with the password")
        _require(":" not in self.user, "user", "cannot hold a colon")

    @classmethod
    def from_environment(cls, url: str, **settings: Any) -> Endpoint:
        """The endpoint with these settings, and the rest from `GRAPHQA_ENDPOINT_*` variables."""
        for name, read in _READERS.items():
            if name not in settings and (text := os.environ.get(variable(name))):
                try:
                    settings[name] = read(text)
                except ValueError:
                    kind = "whole number" if read is int else "number"
                    raise InputError(f"{variable(name)} must be a {kind}, not {text!r}.") from None
        return cls(url, **settings)

    @property
    def name(self) -> str:
        """The URL for messages: without its parameters, which may hold a key."""
        return re.split("[?#]", self.url)[0]

    def fingerprint(self) -> str:
        """Tells apart what may see different facts. It is slow, so as not to betray a password."""
        secret = ascii((self.url, self.user, self.password, self.token)).encode()
        salt = ascii((self.name, self.graphs, self.mode, self.copy_limit)).encode()
        return hashlib.pbkdf2_hmac("sha256", secret, salt, 100_000).hex()


def _require(holds: object, setting: str, rule: str) -> None:
    if not holds:
        raise InputError(f"The endpoint's {setting} ({variable(setting)}) {rule}.")


def _check_url(url: str) -> None:
    """The messages leave the URL out, since it may hold a secret."""
    try:
        parts = urlsplit(url) if is_endpoint(url) and _VISIBLE.fullmatch(url) else None
        if parts and "@" in parts.netloc:
            raise InputError(
                "The endpoint's URL holds credentials, where others could read them. "
                f"Put them in {variable('user')} and {variable('password')}."
            )
        if parts and parts.hostname and parts.hostname.encode("idna") and parts.port != 0:
            return
    except ValueError:
        pass
    raise InputError(
        "The endpoint's URL is not valid. Write it like https://example.org/sparql, "
        "with any spaces and accents percent-encoded."
    )
