"""Reads one file for files.js, into what readCloud gives: N × 3 positions and an array an attribute.

Both libraries defer their work (plyfile maps the file, laspy scales on access), so the clock runs
until the arrays exist. With "xyz" in place of "all", the attributes are left in the records.
"""

import json
import resource
import sys
import time

import laspy
import numpy as np
from plyfile import PlyData

path, wanted = sys.argv[1:]
start = time.perf_counter()
if path.endswith(".ply"):
    rows = PlyData.read(path)["vertex"].data
    positions = np.column_stack([rows[axis] for axis in "xyz"])
    names = rows.dtype.names[3:]
else:
    rows = laspy.read(path)
    positions = rows.xyz
    names = list(rows.point_format.dimension_names)[3:]
attributes = [np.array(rows[name]) for name in names if wanted == "all"]
seconds = time.perf_counter() - start
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
print(json.dumps({"seconds": seconds, "peak": peak, "sum": float(positions.sum(dtype="f8"))}))
