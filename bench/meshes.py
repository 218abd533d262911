"""Times VTK or Open3D on one thread, for meshes.js: python meshes.py FOLDER REQUEST."""

import json
import os
import sys

import numpy as np
from timing import timed

folder, request = sys.argv[1], json.loads(sys.argv[2])
# Embree builds on every core that it may use.
if hasattr(os, "sched_setaffinity"):
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})


def load(name, dtype):
    return np.fromfile(os.path.join(folder, name), dtype)


def time_vtk():
    from vtkmodules.util.numpy_support import numpy_to_vtk
    from vtkmodules.vtkCommonDataModel import vtkImageData
    from vtkmodules.vtkFiltersCore import vtkFlyingEdges3D, vtkSurfaceNets3D

    is_level = request["job"] == "isosurface"
    values = load("grid", "float32" if is_level else "uint16")
    image = vtkImageData()
    image.SetDimensions(*request["shape"][::-1])
    image.GetPointData().SetScalars(numpy_to_vtk(values))
    largest = int(values.max())

    def call():
        if is_level:
            surfaces = vtkFlyingEdges3D()
            # VTK counts a value that equals the level as inside.
            surfaces.SetValue(0, 0.5 + 1e-9)
            surfaces.ComputeNormalsOff()
            surfaces.ComputeScalarsOff()
        else:
            surfaces = vtkSurfaceNets3D()
            surfaces.GenerateLabels(largest, 1, largest)
            surfaces.SetSmoothing(request["passes"] > 0)
            surfaces.SetNumberOfIterations(request["passes"])
        surfaces.SetInputData(image)
        surfaces.Update()
        return surfaces.GetOutput()

    milliseconds, output = timed(call, 4)
    return {"name": "VTK", "milliseconds": milliseconds, **({"fact": output.GetNumberOfPoints()} if is_level else {})}


def time_open3d():
    import open3d as o3d

    positions = o3d.core.Tensor(load("positions", "float32").reshape(-1, 3))
    indices = o3d.core.Tensor(load("indices", "uint32").reshape(-1, 3))
    points, directions = (load(name, "float32").reshape(-1, 3) for name in ("points", "directions"))
    queries, rays = o3d.core.Tensor(points), o3d.core.Tensor(np.hstack([points, directions]))

    def build():
        scene = o3d.t.geometry.RaycastingScene(nthreads=1)
        scene.add_triangles(positions, indices)
        # The first query builds the tree.
        scene.compute_distance(queries[:1], nthreads=1)
        return scene

    if request["job"] == "build":
        return {"name": "Open3D", "milliseconds": timed(build, 3)[0]}
    scene = build()
    calls = {
        "closest": lambda: scene.compute_distance(queries, nthreads=1),
        "signed": lambda: scene.compute_signed_distance(queries, nthreads=1),
        "rays": lambda: scene.cast_rays(rays, nthreads=1)["t_hit"],
    }
    milliseconds, found = timed(calls[request["job"]], 2)
    distances = np.abs(found.numpy())
    return {"name": "Open3D", "milliseconds": milliseconds, "fact": float(distances[np.isfinite(distances)].mean(dtype="float64"))}


print(json.dumps(time_vtk() if request["job"] in ("isosurface", "labels") else time_open3d()))
