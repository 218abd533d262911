import { transfer } from "comlink";
import { type CloudFile, clusterColumns, encodeCloud, type TableColumns } from "vicinal/io";
import type { CloudFacts, CloudSettings, Coloring, Highlight } from "../protocol.js";
import type { Neighborhood, Run, Shot } from "../protocol.js";
import type { CloudStore } from "./cloud-store.js";
import { centred } from "./cloud-survey.js";
import { Session } from "./session.js";

export class CloudSession extends Session {
  readonly facts: CloudFacts;

  constructor(
    private readonly store: CloudStore,
    private readonly file: CloudFile,
  ) {
    super();
    const { info: engine, tree, survey, sprites } = store;
    const { format, notes = [] } = file.meta;
    const about = { engine, format, notes, size: tree.size, drawsInWorker: sprites !== undefined };
    this.facts = { kind: "cloud", ...about, ...survey };
  }

  positions(): Float32Array {
    const positions = centred(this.file.positions, this.store.survey);
    return transfer(positions, [positions.buffer]);
  }

  update(settings: CloudSettings): Promise<Run | undefined> {
    return this.newest.run(async (signal) => {
      const start = performance.now();
      const count = await this.store.cluster(settings, signal);
      return { count, milliseconds: performance.now() - start };
    });
  }

  /** Gives the colours where the page draws them. */
  async paint(coloring: Coloring, selected: number): Promise<Uint8Array | undefined> {
    const colors = await this.store.paint(coloring, selected);
    return colors && transfer(new Uint8Array(colors.buffer), [colors.buffer]);
  }

  highlight(highlight: Highlight | undefined): void {
    this.store.sprites!.highlight(highlight);
  }

  async draw(shot: Shot): Promise<ImageBitmap> {
    const bitmap = await this.store.sprites!.draw(shot);
    return transfer(bitmap, [bitmap]);
  }

  async labelOf(point: number): Promise<number> {
    return (await this.store.clusters()).labels[point];
  }

  async neighborsOf(point: number, radius: number): Promise<Neighborhood> {
    const position = this.file.positions.slice(3 * point, 3 * point + 3);
    const options = { radius, sorted: false, distances: false };
    const found = await this.store.tree.within(position, options);
    const indices = found.indices.filter((index) => index !== point);
    return { position: [...position], label: await this.labelOf(point), indices };
  }

  protected async measure(): Promise<TableColumns> {
    return clusterColumns(await this.store.clusters(), this.file.positions);
  }

  protected async encode(format: string): Promise<Uint8Array<ArrayBuffer>> {
    const attributes = { ...this.file.attributes, cluster: (await this.store.clusters()).labels };
    return encodeCloud({ ...this.file, attributes }, { format });
  }
}
