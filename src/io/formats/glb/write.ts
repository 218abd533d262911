// Writes binary glTF. Each label is a node of its own, with a colour. The nodes share one view of the
// vertices, and one of the indices for each of their two widths.
import { asBytes } from "../../../core/dtype.js";
import { toImageData } from "../../../core/image-data.js";
import { utf8 } from "../../binary/bytes.js";
import { convertValues } from "../../binary/values.js";
import { aboutOrigin } from "../../cloud/local-origin.js";
import type { MeshPart, OutgoingCloud } from "../../cloud-types.js";
import type { GLTF } from "../../codecs/gltf.js";
import { unsupported } from "../../faults.js";
import { farMiddleOf } from "../../mesh/outgoing.js";
import { boxesOf, cornersOf, isWide, type Part } from "./parts.js";

export const MAGIC = 0x46546c67;
const [JSON_CHUNK, DATA_CHUNK] = [0x4e4f534a, 0x004e4942];
const [UINT16, UINT32, FLOAT32] = [5123, 5125, 5126] as const;
const [FOR_VERTICES, FOR_INDICES] = [34962, 34963];

/** The colour that pictures give a label, as glTF's linear RGBA. */
function colourOf(label: MeshPart["label"] | undefined): number[] {
  if (label === undefined) return [0.7, 0.7, 0.7, 1];
  const { data } = toImageData(
    { data: Float64Array.of(Number(label)), shape: [1, 1] },
    { colors: "labels" },
  );
  const [red, green, blue] = Array.from(data, (level) => (level / 255) ** 2.2);
  return [red, green, blue, 1];
}

const padded = (bytes: number): number => 4 * Math.ceil(bytes / 4);

/** Gives the description and the blocks of data. glTF allows no empty list, buffer or view. */
function describe(
  parts: readonly Part[],
  positions: Float32Array,
  indices: Uint32Array,
  translation: number[] | undefined,
): [GLTF.IGLTF, Uint8Array[]] {
  const asset = { version: "2.0", generator: "vicinal" };
  if (indices.length === 0) return [{ asset, scene: 0, scenes: [{}] as GLTF.IScene[] }, []];
  const [boxes, { wide, narrow, starts }] = [boxesOf(parts, positions), cornersOf(parts, indices)];
  const blocks = [positions, wide, narrow].filter(({ length }) => length > 0).map(asBytes);
  let byteLength = 0;
  const bufferViews = blocks.map(({ length }, at) => ({
    buffer: 0,
    byteOffset: (byteLength += length) - length,
    byteLength: length,
    ...(at === 0 ? { byteStride: 12, target: FOR_VERTICES } : { target: FOR_INDICES }),
  }));
  const [nodes, meshes, materials, accessors] = [[], [], [], []] as [
    GLTF.INode[],
    GLTF.IMesh[],
    GLTF.IMaterial[],
    GLTF.IAccessor[],
  ];
  parts.forEach((part, row) => {
    const { label, vertices, triangles } = part;
    if (triangles[0] === triangles[1]) return;
    const [name, at] = [label === undefined ? "surface" : `label_${label}`, nodes.length];
    nodes.push({ name, mesh: at, translation });
    meshes.push({
      name,
      primitives: [{ attributes: { POSITION: 2 * at }, indices: 2 * at + 1, material: at }],
    });
    const look = { baseColorFactor: colourOf(label), metallicFactor: 0, roughnessFactor: 0.6 };
    materials.push({ name, pbrMetallicRoughness: look });
    accessors.push(
      {
        bufferView: 0,
        byteOffset: 12 * vertices[0],
        type: "VEC3",
        componentType: FLOAT32,
        count: vertices[1] - vertices[0],
        ...boxes[row],
      },
      {
        bufferView: isWide(part) ? 1 : blocks.length - 1,
        byteOffset: (isWide(part) ? 4 : 2) * starts[row],
        type: "SCALAR",
        componentType: isWide(part) ? UINT32 : UINT16,
        count: 3 * (triangles[1] - triangles[0]),
      },
    );
  });
  const [scenes, buffers] = [[{ nodes: [...nodes.keys()] }], [{ byteLength }]];
  return [
    { asset, scene: 0, scenes, nodes, meshes, materials, accessors, bufferViews, buffers },
    blocks,
  ];
}

function chunkOf(type: number, blocks: Uint8Array[], filler: number): Uint8Array[] {
  const bytes = blocks.reduce((sum, { length }) => sum + length, 0);
  const padding = new Uint8Array(padded(bytes) - bytes).fill(filler);
  return bytes === 0 ? [] : [asBytes(Uint32Array.of(padded(bytes), type)), ...blocks, padding];
}

/** Vertices far from the origin are stored relative to their node. */
export function* writeCloud(cloud: OutgoingCloud): Generator<Uint8Array> {
  const { count, positions: given, indices = new Uint32Array() } = cloud;
  const middle = farMiddleOf(given);
  const local = middle ? aboutOrigin(given, middle).positions : given;
  const parts = cloud.parts ?? [{ vertices: [0, count], triangles: [0, indices.length / 3] }];
  const positions = convertValues(local, "float32") as Float32Array;
  const [json, blocks] = describe(parts, positions, indices, middle);
  const chunks = [
    ...chunkOf(JSON_CHUNK, [utf8(JSON.stringify(json))], 0x20),
    ...chunkOf(DATA_CHUNK, blocks, 0),
  ];
  const size = chunks.reduce((sum, { length }) => sum + length, 12);
  if (size >= 2 ** 32)
    throw unsupported("a GLB file holds at most 4 GiB: use .ply, or simplify the mesh");
  yield asBytes(Uint32Array.of(MAGIC, 2, size));
  yield* chunks;
}
