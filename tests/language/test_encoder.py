import os
import subprocess
import sys


def test_the_encoder_leaves_no_trace_of_telemetry(tmp_path):
    environment = {k: v for k, v in os.environ.items() if k != "ORT_DISABLE_TELEMETRY"}
    program = "from graphqa.language.encoder import encode; print(len(encode('a word')))"
    printed = subprocess.check_output(
        [sys.executable, "-c", program], env=environment | {"TMPDIR": str(tmp_path)}, text=True
    )
    assert (printed, list(tmp_path.iterdir())) == ("384\n", [])
