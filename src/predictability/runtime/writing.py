"""Write results so that users' text stays text, and a failed run leaves no half-written file."""

import os
import re
import shutil
import uuid
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from predictability.errors import PredictabilityError

if TYPE_CHECKING:
    import pandas as pd

# Control characters but the line feed, marks that reverse the text after them, and halves of characters.
_INVISIBLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_FORMULA = re.compile(r"\s*(?![+-]\d+(\.\d+)?\Z)[=+@-]")


def visible(text: str) -> str:
    r"""`text` with each character that would steer a terminal spelled out, as in `\x1b`."""
    return _INVISIBLE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def _inert(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    text = visible(cell)
    return "'" + text if _FORMULA.match(text) else text


def csv_text(frame: "pd.DataFrame") -> str:
    """`frame` as CSV, without its index. Floats keep every bit, and a missing value is an empty cell.

    Text that a spreadsheet would run as a formula gets a leading apostrophe.
    """
    safe = frame.copy()
    for position, dtype in enumerate(frame.dtypes):
        if dtype.kind in "OU":
            safe.isetitem(position, frame.iloc[:, position].astype(object).map(_inert))
    text: str = safe.to_csv(index=False, header=[_inert(str(name)) for name in frame.columns], lineterminator="\n")
    return text


def check_outputs(inputs: Sequence[str], outputs: Mapping[str, Path | None]) -> None:
    """Refuse, before any long work, a path that cannot be written, is an input, or is given twice."""
    taken: dict[Path, str] = {}
    for option, path in outputs.items():
        if path is None:
            continue
        if path.is_dir():
            raise PredictabilityError(f"{option}: {path} is a folder; name a file")
        if path.is_file() and any(_is_input(path, file) for file in inputs):
            raise PredictabilityError(f"{option}: {path} is the input; choose another name")
        target = path.resolve()
        if taken.setdefault(target, option) != option:
            raise PredictabilityError(f"{taken[target]} and {option} are both {path}; choose two names")
        folder = next(parent for parent in target.parents if parent.exists())
        is_device = path.exists() and not path.is_file()
        can_create = is_device or (folder.is_dir() and os.access(folder, os.W_OK | os.X_OK))
        if not can_create or (path.exists() and not os.access(path, os.W_OK)):
            raise PredictabilityError(f"{option}: cannot write {path}; choose a place that you may write to")


def _is_input(path: Path, file: str) -> bool:
    try:
        return os.path.samestat(path.stat(), os.fstat(0) if file == "-" else Path(file).stat())
    except OSError:
        return False


def write_atomically(path: str | PathLike[str], content: str | bytes) -> None:
    """Make `content` the file at `path`, whole or not at all. Text is written as UTF-8, and folders are made."""
    data = content.encode() if isinstance(content, str) else content
    if Path(path).exists() and not Path(path).is_file():  # a device or a pipe must not be replaced
        Path(path).write_bytes(data)
        return
    target = Path(path).resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        draft.write_bytes(data)
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
