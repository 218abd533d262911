// What the files that were dropped or picked make together.
import { formatOf } from "#internal/io/formats.js";
import { ZARR_METADATA } from "#internal/io/zarr/names.js";
import { stemOf } from "#internal/pipeline/paths.js";
import type { ChosenFiles } from "../protocol.js";

/** A file, and the names of the folders that lead to it, ending in its own. */
export interface Entry {
  file: File;
  parts: string[];
}

export interface Grouping {
  name: string;
  members: ChosenFiles[];
  /** The same files as one input, where they may be the time points of a series or the slices of a volume. */
  together?: ChosenFiles;
}

const { compare } = new Intl.Collator("en", { numeric: true });

const holds = (kind: "grid" | "cloud", { name }: File): boolean =>
  formatOf(name)?.name !== "dicom" && !!formatOf(name)?.reads.includes(kind);
const isHeader = ({ name }: File): boolean => /\.(nhdr|mhd)$/i.test(name);
const mayBeDicom = ({ name }: File): boolean => (formatOf(name)?.name ?? "dicom") === "dicom";

/** `folder` is unknown for loose files. A browser does not tell where they lie. */
function groupFiles(files: File[], folder?: string): Grouping {
  const name = folder ?? "files";
  const pathOf = (file: File): string => (folder ? `${folder}/${file.name}` : file.name);
  const images = files.filter((file) => holds("grid", file));
  const clouds = images.length > 0 ? [] : files.filter((file) => holds("cloud", file));
  const together = { path: folder ?? "slices", files };
  if (files.length === 1) return { name, members: [{ path: pathOf(files[0]), files }] };
  const headers = images.filter(isHeader);
  const data = files.filter((file) => !images.includes(file));
  if (headers.length === 1) return { name, members: [{ path: pathOf(headers[0]), files }] };
  const dicom = files.filter(
    ({ name }) => formatOf(name)?.name === "dicom" || !/\.[a-z]/i.test(name),
  );
  if (images.length + clouds.length <= dicom.length) return { name, members: [together] };
  const members = [...images, ...clouds]
    .sort((a, b) => compare(a.name, b.name))
    .map((file) => {
      const own = data.filter(({ name }) => name.startsWith(`${stemOf(file.name)}.`));
      return { path: pathOf(file), files: isHeader(file) ? [file, ...own] : [file] };
    });
  return { name, members, together: images.length > 1 && !headers[0] ? together : undefined };
}

/** As on the command line, only a DICOM study and a Zarr store reach into the folders below. */
function groupFolder(entries: Entry[], folder?: string): Grouping {
  const isOwn = ({ parts }: Entry): boolean => parts.length === 1;
  if (folder && entries.some((entry) => isOwn(entry) && ZARR_METADATA.includes(entry.file.name))) {
    const [files, paths] = [
      entries.map(({ file }) => file),
      entries.map(({ parts }) => parts.join("/")),
    ];
    return { name: folder, members: [{ path: folder, files, paths }] };
  }
  const isHidden = ({ parts }: Entry): boolean => parts.some((part) => part.startsWith("."));
  const visible = entries.filter((entry) => !isHidden(entry));
  const own = visible.filter(isOwn).map(({ file }) => file);
  const below = [
    ...Map.groupBy(
      entries.filter((entry) => !isOwn(entry)),
      ({ parts }) => parts[0],
    ),
  ]
    .filter(([name]) => !name.startsWith("."))
    .sort(([a], [b]) => compare(a, b));
  const inner = (): ChosenFiles[] =>
    below.flatMap(([name, within]) => {
      const inside = within.map(({ file, parts }) => ({ file, parts: parts.slice(1) }));
      const { members, together } = groupFolder(inside, folder ? `${folder}/${name}` : name);
      return together ?? members;
    });
  if (below.length === 0)
    return own.length > 0 ? groupFiles(own, folder) : { name: "", members: [] };
  if (!folder)
    return { name: "files", members: [...(own[0] ? groupFiles(own).members : []), ...inner()] };
  const isStudy = own.some(({ name }) => /^DICOMDIR$/i.test(name));
  if (
    !isStudy &&
    own.some((file) => holds("grid", file) || holds("cloud", file) || /\.dcm$/i.test(file.name))
  )
    return groupFiles(own, folder);
  const files = visible.map(({ file }) => file);
  const holdsOthers = ({ file }: Entry): boolean =>
    holds("grid", file) ||
    /\.(la[sz]|ply|pcd)$/i.test(file.name) ||
    ZARR_METADATA.includes(file.name);
  if (!isStudy && entries.some(holdsOthers)) return { name: folder, members: inner() };
  return { name: folder, members: [{ path: folder, files: files.filter(mayBeDicom) }] };
}

export function groupEntries(entries: Entry[]): Grouping {
  const root = entries[0]?.parts[0];
  if (!entries.every(({ parts }) => parts.length > 1 && parts[0] === root))
    return groupFolder(entries);
  return groupFolder(
    entries.map(({ file, parts }) => ({ file, parts: parts.slice(1) })),
    root,
  );
}
