// Meshes between steps. A mesh is a cloud whose file has `indices`.
import { invalid } from "../core/errors.js";
import type { GpuEngine } from "../engine/gpu-types.js";
import type { GpuArray, GpuCloud } from "../gpu/handles.js";
import type { MeshFile } from "../io/cloud-types.js";
import { measureMesh, type PlainMesh } from "../io/mesh/geometry.js";
import { inWorld } from "../io/mesh/mesh-file.js";
import { cropped } from "./clouds.js";
import { captionOf } from "./grid-options.js";
import { geometryToWrite } from "./placement.js";
import type { StepRun } from "./step.js";
import { counted, rounded } from "./text.js";
import type { CloudValue, GridValue, LabelledMesh } from "./values.js";

export function threadsOf({ hostEngine }: StepRun): number | undefined {
  return hostEngine?.info.backend === "cpu" ? hostEngine.info.threads : undefined;
}

/** The triangles among the cloud's chosen points. */
export function meshOf(cloud: CloudValue, purpose: string): LabelledMesh {
  const { file, path } = cropped(cloud);
  if (file.indices?.length) return file as MeshFile;
  throw invalid(
    `${purpose} needs a mesh, but ${path} has no triangles${cloud.chosen ? " among the chosen points" : ""}`,
  );
}

/** A step's value for a mesh that it has made, and the step's report. */
export async function meshValue(
  file: MeshFile,
  path: string,
  isClosed: boolean,
  caption: string,
  run: StepRun,
): Promise<CloudValue> {
  const { area, volume } = await measureMesh(file, threadsOf(run));
  const [triangles, unit] = [file.indices.length / 3, file.meta.unit ?? "units"];
  const inside = isClosed ? ` around ${rounded(volume)} ${unit}³` : "";
  run.report({
    facts: {
      triangles,
      vertices: file.positions.length / 3,
      area,
      volume: isClosed ? volume : undefined,
    },
    summary: `${counted(triangles, "triangle")} of ${rounded(area)} ${unit}²${inside}, ${caption}`,
  });
  const draw: CloudValue["draw"] = async () => (await import("./mesh-preview.js")).drawMesh(file);
  return { kind: "cloud", path, file, original: [], added: [], draw };
}

async function onHost(surface: Record<keyof PlainMesh, unknown>, run: StepRun): Promise<PlainMesh> {
  if (ArrayBuffer.isView(surface.indices)) return surface as PlainMesh;
  const [gpu, vertices, corners] = [
    run.hostEngine as GpuEngine,
    surface.positions as GpuCloud,
    surface.indices as GpuArray,
  ];
  try {
    return {
      positions: (await gpu.download(vertices)).positions,
      indices: (await gpu.download(corners)) as Uint32Array,
    };
  } finally {
    vertices.dispose();
    corners.dispose();
  }
}

/** Brings the surface of a grid to the host, and into the world's coordinates. */
export async function surfaceValue(
  surface: Record<keyof PlainMesh, unknown>,
  grid: GridValue,
  isClosed: boolean,
  run: StepRun,
): Promise<CloudValue> {
  const like = geometryToWrite(grid);
  const placed = await inWorld(await onHost(surface, run), like, threadsOf(run));
  if (placed.indices.length === 0)
    run.hint(
      (name) =>
        `nothing is foreground: check ${name("threshold")}, ${name("invert")} and which labels are kept`,
    );
  const unit = grid.pixels.spacing ? like.meta.unit : "pixels";
  const file = {
    ...surface,
    ...placed,
    attributes: {},
    meta: { format: "ply", ...(unit && { unit }) },
  };
  return meshValue(file, grid.path, isClosed, `from ${captionOf(grid, run)}`, run);
}
