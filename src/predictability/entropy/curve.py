"""The trend between error and entropy that Garland, James and Bradley (2014) fitted: WPE = a log2(b MASE + 1)."""

from typing import TypeVar

import numpy as np

from predictability.numerics.arrays import FloatArray

Value = TypeVar("Value", float, FloatArray)

PAPER_A, PAPER_B = 0.0797, 1520.0
PAPER_POINTS = {"col_major": (0.050, 0.513), "403.gcc": (1.138, 0.943)}  # best MASE, WPE


def paper_wpe(mase: Value, a: float = PAPER_A, b: float = PAPER_B) -> Value:
    """The WPE on the curve at this MASE."""
    return a * np.log2(b * mase + 1)  # type: ignore[no-any-return]


def paper_mase(wpe: Value, a: float = PAPER_A, b: float = PAPER_B) -> Value:
    """The MASE on the curve at this WPE."""
    # Python's power of a number and numpy's of an array differ in the last digit on some processors.
    return (np.exp2(wpe / a) - 1) / b  # type: ignore[no-any-return]
