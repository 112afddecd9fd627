from click.testing import CliRunner

from graphqa.commands.main import graphqa
from graphqa.store.knowledge_base import open_kb


def test_clear_keeps_the_encoder_and_what_is_being_read(tmp_path, monkeypatch):
    cache = tmp_path / "cache"
    monkeypatch.setenv("GRAPHQA_CACHE", str(cache))
    (cache / "encoder").mkdir(parents=True)
    (cache / "encoder" / "model").write_bytes(bytes(200_000))
    (tmp_path / "g.ttl").write_text("<a> <p> 1 .")

    def run(*arguments):
        return CliRunner().invoke(graphqa, ["cache", *arguments]).stdout

    with open_kb(tmp_path / "g.ttl") as kb:
        assert run().startswith(str(cache)) and "(1 graph)" in run()
        assert "running process" in run("clear")
        assert kb.query("ASK { ?s ?p 1 }") == [(True,)]
    run("clear")
    assert "0.0 MB (0 graphs)" in run() and "encoder  0.2 MB" in run()
