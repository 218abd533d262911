import { findCoordinates } from "#internal/io/cloud/columns.js";
import { stretched, verticalStretch } from "#internal/io/crs/stretch.js";
import { pointsOf } from "#internal/pipeline/clouds.js";
import type { CloudValue } from "#internal/pipeline/values.js";
import { transfer } from "comlink";
import type { Coordinates, TypedArray } from "vicinal";
import { type CloudFile, decodeCloud, groundOf } from "vicinal/io";
import { DIVERGING_COLORS, SCALE_COLORS, scaleColor } from "../../palettes.js";
import type {
  CloudFacts,
  Highlight,
  PointProbe,
  Run,
  SecondFile,
  Settings,
  Shot,
} from "../../protocol.js";
import { type CheckedJob, JobRunner } from "../job-runner.js";
import type { ReadFile } from "../reading.js";
import { Session } from "../session.js";
import { attributesOf, classesOf } from "./attributes.js";
import { pointAt } from "./picking.js";
import { type CloudStore, type Coloring, engineOf, NOISE_COLOR } from "./store.js";
import { centred, scaleEnds } from "./survey.js";

/** Of the points that are taken out: a dull brown. */
const REMOVED_COLOR = 0xff3c5064;

interface Shading extends Pick<Run, "scale" | "isDiverging" | "classes"> {
  coloring: Coloring;
  values?: TypedArray;
}

/** The positions with z in the unit of x and y, as distances are measured and as the points are drawn. */
export function inOneUnit({ positions, meta }: CloudFile): Coordinates {
  return stretched(positions, verticalStretch(meta));
}

export class CloudSession extends Session {
  readonly facts: CloudFacts;
  private readonly file: CloudFile;
  private readonly plain: Coloring;
  private result?: { settings: Settings; cloud: CloudValue; shading: Shading };

  constructor(
    private readonly store: CloudStore,
    { file, reading }: ReadFile<CloudFile>,
  ) {
    super(new JobRunner({ file, reading }, engineOf(store)));
    this.file = file;
    const { size } = store.tree;
    const { format, notes = [], unit, verticalUnit = unit, header } = file.meta;
    const stretch = verticalStretch(file.meta);
    const unitNote = `z is in ${verticalUnit}, but x and y are in ${unit ?? "m"}. The picture and the radius allow for that, while heights and the table's z stay in ${verticalUnit}`;
    this.plain = { by: "colors", colors: new Uint32Array(size).fill(NOISE_COLOR) };
    this.facts = {
      kind: "cloud",
      ...{ format, reading, size, unit, verticalUnit, stretch, header, ...store.survey },
      coordinates:
        header && findCoordinates(header, reading.coordinates)?.flatMap((at) => header[at] ?? []),
      engine: store.engine.info,
      notes: stretch === 1 ? notes : [...notes, unitNote],
      attributes: attributesOf(file),
      drawsInWorker: store.sprites !== undefined,
    };
  }

  /** Reads the second file, and tells whether it is a mesh. */
  async compareWith({ path, file }: SecondFile): Promise<boolean> {
    const other = await decodeCloud(file, { faces: true });
    await this.newest.after(() => this.runner.compareWith(path, other));
    return other.indices !== undefined;
  }

  positions(): Float32Array {
    const positions = centred(this.store.positions, this.store.survey);
    return transfer(positions, [positions.buffer]);
  }

  /** A number for each point, for the views that have a colour scale. */
  private async valuesFor(
    { view, attribute }: Settings,
    signal: AbortSignal,
  ): Promise<TypedArray | undefined> {
    const { file } = this;
    if (view === "attribute") return file.attributes[attribute!];
    if (view === "ground") return (await groundOf(this.runner.engine, file, { signal })).height;
    if (view !== "height") return undefined;
    return new Float64Array(this.facts.size).map((_, point) => file.positions[3 * point + 2]);
  }

