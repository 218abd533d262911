// A small sound file of each kind, for the tests and the script that damage them.
import { readdirSync } from "node:fs";
import {
  decodeCloud,
  decodeGrid,
  decodeMesh,
  encodeCloud,
  encodeGrid,
  encodeMesh,
} from "vicinal/io";
import { fixtureBytes, FIXTURES, pattern } from "../support/files.js";
import { ring } from "../support/meshes.js";
import { dicomOf, SYNTAX } from "./writers/dicom.js";
import { bmpOf } from "./writers/volumes.js";

export const samples = new Map(
  readdirSync(FIXTURES)
    .filter(
      (name) => !/\.(py|raw|nhdr)$|^(cmyk|complex|waveform|text|format-[124-9]\.las)/.test(name),
    )
    .map((name) => [name, fixtureBytes(name)]),
);
export const grid = { data: pattern(Uint16Array, 600), shape: [20, 30] };
const cloud = { positions: pattern(Float32Array, 60), attributes: {} };
for (const format of ["png", "tif", "nii", "nrrd", "mha", "mhd", "mrc"]) {
  samples.set(`ours.${format}`, await encodeGrid(grid, { format }));
}
export const scan = {
  rows: 10,
  columns: 30,
  frames: 2,
  pixelSpacing: [1, 1],
  referenced: [{ rows: 1 }],
};
for (const [name, syntax] of Object.entries(SYNTAX)) {
  samples.set(`${name}.dcm`, new Uint8Array(dicomOf(grid.data, scan, { syntax })));
}
const bitmap = { width: 20, height: 30, bits: 8, palette: [[1, 2, 3]] };
const runs = Array(30).fill([20, 7, 0, 0]).flat();
samples.set("plain.bmp", new Uint8Array(bmpOf(bitmap, pattern(Uint8Array, 600))));
samples.set("runs.bmp", new Uint8Array(bmpOf({ ...bitmap, compression: 1 }, runs)));
for (const format of ["ply", "pcd"]) {
  samples.set(`ours.${format}`, await encodeCloud(cloud, { format }));
}
for (const format of ["stl", "ply", "glb"]) {
  samples.set(`mesh.${format}`, await encodeMesh(ring(4, 3), { format }));
}
const facet =
  "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1.5 0\nendloop\nendfacet\n";
samples.set("mesh-text.stl", new TextEncoder().encode(`solid a\n${facet}${facet}endsolid a\n`));

export function decode(name, bytes) {
  const file = new File([bytes], name);
  if (name.startsWith("mesh")) return decodeMesh(file);
  if (/\.(la[sz]|ply|pcd|csv|xyz|pts|bin)$|^(rows|records)/.test(name)) return decodeCloud(file);
  const hasChannels = /^(rgb|planar|imagej\.|ome|layers|colour|progressive)/.test(name);
  const hasFrames = /^(imagej(-time)?\.|unnamed|series|uneven)/.test(name);
  return decodeGrid(file, { ...(hasChannels && { channel: 0 }), ...(hasFrames && { frame: 0 }) });
}
