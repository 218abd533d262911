import type { Command } from "commander";
import { type AlignOptions, type Doubt, transform, VicinalError } from "vicinal";
import { withCrsOf } from "vicinal/io";
import { readMatrix, writeMatrix } from "vicinal/node";
import type { BatchItem, Outcome } from "../batch-item.js";
import {
  addCloudFlags,
  type CloudFlags,
  openCloud,
  openWholeCloud,
  storedPoints,
} from "../cloud-input.js";
import { addCloudOutputFlags, type CloudOutputFlags, saveCloud } from "../cloud-output.js";
import { addRunFlags, type RunFlags } from "../run-flags.js";
import { runEach } from "../run.js";
import { rounded } from "../text.js";
import { oneOf, positive, whole } from "../values.js";

interface Flags
  extends
    CloudFlags,
    CloudOutputFlags,
    RunFlags,
    Pick<AlignOptions, "maxDistance" | "method" | "iterations"> {
  output?: string;
  matrix?: string;
  initial?: string;
  force?: boolean;
}

const DOUBTS: Record<Doubt, string> = {
  "no-overlap":
    "the clouds hardly overlap: give a rough pose with --initial, or a larger --max-distance",
  ambiguous:
    "the shapes leave a shift or a turn open, as a plane, a pipe or a corridor does: include more of the scene",
  "poor-fit":
    "some surfaces cross or lie apart, so the pose may be wrong: give a nearer one with --initial, " +
    "or leave out what has changed with --where or --box",
  unsettled: "the pose had not come to rest: give more --iterations",
};

async function alignFiles(
  item: BatchItem<"output" | "matrix">,
  other: string,
  flags: Flags,
): Promise<Outcome> {
  const { maxDistance, method, iterations } = flags;
  const initial = flags.initial === undefined ? undefined : await readMatrix(flags.initial);
  const [source, target] = [await openWholeCloud(item, flags), await openCloud(item, flags, other)];
  const engine = await item.engine("cluster", source.size + target.size);
  const options = { maxDistance, method, iterations, initial, onProgress: item.onProgress };
  const found = await engine.align(storedPoints(item, source), storedPoints(item, target), options);
  const { matrix, fitness, rmse, doubt } = found;
  if (doubt && !flags.force)
    throw new VicinalError("invalid-input", `${DOUBTS[doubt]}; --force takes the pose as it is`);
  if (doubt) item.hint(DOUBTS[doubt]);
  item.write("output", (path) =>
    saveCloud(item, flags, path, withCrsOf(transform(source.file, matrix), target.file)),
  );
  item.write("matrix", (path) => writeMatrix(path, matrix));
  return {
    facts: { other, ...found },
    summary:
      `${(100 * fitness).toFixed(1)}% of the points lie within ${rounded(found.maxDistance)} ` +
      `of ${other}, at an RMS distance of ${rounded(rmse)}`,
    details: matrix.map((row) => `  ${row.join(" ")}`),
  };
}

export function define(command: Command): void {
  command
    .summary("lay one cloud onto another")
    .description(
      "Finds the rigid motion from the source to the target by ICP, and prints its matrix.\n" +
        "--where and --box choose the points that are matched; all of the source is moved.",
    )
    .argument("<source>", "the cloud to move")
    .argument("<target>", "the cloud that stays")
    .option("-o, --output <file>", "write the moved source, with the target's CRS")
    .option("--matrix <txt>", "write the matrix, as four lines of four numbers")
    .option("--initial <txt>", "start from the matrix in this file")
    .option(
      "--max-distance <d>",
      "match no points farther apart (default: by the clouds' size)",
      positive,
    )
    .option(
      "--method <name>",
      "draw points to the target's plane (default) or point",
      oneOf("plane", "point"),
    )
    .option("--iterations <n>", "the most to make (default: 200)", whole(0))
    .option("--force", "take a pose that is in doubt");
  addRunFlags(addCloudFlags(addCloudOutputFlags(command))).action(
    (source: string, target: string, flags: Flags) => {
      const outputs = { output: "cloud", matrix: "matrix" } as const;
      return runEach(
        {
          inputs: [source],
          alsoRead: [target, flags.initial],
          outputs,
          expects: { cloud: "cluster" },
          flags,
        },
        (item) => alignFiles(item, target, flags),
      );
    },
  );
}
