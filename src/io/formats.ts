// The formats, and how each is recognised. Their code is listed apart, in `grid/grid-codecs.ts` and
// `cloud/cloud-codecs.ts`, so that a bundle holds only the formats of the kind that its program reads.
import { invalid, show } from "../core/errors.js";
import { unsupported } from "./faults.js";
import { readUpTo, type ByteSource } from "./binary/source.js";
import type { CloudFile, OutgoingCloud, ReadCloudOptions } from "./cloud-types.js";
import type {
  FileFormat,
  FileKind,
  GridFile,
  OutgoingGrid,
  Parts,
  ReadGridOptions,
} from "./types.js";

export interface Codec {
  readGrid(source: ByteSource, options: ReadGridOptions): Promise<GridFile>;
  readCloud(source: ByteSource, options: ReadCloudOptions, format: FileFormat): Promise<CloudFile>;
  writeGrid(grid: OutgoingGrid, format: FileFormat): Parts | Promise<Parts>;
  writeCloud(cloud: OutgoingCloud, format: FileFormat): Parts;
}

interface Entry {
  name: string;
  holds: FileKind[];
  written: string[];
  readOnly?: string[];
  /** Matches the first bytes, one character each. */
  signature?: RegExp;
}

/** DICOM comes first, because its preamble may hold the signature of any other format. */
const ENTRIES: Entry[] = [
  {
    name: "dicom",
    holds: ["grid"],
    written: [],
    readOnly: ["dcm", "ima", "dicom"],
    signature: /^.{128}DICM.\0/s,
  },
  {
    name: "png",
    holds: ["grid"],
    written: ["png"],
    signature: /^\x89PNG/,
  },
  {
    name: "jpeg",
    holds: ["grid"],
    written: [],
    readOnly: ["jpg", "jpeg"],
    signature: /^\xff\xd8\xff/,
  },
  {
    name: "tiff",
    holds: ["grid"],
    written: ["tif", "tiff"],
    readOnly: ["btf", "tf8"],
    signature: /^(II[*+]\0|MM\0[*+])/,
  },
  {
    name: "nifti",
    holds: ["grid"],
    written: ["nii", "nii.gz"],
    signature: /^(.{344}n\+1\0|.{4}n\+2\0)/s,
  },
  {
    name: "nrrd",
    holds: ["grid"],
    written: ["nrrd"],
    readOnly: ["nhdr"],
    signature: /^NRRD000/,
  },
  {
    name: "metaimage",
    holds: ["grid"],
    written: ["mha", "mhd"],
    signature: /^(ObjectType *= *Image|NDims *= *\d)/,
  },
  {
    name: "mrc",
    holds: ["grid"],
    written: ["mrc", "map"],
    readOnly: ["rec", "st", "ali", "mrcs", "ccp4", "mrc.gz", "map.gz"],
    signature: /^.{12}(.\0\0\0|\0\0\0.).{192}MAP[ \0]/s,
  },
  {
    name: "bmp",
    holds: ["grid"],
    written: [],
    readOnly: ["bmp"],
    // eslint-disable-next-line no-control-regex -- the header is binary
    signature: /^BM.{12}[\x0c(48@l|]\0\0\0/s,
  },
  {
    name: "npy",
    holds: ["grid", "cloud"],
    written: ["npy"],
    signature: /^\x93NUMPY/,
  },
  {
    name: "ply",
    holds: ["cloud", "mesh"],
    written: ["ply"],
    signature: /^(\xef\xbb\xbf)?ply\s/,
  },
  { name: "stl", holds: ["mesh"], written: ["stl"] },
  { name: "obj", holds: ["mesh"], written: ["obj"] },
  {
    name: "glb",
    holds: ["mesh"],
    written: ["glb"],
    signature: /^glTF/,
  },
  {
    name: "pcd",
    holds: ["cloud"],
    written: ["pcd"],
    signature: /^(# \.PCD|VERSION [\d.]+\s+FIELDS)/,
  },
  { name: "las", holds: ["cloud"], written: ["las"], signature: /^LASF/ },
  { name: "laz", holds: ["cloud"], written: ["laz"] },
  { name: "xyz", holds: ["cloud"], written: ["xyz", "txt", "asc"] },
  { name: "pts", holds: ["cloud"], written: ["pts"] },
  { name: "csv", holds: ["cloud"], written: ["csv", "tsv"] },
  { name: "kitti", holds: ["cloud"], written: ["bin"] },
];

function extensionsOf({ written, readOnly = [] }: Entry): string[] {
  return [...written, ...readOnly];
}

/** Where two formats have one extension, the first counts. */
const ENTRIES_BY_EXTENSION = /* @__PURE__ */ (() =>
  new Map(
    ENTRIES.flatMap((entry) => extensionsOf(entry).map((one) => [one, entry] as const)).reverse(),
  ))();

function describe(entry: Entry, extension = extensionsOf(entry)[0]): FileFormat {
  const writes = entry.written.includes(extension) ? [...entry.holds] : [];
  // The vertices of any mesh can be read as a cloud.
  const reads: FileKind[] = entry.holds[0] === "mesh" ? ["cloud", "mesh"] : [...entry.holds];
  return { name: entry.name, extension, reads, writes };
}

/** The format that a file's name stands for, and what can be done with it. */
export function formatOf(fileName: string): FileFormat | undefined {
  const name = String(fileName).toLowerCase();
  // The first dot gives the longest ending, as in `.nii.gz`.
  for (let dot = name.indexOf("."); dot >= 0; dot = name.indexOf(".", dot + 1)) {
    const entry = ENTRIES_BY_EXTENSION.get(name.slice(dot + 1));
    if (entry) return describe(entry, name.slice(dot + 1));
  }
  return undefined;
}

function formatNamed(name: unknown): FileFormat {
  if (typeof name !== "string") throw invalid(`format must be a string, but is ${show(name)}`);
  const entry = ENTRIES.find((candidate) => candidate.name === name.toLowerCase());
  const format = entry ? describe(entry) : formatOf(`.${name}`);
  if (format) return format;
  throw unsupported(
    `there is no format ${show(name)}: use ${ENTRIES.map((known) => known.name).join(", ")}`,
  );
}

function listExtensions(kind: FileKind, pick: (entry: Entry) => string[]): string {
  const entries = ENTRIES.filter((entry) => entry.holds.includes(kind));
  return entries.flatMap((entry) => pick(entry).map((extension) => `.${extension}`)).join(", ");
}

const NOUNS = { grid: "an image or a volume", cloud: "a point cloud", mesh: "a mesh" };

/** Formats that people bring and that are not read, each with its way out. */
const NOT_READ: [ending: RegExp, refusal: string][] = [
  [/\.(hdr|img)(\.gz)?$/i, "an .hdr and .img pair is not read: convert it to .nii"],
  [
    /(^|[/\\])DICOMDIR$/i,
    "a DICOMDIR only lists images: name the folder that holds a series, or the whole study",
  ],
  [
    /\.(raw|vol)$/i,
    "bare values say nothing of their shape: describe them in a .nhdr or .mhd header",
  ],
  [
    /\.(czi|nd2|lif|oib|oir|oif|vsi|ims|zvi)$/i,
    "a microscope's own format is not read: export OME-TIFF",
  ],
  [/\.(e57|rcp|fls)$/i, "a scanner's project is not read: export the points as LAS or PLY"],
  [
    /\.(h5|hdf5?|he5|nxs|emd|mat|nc)$/i,
    "HDF5 and NetCDF are not read: save the array as .npy or Zarr",
  ],
  [/\.(dm[34]|ser|eer)$/i, "an electron microscope's own format is not read: export MRC or TIFF"],
  [/\.(mg[hz]|mnc|vt[ki]|am)$/i, "this volume format is not read: convert it to .nii or .nrrd"],
  [
    /\.(webp|gif|hei[cf]|avif|jp2|jxl|psd)$/i,
    "this picture format is not read: save it as PNG or TIFF",
  ],
  [
    /\.(off|gltf|fbx|3mf|ste?p|ige?s)$/i,
    "a mesh or a CAD model in this format is not read: export it as STL, OBJ, PLY or GLB",
  ],
  [/\.(zip|tar|tgz|7z|bz2|xz)$/i, "an archive is not read: unpack it first"],
];

export function refuseByName(names: readonly string[]): void {
  for (const [ending, refusal] of NOT_READ) {
    if (names.some((name) => ending.test(name))) throw unsupported(refusal);
  }
}

/** A data set without the preamble opens with the lowest tags of the group 2 or 8. */
// eslint-disable-next-line no-control-regex -- the tags are binary
const BARE_DICOM = /^[\x02\x08]\0[\0-\x18]\0([A-Z]{2}.\0|.\0\0\0)/s;

async function readHead(source: ByteSource): Promise<string> {
  return String.fromCharCode.apply(null, (await readUpTo(source, 0, 348)) as unknown as number[]);
}

export async function holdsDicom(source: ByteSource): Promise<boolean> {
  const head = await readHead(source);
  return ENTRIES[0].signature!.test(head) || BARE_DICOM.test(head);
}

async function recognise(source: ByteSource, kind: FileKind): Promise<FileFormat | undefined> {
  const head = await readHead(source);
  const named = formatOf(source.name ?? "");
  const signed = ENTRIES.filter((entry) => entry.signature?.test(head));
  const chosen = signed.find((entry) => entry.name === named?.name) ?? signed[0];
  if (chosen) return describe(chosen);
  if (!named && BARE_DICOM.test(head)) return formatNamed("dicom");
  if (source.name) return named;
  if (kind === "grid") return head.startsWith("\x1f\x8b") ? formatNamed("nifti") : undefined;
  // Neither has a signature: a binary STL file is told by its size, and the two texts by their keywords.
  const triangles = [...head.slice(80, 84)].reduceRight(
    (sum, byte) => 256 * sum + byte.charCodeAt(0),
    0,
  );
  if (source.size === 84 + 50 * triangles || /^\s*solid\b/i.test(head)) return formatNamed("stl");
  if (/^(v|o|mtllib)\s+\S/m.test(head)) return formatNamed("obj");
  return head.includes("\0") ? undefined : formatNamed("xyz");
}

export async function formatToRead(
  source: ByteSource,
  kind: FileKind,
  name: string | undefined,
): Promise<FileFormat> {
  const format = name === undefined ? await recognise(source, kind) : formatNamed(name);
  if (format?.reads.includes(kind)) return format;
  const [grids, clouds] = [
    listExtensions("grid", extensionsOf),
    listExtensions("cloud", extensionsOf),
  ];
  if (format) {
    throw unsupported(
      `${format.name.toUpperCase()} holds ${NOUNS[format.reads[0]]}, not ${NOUNS[kind]}: ` +
        `use one of ${kind === "grid" ? grids : clouds}`,
    );
  }
  refuseByName([source.name ?? ""]);
  throw unsupported(
    (name) =>
      `the format is not recognised: name it (${name("format")}), or convert the file to one of ` +
      `${grids} for images and volumes, ${clouds} for point clouds, or ${listExtensions("mesh", extensionsOf)} for meshes`,
  );
}

export function formatToWrite(kind: FileKind, name?: string, fileName?: string): FileFormat {
  const choices = listExtensions(kind, (entry) => entry.written);
  if (name === undefined && fileName === undefined) {
    throw invalid(`the format to write is missing: pass { format }, one of ${choices}`);
  }
  const format = name === undefined ? formatOf(fileName!) : formatNamed(name);
  if (format?.writes.includes(kind)) return format;
  throw unsupported(`${NOUNS[kind]} cannot be written as ${name ?? fileName}: use ${choices}`);
}

/** How the code of each format is loaded, by the format's name. */
export type CodecTable = Record<string, () => Promise<Partial<Codec>>>;

/** Each `import()` resolves its name anew, which a batch of small files would feel. */
const codecs = new Map<string, unknown>();

/** `ENTRIES` says which of a codec's functions exist, and the two calls above go by it. */
export async function loadCodec(table: CodecTable, { name }: FileFormat): Promise<Codec> {
  const codec = codecs.get(name) ?? (await table[name]());
  codecs.set(name, codec);
  return codec as Codec;
}
