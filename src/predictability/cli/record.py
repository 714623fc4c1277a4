"""`predictability record`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from predictability.cli.output import progress, say
from predictability.errors import PredictabilityError
from predictability.runtime.writing import check_outputs, write_atomically

_RUNS, _LENGTH = 2, 5_000  # of the built-in programs


def record(
    command: Annotated[
        list[str] | None,
        Argument(metavar="[-- COMMAND]", help="A command to record in place of the built-in programs."),
    ] = None,
    output: Annotated[Path, Option("--output", "-o", metavar="PATH", help="A Parquet file.")] = Path("traces.parquet"),
    program: Annotated[
        list[str] | None, Option(metavar="NAME", help="Only this built-in program. May be repeated.")
    ] = None,
    runs: Annotated[
        int | None, Option(metavar="N", min=1, max=15, help=f"Runs of each program ({_RUNS}), or of the command (1).")
    ] = None,
    length: Annotated[
        int | None,
        Option(
            metavar="N",
            min=20,
            max=50_000,
            help=f"Stop each run after so many samples. Programs stop at {_LENGTH:,}; a command runs to its end.",
        ),
    ] = None,
    note: Annotated[str, Option(metavar="TEXT", help="Kept in the file, and shown in the report.")] = "",
) -> None:
    """Record instructions per cycle on Valgrind's simulated processor, for a study's `processor_traces`.

    The built-in programs take about 20 minutes. A command runs some hundred times slower than usual.
    """
    check_outputs([], {"--output": output})
    if output.suffix.lower() != ".parquet":
        raise PredictabilityError(f"--output: end the name in .parquet, not {output.name}")
    if command and program:
        raise PredictabilityError("give a command or --program, not both")

    from predictability.processor import recording
    from predictability.processor.programs import PROGRAMS

    if command:
        with progress("Recording", (runs or 1) * (length or 0)) as advance:
            content = recording.to_parquet(recording.record_command(command, runs or 1, length, advance), note)
    else:
        names, runs, length = list(dict.fromkeys(program or PROGRAMS)), runs or _RUNS, length or _LENGTH
        with progress("Recording", len(names) * runs * length) as advance:
            content = recording.to_parquet(recording.record_programs(names, runs, length, advance), note)
    write_atomically(output, content)
    say(f"Wrote {output}. To study it, put `processor_traces: {output}` in a config.")
