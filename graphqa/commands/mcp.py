"""`graphqa mcp`: tools for agents."""

from importlib.util import find_spec
from typing import Unpack

import click

from graphqa.commands.options import EngineOptions, engine_options
from graphqa.commands.serving import make_service, timeout_option
from graphqa.errors import InputError
from graphqa.server.settings import Limits

_EXAMPLES = """\b
Example, in an MCP client's settings:
  {"command": "graphqa", "args": ["mcp", "--kb", "/data/my-kb"]}
"""


@click.command(epilog=_EXAMPLES)
@engine_options
@timeout_option
def mcp(timeout: float, **options: Unpack[EngineOptions]) -> None:
    """Give agents the tools ask, find_entity and schema, by MCP on standard input and output."""
    if not find_spec("mcp"):
        raise InputError('graphqa mcp needs the MCP SDK. Install it: pip install "graphqa[mcp]"')
    import asyncio

    from graphqa.server.agents import run

    asyncio.run(run(make_service(options, Limits(workers=1, seconds=timeout))))
