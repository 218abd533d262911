// The commands that the page can run, and how several of them become one pipeline.
import { Chain } from "#internal/presets/chain.js";
import { cluster } from "#internal/presets/cloud/cluster.js";
import { addComparison } from "#internal/presets/cloud/comparison.js";
import { readCloudInput, writeCloudOutput } from "#internal/presets/cloud/flags.js";
import { align, change } from "#internal/presets/cloud/pairs.js";
import { ground } from "#internal/presets/cloud/surveys.js";
import type { Given } from "#internal/presets/flags.js";
import { distance } from "#internal/presets/grid/distance.js";
import { readInput } from "#internal/presets/grid/flags.js";
import { label } from "#internal/presets/grid/label.js";
import { measure } from "#internal/presets/grid/measure.js";
import { skeleton } from "#internal/presets/grid/skeleton.js";
import { thickness } from "#internal/presets/grid/thickness.js";
import { mesh } from "#internal/presets/mesh/mesh.js";
import type { Preset } from "#internal/presets/preset.js";
import type { Edit } from "../protocol.js";

/** The page knows that its file is a cloud, where these two commands look at theirs. */
const FOR_CLOUDS = {
  compare: { build: (chain, _, __, [other]) => addComparison(chain, other) },
  convert: {
    build: (chain, { where }) =>
      void writeCloudOutput(readCloudInput(chain).add("select", { where })),
  },
} satisfies Record<string, Pick<Preset, "build">>;

/** Saves labels that were taken as they are, and then corrected by hand. */
const corrected: Pick<Preset, "build"> = {
  build: (chain) => void readInput(chain).write("output"),
};

const PRESETS = {
  ...{ label, measure, distance, thickness, skeleton, mesh, corrected },
  ...{ cluster, ground, align, change, ...FOR_CLOUDS },
};

export interface Command {
  name: keyof typeof PRESETS;
  flags: Given;
  /** An earlier command's output, which this one reads in place of the file. */
  input?: string;
  /** The second file that it takes. */
  other?: string;
}

export interface Download {
  /** Of its button. */
  id: string;
  title: string;
  path: string;
  /** What writes it, where the job does not. */
  commands?: Command[];
}

/** In every path, `{name}` stands for the name of the file. */
export interface Job {
  commands: Command[];
  downloads: Download[];
  /** No command and no pipeline file can hold these. */
  edits?: Edit[];
}

export function chainOf({ commands, edits = [] }: Pick<Job, "commands" | "edits">): Chain {
  const [chain, ...others] = commands.map(({ name, flags, other }) => {
    const own = new Chain(flags);
    // None of these presets has anything to wait for.
    void PRESETS[name].build(own, flags, [], other === undefined ? [] : [other]);
    return own;
  });
  others.forEach((next, at) => chain.append(next, commands[at + 1].input));
  if (edits.length === 0) return chain;
  return chain.insertAfter(["read", "label", "split"], "correct", { edits: JSON.stringify(edits) });
}

/** The pipeline file that `vicinal run` takes. */
export function pipelineOf({ commands }: Pick<Job, "commands">): string {
  return chainOf({ commands }).toText();
}
