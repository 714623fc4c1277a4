"""Slow, obvious twins of the fast kernels."""

import math
from collections import Counter

import numpy as np


def entropy(x, word_length, delay, *, weighted):
    mass = Counter()
    for start in range(len(x) - (word_length - 1) * delay):
        word = x[start : start + word_length * delay : delay][:word_length]
        if not np.isnan(word).any():
            mass[tuple(np.argsort(word, kind="stable"))] += np.var(word - word[0]) if weighted else 1
    if not mass:
        return math.nan
    total = sum(mass.values())
    shares = [weight / total for weight in mass.values() if weight]
    return -sum(share * math.log(share) for share in shares) / math.log(math.factorial(word_length))


def nearest(points, times, query, k, skip_from, skip_to, beyond):
    ranked = sorted((math.dist(point, query), -time) for point, time in zip(points, times, strict=True))
    kept = [(-time, gap) for gap, time in ranked if not skip_from <= -time <= skip_to and gap > beyond]
    return (kept + [(-1, math.inf)] * k)[:k]


def analogues(x, start, dimension, delay):
    def state(t):
        return x[[t - 1 - delay * lag for lag in range(dimension)]]

    forecasts = []
    for t in range(start, len(x)):
        earlier = [(np.linalg.norm(state(s) - state(t)), -s) for s in range((dimension - 1) * delay + 1, t)]
        earlier = [(gap, s) for gap, s in earlier if not np.isnan(gap + x[-s])]
        forecasts.append(x[-min(earlier)[1]] if earlier else np.nan)
    return np.array(forecasts)


def autoregression(x, order, first=None):
    """The intercept and coefficients, and the residual sum of squares, from row `first` on."""
    first = order if first is None else first
    design = np.column_stack([np.ones(len(x) - first), *(x[first - lag : len(x) - lag] for lag in range(1, order + 1))])
    solution = np.linalg.lstsq(design, x[first:], rcond=None)[0]
    return solution, np.sum((x[first:] - design @ solution) ** 2)


def local_linear(x, linear, t, lags, neighbours, shrinkage):
    def state(s):
        return x[[s - lag for lag in lags]]

    earlier = [s for s in range(max(lags), t) if not np.isnan(linear[s])]
    near = sorted(earlier, key=lambda s: np.linalg.norm(state(s) - state(t)))[:neighbours]
    design, errors = np.array([[*state(s), linear[s]] for s in near]), x[near] - linear[near]
    centred = design - design.mean(axis=0)
    products = centred.T @ centred
    slopes = np.linalg.solve(products + shrinkage * np.diag(np.diag(products)), centred.T @ errors)
    return linear[t] + errors.mean() + slopes @ ([*state(t), linear[t]] - design.mean(axis=0))


def mutual_information(symbols, lag):
    pairs = list(zip(symbols[:-lag], symbols[lag:], strict=True))
    joint, first, second, n = Counter(pairs), Counter(symbols[:-lag]), Counter(symbols[lag:]), len(pairs)
    plain = sum(count / n * math.log(count * n / (first[a] * second[b])) for (a, b), count in joint.items())
    return plain - (len(joint) - len(first) - len(second) + 1) / (2 * n)
