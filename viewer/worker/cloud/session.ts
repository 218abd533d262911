import { transfer } from "comlink";
import type { Coordinates, Ground, TypedArray } from "vicinal";
import {
  type CloudFile,
  clusterColumns,
  encodeCloud,
  groundOf,
  stretched,
  usablePositions,
  verticalStretch,
} from "vicinal/io";
import type { TableColumns } from "vicinal/io";
import { scaleColor } from "../../palettes.js";
import type { CloudFacts, CloudSettings, Highlight, PointProbe } from "../../protocol.js";
import type { Reading, Run, Shot } from "../../protocol.js";
import { CLOUD_VIEWS } from "../../views/cloud/index.js";
import { Session } from "../session.js";
import { type Step, stepFor, timeOf } from "../step.js";
import { pointAt } from "./picking.js";
import { keep, type Kept } from "./removal.js";
import { type CloudStore, type Coloring, NOISE_COLOR } from "./store.js";
import { centred, scaleEnds } from "./survey.js";

/** Of the points that are taken out: a dull brown. */
const REMOVED_COLOR = 0xff3c5064;

interface Shading {
  coloring: Coloring;
  values?: TypedArray;
  scale?: number[];
}

export class CloudSession extends Session<CloudSettings> {
  readonly facts: CloudFacts;
  private readonly plain: Coloring;
  private steps?: { kept: Step<Kept>; shading: Step<Shading>; count: Step<number> };
  /** With z in the unit of x and y, and NaN for withheld points and noise, which are only drawn. */
  private readonly usable: Coordinates;
  private ground?: Ground;
  private measured?: Step<TableColumns>;

  constructor(
    private readonly store: CloudStore,
    private readonly file: CloudFile,
    reading: Reading,
  ) {
    super();
    this.usable = stretched(usablePositions(file), verticalStretch(file.meta));
    const { size } = store.tree;
    const { format, notes = [], unit, header } = file.meta;
    this.plain = { by: "colors", colors: new Uint32Array(size).fill(NOISE_COLOR) };
    this.facts = {
      kind: "cloud",
      ...{ format, reading, size, unit, header, ...store.survey },
      engine: store.engine.info,
      notes,
      attributes: Object.keys(file.attributes).filter((of) => file.attributes[of].length === size),
      drawsInWorker: store.sprites !== undefined,
    };
  }

  positions(): Float32Array {
    const positions = centred(this.file.positions, this.store.survey);
    return transfer(positions, [positions.buffer]);
  }

  private async findGround(signal: AbortSignal): Promise<Ground> {
    return (this.ground ??= await groundOf(this.store.engine, this.file, { signal }));
  }

  private async shade(
    { view, attribute }: CloudSettings,
    { isOut }: Kept,
    signal: AbortSignal,
  ): Promise<Shading> {
    const { colors } = this.plain;
    const heightsAboveGround = async (): Promise<Float32Array> =>
      (await this.findGround(signal)).height;
    const values = await CLOUD_VIEWS[view].values?.({
      file: this.file,
      attribute,
      heightsAboveGround,
    });
    if (values) {
      const [low, high] = scaleEnds(values);
      const colorOf = (color: number, point: number): number =>
        Number.isNaN(values[point])
          ? color
          : scaleColor((Number(values[point]) - low) / (high - low || 1));
      return {
        coloring: { by: "colors", colors: colors.map(colorOf) },
        values,
        scale: [low, high],
      };
    }
    if (view === "normal") {
      await this.store.findNormals(this.usable, signal);
      return { coloring: { by: "normal", colors } };
    }
    const unclustered = isOut
      ? colors.map((color, at) => (isOut[at] ? REMOVED_COLOR : color))
      : colors;
    return { coloring: { by: "cluster", colors: unclustered } };
  }

  /** Clustering comes last, because the store forgets the former clusters when it succeeds. */
  protected async run(settings: CloudSettings, signal: AbortSignal): Promise<Run> {
    const { store, steps: last } = this;
    const { removal, view, attribute, ...options } = settings;
    const kept = await stepFor(last?.kept, [removal], () =>
      keep(store.engine, this.usable, removal, () => this.findGround(signal), signal),
    );
    const shading = await stepFor(last?.shading, [view, attribute, kept.key], () =>
      this.shade(settings, kept.value, signal),
    );
    const count = await stepFor(last?.count, [options, kept.key], () =>
      store.cluster(kept.value.positions, { ...options, signal }),
    );
    this.steps = { kept, shading, count };
    const milliseconds = timeOf({ kept, count });
    return { count: count.value, milliseconds, scale: shading.value.scale, notes: [] };
  }

  /** Gives the colours where the page draws them. `isPlain` leaves the result out. */
  paint(isPlain: boolean, selected: number): Uint8Array | undefined {
    const coloring = (!isPlain && this.steps?.shading.value.coloring) || this.plain;
    const colors = this.store.paint(coloring, selected);
    return colors && transfer(new Uint8Array(colors.buffer), [colors.buffer]);
  }

  highlight(highlight: Highlight): void {
    this.store.sprites!.highlight(highlight);
  }

  async draw(shot: Shot): Promise<ImageBitmap> {
    const bitmap = await this.store.sprites!.draw(shot);
    return transfer(bitmap, [bitmap]);
  }

  pointAt(shot: Shot, place: number[]): number | undefined {
    return pointAt(this.file.positions, this.facts.centre, shot, place);
  }

  probe(point: number): Promise<PointProbe> {
    return this.newest.after(async () => {
      const value = this.steps?.shading.value.values?.[point];
      return {
        point,
        position: [...this.file.positions.subarray(3 * point, 3 * point + 3)],
        label: (await this.store.clusters()).labels[point],
        value: value === undefined ? value : Number(value),
      };
    });
  }

  /** The point comes first. */
  async around(point: number, radius: number): Promise<Uint32Array> {
    const position = this.file.positions.slice(3 * point, 3 * point + 3);
    const options = { radius, sorted: false, distances: false };
    const { indices } = await this.store.tree.within(position, options);
    return Uint32Array.from([point, ...indices.filter((index) => index !== point)]);
  }

  protected async measure(): Promise<TableColumns> {
    this.measured = await stepFor(this.measured, [this.steps!.count.key], async () =>
      clusterColumns(await this.store.clusters(), this.file.positions),
    );
    return this.measured.value;
  }

  protected async encode(format: string): Promise<Uint8Array<ArrayBuffer>> {
    const attributes = { ...this.file.attributes, cluster: (await this.store.clusters()).labels };
    return encodeCloud({ ...this.file, attributes }, { format });
  }
}
