import os
import subprocess
import sys

import pytest

START = """
from predictability.assessment import warmup
"""
# Parts that stand in for the real ones, so that the sharing is tested without half a minute of compiling.
SHARE = """
import functools, time
def part(name):
    print(name, flush=True)
    time.sleep(0.2)
warmup._parts = lambda: {name: functools.partial(part, name) for name in "abcde"}
warmup.ensure_compiled()
assert all(warmup._stamp(name).exists() for name in "abcde")
"""
NO_FLOCK = """
import errno, fcntl
def flock(*_):
    raise OSError(errno.ENOLCK, "No locks available")
fcntl.flock = flock
"""


@pytest.mark.parametrize("file_system", ["", NO_FLOCK], ids=["flock", "no flock"])
def test_jobs_that_start_together_compile_each_part_once(tmp_path, file_system):
    env, command = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}, [sys.executable, "-c", file_system + START + SHARE]
    jobs = [subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) for _ in range(3)]
    assert sorted("".join(job.communicate()[0] for job in jobs).split()) == list("abcde")
    assert [job.returncode for job in jobs] == [0] * 3


def test_a_new_model_is_compiled_by_being_in_the_table(monkeypatch):
    from predictability import forecast
    from predictability.assessment import warmup

    run = set()
    monkeypatch.setattr(forecast, "MODELS", {**forecast.MODELS, "new": forecast.MODELS["ar"]})
    monkeypatch.setattr(warmup, "backtest", lambda x, model, **_: run.add(model))
    warmup._parts()["new"]()
    assert run == {"new"}


def test_another_processor_has_its_own_stamps():
    command = [sys.executable, "-c", START + "print(warmup._cache_key())"]
    settings = ({}, {"NUMBA_CPU_NAME": "generic"})
    assert len({subprocess.check_output(command, env=os.environ | setting) for setting in settings}) == 2


@pytest.mark.parametrize(
    "setting",
    [
        {"NUMBA_DISABLE_JIT": "1"},
        # Not even root can make a folder below a file.
        {"NUMBA_CACHE_LOCATOR_CLASSES": "UserWideCacheLocator", "XDG_CACHE_HOME": "/dev/null/cache"},
    ],
    ids=["no compiler", "no cache"],
)
def test_it_runs_without_a_cache(setting):
    work = """
import predictability as pr
warmup.ensure_compiled(2)
print(pr.permutation_entropy([0, 1] * 50 + [0], 2), len(pr.generate("ar", 30)))
"""
    printed = subprocess.check_output([sys.executable, "-c", START + work], env=os.environ | setting, text=True)
    assert printed == "1.0 30\n"
