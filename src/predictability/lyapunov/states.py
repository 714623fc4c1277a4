"""The reconstructed state space: delay vectors, reduced to their principal components (Broomhead and King 1986)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from predictability.numerics.arrays import FloatArray, IntArray, spread_evenly
from predictability.numerics.embedding import complete_times, delay_vectors
from predictability.numerics.kernels import vectorised_kernel
from predictability.numerics.neighbours import Library
from predictability.numerics.summaries import mean

_COMPONENTS = 10
MAX_DIMENSION = 64
_STEP = 0.25  # of the span
# Second over first differences of the states. A sine sampled five times a period has 1.18, and white noise 1.73.
_SMOOTH = 1.25
_MIN_SMOOTH_SPAN = 5  # a flow that diverges within fewer rows is not well sampled
_BATCH = 256  # rows projected at once, so that they stay in the cache
_RESOLUTION = 1e-8  # states nearer than this are the same state


@dataclass(frozen=True)
class Embedding:
    """A state is `dimension` values, `delay` rows apart. A row is the mean of `thinning` samples."""

    dimension: int
    delay: int = 1
    thinning: int = 1
    theiler: int | None = None
    slide: bool = True  # whether neighbours may slide along a smooth trajectory

    @classmethod
    def spanning(cls, window: int) -> "Embedding":
        """The embedding that uses every sample in a window this many steps long."""
        thinning = -(-window // (MAX_DIMENSION - 1))
        return cls(round(window / thinning) + 1, 1, thinning)

    @property
    def span(self) -> int:
        """Rows from the oldest value of a state to the newest."""
        return (self.dimension - 1) * self.delay

    @property
    def window(self) -> int:
        """The span in samples."""
        return self.span * self.thinning

    @property
    def exclusion(self) -> int:
        """States this many samples apart or fewer are not neighbours (Theiler 1986). By default, those that overlap."""
        return self.window if self.theiler is None else self.theiler

    @property
    def step(self) -> int:
        """Rows that one local map looks ahead. Longer steps are less linear, and shorter ones add up more errors."""
        return self.delay * max(1, round(_STEP * (self.dimension - 1)))

    def rows(self, z: FloatArray) -> FloatArray:
        """The series in rows."""
        if self.thinning == 1:
            return z
        means: FloatArray = z[: len(z) - len(z) % self.thinning].reshape(-1, self.thinning).mean(axis=1)
        return means


@dataclass(frozen=True)
class States:
    """The state at each row of `values`, or NaN where its window touches a gap or the start."""

    embedding: Embedding
    values: FloatArray
    points: FloatArray

    @cached_property
    def times(self) -> IntArray:
        """The rows whose state is known, and still is one step later."""
        return complete_times(self.points[:, 0], [0, -self.embedding.step])

    @cached_property
    def _differences(self) -> tuple[float, float, float]:
        """The mean squares of a sample of states, and of their first and second differences."""
        times = spread_evenly(complete_times(self.points[:, 0], [-1, 0, 1]), 500)
        if not len(times):
            return 0.0, 0.0, 0.0
        before, now, after = self.points.take(times + np.array([[-1], [0], [1]]), axis=0).reshape(3, -1)
        first, second = after - now, after - 2 * now + before
        return mean(now * now), mean(first * first), mean(second * second)

    @property
    def smooth(self) -> bool:
        """Whether the states trace a curve that can be interpolated, as a well-sampled flow does and a map does not."""
        _, first, second = self._differences
        return self.embedding.slide and self.embedding.span >= _MIN_SMOOTH_SPAN and second < _SMOOTH**2 * first

    @property
    def turns(self) -> float:
        """About how many oscillations a window holds."""
        spread, first, _ = self._differences
        return float(self.embedding.span * np.sqrt(first / spread) / (2 * np.pi)) if spread else 0.0

    @cached_property
    def _library(self) -> Library:
        return Library(self.points.take(self.times, axis=0), self.times)

    def blur(self, noise: float) -> float:
        """How far apart this much noise sets two copies of one state."""
        return float(noise * np.sqrt(2 * self.points.shape[1]) + _RESOLUTION)

    def neighbours(self, times: IntArray, k: int, noise: float = 0.0) -> IntArray:
        """The rows of the `k` nearest states, or -1, leaving out those that this much noise alone could set apart."""
        window = self.embedding.exclusion // self.embedding.thinning
        queries, beyond = self.points.take(times, axis=0), self.blur(noise)
        return self._library.nearest(queries, k, skip_from=times - window, skip_to=times + window, beyond=beyond)[0]


def reconstruct(values: FloatArray, embedding: Embedding) -> States:
    """Embed a series that is in standard units and in the embedding's rows."""
    lags = np.arange(embedding.dimension) * embedding.delay
    if embedding.dimension <= _COMPONENTS:
        axes = np.eye(embedding.dimension)
    else:
        sample = delay_vectors(values, lags, spread_evenly(complete_times(values, lags), 400))
        axes = _principal_axes(np.ascontiguousarray(sample.T), _COMPONENTS)
    return States(embedding, values, _project(values, lags, axes))


@vectorised_kernel
def _principal_axes(sample: FloatArray, count: int) -> FloatArray:
    """Orthonormal rows along the leading axes of the sample's columns, by orthogonal iteration from cosines.

    Any projection near the leading one embeds as well, so a few rounds do. LAPACK's digits would depend on threads.
    """
    size = len(sample)
    moments, axes, image = np.empty((size, size)), np.empty((count, size)), np.empty(size)
    for i in range(size):
        for j in range(i + 1):
            total = 0.0
            for t in range(sample.shape[1]):
                total += sample[i, t] * sample[j, t]
            moments[i, j] = moments[j, i] = total / (sample.shape[1] + 1)
        moments[i, i] += 1e-4  # an exact cycle fills fewer axes than are asked for
        for a in range(count):
            axes[a, i] = np.cos(np.pi * a * (i + 0.5) / size)
    for _ in range(6):
        for a in range(count):
            for i in range(size):
                total = 0.0
                for j in range(size):
                    total += moments[i, j] * axes[a, j]
                image[i] = total
            for b in range(a):
                total = 0.0
                for i in range(size):
                    total += image[i] * axes[b, i]
                for i in range(size):
                    image[i] -= total * axes[b, i]
            total = 0.0
            for i in range(size):
                total += image[i] ** 2
            for i in range(size):
                axes[a, i] = image[i] / np.sqrt(total)
    return axes


@vectorised_kernel
def _project(values: FloatArray, lags: IntArray, axes: FloatArray) -> FloatArray:
    """Each delay vector on the axes, without holding all of the vectors in memory."""
    points, sums = np.full((len(values), len(axes)), np.nan), np.empty(_BATCH)
    for start in range(lags[-1], len(values), _BATCH):
        size = min(_BATCH, len(values) - start)
        for a in range(len(axes)):
            for t in range(size):
                sums[t] = 0.0
            for i in range(len(lags)):
                weight, lagged = axes[a, i], values[start - lags[i] :]
                for t in range(np.uint64(size)):
                    sums[t] += weight * lagged[t]
            for t in range(size):
                points[start + t, a] = sums[t]
    return points
