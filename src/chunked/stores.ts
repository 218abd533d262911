// An engine whose grids are Zarr stores, so that a pipeline's steps run in chunks as they are written.
import * as distance from "./distance/calls.js";
import * as filter from "./filter/calls.js";
import * as labelling from "./label/calls.js";
import * as measuring from "./measure/calls.js";
import type { Grid } from "../core/grid.js";
import { describeZarr } from "../node/index.js";
import type { Extremes, GridFacts, GridRunOptions, ZarrChoice, ZarrSource } from "./types.js";

/** A grid's pixels on the disk. */
export interface Store extends Pick<Grid, "shape" | "spacing"> {
  readonly path: string;
  readonly choice: ZarrChoice;
  readonly extremes?: Extremes;
}

/** Each step that runs in chunks, with those of its options that do not. */
export const CHUNKED_STEPS: Readonly<Record<string, readonly string[]>> = {
  read: [],
  write: ["dtype"],
  smooth: ["periodic"],
  subtractBackground: ["periodic"],
  median: ["periodic"],
  threshold: [],
  findThreshold: [],
  otsu: [],
  localThreshold: ["periodic"],
  crop: [],
  combine: [],
  relabel: [],
  label: ["dtype"],
  regions: ["shapes"],
  measure: [],
  contacts: ["throats"],
  overlaps: [],
  distanceTransform: [],
  squaredDistanceTransform: [],
  signedDistance: [],
};

type Options = Record<string, unknown>;
type Call = (path: string, ...rest: never[]) => Promise<unknown>;

/** Where the calls of one step write. */
export interface Places {
  /** The file that the step's grid is to be, if this call makes it, or else one that lasts as long as the run. */
  output(call?: Call): Pick<GridRunOptions, "output" | "compression">;
  /** The file that labels are to be, if the step's call is to paint them while it measures. */
  pendingLabels(): Pick<GridRunOptions, "output" | "compression"> | undefined;
  /** Whether an interrupted run has finished this output. */
  isDone(output: GridRunOptions["output"]): boolean;
  /** For the state of a call that leads to a later one. */
  scratch(): string;
}

const sourceOf = ({ path, choice }: Store): ZarrSource => ({ path, ...choice });

export function storeEngine(places: Places, { scratch, ...settings }: GridRunOptions): object {
  const run = <Result>(
    call: Call,
    { path, choice, spacing }: Store,
    options: Options,
    ...others: Store[]
  ): Promise<Result> => {
    const given = {
      ...settings,
      ...choice,
      spacing,
      ...options,
      intensity: options.intensity && sourceOf(options.intensity as Store),
    };
    const defined = Object.entries(given).filter(([, value]) => value !== undefined);
    return call(
      path,
      ...(others.map(sourceOf) as never[]),
      Object.fromEntries(defined) as never,
    ) as Promise<Result>;
  };
  const writing =
    (call: Call) =>
    async (store: Store, ...rest: [...Store[], Options]): Promise<Store> => {
      const place = places.output(call);
      const path = String(place.output);
      const resumes =
        places.isDone(place.output) && !Object.values<unknown>(distance).includes(call);
      const facts = await (resumes
        ? describeZarr(path)
        : run<GridFacts>(
            call,
            store,
            { ...(rest.at(-1) as Options), ...place },
            ...(rest.slice(0, -1) as Store[]),
          ));
      return {
        shape: facts!.shape,
        spacing: store.spacing,
        path,
        choice: {},
        extremes: facts as unknown as Extremes,
      };
    };
  const counting =
    (call: Call) =>
    (store: Store, ...rest: [...Store[], Options]) => {
      const others = rest.filter((one): one is Store => "choice" in one);
      return run(
        call,
        store,
        { ...rest.find((one) => !("choice" in one)), scratch, unit: undefined },
        ...others,
      );
    };
  const { findThreshold, ...filters } = filter;
  const wrap = (calls: Record<string, Call>, as: (call: Call) => unknown): object =>
    Object.fromEntries(Object.entries(calls).map(([name, call]) => [name, as(call)]));
  return {
    ...wrap({ ...filters, ...distance }, writing),
    ...wrap(measuring, counting),
    findThreshold: (store: Store, options: Options) =>
      run(findThreshold, store, { ...options, scratch: places.scratch() }),
    extremes: async ({ extremes }: Store) => extremes,
    async label(store: Store, options: Options) {
      const place = places.output();
      const { count } = await run<{ count: number }>(labelling.label, store, {
        ...options,
        ...(place.output ? place : { scratch }),
      });
      return { labels: { ...store, path: String(place.output), choice: {} }, count };
    },
    regions: (store: Store, options: Options) =>
      run(labelling.regions, store, { ...options, ...(places.pendingLabels() ?? { scratch }) }),
  };
}
