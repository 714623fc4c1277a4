"""Read a YAML file, or say in which line it goes wrong."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from predictability.errors import PredictabilityError

MAX_CONFIG_BYTES = 1_000_000


@contextmanager
def naming_config(path: Path) -> Iterator[None]:
    """An error within the block is reported as a fault of the config at `path`."""
    try:
        yield
    except PredictabilityError as error:
        raise PredictabilityError(f"{path} is not a valid config:\n  {error}") from None


def read_yaml(path: Path) -> Any:
    try:
        if path.stat().st_size > MAX_CONFIG_BYTES:
            raise PredictabilityError(f"it is larger than the limit of {MAX_CONFIG_BYTES:,} bytes")
        # YAML 1.2, unlike Snakemake's reader: 1e-3 is a number, and a key given twice is an error.
        return YAML(typ="safe", pure=True).load(path.read_bytes())
    except MarkedYAMLError as error:
        message = f"line {error.problem_mark.line + 1}: {error.problem}"
        if "\N{NO-BREAK SPACE}".encode() in path.read_bytes():  # it comes with text from a web page, and looks right
            message += "; the file has a no-break space, which YAML does not take for a space"
        raise PredictabilityError(message) from None
    except (YAMLError, OSError) as error:
        raise PredictabilityError(" ".join(str(error).split())) from None
