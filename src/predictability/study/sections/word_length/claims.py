"""The claims on the word length."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from predictability.entropy.word_length import default_word_length
from predictability.study.sections.common.claims import NO_DIFFERENCE, Claim, Rival
from predictability.study.sections.common.statistics import Statistic, combined, difference, mean, spearman
from predictability.study.tables import Study


class _Setting(NamedTuple):
    length: int
    word: int
    delay: int


class _Scan:
    """A row for each series, at the settings that every series has."""

    def __init__(self, scan: pd.DataFrame) -> None:
        wide = scan.pivot(index="series", columns=["length", "word_length", "delay"], values=["wpe", "pe", "bias"])
        self.wide = wide.dropna(axis=1)
        self.rows = scan.drop_duplicates("series").set_index("series").loc[wide.index]
        self.settings = sorted(_Setting(*column[1:]) for column in self.wide if column[0] == "bias")
        self.defaults = [
            at for at in self.settings if at.delay == scan.delay.min() and at.word == default_word_length(at.length)
        ]

    def ranking(self, at: _Setting, measure: str = "wpe") -> Statistic:
        return spearman(self.wide[measure, *at], self.rows.mase)

    def bias(self, at: _Setting) -> Statistic:
        return mean(self.wide["bias", *at])

    def largest_bias(self, settings: list[_Setting]) -> Statistic:
        return combined(lambda *biases: np.abs(biases).max(), *map(self.bias, settings))

    def best_ranking(self, settings: list[_Setting]) -> Statistic:
        return combined(lambda *rankings: np.max(rankings), *map(self.ranking, settings))

    def other_words(self, at: _Setting) -> list[_Setting]:
        return [other for other in self.settings if other._replace(word=at.word) == at]


def _bias(scan: _Scan) -> Iterator[Claim]:
    shorter = [at for at in scan.defaults if at.length < max(scan.settings).length]
    longer_words = [longer for at in shorter if (longer := at._replace(word=at.word + 1)) in scan.settings]
    if not longer_words:
        return
    yield Claim(
        "default_word_is_unbiased",
        "At the default word length, WPE hardly depends on the length of the series",
        "largest absolute mean bias over series lengths",
        scan.rows,
        scan.largest_bias(shorter),
        Rival("a word one longer", scan.largest_bias(longer_words), less_is_better=True),
        below=0.02,
    )
    worst = max(scan.other_words(min(scan.settings)))
    yield Claim(
        "long_words_are_biased",
        f"Long words make a short series look predictable: word length {worst.word} on {worst.length} values",
        "mean bias of WPE",
        scan.rows,
        scan.bias(worst),
        NO_DIFFERENCE,
        below=-0.05,
    )


def _ranking(scan: _Scan) -> Iterator[Claim]:
    losses = (difference(scan.best_ranking(scan.other_words(at)), scan.ranking(at)) for at in scan.defaults)
    yield Claim(
        "default_word_ranks_well",
        "At every series length, the default word length ranks series by error nearly as well as the best one",
        "largest loss in the rank correlation of WPE and best MASE, over series lengths",
        scan.rows,
        combined(lambda *values: np.max(values), *losses),
        NO_DIFFERENCE,
        below=0.1,
    )
    at = max(scan.defaults)
    description = f"rank correlation with best MASE, on {at.length:,} values"
    if (longest := max(scan.other_words(at))) != at:
        yield Claim(
            "longer_words_rank_better",
            f"Word length {longest.word} ranks series by error better than the default",
            description,
            scan.rows,
            scan.ranking(longest),
            Rival(f"word length {at.word}", scan.ranking(at)),
        )
    yield Claim(
        "weights_help",
        "WPE ranks series by error better than PE",
        description,
        scan.rows,
        scan.ranking(at),
        Rival("PE", scan.ranking(at, "pe")),
    )
    if later := [other for other in scan.settings if other != at and other._replace(delay=at.delay) == at]:
        yield Claim(
            "shortest_delay_is_best",
            f"Delay {at.delay} ranks series by one-step error better than any longer delay",
            description,
            scan.rows,
            scan.ranking(at),
            Rival("the best longer delay", scan.best_ranking(later)),
        )


def claims(rows: pd.DataFrame, study: Study) -> Iterator[Claim]:
    scan = _Scan(rows)
    if scan.defaults:
        yield from _bias(scan)
        yield from _ranking(scan)
