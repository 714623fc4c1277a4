"""The entropies of a series, and what is wrong with them."""

import math
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from predictability.assessment.columns import Row
from predictability.backtesting import scaled
from predictability.entropy import ShuffleTest, permutation_entropy, shuffle_test
from predictability.entropy.curve import paper_mase
from predictability.entropy.rate import estimate_rate
from predictability.entropy.word_length import default_word_length
from predictability.errors import SeriesTooShort
from predictability.numerics.arrays import FloatArray, count_observed

_FEWEST_A_PATTERN = 2  # values: with fewer, even noise misses many patterns and looks ordered


@dataclass(frozen=True)
class Rate:
    """The measures of what is new in each step."""

    nats: float = math.nan
    error: float = math.nan  # that this rate leaves to the ideal forecast of one step, in the series' units
    pe_steps: float = math.nan
    reason: str = ""  # why there is no rate

    def columns(self, scale: float) -> Row:
        return {
            "entropy_rate": self.nats,
            "mase_entropy": scaled(self.error, scale),
            "entropy_rate_reason": self.reason,
            "pe_steps": self.pe_steps,
        }


@dataclass(frozen=True)
class Entropy:
    test: ShuffleTest | None = None
    reason: str = ""  # why there is no test, or why it misleads
    rate: Rate = field(default_factory=Rate)

    def columns(self, scale: float) -> Row:
        if (test := self.test) is None:
            return self.rate.columns(scale)
        figures = {"pe": test.pe, "wpe": test.wpe, "wpe_noise": test.wpe_noise, "wpe_p_value": test.p_value}
        curve = {"mase_curve": float(paper_mase(test.wpe))}
        return {"word_length": test.word_length} | figures | curve | self.rate.columns(scale)


def measure_entropy(x: FloatArray, word_length: int | None, delay: int) -> Entropy:
    """PE and WPE. The rate is measured apart, since a study takes it from the training part."""
    try:
        test = shuffle_test(x, word_length, delay)
    except SeriesTooShort as error:
        return Entropy(reason=f"no entropy: {error}")
    count, patterns = count_observed(x), math.factorial(test.word_length)
    suited = default_word_length(count)
    if test.word_length > suited and count < _FEWEST_A_PATTERN * patterns:
        return Entropy(
            test,
            f"too short for word length {test.word_length}: {count:,} values cannot show its {patterns:,} patterns, "
            f"so PE and WPE are too low; use word length {suited}",
        )
    return Entropy(test)


def measure_rate(x: FloatArray, word_length: int | None = None, delay: int = 1) -> Rate:
    pe_steps = math.nan
    with suppress(SeriesTooShort):
        pe_steps = permutation_entropy(np.diff(x), word_length or default_word_length(count_observed(x)), delay)
    try:
        rate = estimate_rate(x)
    except SeriesTooShort as error:
        return Rate(pe_steps=pe_steps, reason=str(error))
    if math.isinf(rate.nats):
        return Rate(error=0.0, pe_steps=pe_steps, reason="the series never changes")
    return Rate(rate.nats, rate.error, pe_steps)
