// Headerless float32 records: x, y, z and intensity, unless the columns are named.
import { invalid } from "../../core/errors.js";
import { readCloudRecords } from "../cloud/columns.js";
import { corrupt, unsupported } from "../faults.js";
import { layOut, packFields, writeRecords } from "../cloud/records.js";
import { readUpTo, type ByteSource } from "../binary/source.js";
import { textOf } from "../binary/bytes.js";
import type { CloudFile, OutgoingCloud, ReadCloudOptions } from "../cloud-types.js";
import type { Parts } from "../types.js";

export async function readCloud(source: ByteSource, options: ReadCloudOptions): Promise<CloudFile> {
  if (textOf(await readUpTo(source, 0, 3)) === "CCB") {
    throw unsupported("this is CloudCompare's own .bin: export it as PLY or LAS");
  }
  const { columns = ["x", "y", "z", "intensity"] } = options;
  if (!options.columns && source.name?.endsWith(".pcd.bin")) {
    throw invalid(
      (name) =>
        `nuScenes sweeps have five columns: name them (${name("columns")} x,y,z,intensity,ring)`,
    );
  }
  const { types, stride } = layOut(columns.map((name) => ({ name, dtype: "float32", width: 1 })));
  if (source.size % stride !== 0) {
    throw corrupt(
      (name) =>
        `${source.size} bytes are no whole number of ${stride}-byte points; if it has other ` +
        `columns than ${columns.join(", ")}, name them (${name("columns")}), or else`,
    );
  }
  const records = { offset: 0, count: source.size / stride, stride, littleEndian: true };
  return {
    ...(await readCloudRecords(source, records, types, options)),
    meta: { format: "kitti" },
  };
}

export function writeCloud({ count, positions, attributes, threads }: OutgoingCloud): Parts {
  const { intensity = new Float32Array(count), ...others } = attributes;
  const single = Float32Array.from(positions);
  const rounded = positions.find((value, i) => !Object.is(value, single[i]));
  const lost = rounded === undefined ? Object.keys(others)[0] : `the coordinate ${rounded}`;
  if (lost !== undefined || intensity.length !== count) {
    throw unsupported(
      `KITTI holds only float32 x, y, z and one intensity, so it would lose ` +
        `${lost ?? "intensities"}: use .ply`,
    );
  }
  const strengths = Float32Array.from(intensity as ArrayLike<number>, Number);
  const { fields, stride } = packFields([single, strengths], [3, 1]);
  return writeRecords(fields, stride, count, threads);
}
