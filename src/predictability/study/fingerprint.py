"""A hash of the code that a job runs. Snakemake does not notice when an imported module changes."""

import hashlib
import re
from functools import cache
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
_IMPORT = re.compile(r"^from ([\w.]+) import (\([^)]*\)|.*)|^import ([\w.]+)", re.MULTILINE)
_NUMERICAL = ("numba", "numpy", "scipy", "nolds")


def _source(module: str, root: Path) -> Path | None:
    stem = root.joinpath(*module.split("."))
    return next((path for path in (stem.with_suffix(".py"), stem / "__init__.py") if path.is_file()), None)


def _root(module: str) -> Path:
    """The folder that holds the module's top-level package."""
    top = module.partition(".")[0]
    spec = find_spec(top)
    origin = Path(spec.origin or next(iter(spec.submodule_search_locations or ()), ".") + "/_") if spec else Path()
    return origin.parents[1] if spec and spec.submodule_search_locations else origin.parent


@cache
def _imports(module: str, root: Path) -> tuple[str, ...]:
    """What the module imports as it loads. An import inside a function is of a part that the job may not need."""
    source = _source(module, root)
    names = []
    for parent, members, whole in _IMPORT.findall(source.read_text("utf-8", "replace")) if source else ():
        parent = module.rpartition(".")[0] + parent.rstrip(".") if parent.startswith(".") else parent
        names += [whole] if whole else [parent, *(f"{parent}.{member}" for member in re.findall(r"\w+", members))]
    # In an installed package `root` holds every library, and only the package's own modules are of interest.
    shared = root.name in ("site-packages", "dist-packages")
    return tuple(name for name in names if not shared or name.partition(".")[0] == module.partition(".")[0])


@cache
def fingerprint(*modules: str) -> str:
    """Of the modules, all that they import from their own project, and the versions of the numerical libraries."""
    sources: dict[str, bytes] = {}
    pending = [(module, _root(module)) for module in modules]
    while pending:
        module, root = pending.pop()
        if module not in sources and (source := _source(module, root)):
            sources[module] = source.read_bytes()
            pending += [(name, root) for name in _imports(module, root)]
    return _digest(sorted(sources.items()), _versions())


def folder_fingerprint(*folders: str) -> str:
    """Of every source file and template in these folders of the package."""
    files = sorted(
        path for folder in folders for path in (_PACKAGE / folder).rglob("*") if path.suffix in (".py", ".html")
    )
    return _digest([path.read_bytes() for path in files])


@cache
def _versions() -> list[str]:
    return [version(library) for library in _NUMERICAL]


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]
