// Checks the options and inputs of reading and writing clouds, so that the formats can trust them.
import { checkCloud, type HostCloud, type Points } from "../../core/cloud.js";
import { checkDeclared } from "../../core/declarations.js";
import { allocate, dtypeOf } from "../../core/dtype.js";
import { invalid, invalidOption, show } from "../../core/errors.js";
import { hasIndices } from "../../core/mesh.js";
import { checkFlag, checkKeys, checkWhole } from "../../core/options.js";
import { blameFile, corrupt, unsupported } from "../faults.js";
import { formatToRead, formatToWrite, loadCodec } from "../formats.js";
import { CLOUD_CODECS } from "./cloud-codecs.js";
import { checkLike } from "../like.js";
import { isWanted } from "./columns.js";
import { aboutOrigin } from "./local-origin.js";
import { READ_CLOUD_OPTIONS, WRITE_CLOUD_OPTIONS } from "../options.js";
import { checkPace, metered, READ_OPTIONS } from "../pace.js";
import type { ByteSource } from "../binary/source.js";
import type {
  CloudFile,
  OutgoingCloud,
  ReadCloudOptions,
  WriteCloudOptions,
} from "../cloud-types.js";
import type { Parts } from "../types.js";

export function checkCloudOptions(call: string, given?: ReadCloudOptions): ReadCloudOptions {
  const options = checkKeys(call, given, [
    "format",
    "channel",
    "frame",
    "attributes",
    "shared",
    "faces",
    ...Object.keys(READ_CLOUD_OPTIONS),
    ...READ_OPTIONS,
  ]);
  checkPace(options);
  checkFlag("shared", options.shared);
  checkFlag("faces", options.faces);
  const { attributes = [] } = options;
  if (!Array.isArray(attributes) || attributes.some((name) => typeof name !== "string")) {
    throw invalidOption("attributes", `must be a list of names, but is ${show(attributes)}`);
  }
  checkWhole("a cloud's channel", options.channel ?? 0, 0, 0);
  checkWhole("a cloud's frame", options.frame ?? 0, 0, 0);
  return checkDeclared(options, READ_CLOUD_OPTIONS);
}

export function cloudFromSource(source: ByteSource, options: ReadCloudOptions): Promise<CloudFile> {
  return blameFile(source.name, async () => {
    if (source.size === 0) throw corrupt("the file is empty");
    const format = await formatToRead(source, "cloud", options.format);
    const file = await (
      await loadCodec(CLOUD_CODECS, format)
    ).readCloud(metered(source, options), options, format);
    const wanted = Object.entries(file.attributes).filter(([name]) => isWanted(name, options));
    file.attributes = Object.fromEntries(wanted);
    if (file.indices?.length) file.meta.faces ??= file.indices.length / 3;
    if (!options.faces) {
      delete file.indices;
      const { faces } = file.meta;
      if (faces)
        file.meta.notes = [
          ...(file.meta.notes ?? []),
          `this is a mesh: its vertices were read, and its ${faces} faces left out`,
        ];
    }
    if (!options.crsUnits) return file;
    const [unit, verticalUnit = unit] = options.crsUnits;
    return { ...file, meta: { ...file.meta, unit, verticalUnit } };
  });
}

function packedPositions(cloud: HostCloud): OutgoingCloud["positions"] {
  const { positions, stride, dimensions, size } = cloud;
  if (stride === 3 && dimensions === 3) return positions;
  const packed = allocate(cloud.dtype, 3 * size);
  for (let i = 0; i < size; i++) {
    for (let axis = 0; axis < dimensions; axis++) {
      packed[3 * i + axis] = positions[i * stride + axis];
    }
  }
  return packed;
}

function outgoingCloud(points: Points, like: WriteCloudOptions["like"]): OutgoingCloud {
  const checked = checkCloud(points);
  checkLike(like, "cloud");
  const count = checked.size;
  const { attributes: given, text = {}, meta } = points as Partial<CloudFile>;
  const attributes = given ?? {};
  for (const [name, values] of Object.entries(attributes)) {
    if (/^[xyz]?$/i.test(name)) throw invalid(`an attribute cannot be called ${show(name)}`);
    const fits = count === 0 ? values?.length === 0 : values?.length % count === 0;
    if (!dtypeOf(values) || !fits || values.length < count) {
      throw invalid(
        `attribute ${show(name)} must be a typed array with values for ${count} points, ` +
          `but is ${show(values)}`,
      );
    }
  }
  for (const [name, cells] of Object.entries(text)) {
    if (Array.isArray(cells) && cells.length === count) continue;
    throw invalid(`text ${show(name)} must be a list of ${count} strings, but is ${show(cells)}`);
  }
  const positions = packedPositions(checked);
  return { count, positions, attributes, text, meta: like?.meta ?? meta ?? {} };
}

/**
 * Throws if a column of text would be lost. A column of padded numbers, such as 007, is also an
 * attribute, and so is not lost.
 */
function refuseLosingText({ text, attributes }: OutgoingCloud, extension: string): void {
  const isPadded = (cell: string): boolean => /^-?\d{0,15}$/.test(cell);
  const lost = Object.keys(text).filter(
    (name) => !(name in attributes && text[name].every(isPadded)),
  );
  if (lost.length === 0) return;
  throw unsupported(
    (name) =>
      `.${extension} cannot hold the text of ${lost.map(show).join(", ")}: write .csv, or give ` +
      `${name("dropText")} to leave the text out`,
  );
}

export async function cloudToParts(
  call: string,
  points: Points,
  given: WriteCloudOptions | undefined,
  fileName?: string,
  kind: "cloud" | "mesh" = "cloud",
): Promise<Parts> {
  const options = checkKeys(call, given, [
    "format",
    "like",
    ...Object.keys(WRITE_CLOUD_OPTIONS),
    "threads",
  ]);
  const { like, lasVersion, localOrigin, dropText, threads } = checkDeclared(
    options,
    WRITE_CLOUD_OPTIONS,
  );
  checkWhole("threads", threads ?? 1, 1);
  const format = formatToWrite(kind, options.format, fileName);
  if (lasVersion !== undefined && !["las", "laz"].includes(format.name)) {
    throw invalid(
      (name) =>
        `${name("lasVersion")} must be "1.4", for a .las or .laz file, but is ${show(lasVersion)} for .${format.extension}`,
    );
  }
  if (localOrigin !== undefined && !["pcd", "ply", "stl"].includes(format.name)) {
    throw invalid(
      (name) =>
        `${name("localOrigin")} is for .pcd, .ply and .stl, not for .${format.extension}: leave it out`,
    );
  }
  let cloud: OutgoingCloud = { ...outgoingCloud(points, like), threads };
  if (format.writes.includes("mesh") && hasIndices(points)) {
    cloud = (await import("../mesh/outgoing.js")).withFaces(cloud, points);
  }
  if (dropText) cloud.text = {};
  if (!["csv", "xyz"].includes(format.name)) refuseLosingText(cloud, format.extension);
  if (lasVersion) cloud.meta = { ...cloud.meta, version: lasVersion };
  if (localOrigin !== undefined) Object.assign(cloud, aboutOrigin(cloud.positions, localOrigin));
  return (await loadCodec(CLOUD_CODECS, format)).writeCloud(cloud, format);
}
