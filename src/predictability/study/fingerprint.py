"""Hashes of what a job reads. Snakemake goes by dates, and does not notice when an imported module changes."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.machinery import EXTENSION_SUFFIXES, SOURCE_SUFFIXES
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
_NUMERICAL = ("numba", "numpy", "scipy", "nolds", "holidays")
_MODULES = (*SOURCE_SUFFIXES, *EXTENSION_SUFFIXES)
_INSTALLED = ("site-packages", "dist-packages")
# No measurement depends on these.
_PRESENTATION = ("api", "cli", "report", "style", "study/sections")


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def _files(folder: Path, suffixes: tuple[str, ...]) -> Iterator[Path]:
    """In `folder`, and in all below it that Python could import from, other than an environment."""
    seen = set()
    for parent, folders, names in os.walk(folder, followlinks=True):
        is_environment = parent != str(folder) and ("pyvenv.cfg" in names or "conda-meta" in folders)
        if is_environment or Path(parent).resolve() in seen:
            folders.clear()
            continue
        seen.add(Path(parent).resolve())
        folders[:] = sorted(name for name in folders if name.isidentifier())
        paths = (Path(parent, name) for name in sorted(names) if name.endswith(suffixes))
        yield from (path for path in paths if os.access(path, os.R_OK))


def _digest_of(files: Iterable[Path], folder: Path) -> str:
    return digest([(str(path.relative_to(folder)), file_digest(path)) for path in files])


@cache
def measuring_code() -> str:
    """Of the package without its presentation, and the versions of the numerical libraries."""
    left_out = [_PACKAGE / folder for folder in _PRESENTATION]
    files = (path for path in _files(_PACKAGE, _MODULES) if not any(map(path.is_relative_to, left_out)))
    return digest(_digest_of(files, _PACKAGE), [version(library) for library in _NUMERICAL])


@cache
def all_code() -> str:
    """Of the whole package, with its templates."""
    return digest(measuring_code(), _digest_of(_files(_PACKAGE, (*_MODULES, ".html", ".css", ".js")), _PACKAGE))


def section_code(name: str) -> str:
    """Of the measuring code and one section's."""
    return digest(measuring_code(), _digest_of(_files(_PACKAGE / "study/sections" / name, _MODULES), _PACKAGE))


def own_code(function: str) -> str:
    """Of the folder from which a user's `module:function` is imported, or of its package if that is installed."""
    spec = find_spec(function.partition(":")[0].partition(".")[0])
    assert spec is not None  # the config's check has imported it
    digests = []
    for place in map(Path, spec.submodule_search_locations or [spec.origin or ""]):
        if not place.exists():  # built into Python
            continue
        if place.parent.name not in _INSTALLED:
            place = place.parent
        digests.append(_digest_of(_files(place, _MODULES), place) if place.is_dir() else file_digest(place))
    return digest(digests)
