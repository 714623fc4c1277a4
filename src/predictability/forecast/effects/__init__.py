"""The effects of the calendar and of known covariates, which are taken out before a model sees a series.

They come from one additive regression. Its level keeps a trend from passing for an effect, and stays in the series.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from predictability.forecast.drivers import Drivers
from predictability.forecast.effects.calendar import BY_DAY, BY_WEEK, YEAR, Calendar
from predictability.forecast.effects.covariates import covariate_terms
from predictability.forecast.effects.recurring import Day, places_of, recurring_days
from predictability.forecast.effects.regression import Design, Equations, Solution, fit_additive
from predictability.forecast.effects.terms import LEVEL_SLACK, Term, cycle, roughness, spline
from predictability.forecast.effects.trading_days import has_trading_days, trading_term
from predictability.forecast.seasons import Periods
from predictability.numerics.arrays import FloatArray, IntArray, count_observed, observed
from predictability.numerics.summaries import location_and_scale, mean
from predictability.timeline.clock import local_days, year_of

LONGEST = 20_000  # latest values: two years of hours
_FEWEST = 12  # values
_LEVEL_KNOTS = 60  # at most
_LEVEL_STEPS, _LEVEL_DAYS = 6, 7  # at least, between two knots
_MONTH = (28, 31)  # days
_SEASON_KNOTS = 60
_SHIFTS = (0.01, 0.1, 1.0)  # times the mean, added before a logarithm
_HALF_LIFE = 2.0  # years
_SHORT_HALF_LIFE = 1 / 3  # of a history under a year
_OPEN_MINDED = 0.1  # the ridge of a term before the data have set it
AHEAD = 64  # rows after the training part that are laid out with it, as they are likely to be asked for


@dataclass(frozen=True)
class Link:
    """The scale on which effects add up: the values themselves, or the logarithm of the values plus `shift`."""

    shift: float | None
    location: float = 0.0
    scale: float = 1.0

    @classmethod
    def of(cls, y: FloatArray, shift: float | None) -> "Link":
        return cls(shift, *location_and_scale(cls(shift).forward(y)))

    def forward(self, y: FloatArray) -> FloatArray:
        z = y if self.shift is None else np.log(np.maximum(y, 0.0) + self.shift)
        return (z - self.location) / self.scale

    def back(self, z: FloatArray) -> FloatArray:
        y = self.location + self.scale * z
        return y if self.shift is None else np.exp(np.minimum(y, 700.0)) - self.shift

    def log_slope(self, y: FloatArray) -> float:
        """The mean logarithm of the derivative, which makes likelihoods on different scales comparable."""
        return -math.log(self.scale) - (0.0 if self.shift is None else mean(np.log(y + self.shift)))


@dataclass(frozen=True, eq=False)
class Layout:
    """All that fixes the terms, so that they can be laid out for any rows."""

    drivers: Drivers
    periods: Periods  # seasons that the calendar does not give
    start: int
    stop: int  # of the training rows
    step: float  # in days, or 0 without dates
    years: tuple[int, int]
    recurring: tuple[Day, ...] = ()
    trading: bool = False  # whether the weekdays in each month count

    @classmethod
    def of(cls, drivers: Drivers, periods: Periods, start: int, stop: int) -> "Layout":
        if not drivers.times:
            return cls(drivers, periods, start, stop, 0.0, (0, 0))
        days = local_days(drivers.times, np.append(start + np.arange(_FEWEST), stop))
        step = float(np.median(np.diff(days[:-1])))
        return cls(drivers, periods, start, stop, step, (year_of(days[0]), year_of(days[-1])))

    @property
    def has_cycles(self) -> bool:
        """Whether the calendar gives the seasons. Those of months are whole numbers of steps, and need no help."""
        return self.drivers.cycles and self.step < BY_WEEK

    @property
    def by_day(self) -> bool:
        return self.has_cycles and self.step < BY_DAY

    def calendar(self, rows: IntArray) -> Calendar | None:
        times = self.drivers.times
        return Calendar(times, rows, self.step, self.drivers.holidays, self.years) if times else None

    def days(self) -> float:
        return (
            float(np.ptp(local_days(self.drivers.times, np.array([self.start, self.stop]))))
            if self.drivers.times
            else 0.0
        )

    def recency(self) -> FloatArray:
        """The weight of each training row. Without the year's terms to explain a drift, old rows must fade sooner."""
        age = np.arange(self.stop - self.start)[::-1] * self.step * self.has_cycles
        weights = 0.5 ** (age / (_HALF_LIFE * YEAR if age[0] > YEAR else _SHORT_HALF_LIFE * age[0] or 1.0))
        return np.asarray(weights * weights.sum() / (weights @ weights))  # they add up to their effective number

    def level(self, rows: IntArray) -> Term:
        spacing = max((self.stop - self.start) / _LEVEL_KNOTS, _LEVEL_STEPS, _LEVEL_DAYS / (self.step or math.inf))
        size = math.ceil((self.stop - self.start) / spacing) + 1
        level = spline(np.maximum(self.stop - 1 - rows, 0) / spacing, size)
        return replace(level, penalty=roughness(size, 1, slack=LEVEL_SLACK))

    def terms(self, rows: IntArray, calendar: Calendar | None) -> list[Term]:
        """The level comes first, and the recurring days last."""
        terms = [self.level(rows)]
        if not self.has_cycles:
            terms += [cycle(rows % period / period, min(period, _SEASON_KNOTS), order=1) for period in self.periods]
        for covariate in self.drivers.known.values():
            terms += covariate_terms(covariate, rows, slice(self.start, self.stop), calendar, len(self.drivers.known))
        if calendar and self.trading:
            terms.append(trading_term(calendar.moments))
        if calendar:
            terms += calendar.terms(self.has_cycles, self.days(), places_of(calendar, list(self.recurring)))
        return terms


