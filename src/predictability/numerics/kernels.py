"""The one way in which hot loops are compiled.

numba's cache misses an edit to a kernel in another file, so kernels that call each other share a file. Each kernel is
called with one set of argument types, so that it is compiled once.
"""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.registry import CPUDispatcher

from predictability.errors import raise_if_interrupted

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}  # no kernel is called through a C pointer


def _cache_folder() -> Path | None:
    """Where numba keeps compiled code, or None if it may write nowhere. Each process then compiles for itself."""
    try:
        return Path(FunctionCache(_cache_folder).cache_path)
    except RuntimeError:
        return None


CACHE_FOLDER = _cache_folder()


@contextmanager
def _interrupt_held() -> Iterator[None]:
    """Deliver a Ctrl-C only after the block."""
    if threading.current_thread() is not threading.main_thread() or not callable(signal.getsignal(signal.SIGINT)):
        yield
        return
    held = []
    handler = signal.signal(signal.SIGINT, lambda number, _: held.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if held:
            signal.raise_signal(signal.SIGINT)


_dispatch = CPUDispatcher.__call__  # looked up once, as an assessment makes over a thousand calls


class _Interruptible(CPUDispatcher):  # type: ignore[misc]
    """A kernel that Ctrl-C ends with `KeyboardInterrupt`, as it ends any other function.

    numba wraps the interrupt in a `SystemError`. In a kernel's first call it can lose it, and spoil the result.
    """

    _has_run = False

    def __call__(self, *arguments: Any) -> Any:
        try:
            if self._has_run:
                return _dispatch(self, *arguments)
            with _interrupt_held():
                result = _dispatch(self, *arguments)
            self._has_run = True
            return result
        except SystemError as error:
            raise_if_interrupted(error)
            raise


def _compile(function: Function, **options: object) -> Function:
    if numba.config.DISABLE_JIT:
        return function
    compiled = numba.njit(cache=CACHE_FOLDER is not None, **_OPTIONS, **options)(function)
    compiled.__class__ = _Interruptible
    return cast(Function, compiled)


def kernel(function: Function) -> Function:
    """Compile with strict IEEE arithmetic."""
    return _compile(function)


def inlined_kernel(function: Function) -> Function:
    """Compile into each calling kernel. For small functions in inner loops."""
    return _compile(function, inline="always")


def vectorised_kernel(function: Function) -> Function:
    """Compile with sums free to be reordered and fused. Unlike full fastmath this keeps NaN checks.

    Keep a sum out of a loop that writes to one array and reads another. Such a loop is compiled twice, the arrays'
    addresses decide which runs, and the sum's last digits then differ from call to call.
    """
    return _compile(function, fastmath={"reassoc", "contract"})


@contextmanager
def on_first_compilation(notify: Callable[[], object]) -> Iterator[None]:
    """Call `notify` once if, inside the block, a kernel has to be compiled instead of loaded from the cache."""
    pending = [notify]

    class Listener(event.Listener):  # type: ignore[misc]
        def on_start(self, _: object) -> None:
            if pending:
                pending.pop()()

        def on_end(self, _: object) -> None:
            pass

    with event.install_listener("numba:compile", Listener()):
        yield
