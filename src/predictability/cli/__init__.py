"""The `predictability` command. A command imports its work when it runs, so that `--help` answers at once."""

import gc
import io
import os
import sys
from typing import Annotated

import typer

import predictability
from predictability.cli.assess import assess
from predictability.cli.diagnose import diagnose
from predictability.cli.options import with_scheduler
from predictability.cli.output import say
from predictability.cli.predict import predict
from predictability.cli.record import record
from predictability.cli.study import init, run
from predictability.errors import PredictabilityError
from predictability.runtime.workers import ONE_THREAD

BAD_CALL = 2
INTERRUPTED = 130
CLOSED_PIPE = 141

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
app.command(no_args_is_help=True)(with_scheduler(assess))
app.command(no_args_is_help=True)(with_scheduler(predict))
app.command(no_args_is_help=True)(diagnose)
app.command()(record)
app.command()(init)
app.command(context_settings={"allow_extra_args": True})(run)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"predictability {predictability.__version__}")
        raise typer.Exit


@app.callback()
def _common(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """How predictable is this time series, and is my forecast as good as it could be?"""


def main() -> None:
    os.environ.update(ONE_THREAD)  # before NumPy loads: cores are put to better use by processes
    gc.set_threshold(100_000)  # imports make many objects and no garbage; searching them is a tenth of a short run
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        try:
            app(prog_name="predictability")
        finally:
            gc.freeze()  # nor need they be searched at exit
            sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes once more as it exits
        sys.exit(CLOSED_PIPE)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except (PredictabilityError, OSError, MemoryError) as error:
        say(f"Error: {_explain(error)}")
        sys.exit(BAD_CALL)


def _explain(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "out of memory; split the data, or use fewer --jobs"
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)
