import { GRID_VIEWS } from "../job/views.js";
import type { CloudFacts, GridFacts } from "../protocol.js";
import type { Result } from "./state/result.js";

/** What the file is made of. */
export function partOf(facts: GridFacts | CloudFacts): string {
  return facts.kind === "cloud" ? "point" : facts.shape.length === 3 ? "voxel" : "pixel";
}

export function unitOf(facts: GridFacts | CloudFacts): string {
  return facts.kind === "cloud" || facts.spacing ? (facts.unit ?? "units") : `${partOf(facts)}s`;
}

/** What a result counts, and what each of those is made of. */
export function nounsOf({ file, settings: { command, flags, view } }: Result): {
  noun: string;
  part: string;
} {
  const found = command === "measure" ? "label" : flags.split ? "object" : "component";
  const noun = command === "cluster" ? command : (GRID_VIEWS[view].noun ?? found);
  return { noun, part: partOf(file.facts) };
}
