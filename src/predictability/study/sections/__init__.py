"""The sections of the report, in its order. Each is a folder, and `docs/architecture.md` says how to add one."""

from importlib import import_module

from predictability.study.sections.common.section import Section

_FOLDERS = (
    "processor",
    "generated",
    "public",
    "own_data",
    "word_length",
    "exponent",
    "models",
    "measures",
    "holdout",
    "overview",
    "sweeps",
    "box_jenkins",
)
SECTIONS: list[Section] = [import_module(f"{__name__}.{folder}").SECTION for folder in _FOLDERS]
