"""Grids of settings, which are counted and indexed without being expanded."""

import itertools
import math
from collections.abc import Iterator, Mapping
from typing import Any

Grid = dict[str, list[Any]]  # the values of each setting
Point = dict[str, Any]


def size(axes: Grid) -> int:
    return math.prod(len(values) for values in axes.values())


def points(axes: Grid) -> Iterator[Point]:
    return (dict(zip(axes, values, strict=True)) for values in itertools.product(*axes.values()))


def point_at(axes: Grid, index: int) -> Point:
    """The `index`-th of `points(axes)`."""
    point = {}
    for name, values in reversed(list(axes.items())):
        index, place = divmod(index, len(values))
        point[name] = values[place]
    return {name: point[name] for name in axes}


def swept(axes: Grid) -> list[str]:
    return [name for name, values in axes.items() if len(values) > 1]


def label(point: Mapping[str, Any]) -> str:
    """` r=3.9 noise=0.1`. A number is spelled one way, since names seed the random streams."""
    return "".join(
        f" {name}={value:.15g}" if type(value) in (int, float) else f" {name}={value}" for name, value in point.items()
    )
