import type { Matrix } from "../core/matrix.js";
import { blameFile } from "../io/faults.js";
import { matrixFromSource, matrixToParts } from "../io/matrix.js";
import { toPath, withFile } from "./file-source.js";
import { writeWhole } from "./whole-file.js";

export function readMatrix(place: string | URL): Promise<number[][]> {
  const path = toPath(place);
  return withFile(path, [], (source) => blameFile(path, () => matrixFromSource(source)));
}

export async function writeMatrix(place: string | URL, matrix: Matrix): Promise<void> {
  await writeWhole(toPath(place), matrixToParts(matrix));
}
