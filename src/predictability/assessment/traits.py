"""What an assessment finds of the series itself, whoever forecasts it. An `Assessment` and a `Finding` both have it."""

import math
from dataclasses import dataclass, field, fields
from typing import Any

from predictability.assessment.entropies import Entropy
from predictability.assessment.reach import Reach
from predictability.assessment.structure import Structure
from predictability.assessment.worth import Worth


@dataclass(frozen=True, eq=False, kw_only=True)
class Traits:
    scale: float = math.nan  # MASE's denominator
    structure: Structure = field(default_factory=lambda: Structure("undecided"))
    recommended: str = ""
    reach: Reach = field(default_factory=Reach)
    entropy: Entropy = field(default_factory=Entropy)
    worth: Worth | None = None

    def traits(self) -> dict[str, Any]:
        return {one.name: getattr(self, one.name) for one in fields(Traits)}
