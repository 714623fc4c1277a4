import os
import subprocess
import sys

START = "from predictability.numerics.kernels import kernel\n"
OUTER = """
import middle
from constants import FACTOR

@kernel
def run(x):
    return FACTOR * middle.relay(x)

print(run(1), sum(run.stats.cache_hits.values()))
"""


def test_an_edit_in_another_file_is_compiled_and_nothing_else_is(tmp_path):
    (tmp_path / "outer.py").write_text(START + OUTER)
    (tmp_path / "middle.py").write_text(START + "from inner import add\n@kernel\ndef relay(x):\n    return add(x)\n")
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache"), "PYTHONDONTWRITEBYTECODE": "1"}

    def run(factor, amount):
        (tmp_path / "constants.py").write_text(f"FACTOR = {factor}\n")
        (tmp_path / "inner.py").write_text(f"{START}@kernel\ndef add(x):\n    return x + {amount}\n")
        return subprocess.check_output([sys.executable, tmp_path / "outer.py"], env=environment, text=True).split()

    assert [run(2, 1), run(2, 1), run(2, 5), run(3, 5)] == [["4", "0"], ["4", "1"], ["12", "0"], ["18", "0"]]
