// Measures the labels of one input, in memory or in chunks.
import type { Contacts, Overlaps } from "vicinal";
import type * as Chunked from "vicinal/chunked";
import { type GridFile, regionColumns } from "vicinal/io";
import { describeZarr, type ZarrFacts } from "vicinal/node";
import type { BatchItem, Outcome } from "../batch-item.js";
import { firstGiven } from "../flag-names.js";
import { geometryOf, type GridFlags, openGrid } from "../grid-input.js";
import {
  blameIntensity,
  inStore,
  type IntensityChoice,
  intensityChoices,
  type IntensityFlags,
  measureEach,
} from "../intensity.js";
import { isZarrName, pathFor } from "../outputs.js";
import type { RunFlags } from "../run-flags.js";
import { chooseChunks, gridOptions, runChunked, type ScaleFlags } from "../scale.js";
import { counted } from "../text.js";
import { checkFit, readFitting } from "./beside.js";
import { neighborColumn, parentColumns } from "./relations.js";
import { checkReportsSuit, contactColumns, type ReportFlags, writeReports } from "./reports.js";

export interface MeasureFlags extends GridFlags, IntensityFlags, ReportFlags, RunFlags, ScaleFlags {
  parents?: string;
}

type Item = BatchItem<"output" | "table" | "contacts" | "outlines">;

/** How one input is measured, wherever its cells are. */
interface Measurer {
  readonly grid: Pick<GridFile, "shape" | "spacing" | "meta">;
  measure(intensity: IntensityChoice | undefined): Promise<Chunked.ChunkedTable>;
  /** Writes the contacts and outlines that were asked for. */
  report(): Promise<Contacts | undefined>;
  overlaps(path: string): Promise<Overlaps>;
}

async function inMemory(item: Item, flags: MeasureFlags): Promise<Measurer> {
  const input = await openGrid(item, flags, true);
  const { grid } = input;
  checkReportsSuit(flags, grid);
  const place = flags.spacing ? { ...grid, spacing: undefined } : grid;
  const engine = await item.engine(flags.shapes ? "shapes" : "label", grid.data.length);
  return {
    grid,
    async measure(choice) {
      const intensity =
        choice &&
        (await readFitting(item, place, choice.path, choice.options).catch(blameIntensity));
      return engine.measure(grid, { intensity, shapes: flags.shapes, onProgress: item.onProgress });
    },
    report: () => writeReports(item, flags, engine, grid, input),
    overlaps: async (path) => engine.overlaps(grid, await readFitting(item, place, path, {})),
  };
}

function inChunks(item: Item, flags: MeasureFlags, file: ZarrFacts): Measurer {
  const grid = { ...file, ...geometryOf(flags, file) };
  const { channel, frame, axes, raw, spacing, chunks } = gridOptions(flags, file);
  const run = <Result>(
    call: (chunked: typeof Chunked, options: Chunked.ChunkedOverlapsOptions) => Promise<Result>,
  ): Promise<Result> =>
    runChunked(item, flags, (chunked, settings) => {
      item.ranOn(settings.queue ? "queue" : settings.backend!);
      return call(chunked, { channel, frame, axes, raw, spacing, chunks, ...settings });
    });
  const checkOther = async ({ path, ...options }: ReturnType<typeof inStore>): Promise<void> => {
    const other = (await describeZarr(path, options))!;
    checkFit(item, flags.spacing ? { ...grid, spacing: undefined } : grid, other, path);
  };
  if (flags.shapes) {
    const missing = ["inscribed_radius", ...(file.shape.length === 2 ? ["feret", "solidity"] : [])];
    if (flags.intensity) missing.push("the intensity's deviation");
    item.hint(
      `in chunks, --shapes leaves out what needs the whole grid in memory: ${missing.join(", ")}`,
    );
  }
  return {
    grid,
    async measure(choice) {
      const intensity = choice && inStore(choice);
      if (intensity) await checkOther(intensity).catch(blameIntensity);
      return run(({ measure }, options) =>
        measure(item.input, { ...options, intensity, shapes: flags.shapes }),
      );
    },
    async report() {
      if (flags.contacts === undefined) return undefined;
      const found = await run(({ contacts }, options) => contacts(item.input, options));
      item.addRows("contacts", contactColumns(found, grid));
      return found;
    },
    async overlaps(path) {
      await checkOther({ path });
      return run(({ overlaps }, options) => overlaps(item.input, path, options));
    },
  };
}

export async function measureFile(item: Item, flags: MeasureFlags): Promise<Outcome> {
  const choices = intensityChoices(item.input, flags);
  const parents = flags.parents && pathFor(flags.parents, item.input);
  const whole = [...choices.map(({ path }) => path), parents].find(
    (path) => path && !isZarrName(path),
  );
  const obstacle = firstGiven(flags, ["outlines"]) ?? (whole && `${whole}, which is no .zarr,`);
  const large = await chooseChunks(item, flags, obstacle);
  const measurer = large ? inChunks(item, flags, large) : await inMemory(item, flags);
  const { shape, spacing, meta } = measurer.grid;
  const { table, intensities } = await measureEach(choices, measurer.measure);
  const columns = { ...regionColumns(table, measurer.grid), ...intensities };
  const contacts = await measurer.report();
  if (contacts) Object.assign(columns, neighborColumn(table.label, contacts));
  if (parents) Object.assign(columns, parentColumns(table.label, await measurer.overlaps(parents)));
  if (flags.table !== undefined) item.addRows("table", columns);
  const { count } = table;
  const touching = contacts ? ` with ${counted(contacts.count, "contact")}` : "";
  return {
    facts: {
      shape,
      spacing,
      unit: meta.unit,
      chunked: large && true,
      count,
      contacts: contacts?.count,
    },
    summary: `${counted(count, "label")}${touching} in ${shape.join(" × ")}`,
  };
}
