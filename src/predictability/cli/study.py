"""`predictability init` and `predictability run`: the study, outside a checkout."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from predictability.cli.output import say
from predictability.errors import PredictabilityError

_TEMPLATES = ("config.yaml", "profiles/slurm/config.yaml")
_CHOOSES_CORES = ("--profile", "--executor", "-e", "--cores", "-c", "--jobs", "-j")


def _pipeline() -> Path:
    """The folder of the Snakefile: inside the package when installed from a wheel, and else the checkout."""
    package = Path(__file__).parents[1]
    return package / "pipeline" if (package / "pipeline").is_dir() else package.parents[1]


def init(folder: Annotated[Path, typer.Argument(metavar="[DIR]", help="Where to write.")] = Path()) -> None:
    """Write a commented config.yaml and a Slurm profile to edit. Files that exist are kept."""
    for name in _TEMPLATES:
        target, content = folder / name, (_pipeline() / name).read_bytes()
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with target.open("xb") as file:
                file.write(content)
        except FileExistsError:
            say(f"Kept {target}, which exists.")
        else:
            say(f"Wrote {target}.")


def run(
    context: typer.Context,
    config: Annotated[
        Path | None, typer.Option(metavar="FILE", help="By default config.yaml in DIR, or else the replication.")
    ] = None,
    folder: Annotated[Path, typer.Option("--dir", metavar="DIR", help="Where results/ is written.")] = Path(),
) -> None:
    """Run a study and write results/report.html. Arguments after -- go to Snakemake, such as -- --dry-run."""
    if config is not None and not config.is_file():
        raise PredictabilityError(f"there is no config file {config}; `predictability init` writes one")
    command = [sys.executable, "-m", "snakemake"]
    if config is not None:
        command += ["--configfile", str(config.absolute())]
    command += ["--snakefile", str(_pipeline() / "Snakefile"), "--directory", str(folder.absolute())]
    if not any(argument.startswith(_CHOOSES_CORES) for argument in context.args):
        command += ["--cores", "all"]
    os.execv(sys.executable, [*command, *context.args])  # signals and the exit status are then Snakemake's own
