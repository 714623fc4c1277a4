import subprocess
import sys

import pytest

HOLD = "held = b'x' * 200_000_000"


def peak_after(code):
    script = f"from predictability.study.jobs import peak_megabytes\n{code}\nprint(peak_megabytes())"
    return float(subprocess.check_output([sys.executable, "-c", script]))


def test_a_job_is_not_charged_for_the_memory_of_its_launcher():
    held = b"x" * 200_000_000
    assert peak_after("") < len(held) / 2e6


@pytest.mark.parametrize(
    "code",
    [f"{HOLD}; del held", f"import subprocess, sys; subprocess.run([sys.executable, '-c', {HOLD!r}])"],
    ids=["freed", "in a worker"],
)
def test_the_peak_counts_all_that_the_job_held(code):
    assert peak_after(code) == pytest.approx(215, abs=15)
