"""`predictability record`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from predictability.cli.output import check_outputs, progress, say
from predictability.errors import PredictabilityError
from predictability.runtime.writing import write_atomically


def record(
    output: Annotated[Path, Option("--output", "-o", metavar="PATH", help="A Parquet file.")] = Path("traces.parquet"),
    runs: Annotated[int, Option(metavar="N", min=1, max=1_000, help="Runs of each program.")] = 15,
    length: Annotated[int, Option(metavar="N", min=20, max=1_000_000, help="Blocks in a run.")] = 12_000,
    note: Annotated[str, Option(metavar="TEXT", help="Kept with the hardware, and shown in the report.")] = "",
) -> None:
    """Record how this computer's speed varies within ten programs, for a study's `processor_traces`.

    It takes a minute or two. Leave the computer idle meanwhile.
    """
    check_outputs([], {"--output": output})
    if output.suffix.lower() != ".parquet":
        raise PredictabilityError(f"--output: end the name in .parquet, not {output.name}")

    from predictability.processor import recording
    from predictability.processor.programs import PROGRAMS

    with progress("Recording", runs * len(PROGRAMS)) as advance:
        made = recording.record(runs, length, note, lambda: advance(1))
    write_atomically(output, recording.to_parquet(made))
    say(f"Wrote {output}. To study it, put `processor_traces: {output}` in a config.")
