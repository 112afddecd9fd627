import signal
import subprocess
import sys
from pathlib import Path

import pytest

BUSY = """
import signal, time
from joblib import delayed
from graphqa.workers import spread

def held():
    return signal.SIGINT in signal.pthread_sigmask(signal.SIG_BLOCK, [])

signal.signal(signal.SIGINT, signal.default_int_handler)
results = spread([delayed(held)(), *[delayed(time.sleep)(100)] * 2], 2)
try:
    print(next(results), held(), flush=True)
    next(results)
except KeyboardInterrupt:
    results.close()
"""


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL], ids=["Ctrl-C", "kill -9"])
def test_workers_leave_interrupts_to_their_parent_and_end_with_it(number):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    root = Path(__file__).parent.parent
    with subprocess.Popen([sys.executable, "-c", BUSY], cwd=root, **pipes) as parent:
        first = parent.stdout.readline()
        parent.send_signal(number)
        _, errors = parent.communicate(timeout=60)  # The workers hold these pipes open.
    assert first == "True False\n"
    assert "Traceback" not in errors