class Effects:
    def __init__(self, layout: Layout, link: Link, design: Design, solution: Solution) -> None:
        self.layout, self.link, self._design, self._solution = layout, link, design, solution
        self.n_parameters = round(float(solution.freedoms[1:].sum()))
        self._coefficients = np.where(np.arange(design.size) < design.edges[1], 0.0, solution.coefficients)
        self._values = np.concatenate([np.zeros(layout.start), design.fitted(self._coefficients)])

    def until(self, stop: int) -> FloatArray:
        """The sum of the effects at each step, on the scale of the link."""
        if stop > len(self._values):
            rows = np.arange(len(self._values), stop + AHEAD)
            design = Design(self.layout.terms(rows, self.layout.calendar(rows)))
            self._values = np.append(self._values, design.fitted(self._coefficients))
        return self._values[:stop]

    def left_of(self, periods: Periods) -> Periods:
        """The seasons that models should still follow as they drift. A year of days or hours changes too slowly."""
        step = self.layout.step
        return tuple(period for period in periods if not (self.layout.by_day and period * step > 100))

    def remove(self, x: FloatArray) -> FloatArray:
        return self.link.forward(x) - self.until(len(x))

    def restore(self, remainders: FloatArray, targets: IntArray) -> FloatArray:
        return self.link.back(remainders + self.until(int(targets.max(initial=0)) + 1)[targets])

    def refit(self, earlier: FloatArray) -> "Effects":
        """With the same terms and priors, and coefficients from the first values alone."""
        target = self.link.forward(earlier[self.layout.start :])
        equations = Equations(self._design, self._solution.weights[: len(target)] * ~np.isnan(target))
        coefficients = equations.solve(equations.factor(self._solution.ridges), target)
        return Effects(self.layout, self.link, self._design, replace(self._solution, coefficients=coefficients))


def _likeliest_link(y: FloatArray, equations: Equations) -> Link:
    """By Laplace's likelihood of the residuals of a first fit."""
    shifts = [None, *(share * mean(y) for share in _SHIFTS if np.fmin.reduce(y) >= 0)]
    factor = equations.factor(np.full(len(equations.design.penalties), _OPEN_MINDED))

    def misfit(link: Link) -> float:
        z = link.forward(y)
        residuals = z - equations.design.fitted(equations.solve(factor, z))[: len(z)]
        return math.log(mean(np.abs(residuals)) + 1e-9) - link.log_slope(y)

    return min((Link.of(y, shift) for shift in shifts), key=misfit)


def fit_effects(train: FloatArray, start: int, periods: Periods, drivers: Drivers, of_means: bool) -> Effects | None:
    """Those on the median; or `of_means`, for a series whose median is 0. None if nothing could have one."""
    start = max(start, len(train) - LONGEST)
    y = train[start:]
    if not (drivers.cycles or drivers.holidays or drivers.known):
        return None
    if count_observed(y) < _FEWEST or not np.ptp(observed(y)):
        return None
    layout = Layout.of(drivers, periods, start, len(train))
    if drivers.times and drivers.cycles and _MONTH[0] <= layout.step <= _MONTH[1]:
        layout = replace(layout, trading=has_trading_days(y, local_days(drivers.times, np.arange(start, len(train)))))
    if not (layout.has_cycles or layout.trading or drivers.holidays or drivers.known):
        return None
    rows = np.arange(start, len(train) + AHEAD)
    calendar = layout.calendar(rows)
    terms = layout.terms(rows, calendar)
    if len(terms) == 1:
        return None
    weights = ~np.isnan(y) * layout.recency()
    equations = Equations(Design(terms), weights)
    link = Link.of(y, None) if of_means else _likeliest_link(y, equations)
    solution = fit_additive(equations, link.forward(y), robust=not of_means)
    has_years = layout.by_day and layout.days() > YEAR
    if calendar and has_years and (recurring := recurring_days(calendar, solution.residuals)):
        layout = replace(layout, recurring=tuple(recurring))
        terms = layout.terms(rows, calendar)
        ridges = np.append(solution.ridges, np.full(len(terms) - len(solution.ridges), _OPEN_MINDED))
        equations = Equations(Design(terms), weights)
        solution = fit_additive(equations, link.forward(y), not of_means, ridges, rounds=2)
    return Effects(layout, link, equations.design, solution)
