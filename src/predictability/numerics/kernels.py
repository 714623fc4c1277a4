"""The one way in which hot loops are compiled.

Each kernel is called with one set of argument types, so that it is compiled once.
"""

import hashlib
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, TypeVar, cast

import numba
import numpy as np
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


class _Cache(FunctionCache):  # type: ignore[misc]
    """numba watches only a kernel's own file, though it compiles in the kernels and constants of others."""

    def _index_key(self, signature: object, codegen: object) -> object:
        used = hashlib.sha256(b" ".join(_used_by(self._py_func, set()))).hexdigest()
        return super()._index_key(signature, codegen), used


def _used_by(function: Any, seen: set[object]) -> Iterator[bytes]:
    """The constants that a kernel reads and the files of the kernels that it calls; and theirs in turn."""
    names = _names(function.__code__)
    named = [function.__globals__.get(name) for name in names]
    modules = [value for value in named if isinstance(value, ModuleType) and value is not np]
    named += [vars(module).get(name) for module in modules for name in names]
    for value in named:
        if isinstance(value, CPUDispatcher) and value.py_func not in seen:
            seen.add(value.py_func)
            yield _source_digest(value.py_func.__code__.co_filename)
            yield from _used_by(value.py_func, seen)
        elif isinstance(value, int | float | tuple | np.generic | np.ndarray):
            yield repr(value.tolist() if isinstance(value, np.ndarray) else value).encode()


def _names(code: CodeType) -> list[str]:
    inner = (name for constant in code.co_consts if isinstance(constant, CodeType) for name in _names(constant))
    return [*code.co_names, *inner]


@cache
def _source_digest(path: str) -> bytes:
    return hashlib.sha256(Path(path).read_bytes()).digest()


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
    compiled = numba.njit(**_OPTIONS, **options)(function)
    if CACHE_FOLDER is not None:
        compiled._cache = _Cache(function)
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