  /** A signed distance gets a scale that is white at 0, and that ends at the tolerance if there is one. */
  private shadeBy(values: TypedArray, { view, attribute, comparison }: Settings): Shading {
    const named = view === "attribute" ? classesOf(attribute!, values) : undefined;
    const ends = scaleEnds(values);
    const limit = Number(comparison?.flags.tolerance ?? Math.max(...ends.map(Math.abs)));
    const [low, high] = comparison ? [-limit, limit] : ends;
    const palette = comparison ? DIVERGING_COLORS : SCALE_COLORS;
    const colorOf =
      named?.colorOf ?? ((value: number) => scaleColor((value - low) / (high - low || 1), palette));
    const colors = this.plain.colors.map((color, point) =>
      Number.isNaN(values[point]) ? color : colorOf(Number(values[point])),
    );
    const legend = named
      ? { classes: named.classes }
      : { scale: [low, high], isDiverging: !!comparison };
    return { coloring: { by: "colors", colors }, values, ...legend };
  }

  private async shade(
    settings: Settings,
    cloud: CloudValue,
    signal: AbortSignal,
  ): Promise<Shading> {
    const { colors } = this.plain;
    const values = await this.valuesFor(settings, signal);
    if (values) return this.shadeBy(values, settings);
    const { standing } = cloud;
    if (settings.view === "normal") {
      await this.store.findNormals(pointsOf({ ...cloud, standing: undefined }).positions, signal);
      return { coloring: { by: "normal", colors } };
    }
    const unclustered = standing
      ? colors.map((color, at) => (standing[at] ? color : REMOVED_COLOR))
      : colors;
    return { coloring: { by: "cluster", colors: unclustered } };
  }

  protected async run(job: CheckedJob, settings: Settings, signal: AbortSignal): Promise<Run> {
    const step = job.steps.find(({ name }) => name === "cluster")!;
    const compared = job.steps.filter(({ name }) => ["change", "compareClouds"].includes(name));
    const { values, milliseconds, notes, summary } = await this.runner.run(
      job,
      [step, ...compared],
      { signal },
    );
    const [cloud, last] = [values.get(step) as CloudValue, this.result];
    const looksAlike =
      last?.settings.view === settings.view &&
      last.settings.attribute === settings.attribute &&
      last.cloud.standing === cloud.standing;
    const distances =
      compared[0] && (values.get(compared[0]) as CloudValue).file.attributes.distance;
    const shading = distances
      ? this.shadeBy(distances, settings)
      : looksAlike
        ? last.shading
        : await this.shade(settings, cloud, signal);
    this.result = { settings, cloud, shading };
    const { scale, isDiverging, classes } = shading;
    const { count } = cloud.clusters!;
    return {
      count,
      milliseconds,
      scale,
      isDiverging,
      classes,
      notes,
      summary: distances && summary,
    };
  }

  /** Gives the colours where the page draws them. `isPlain` leaves the result out. */
  paint(isPlain: boolean, selected: number): Uint8Array | undefined {
    const { shading, cloud } = (!isPlain && this.result) || {};
    const labels = cloud?.clusters!.labels ?? new Uint32Array(this.facts.size);
    const colors = this.store.paint(shading?.coloring ?? this.plain, labels, selected);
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
    return pointAt(this.store.positions, this.facts.centre, shot, place);
  }

  probe(point: number): Promise<PointProbe> {
    return this.newest.after(() => {
      const value = this.result?.shading.values?.[point];
      return {
        point,
        position: [...this.file.positions.subarray(3 * point, 3 * point + 3)],
        label: this.result?.cloud.clusters!.labels[point] ?? 0,
        value: value === undefined ? value : Number(value),
      };
    });
  }

  /** The point comes first. */
  async around(point: number, radius: number): Promise<Uint32Array> {
    const position = this.store.positions.slice(3 * point, 3 * point + 3);
    const options = { radius, sorted: false, distances: false };
    const { indices } = await this.store.tree.within(position, options);
    return Uint32Array.from([point, ...indices.filter((index) => index !== point)]);
  }
}
