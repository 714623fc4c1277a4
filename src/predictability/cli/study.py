"""`predictability init` and `predictability run`: the study, outside a checkout."""

import os
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from predictability.cli.output import say
from predictability.errors import PredictabilityError

_TEMPLATES = {"config.yaml": "examples/starter.yaml", "profiles/slurm/config.yaml": "profiles/slurm/config.yaml"}
_DEFAULT_PROFILE = "profiles/default"
_CHOOSES_CORES = ("--profile", "--executor", "-e", "--cores", "-c", "--jobs", "-j")


def _pipeline() -> Path:
    """The folder of the Snakefile: inside the package when installed from a wheel, and else the checkout."""
    package = Path(__file__).parents[1]
    return package / "pipeline" if (package / "pipeline").is_dir() else package.parents[1]


def init(folder: Annotated[Path, typer.Argument(metavar="[DIR]", help="Where to write.")] = Path()) -> None:
    """Write a small study, config.yaml, and a Slurm profile to edit. Files that exist are kept."""
    for name, template in _TEMPLATES.items():
        target, content = folder / name, (_pipeline() / template).read_bytes()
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
    if sys.platform == "win32":
        raise PredictabilityError(
            "a study needs Linux or macOS; on Windows, run it in WSL. The other commands work here"
        )
    command = [sys.executable, "-m", "snakemake"]
    if config is not None:
        if not config.is_file():
            raise PredictabilityError(f"there is no config file {config}; `predictability init` writes one")
        _read(config)  # Snakemake would parse it first, and not say where it goes wrong
        command += ["--configfile", str(config.absolute())]
    folder = folder.absolute()
    if not _can_write(folder):
        raise PredictabilityError(f"cannot write results in {folder}; choose another folder with --dir")
    if not _can_write(Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache").expanduser()):
        os.environ["XDG_CACHE_HOME"] = str(folder / ".snakemake/cache")  # Snakemake does not start without one
    command += ["--snakefile", str(_pipeline() / "Snakefile"), "--directory", str(folder)]
    command += _settings(folder, context.args)
    os.execv(sys.executable, [*command, *_with_profiles_of(folder, context.args)])  # signals are then Snakemake's own


def _can_write(folder: Path) -> bool:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return False
    return os.access(folder, os.W_OK | os.X_OK)


def _read(config: Path) -> Any:
    from predictability.study.yaml_file import naming_config, read_yaml

    with naming_config(config):
        return read_yaml(config)


def _settings(folder: Path, arguments: list[str]) -> list[str]:
    """Our default profile as arguments, since Snakemake would drop it for a user's own, and then the user's."""
    settings = _read(_pipeline() / _DEFAULT_PROFILE / "config.yaml")
    chosen = [argument.partition("=")[0] for argument in arguments]
    own = [path for place in (folder, Path()) for path in sorted((place / _DEFAULT_PROFILE).glob("*.yaml"))]
    if own:
        keys = _read(own[0]) or {}
        settings = {key: value for key, value in settings.items() if key not in keys}
        settings["workflow-profile"] = own[0].parent.absolute()
        chosen += [f"--{key}" for key in keys]
    if not any(option.startswith(_CHOOSES_CORES) for option in chosen):
        settings["cores"] = "all"
    options = {f"--{key}": value for key, value in settings.items() if f"--{key}" not in arguments}
    return [word for key, value in options.items() for word in ([key] if value is True else [key, str(value)])]


def _with_profiles_of(folder: Path, arguments: list[str]) -> list[str]:
    """Snakemake looks for a profile where the command was typed, but `init` wrote it in the study's folder."""
    words = [word for text in arguments for word in (text.split("=", 1) if text.startswith("--profile=") else [text])]
    for index, word in enumerate(words[1:], 1):
        if words[index - 1] == "--profile" and (folder / word).exists():
            words[index] = str(folder / word)
    return words
