// A volume from one file a slice.
import { allocate, dtypeOf } from "../core/dtype.js";
import { invalid, tooLarge } from "../core/errors.js";
import { MAX_CELLS, showShape } from "../core/grid.js";
import { formatOf, refuseByName } from "./formats.js";
import type { GridFile } from "./types.js";

/** The images among `names`, in natural order: slice2 comes before slice10. */
export function sliceNames(names: readonly string[]): string[] {
  const slices = names.filter(
    (name) => !name.startsWith(".") && formatOf(name)?.reads.includes("grid"),
  );
  if (slices.length === 0) {
    const tile = names.find((name) => /\.la[sz]$/i.test(name));
    if (tile) throw invalid(`these are point clouds, not slices: name one, such as ${tile}`);
    refuseByName(names);
    throw invalid("there are no slices: give PNG, JPEG, TIFF or NPY files, one for each");
  }
  const stray = slices.find((name) => formatOf(name)!.name !== formatOf(slices[0])!.name);
  if (stray) {
    throw invalid(`${slices[0]} and ${stray} differ in format: keep only the slices together`);
  }
  return slices.sort(new Intl.Collator("en", { numeric: true }).compare);
}

function describe({ shape, data }: GridFile): string {
  return `${showShape(shape)} ${dtypeOf(data)}`;
}

export async function stackSlices(
  names: readonly string[],
  read: (index: number) => Promise<GridFile>,
): Promise<GridFile> {
  const first = await read(0);
  if (first.shape.length !== 2) {
    throw invalid(`${names[0]} is ${describe(first)}, not one slice: open it on its own`);
  }
  const shape = [names.length, ...first.shape];
  const cells = names.length * first.data.length;
  if (cells > MAX_CELLS) {
    throw tooLarge(
      `the slices make ${showShape(shape)} cells, and the limit is 2³¹ - 1: ` +
        "use fewer, or store them as Zarr",
    );
  }
  const data = allocate(dtypeOf(first.data), cells);
  for (let z = 0; z < names.length; z++) {
    const slice = z === 0 ? first : await read(z);
    if (describe(slice) !== describe(first)) {
      throw invalid(
        `${names[z]} is ${describe(slice)}, but ${names[0]} is ${describe(first)}: ` +
          "keep only the slices of one volume together",
      );
    }
    data.set(slice.data as never, z * first.data.length);
  }
  const { format, unit, indexed, channels } = first.meta;
  const notes = first.spacing && [
    `the slices have pixels of ${first.spacing.join(" × ")} ${unit ?? "units"}, but do not say ` +
      "how far apart they are, so lengths are in cells: give a spacing (--spacing Z,Y,X)",
  ];
  const meta = { format, ...(indexed && { indexed }), ...(channels && { channels }) };
  return { data, shape, meta: notes ? { ...meta, notes } : meta };
}
