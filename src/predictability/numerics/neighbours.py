"""The one nearest-neighbour search: a k-d tree that knows when each point was observed.

Time-series queries always leave out a stretch of time: the future for a forecast, a Theiler window for an exponent.
General trees can only ask for more neighbours and discard some, and they scan repeated points one by one.
"""

import numpy as np

from predictability.numerics.arrays import FloatArray, IntArray
from predictability.numerics.kernels import inlined_kernel, kernel

_LEAF_SIZE = 24
_NEVER = 1 << 62  # later than any time


class Library:
    """Points without gaps, one a row, and the distinct time of each."""

    def __init__(self, points: FloatArray, times: IntArray) -> None:
        self._tree = _build(np.ascontiguousarray(points, np.float64), np.ascontiguousarray(times, np.int64))

    def nearest(
        self,
        queries: FloatArray,
        k: int,
        *,
        skip_from: IntArray,
        skip_to: IntArray | None = None,
        beyond: float | None = None,
    ) -> tuple[IntArray, FloatArray]:
        """The times and Euclidean distances of each query's `k` nearest points, nearest first.

        Query i leaves out the times from `skip_from[i]` to `skip_to[i]` inclusive (without `skip_to`, all later
        ones), and points no farther than `beyond`. Of equally near points the latest comes first. Where fewer than
        `k` points are left, the time is -1 and the distance infinite.
        """
        last = np.full(len(queries), _NEVER) if skip_to is None else skip_to
        return _search(
            *self._tree,
            np.array(queries, dtype=np.float64, order="C"),
            np.array(skip_from, dtype=np.int64),
            np.array(last, dtype=np.int64),
            int(k),
            -1.0 if beyond is None else float(beyond) ** 2,
        )


@inlined_kernel
def _select(keys: FloatArray, rows: IntArray, low: int, high: int, rank: int) -> None:
    """Quickselect from `low` to `high` by key and then by row. Lomuto's partition needs no branch to mispredict."""
    while low < high:
        pick = low + (rows[low] * 2654435761 + rows[high]) % (high - low + 1)  # scrambled, so no order is a bad case
        pivot, pivot_row = keys[pick], rows[pick]
        keys[pick], rows[pick] = keys[high], rows[high]
        edge = np.uint64(low)
        for i in range(np.uint64(low), np.uint64(high)):
            key, row = keys[i], rows[i]
            keys[i], rows[i] = keys[edge], rows[edge]
            keys[edge], rows[edge] = key, row
            edge += np.uint64((key < pivot) | ((key == pivot) & (row < pivot_row)))
        place = int(edge)
        keys[high], rows[high] = keys[place], rows[place]
        keys[place], rows[place] = pivot, pivot_row
        if place <= rank:
            low = place + 1
        if place >= rank:
            high = place - 1


