"""Which properties hold names, types and comments. The defaults are in `conventions.toml`."""

from __future__ import annotations

import tomllib
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, slots=True)
class Conventions:
    """Property IRIs by role, best first. Override a role with `replace(DEFAULT, names=...)`."""

    names: tuple[str, ...]
    aliases: tuple[str, ...]
    given_names: tuple[str, ...]
    family_names: tuple[str, ...]
    comments: tuple[str, ...]
    types: tuple[str, ...]
    """From a thing to its class."""
    subclasses: tuple[str, ...]
    """From a class to a wider one."""
    claims: tuple[str, ...]
    """From the node that bears a property's label to the property that facts use."""


_ROLES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
DEFAULT = Conventions(**{role: tuple(iris) for role, iris in _ROLES.items()})
