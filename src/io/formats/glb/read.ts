// Reads binary glTF. All meshes of the scene are read as one, in the places that their nodes give them.
import { allocate } from "../../../core/dtype.js";
import { checkTriangleCount } from "../../../core/mesh.js";
import { viewOf } from "../../binary/bytes.js";
import { type ByteSource, checkRange, readRange } from "../../binary/source.js";
import type { CloudFile } from "../../cloud-types.js";
import {
  type Document,
  type GLTF,
  Logger,
  type Node,
  Primitive,
  WebIO,
} from "../../codecs/gltf.js";
import { corrupt, unsupported } from "../../faults.js";
import { movedMesh, type PlainMesh } from "../../mesh/geometry.js";
import { firstStrayIndex } from "../../mesh/outgoing.js";
import { strayIndex } from "../../mesh/polygons.js";
import { MAGIC } from "./write.js";

/** The library trusts these numbers, and would give short or huge arrays. */
function checkRanges({ accessors = [], bufferViews = [] }: GLTF.IGLTF, bytes: number): void {
  let total = 0;
  for (const { bufferView, byteOffset = 0, count, type, componentType, sparse } of accessors) {
    const {
      byteOffset: start = 0,
      byteLength = bytes,
      byteStride = 0,
    } = bufferViews[bufferView ?? -1] ?? {};
    const values = type === "SCALAR" ? 1 : Number(type.at(-1)) ** (type.startsWith("MAT") ? 2 : 1);
    const size = values * (componentType <= 5121 ? 1 : componentType <= 5123 ? 2 : 4);
    const end = byteOffset + Math.max(byteStride, size) * (count - 1) + size;
    total += size * count;
    if (!(
      count >= 0 &&
      end <= byteLength &&
      start + byteLength <= bytes &&
      (sparse?.count ?? 0) <= count &&
      total <= 64 * bytes
    )) {
      throw corrupt("an accessor reaches past the end of its data");
    }
  }
}

async function readDocument(source: ByteSource): Promise<Document> {
  const header = viewOf(await readRange(source, 0, 12));
  if (header.getUint32(0, true) !== MAGIC) throw corrupt("it does not begin as GLB");
  checkRange(source, 0, header.getUint32(8, true));
  const io = new WebIO().setLogger(new Logger(Logger.Verbosity.SILENT));
  const { json, resources } = await io.binaryToJSON(
    await readRange(source, 0, header.getUint32(8, true)),
  );
  const packing = json.extensionsRequired?.find((name) => /draco|meshopt|instancing/.test(name));
  if (packing)
    throw unsupported(`the extension ${packing} is not read: export the file without it`);
  const { asset, accessors, bufferViews, buffers, scene, scenes } = json;
  checkRanges(json, Object.values(resources)[0]?.length ?? 0);
  // Only the geometry is needed.
  const nodes = json.nodes?.map((node) => ({ ...node, skin: undefined, camera: undefined }));
  const meshes = json.meshes?.map(({ primitives }) => ({
    primitives: primitives.map(({ attributes: { POSITION }, indices, mode }) => ({
      attributes: { POSITION },
      indices,
      mode,
    })),
  }));
  return io.readJSON({
    json: { asset, accessors, bufferViews, buffers, scene, scenes, nodes, meshes },
    resources,
  });
}

const { TRIANGLES, TRIANGLE_STRIP } = Primitive.Mode;

function meshOf(primitive: Primitive): PlainMesh {
  const accessor = primitive.getAttribute("POSITION")!;
  const [vertices, stored, mode] = [accessor.getCount(), accessor.getArray()!, primitive.getMode()];
  if (accessor.getElementSize() !== 3)
    throw corrupt("a mesh's positions are not three numbers each");
  // Normalised whole numbers stand for fractions of their type's largest value.
  const largest =
    2 **
      (8 * stored.BYTES_PER_ELEMENT -
        Number(stored instanceof Int8Array || stored instanceof Int16Array)) -
    1;
  const positions = accessor.getNormalized()
    ? Float32Array.from(stored as Int16Array, (value) => Math.max(value / largest, -1))
    : new Float32Array(stored);
  const listed = new Uint32Array(
    primitive.getIndices()?.getArray() ?? new Uint32Array(vertices).map((_, at) => at),
  );
  const stray = firstStrayIndex(listed, vertices);
  if (stray >= 0) throw strayIndex(listed[stray], vertices);
  if (mode === TRIANGLES) {
    if (listed.length % 3 !== 0)
      throw corrupt(`a mesh has ${listed.length} corners, which is no multiple of 3`);
    return { positions, indices: listed };
  }
  const indices = new Uint32Array(3 * Math.max(listed.length - 2, 0)).map((_, at) => {
    const [triangle, corner] = [Math.floor(at / 3), at % 3];
    if (mode !== TRIANGLE_STRIP) return listed[corner === 0 ? 0 : triangle + corner];
    return listed[triangle + (triangle % 2 === 1 && corner > 0 ? 3 - corner : corner)];
  });
  return { positions, indices };
}

export async function readCloud(source: ByteSource): Promise<CloudFile> {
  const root = (await readDocument(source)).getRoot();
  const nodes = new Set<Node>((root.getDefaultScene() ?? root.listScenes()[0])?.listChildren());
  for (const node of nodes) for (const child of node.listChildren()) nodes.add(child);
  const placed = [...nodes].flatMap((node) =>
    (node.getMesh()?.listPrimitives() ?? [])
      .filter((primitive) => primitive.getMode() >= TRIANGLES && primitive.getAttribute("POSITION"))
      .map((primitive) => ({ primitive, matrix: node.getWorldMatrix() })),
  );
  const sizeOf = (primitive: Primitive): number =>
    Math.max(
      primitive.getAttribute("POSITION")!.getCount(),
      primitive.getIndices()?.getCount() ?? 0,
    );
  checkTriangleCount(
    Math.ceil(placed.reduce((sum, { primitive }) => sum + sizeOf(primitive), 0) / 3),
  );
  const isMoved = placed.some(({ matrix }) =>
    matrix.some((entry, at) => entry !== Number(at % 5 === 0)),
  );
  const dtype = isMoved ? "float64" : "float32";
  const meshes: PlainMesh[] = [];
  for (const { primitive, matrix } of placed) {
    const rows = [0, 1, 2].map((row) => [0, 4, 8, 12].map((column) => matrix[row + column]));
    meshes.push(isMoved ? await movedMesh(meshOf(primitive), rows, dtype, 1) : meshOf(primitive));
  }
  const lengthOf = (name: keyof PlainMesh): number =>
    meshes.reduce((sum, mesh) => sum + mesh[name].length, 0);
  const [positions, indices] = [
    allocate(dtype, lengthOf("positions")),
    allocate("uint32", lengthOf("indices")),
  ];
  let [vertex, corner] = [0, 0];
  for (const mesh of meshes) {
    positions.set(mesh.positions, 3 * vertex);
    for (let at = 0; at < mesh.indices.length; at++) indices[corner++] = vertex + mesh.indices[at];
    vertex += mesh.positions.length / 3;
  }
  return { positions, attributes: {}, indices, meta: { format: "glb" } };
}
