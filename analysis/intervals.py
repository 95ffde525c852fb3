"""How far a sampled rate may be from the true one."""

from math import sqrt
from statistics import NormalDist


def interval(hits: int, tries: int, confidence: float = 0.95) -> tuple[float, float]:
    """Wilson's interval for a rate."""
    z = NormalDist().inv_cdf((1 + confidence) / 2)
    middle, spread = hits + z * z / 2, z * sqrt(hits * (tries - hits) / tries + z * z / 4)
    low, high = (middle - spread) / (tries + z * z), (middle + spread) / (tries + z * z)
    return low if hits else 0.0, high if hits < tries else 1.0
