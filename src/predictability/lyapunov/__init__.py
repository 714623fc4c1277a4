"""The maximum Lyapunov exponent of a measured series, with a test of whether it has one."""

from predictability.lyapunov.estimate import MIN_LENGTH, max_lyapunov
from predictability.lyapunov.result import Lyapunov

__all__ = ["MIN_LENGTH", "Lyapunov", "max_lyapunov"]
