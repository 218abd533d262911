"""Times a peer's call, for meshes.py and surveys.py."""

import statistics
import time


def timed(call, turns):
    """The median time in milliseconds, or the lower of the middle two, and the last result."""
    times = []
    for _ in range(turns):
        start = time.perf_counter()
        result = call()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median_low(times), result
