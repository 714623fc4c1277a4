"""From a config file to a checked plan, or to a message that names the place of each fault."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from predictability.errors import PredictabilityError
from predictability.study.config import Config
from predictability.study.plan import Plan, make_plan
from predictability.study.yaml_file import naming_config, read_yaml


def parse_config(written: Any) -> Config:
    try:
        return Config.model_validate(written)
    except ValidationError as invalid:
        faults = []
        for fault in invalid.errors():
            place = ".".join(str(part) for part in fault["loc"] if part != "[key]") or "top level"
            if fault["type"] == "value_error":
                faults.append(f"{place}: {fault['ctx']['error']}")
            else:
                faults.append(f"{place}: {fault['msg'].lower()}, got {fault['input']!r}")
        raise PredictabilityError("\n  ".join(faults)) from None


def load_plan(path: Path, overrides: Mapping[str, Any] | None = None) -> Plan:
    """Paths in the config are relative to its folder. `overrides` replace whole top-level keys."""
    with naming_config(path):
        written = read_yaml(path)
        if isinstance(written, dict | None):
            written = {**(written or {}), **(overrides or {})}
        return make_plan(parse_config(written), path.absolute().parent)
