"""Real SPARQL servers on loopback, for the endpoint tests and benchmark."""

import socket
import subprocess
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

PROGRAMS = {"oxigraph": ("oxigraph",), "virtuoso": ("virtuoso-t", "isql-vt")}
_PATIENCE = 120
_VIRTUOSO = """\
[Database]
DatabaseFile = virtuoso.db
ErrorLogFile = virtuoso.log
TransactionFile = virtuoso.trx
xa_persistent_file = virtuoso.pxa
[Parameters]
ServerPort = 127.0.0.1:{sql}
DisableUnixSocket = 1
DirsAllowed = .
NumberOfBuffers = 100000
MaxDirtyBuffers = 75000
[HTTPServer]
ServerPort = 127.0.0.1:{http}
ServerThreads = 8
[SPARQL]
ResultSetMaxRows = {cap}
"""
TEXT_SEARCH = "?thing ?property ?name . ?name <bif:contains> {all_words}"
"""Virtuoso's text search, as a template."""


@dataclass(frozen=True, slots=True)
class Virtuoso:
    url: str
    port: int

    def run(self, sql: str) -> None:
        """Run statements as the administrator of a new database."""
        command = ["isql-vt", f"127.0.0.1:{self.port}", "dba", "dba", f"exec={sql}"]
        done = subprocess.run(command, check=True, capture_output=True, text=True)
        if "*** Error" in done.stdout + done.stderr:
            raise RuntimeError(done.stdout + done.stderr)

    def index_text(self, graph: str) -> None:
        self.run(f"RDF_OBJ_FT_RULE_ADD('{graph}', null, '{graph}'); VT_INC_INDEX_DB_DBA_RDF_OBJ();")


@contextmanager
def virtuoso(folder: Path, graphs: Mapping[str, Path], cap: int = 10_000) -> Iterator[Virtuoso]:
    """Virtuoso with each file as a named graph, and at most `cap` rows in a result."""
    sql, http = _free_ports(2)
    (folder / "virtuoso.ini").write_text(_VIRTUOSO.format(sql=sql, http=http, cap=cap))
    loads = []
    for number, (graph, file) in enumerate(graphs.items()):
        name = f"{number}{''.join(file.suffixes)}"
        (folder / name).symlink_to(file.resolve())
        loads.append(f"ld_dir('.', '{name}', '{graph}');")
    with _running(["virtuoso-t", "+foreground", "+configfile", "virtuoso.ini"], folder, sql, http):
        server = Virtuoso(f"http://127.0.0.1:{http}/sparql", sql)
        server.run(f"{' '.join(loads)} rdf_loader_run(); checkpoint;")
        yield server


@contextmanager
def oxigraph(folder: Path, graphs: Mapping[str, Path], timeout: int = 60) -> Iterator[str]:
    """The URL of Oxigraph with each file as a named graph. The name "" is the default graph."""
    for graph, file in graphs.items():
        command = ["oxigraph", "load", "-l", ".", "-f", str(file.resolve())]
        command += ["--graph", graph] if graph else []
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
    (port,) = _free_ports(1)
    options = ["-l", ".", "-b", f"127.0.0.1:{port}", "--timeout-s", str(timeout)]
    with _running(["oxigraph", "serve", *options], folder, port):
        yield f"http://127.0.0.1:{port}/query"


def _free_ports(count: int) -> list[int]:
    sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [each.getsockname()[1] for each in sockets]
    for each in sockets:
        each.close()
    return ports


@contextmanager
def _running(command: list[str], folder: Path, *ports: int) -> Iterator[None]:
    log = folder / "server.log"
    with log.open("wb") as out, subprocess.Popen(command, cwd=folder, stdout=out, stderr=out) as it:
        try:
            deadline = time.monotonic() + _PATIENCE
            while not all(map(_listens, ports)):
                if it.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"{command[0]} did not start: {log.read_text()}")
                time.sleep(0.05)
            yield
        finally:
            it.kill()


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
