"""Slow, obvious twins of the kernels behind the Lyapunov exponent."""

import numpy as np
from scipy.interpolate import BarycentricInterpolator


def interpolate(table, time):
    """The quintic through the six rows around `time`."""
    rows = np.arange(int(time) - 2, int(time) + 4)
    return BarycentricInterpolator(rows, table[rows])(time)


def nearest_passage(points, time, origin):
    """Two steps of at most a row along the chord, towards the state at `origin`. Returns the time and the offset."""
    for _ in range(2):
        chord = points[int(time) + 1] - points[int(time)]
        time -= np.clip((interpolate(points, time) - points[origin]) @ chord / (chord @ chord), -1, 1)
    return time, interpolate(points, time) - points[origin]


def log_distances(points, times, partners, rows):
    logs = np.full((len(times), rows), np.nan)
    for pair, (a, b) in enumerate(zip(times, partners, strict=True)):
        for row in range(rows):
            if b >= 0 and max(a, b) + row < len(points):
                distance = np.linalg.norm(points[a + row] - points[b + row])
                logs[pair, row] = np.log(distance) if distance > 0 else np.nan
    return logs


def local_fit(now, targets, widening):
    """The weighted ridge regression on the offsets `now`, with the state itself as one more point at zero.

    Returns the matrix of slopes, the fitted value at the state, and the state's leverage.
    """
    squares = np.append(np.sum(now**2, axis=1), 0)
    weights = (1 + squares / (np.sort(squares[:-1])[2] + widening)) ** -6
    weights /= weights.sum()
    x, y = np.vstack([now, np.zeros(now.shape[1])]), np.vstack([targets, np.zeros(targets.shape[1])])
    centred = x - weights @ x
    covariance = centred.T @ (weights[:, None] * centred)
    ridge = 0.01 * np.trace(covariance)
    once = np.linalg.inv(covariance + ridge * np.eye(len(covariance)))
    slopes = (once + ridge * once @ once) @ centred.T * weights
    hat = weights + centred[-1] @ slopes
    return (slopes @ y).T, hat @ y, hat[-1]


def regress(now, later, futures, widening):
    """Log growth and forecast errors along one unbroken run, with explicit Jacobians."""
    tangent, measured = now[0, 0], []
    for offsets, images, values in zip(now, later, futures, strict=True):
        trimmed, grown = (local_fit(offsets, targets, widening)[0] @ tangent for targets in (offsets, images))
        _, fitted, leverage = local_fit(offsets, values, widening)
        growth = np.log(np.linalg.norm(grown)) - 0.75 * np.log(np.linalg.norm(trimmed))
        measured.append([growth, *np.abs(fitted) / (1 - leverage)])
        tangent = grown / np.linalg.norm(grown)
    return np.transpose(measured)
