"""How a claim of the study is quoted in a sentence. Every number and verdict is read from claims.csv."""

import math
import re
from collections.abc import Container, Mapping
from types import SimpleNamespace

import pandas as pd

from predictability.report.formats import listed
from predictability.report.page import number, percent

_SMALL_SHARE = 0.1  # below it a share gets a decimal


def _correlation(value: float) -> str:
    return f"{round(value, 2) + 0.0:.2f}".replace("-", "\N{MINUS SIGN}")


def _share(value: float) -> str:
    return percent(value, 1 if 0 < abs(value) < _SMALL_SHARE else 0)


def _number(value: float) -> str:
    return number(value, 2)


_FORMS = {"correlation": _correlation, "share": _share, "number": _number, "factor": "{:.2f}".format}


class Quotes:
    def __init__(self, claims: pd.DataFrame) -> None:
        rows = enumerate(claims.to_dict("records"), 1)
        self.claims = {row["claim"]: SimpleNamespace(number=place, **row) for place, row in rows}

    def has(self, *names: str) -> bool:
        return all(name in self.claims for name in names)

    def holds(self, name: str) -> bool:
        return name in self.claims and self.claims[name].verdict == "holds"

    def where(self, **columns: object) -> list[SimpleNamespace]:
        return [claim for claim in self.claims.values() if columns.items() <= vars(claim).items()]

    def across(self, topic: str, holds: str, fails: str, inconclusive: str, among: Container[str] | None = None) -> str:
        """A clause for each verdict on a topic, with the data that it was reached on in place of {}."""
        claims = [claim for claim in self.where(topic=topic) if among is None or claim.data in among]
        wordings, clauses = {"holds": holds, "inconclusive": inconclusive, "fails": fails}, []
        for wording in dict.fromkeys(wordings.values()):
            data = [claim.data for claim in claims if wordings[claim.verdict] == wording]
            if data:
                is_negative = re.search(r"\bnot?\b", wording)
                clauses.append(wording.format(listed(data).replace(" and ", " or " if is_negative else " and ")))
        return ", and ".join([", ".join(clauses[:-1]), clauses[-1]]) if len(clauses) > 1 else "".join(clauses)

    def pick(self, name: str, holds: str, fails: str, inconclusive: str) -> str:
        return {"holds": holds, "fails": fails, "inconclusive": inconclusive}[self.claims[name].verdict]

    def value(self, name: str, form: str = "correlation") -> str:
        return _FORMS[form](self.claims[name].value)

    def baseline(self, name: str, form: str = "correlation") -> str:
        return _FORMS[form](self.claims[name].baseline_value)

    def estimate(self, name: str, form: str = "correlation") -> str:
        """The value with its interval."""
        claim = self.claims[name]
        return self.interval(claim.value, claim.low, claim.high, form)

    def margin(self, name: str, form: str = "correlation") -> str:
        claim = self.claims[name]
        return self.interval(claim.margin, claim.margin_low, claim.margin_high, form)

    @staticmethod
    def interval(value: float, low: float, high: float, form: str = "correlation") -> str:
        spell = _FORMS[form]
        return spell(value) if math.isnan(low) else f"{spell(value)} ({spell(low)} to {spell(high)})"

    @staticmethod
    def span(row: Mapping[str, float], name: str) -> str:
        """From the least to the most over some runs."""
        return " to ".join(dict.fromkeys(_number(row[f"{name}_{end}"]) for end in ("least", "most")))

    @staticmethod
    def count(amount: float, noun: str = "") -> str:
        noun = {"source": "series"}.get(noun, noun)  # as a unit
        if noun and amount != 1 and not noun.endswith("s"):
            noun += "s"
        return f"{amount:,.0f} {noun}".rstrip()
