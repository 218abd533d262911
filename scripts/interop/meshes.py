"""Checks the meshes that meshes.js has written with trimesh, and has vicinal convert some of trimesh's."""

import json
import os
import subprocess
import sys

import numpy as np
import trimesh

given = json.load(open(sys.argv[1]))
for case in given["cases"]:
    path = case["path"]
    # Only STL needs its equal vertices merged, which would join labels that touch.
    scene = trimesh.load_scene(path, process=path.endswith(".stl"))
    mesh = scene.to_mesh()
    assert len(mesh.faces) == case["triangles"], path
    assert mesh.is_watertight and mesh.is_winding_consistent, path
    assert np.allclose([mesh.volume, mesh.area], [case["volume"], case["area"]], rtol=1e-4), path
    assert not path.endswith(".glb") or len(scene.geometry) == case["parts"], path

folder = os.path.dirname(sys.argv[1])
ring = trimesh.creation.torus(3, 1)
forms = [("stl", {}), ("stl", {"file_type": "stl_ascii"}), ("obj", {}), ("ply", {}), ("ply", {"encoding": "ascii"}), ("glb", {})]
for ending, options in forms:
    theirs, ours = (os.path.join(folder, name) for name in (f"theirs.{ending}", "ours.ply"))
    ring.export(theirs, **options)
    subprocess.run([*given["command"], "convert", theirs, "-o", ours, "--quiet"], check=True)
    assert np.allclose(trimesh.load_mesh(ours, process=False).triangles, ring.triangles, atol=1e-6), (ending, options)

print(f"trimesh agrees on {len(given['cases'])} files of vicinal, and vicinal reads {len(forms)} forms of trimesh")
