// Reduces a mesh to a share of its triangles, label by label.
import { MeshoptSimplifier } from "meshoptimizer/simplifier";
import { takeRows } from "../cpu/rows.js";
import { aboutOrigin } from "../io/cloud/local-origin.js";
import { joinWords } from "../measure/tally.js";
import type { LabelledMesh } from "./values.js";

/** A small label keeps this many triangles, and so its shape. */
const FEWEST_TRIANGLES = 32;

/** The edges that more than two triangles share. */
export function countPinchedEdges(indices: Uint32Array): number {
  const edges = new Float64Array(indices.length)
    .map((_, at) => {
      const [one, other] = [indices[at], indices[at % 3 === 2 ? at - 2 : at + 1]];
      return Math.min(one, other) * 2 ** 26 + Math.max(one, other);
    })
    .sort();
  return edges.reduce(
    (count, edge, at) => count + Number(edge === edges[at + 2] && edge !== edges[at - 1]),
    0,
  );
}

/** The vertices that stay are some of the mesh's own, with their attributes. */
export async function simplified(mesh: LabelledMesh, share: number): Promise<LabelledMesh> {
  await MeshoptSimplifier.ready;
  const size = mesh.positions.length / 3;
  const local = aboutOrigin(mesh.positions, "auto").positions as Float32Array;
  const {
    vertexOffsets = Uint32Array.of(0, size),
    triangleOffsets = Uint32Array.of(0, mesh.indices.length / 3),
  } = mesh;
  const [rows, lists] = [[] as Uint32Array[], [] as Uint32Array[]];
  const offsets = {
    vertexOffsets: vertexOffsets.map(() => 0),
    triangleOffsets: triangleOffsets.map(() => 0),
  };
  for (let part = 0; part + 1 < vertexOffsets.length; part++) {
    const [first, end] = vertexOffsets.subarray(part);
    const corners = mesh.indices
      .subarray(3 * triangleOffsets[part], 3 * triangleOffsets[part + 1])
      .map((index) => index - first);
    const wanted = Math.min(
      3 * Math.max(Math.floor((share * corners.length) / 3), FEWEST_TRIANGLES),
      corners.length,
    );
    const [kept] = MeshoptSimplifier.simplify(
      corners,
      local.subarray(3 * first, 3 * end),
      3,
      wanted,
      1,
    );
    const [renumbered, count] = kept.length > 0 ? MeshoptSimplifier.compactMesh(kept) : [kept, 0];
    const own = new Uint32Array(count);
    renumbered.forEach((vertex, before) => vertex < count && (own[vertex] = first + before));
    rows.push(own);
    lists.push(kept.map((index) => index + offsets.vertexOffsets[part]));
    offsets.vertexOffsets[part + 1] = offsets.vertexOffsets[part] + count;
    offsets.triangleOffsets[part + 1] = offsets.triangleOffsets[part] + kept.length / 3;
  }
  const staying = joinWords(rows);
  return {
    ...mesh,
    ...(mesh.vertexOffsets && offsets),
    positions: takeRows(mesh.positions, size, staying),
    indices: joinWords(lists),
    attributes: Object.fromEntries(
      Object.entries(mesh.attributes).map(([name, values]) => [
        name,
        takeRows(values, size, staying),
      ]),
    ),
  };
}
