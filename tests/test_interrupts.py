"""Ctrl-C ends the work, wherever it arrives. It is never taken for the failure of one series."""

import subprocess
import sys

import numpy as np
import pytest

from predictability.errors import FitFailed, failure_reason

# The signal is raised inside a kernel, which Python only notices as the kernel hands back its array.
INTERRUPTED_KERNEL = """
import ctypes, signal, sys
import numpy as np
from predictability.numerics import kernels

kernels.CACHE_FOLDER = None
send = ctypes.CDLL(None)["raise"]
send.argtypes, send.restype = [ctypes.c_int], ctypes.c_int
signal.signal(signal.SIGINT, signal.default_int_handler)

@kernels.kernel
def interrupted(x):
    if x[0]:
        send(2)
    return x.copy(), x.copy()
"""


def python(code, folder):
    return subprocess.run([sys.executable, "-c", INTERRUPTED_KERNEL + code], cwd=folder, capture_output=True, text=True)


def test_a_kernel_raises_the_interrupt_itself_in_its_first_call_and_in_later_ones(tmp_path):
    code = """
for interrupt in (1.0, 0.0, 1.0):
    try:
        print(len(interrupted(np.full(3, interrupt))))
    except KeyboardInterrupt:
        print("stopped")
"""
    done = python(code, tmp_path)
    assert (done.stdout, done.stderr) == ("stopped\n2\nstopped\n", "")


def test_the_command_exits_with_130_and_keeps_the_old_file(tmp_path):
    np.save(tmp_path / "x.npy", np.random.default_rng(0).normal(size=200))
    (tmp_path / "keep.csv").write_text("old")
    code = """
from predictability.assessment import warmup
warmup.ensure_compiled = lambda *_: None
call = kernels._Interruptible.__call__
kernels._Interruptible.__call__ = lambda *_, **__: call(interrupted, np.ones(3))  # in place of every kernel
from predictability.cli import main
sys.argv[1:] = ["assess", "x.npy", "-j1", "-o", "keep.csv"]
main()
"""
    done = python(code, tmp_path)
    assert (done.returncode, (tmp_path / "keep.csv").read_text()) == (130, "old"), done.stderr


def wrapped(cause):
    error = SystemError("returned a result with an exception set")
    error.__cause__ = cause
    return error


def test_an_interrupt_wrapped_by_a_users_compiled_code_is_no_reason():
    with pytest.raises(KeyboardInterrupt):
        failure_reason(wrapped(wrapped(KeyboardInterrupt())))
    with pytest.raises(MemoryError):
        failure_reason(MemoryError())
    assert failure_reason(wrapped(ValueError())) == "SystemError: returned a result with an exception set"
    assert failure_reason(FitFailed("no fit")) == "no fit"
