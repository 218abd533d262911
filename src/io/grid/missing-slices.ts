import { invalid } from "../../core/errors.js";
import type { ReadGridOptions } from "../types.js";

/** What the caller wants done about missing slices. Without a choice, `fault` is refused. */
export function missingSlices(
  options: ReadGridOptions,
  fault: string,
): NonNullable<ReadGridOptions["missingSlices"]> {
  if (options.missingSlices) return options.missingSlices;
  throw invalid(
    (name) =>
      `${fault}, so slices seem to be missing: add them, copy their neighbours ` +
      `(${name("missingSlices")} nearest), or stack the slices as they are (${name("missingSlices")} ignore)`,
  );
}
