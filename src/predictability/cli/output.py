"""Results go to standard output, and everything else to standard error."""

import shutil
import sys
import textwrap
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from predictability.runtime.writing import visible

Count = Callable[[], tuple[int, int]]  # how many are done, and of how many

_BAR_SECONDS = 0.2
_QUIET_SECONDS, _COMPILING_SECONDS = 30, 5  # between lines of progress where there is no terminal


def say(message: str) -> None:
    print(visible(message), file=sys.stderr)


def wrapped(text: str) -> str:
    """One paragraph as plain text, folded if it goes to a terminal."""
    text = visible(text).replace("\n", " ")
    if not sys.stdout.isatty():
        return text
    return textwrap.fill(text, shutil.get_terminal_size().columns, subsequent_indent="  ", break_on_hyphens=False)


@contextmanager
def compilation_progress(count: Count = lambda: (0, 1)) -> Iterator[None]:
    """If a kernel has to be compiled within the block, say so and show `count` until the block ends."""
    from predictability.numerics.kernels import on_first_compilation

    with ExitStack() as stack:

        def begin() -> None:
            say("Compiling the numerical kernels. This happens once, and takes up to a minute.")
            stack.enter_context(_shown("Compiling", count, _COMPILING_SECONDS))

        with on_first_compilation(begin):
            yield


@contextmanager
def progress(description: str, total: int) -> Iterator[Callable[[int], None]]:
    """Yield a function to tell how many more of `total` are done."""
    done = 0

    def advance(count: int) -> None:
        nonlocal done
        done += count

    with _shown(description, lambda: (done, total), _QUIET_SECONDS):
        yield advance


@contextmanager
def _shown(description: str, count: Count, quiet_seconds: float) -> Iterator[None]:
    """A bar on a terminal, or a line now and then in a log."""
    start, several = time.monotonic(), count()[1] > 1
    if not sys.stderr.isatty():

        def line() -> None:
            done = "{:,} of {:,} after ".format(*count()) if several else ""
            say(f"{description}: {done}{time.monotonic() - start:.0f} s")

        with _every(quiet_seconds, line):
            yield
        return

    from rich import progress as bars
    from rich.console import Console

    columns: list[bars.ProgressColumn] = [bars.BarColumn(), bars.TimeElapsedColumn()]
    if several:
        columns += [bars.MofNCompleteColumn(), bars.TimeRemainingColumn()]
    with bars.Progress(description, *columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(description, total=count()[1] if several else None)
        with _every(_BAR_SECONDS, lambda: bar.update(task, completed=count()[0])):
            yield
        bar.update(task, completed=count()[0])


@contextmanager
def _every(seconds: float, action: Callable[[], None]) -> Iterator[None]:
    """From a thread, since one series or one kernel can hold the caller for long."""
    finished = threading.Event()

    def repeat() -> None:
        while not finished.wait(seconds):
            action()

    thread = threading.Thread(target=repeat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        finished.set()
        thread.join()
