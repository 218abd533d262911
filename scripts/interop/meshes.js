// Has trimesh open the surfaces of seeded random grids in every format, and check that they are closed,
// face outward and hold the same volume. Then vicinal reads what trimesh writes. PYTHON needs trimesh and SciPy.
import { join } from "node:path";
import { isosurface, meshLabels } from "vicinal";
import { writeMesh } from "vicinal/node";
import { gridOf, hash } from "../../bench/workloads.js";
import { areaOf, trianglesOf, volumeOf } from "../../test/oracles/mesh.js";
import { MAIN } from "../../test/support/command.js";
import { checkWithPython } from "./python.js";

const GRIDS = 24;

await checkWithPython("meshes.py", async (folder) => {
  const cases = [];
  for (let seed = 0; seed < GRIDS; seed++) {
    const shape = [1, 2, 3].map((axis) => 3 + (hash(3 * seed + axis) % 9));
    const grid = gridOf(shape, (x, y, z) => hash(x + 100 * y + 10_000 * z + 1e6 * seed) % 5);
    // Every other affine mirrors, and each doubles a volume.
    const affine = [
      [seed % 2 ? -2 : 2, 0, 0, 100],
      [0, 0.6, -0.8, -50],
      [0, 0.8, 0.6, 7],
      [0, 0, 0, 1],
    ];
    const smooth = seed % 3 === 0 ? 4 : 0;
    // A fifth of the values equal the level.
    const surfaces = {
      level: await isosurface(grid, { level: 2, smooth }),
      labels: await meshLabels(grid, { smooth }),
    };
    for (const [kind, surface] of Object.entries(surfaces)) {
      // STL cannot keep touching labels apart.
      for (const format of ["obj", "ply", "glb", ...(kind === "level" ? ["stl"] : [])]) {
        const path = join(folder, `${seed}-${kind}.${format}`);
        await writeMesh(path, surface, { like: { shape, meta: { affine } } });
        const triangles = trianglesOf(surface);
        const area = areaOf(triangles.map((corners) => corners.map(([x, y, z]) => [2 * x, y, z])));
        cases.push({
          path,
          area,
          volume: 2 * volumeOf(triangles),
          triangles: triangles.length,
          parts: surface.count ?? 1,
        });
      }
    }
  }
  return { cases, command: [process.execPath, MAIN] };
});
