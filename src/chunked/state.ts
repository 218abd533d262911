// The state file: what a run was asked to do. Workers read it, and so does a run that resumes.
import { createHash } from "node:crypto";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { dtypeOf } from "../core/dtype.js";
import { VicinalError } from "../core/errors.js";
import { unsupported } from "../io/faults.js";

export const STATE_FILE = "state.json";

/**
 * The version of the state file, of the records beside it, of the tasks on a queue, and of the
 * arithmetic that fills them. A run of an earlier version starts again, so no result mixes two.
 */
export const VERSION = 3;

export type Call =
  | "label"
  | "regions"
  | "distance"
  | "squared-distance"
  | "signed-distance"
  | "smooth"
  | "subtract-background"
  | "median"
  | "local-threshold"
  | "relabel"
  | "combine"
  | "crop"
  | "otsu"
  | "find-threshold"
  | "cluster"
  | "ground"
  | "rasterize"
  | "merge"
  | "batch"
  | "measure"
  | "contacts"
  | "overlaps";

/** Paths in it are relative to the state file's folder. */
export interface State<Request = object, Layout = object> {
  readonly version: number;
  /** Names the folder of the run's records, so that a late task of an older run finds none. */
  readonly run: string;
  readonly call: Call;
  readonly fingerprint: string;
  /** All that decides the result. */
  readonly request: Request;
  /** How the work was cut up. A run that resumes keeps this, whatever its memory. */
  readonly layout: Layout;
}

export const RUN_NAME = /^[0-9a-f]{16}$/;

/** JSON with the bigints and infinities that options may hold. */
export function toJson(value: unknown, indent?: number): string {
  const replace = (_: string, part: unknown): unknown => {
    if (typeof part === "bigint") return { bigint: String(part) };
    if (part === Infinity || part === -Infinity) return { number: String(part) };
    return dtypeOf(part) ? Array.from(part as ArrayLike<unknown>) : part;
  };
  return JSON.stringify(value, replace, indent);
}

function revive(_: string, part: { bigint?: string; number?: string } | null): unknown {
  if (part?.bigint !== undefined) return BigInt(part.bigint);
  return part?.number === undefined ? part : Number(part.number);
}

export function damagedState(folder: string, cause?: unknown): VicinalError {
  const message = `the unfinished run in ${folder} is damaged: delete the folder to start again`;
  return new VicinalError("corrupt-file", message, { cause });
}

export function parseState(text: string, folder: string): State {
  let state: State;
  try {
    state = JSON.parse(text, revive);
  } catch {
    throw damagedState(folder);
  }
  if (state?.version > VERSION) {
    throw unsupported(
      `the state in ${folder} has version ${state.version}, and this vicinal reads up to ` +
        `${VERSION}: update vicinal, or delete the folder to start again`,
    );
  }
  if (!(state?.version >= 1) || !RUN_NAME.test(state.run) || !state.request || !state.layout) {
    throw damagedState(folder);
  }
  return state;
}

/** The names of the parts that differ, however deep they lie. */
export function differences(old: unknown, now: unknown, name = ""): string[] {
  const isRecord = (part: unknown): part is Record<string, unknown> =>
    typeof part === "object" && part !== null && !("length" in part);
  if (!isRecord(old) || !isRecord(now)) return toJson(old) === toJson(now) ? [] : [name];
  return Object.keys({ ...old, ...now }).flatMap((key) => differences(old[key], now[key], key));
}

/**
 * Goes by names, sizes and times of change: reading every byte would cost as much as a run. It also
 * covers the version, so that what another version made of the same files is never taken over.
 */
export function fingerprintOf(paths: readonly string[]): string {
  const hash = createHash("sha256").update(`${VERSION}\n`);
  const add = (path: string, name: string): void => {
    const facts = statSync(path, { bigint: true, throwIfNoEntry: false });
    if (!facts?.isDirectory())
      return void hash.update(`${name} ${facts?.size} ${facts?.mtimeNs}\n`);
    const entries = readdirSync(path).filter((entry) => !/^\.(?!z)/.test(entry));
    for (const entry of entries.sort()) add(join(path, entry), `${name}/${entry}`);
  };
  paths.forEach((path, at) => add(path, String(at)));
  return hash.digest("hex");
}