@kernel
def _build(points: FloatArray, times: IntArray) -> tuple[FloatArray, IntArray, FloatArray, IntArray]:
    """A balanced tree stored as a heap. A node has a bounding box, and its rows and time span in `spans`."""
    count, dimension = points.shape
    leaves = 1
    while leaves * _LEAF_SIZE < count:
        leaves *= 2
    boxes, spans = np.empty((2 * leaves, 2, dimension)), np.empty((2 * leaves, 4), dtype=np.int64)
    keys, rows = np.empty(count), np.arange(count)
    spans[1, 0], spans[1, 1] = 0, count
    for node in range(1, leaves):
        start, stop = spans[node, 0], spans[node, 1]
        axis, widest = 0, -1.0
        for c in range(dimension):
            low, high = np.inf, -np.inf
            for i in range(start, stop, (stop - start) // 32 + 1):  # a sample finds a wide axis
                low, high = min(low, points[rows[i], c]), max(high, points[rows[i], c])
            if high - low > widest:
                axis, widest = c, high - low
        for i in range(start, stop):
            keys[i] = points[rows[i], axis]
        middle = (start + stop) // 2
        _select(keys, rows, start, stop - 1, middle)
        spans[2 * node, 0], spans[2 * node, 1] = start, middle
        spans[2 * node + 1, 0], spans[2 * node + 1, 1] = middle, stop
    columns, ordered = np.empty((dimension, count)), np.empty(count, dtype=np.int64)
    for node in range(2 * leaves - 1, 0, -1):
        spans[node, 2], spans[node, 3] = _NEVER, -1
        for c in range(dimension):
            boxes[node, 0, c], boxes[node, 1, c] = np.inf, -np.inf
        for i in range(spans[node, 0], spans[node, 1] if node >= leaves else 0):
            ordered[i] = times[rows[i]]
            spans[node, 2], spans[node, 3] = min(spans[node, 2], ordered[i]), max(spans[node, 3], ordered[i])
            for c in range(dimension):
                columns[c, i] = value = points[rows[i], c]
                boxes[node, 0, c], boxes[node, 1, c] = min(boxes[node, 0, c], value), max(boxes[node, 1, c], value)
        if node < leaves:
            left, right = 2 * node, 2 * node + 1
            spans[node, 2], spans[node, 3] = min(spans[left, 2], spans[right, 2]), max(spans[left, 3], spans[right, 3])
            for c in range(dimension):
                boxes[node, 0, c] = min(boxes[left, 0, c], boxes[right, 0, c])
                boxes[node, 1, c] = max(boxes[left, 1, c], boxes[right, 1, c])
    return columns, ordered, boxes, spans


@inlined_kernel
def _gap_to_box(boxes: FloatArray, node: int, queries: FloatArray, q: int) -> float:
    total = 0.0
    for c in range(queries.shape[1]):
        gap = max(boxes[node, 0, c] - queries[q, c], queries[q, c] - boxes[node, 1, c], 0.0)
        total += gap * gap
    return total


@inlined_kernel
def _inside_ball(boxes: FloatArray, node: int, queries: FloatArray, q: int, squared_radius: float) -> bool:
    total = 0.0
    for c in range(queries.shape[1]):
        reach = max(queries[q, c] - boxes[node, 0, c], boxes[node, 1, c] - queries[q, c])
        total += reach * reach
    return total <= squared_radius


@kernel
def _precedes(square: float, time: int, other_square: float, other_time: int) -> bool:
    return square < other_square or (square == other_square and time > other_time)


@kernel
def _search(
    columns: FloatArray,
    times: IntArray,
    boxes: FloatArray,
    spans: IntArray,
    queries: FloatArray,
    skip_from: IntArray,
    skip_to: IntArray,
    k: int,
    squared_floor: float,
) -> tuple[IntArray, FloatArray]:
    leaves = len(spans) // 2
    found = np.full((len(queries), k), -1, dtype=np.int64)
    distances = np.full((len(queries), k), np.inf)
    # The nearest so far come first. In a long list each insertion would move many, so a leaf's finds are first sorted
    # in a short list at `side`, and then merged in.
    side, one = np.uint64(k + _LEAF_SIZE if k > _LEAF_SIZE else 0), np.uint64(1)
    best, best_times = np.empty(k + 2 * _LEAF_SIZE), np.empty(k + 2 * _LEAF_SIZE, dtype=np.int64)
    stack, stack_gaps = np.empty(128, dtype=np.int64), np.empty(128)
    leaf_squares = np.empty(_LEAF_SIZE + 1)
    for q in range(len(queries)):
        first, last = skip_from[q], skip_to[q]
        worst, worst_time, filled = np.inf, -1, 0
        stack[0], stack_gaps[0], depth = 1, 0.0, 1
        while depth:
            depth -= 1
            node, gap = stack[depth], stack_gaps[depth]
            if gap > worst or (gap == worst and spans[node, 3] <= worst_time):
                continue
            if first <= spans[node, 2] and spans[node, 3] <= last:
                continue
            if gap <= squared_floor and _inside_ball(boxes, node, queries, q, squared_floor):
                continue
            if node < leaves:
                near, far = 2 * node + 1, 2 * node
                near_gap, far_gap = _gap_to_box(boxes, near, queries, q), _gap_to_box(boxes, far, queries, q)
                if far_gap < near_gap:
                    near, far, near_gap, far_gap = far, near, far_gap, near_gap
                stack[depth], stack_gaps[depth] = far, far_gap
                stack[depth + 1], stack_gaps[depth + 1] = near, near_gap
                depth += 2
                continue
            start, size = np.uint64(spans[node, 0]), np.uint64(spans[node, 1] - spans[node, 0])
            for i in range(size):
                leaf_squares[i] = 0.0
            for c in range(queries.shape[1]):
                value = queries[q, c]
                for i in range(size):  # unsigned indices spare the wrap-around check, so this vectorises
                    leaf_squares[i] += (columns[c, start + i] - value) ** 2
            count = 0 if side else filled
            for i in range(size):
                square = leaf_squares[i]
                if square > worst or square <= squared_floor:
                    continue
                time = times[start + i]
                if first <= time <= last or (square == worst and time < worst_time):
                    continue
                slot = side + np.uint64(min(count, k - 1))
                while slot > side and _precedes(square, time, best[slot - one], best_times[slot - one]):
                    best[slot], best_times[slot] = best[slot - one], best_times[slot - one]
                    slot -= one
                best[slot], best_times[slot] = square, time
                count += 1
                if count >= k:
                    worst, worst_time = best[k - 1], best_times[k - 1]
            if not side:
                filled = count
                continue
            old, new, filled = np.uint64(filled), np.uint64(count), min(filled + count, k)
            while new:
                square, time = best[side + new - one], best_times[side + new - one]
                while old and _precedes(square, time, best[old - one], best_times[old - one]):
                    old -= one
                    best[old + new], best_times[old + new] = best[old], best_times[old]
                new -= one
                best[old + new], best_times[old + new] = square, time
            if filled == k:
                worst, worst_time = best[k - 1], best_times[k - 1]
        for rank in range(min(filled, k)):
            found[q, rank], distances[q, rank] = best_times[rank], np.sqrt(best[rank])
    return found, distances
