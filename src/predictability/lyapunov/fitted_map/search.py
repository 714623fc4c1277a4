"""The kernel regression of each value on those before it, and the search for the one with the most evidence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from predictability.lyapunov.fitted_map.coordinates import Coordinate
from predictability.numerics.arrays import FloatArray, IntArray
from predictability.numerics.kernel_regression import KernelBasis

RIDGES = 10.0 ** np.array([-9, -7, -5, -4, -3, -2.3, -1.6, -1, -0.4, 0.3, 1])
_CENTRES, _SPACING = 40, 0.2
_WIDTH_RATIO = 2 ** (2 / 3)
_NARROWEST, _WIDEST = -3, 4  # rungs: a quarter of a standard deviation to six
_FADING = 0.5


@dataclass(frozen=True)
class MapSettings:
    """A growth rate is a map from values to logarithms, whose plane holds the last one."""

    source: Coordinate  # of the kernel's states
    target: Coordinate  # of the forecast, and of the plane
    dimension: int
    rung: int  # of the kernel's width, with 0 for one standard deviation
    fading: float = 1.0  # each older value counts this much of the next

    def neighbours(self, forms: Sequence[tuple[Coordinate, Coordinate]], dimensions: range) -> Iterator["MapSettings"]:
        for rung in (self.rung - 1, self.rung + 1):
            if _NARROWEST <= rung <= _WIDEST:
                yield replace(self, rung=rung)
        for dimension in (self.dimension - 1, self.dimension + 1, self.dimension + 2):
            if dimension in dimensions:
                yield replace(self, dimension=dimension, fading=self.fading if dimension > 1 else 1.0)
        for source, target in forms:
            yield replace(self, source=source, target=target)
        if self.dimension > 1:
            yield from (replace(self, fading=fading) for fading in (1.0, _FADING))
        if self.dimension + 1 in dimensions:
            yield replace(self, dimension=self.dimension + 1, fading=_FADING)


class Map:
    """The map with these settings, fitted to the values at `times` at the ridge with the most evidence."""

    def __init__(self, settings: MapSettings, times: IntArray) -> None:
        self.settings = settings
        self._lagged = times[:, None] - np.arange(1, settings.dimension + 1)
        self._fading = settings.fading ** np.arange(settings.dimension)
        self._scales = self._fading / _WIDTH_RATIO**settings.rung
        self._states = settings.source.z[self._lagged] * self._scales
        self._basis = KernelBasis.covering(self._states, _CENTRES, _SPACING)
        plane = settings.target.z[self._lagged] * self._fading
        self._path = self._basis.fit(self._states, plane, settings.target.z[times], RIDGES)
        self._ridge = self._path.likeliest
        self.evidence = self._path.most_evidence + settings.target.evidence_shift(times)

    @property
    def noise(self) -> float:
        """What the map leaves unexplained, in standard deviations of its target."""
        return self._path.noise(self._ridge)

    @cached_property
    def residuals(self) -> FloatArray:
        return self._path.residuals(self._ridge)

    @cached_property
    def held_out_errors(self) -> FloatArray:
        return self._path.held_out_errors(self._ridge)

    @cached_property
    def slopes(self) -> FloatArray:
        """Of the forecast with respect to each earlier value, at each time, in the target's coordinate."""
        return np.asarray(self._slopes(self._path.weights(self._ridge)[None])[0])

    def likely_slopes(self, count: int, rng: np.random.Generator) -> FloatArray:
        """The slopes of `count` maps drawn from the posterior."""
        weights = self._path.weights(self._ridge)
        return self._slopes(weights + self._path.deviations(self._ridge, rng.normal(size=(count, len(weights)))))

    def _slopes(self, weights: FloatArray) -> FloatArray:
        chain = (self.settings.source.slope / self.settings.target.slope)[self._lagged] * self._scales
        plane = weights[:, None, : self.settings.dimension] * self._fading
        return np.asarray(plane + self._basis.slopes(self._states, weights) * chain)


class Search:
    """Maps of the same values, each fitted once."""

    def __init__(self, forms: Sequence[tuple[Coordinate, Coordinate]], times: IntArray, dimensions: range) -> None:
        self._forms, self._times, self._dimensions = forms, times, dimensions
        self._maps: dict[MapSettings, Map] = {}

    def ranked(self) -> list[Map]:
        return sorted(self._maps.values(), key=lambda fitted: -fitted.evidence)

    def best_of(self, candidates: Iterator[MapSettings]) -> Map:
        """Of these and all that were fitted before."""
        for settings in candidates:
            if settings not in self._maps:
                self._maps[settings] = Map(settings, self._times)
        return self.ranked()[0]

    def glance(self, smooth: bool) -> Map:
        """In each coordinate a map of three values and, unless that cannot suit the series, a narrower one of one."""
        fewest = self._dimensions[0]
        sizes = [(min(fewest + 2, self._dimensions[-1]), 1)]
        if not smooth:
            sizes.append((fewest, 0))
        plain = [(source, target) for source, target in self._forms if source is target]
        return self.best_of(MapSettings(*form, dimension, rung) for form in plain for dimension, rung in sizes)

    def climb(self) -> Map:
        """Change one setting at a time while the evidence rises."""
        best = self.glance(smooth=False)
        while (better := self.best_of(best.settings.neighbours(self._forms, self._dimensions))) is not best:
            best = better
        return best
