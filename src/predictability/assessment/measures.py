"""The columns that need no forecast."""

from predictability.arrays import FloatArray
from predictability.assessment.columns import Row
from predictability.entropy import shuffle_test
from predictability.errors import SeriesTooShort
from predictability.lyapunov import Lyapunov, max_lyapunov


def entropy_columns(x: FloatArray, word_length: int | None, delay: int) -> Row:
    try:
        test = shuffle_test(x, word_length, delay)
    except SeriesTooShort as error:
        return {"reason": f"no entropy: {error}"}
    return {
        "word_length": test.word_length,
        "pe": test.pe,
        "wpe": test.wpe,
        "wpe_noise": test.wpe_noise,
        "wpe_p_value": test.p_value,
    }


def lyapunov_columns(x: FloatArray) -> tuple[Row, Lyapunov | None]:
    """Most series have no exponent, so its absence is no fault and adds no reason."""
    try:
        result = max_lyapunov(x)
    except SeriesTooShort:
        return {}, None
    low, high = result.interval
    return {"lyapunov": result.exponent, "lyapunov_low": low, "lyapunov_high": high}, result
