// Narrows labels to a smaller type on the GPU, so that fewer bytes are downloaded.
import { bytesOf, type DType } from "../core/dtype.js";
import { invalidOption, show } from "../core/errors.js";
import { type LabelType, labelTypeFor } from "../core/label-types.js";
import type { GpuJob } from "./job.js";
import { forEachSpan, type Paged } from "./paged.js";
import { narrowWords } from "./shaders.generated.js";

/** Returns the type in which a grid of the type `own` is downloaded. */
export function checkNarrowType(own: DType, wanted: unknown = own): DType {
  if (wanted === own) return own;
  if (own !== "uint32") {
    throw invalidOption("dtype", `narrows a grid of uint32, but this is ${own}: leave it out`);
  }
  if (wanted === "uint8" || wanted === "uint16") return wanted;
  throw invalidOption("dtype", `must be uint8, uint16 or uint32, but is ${show(wanted)}`);
}

/** Writes `length` words to `packed` as values of the type. One that does not fit is refused. */
export async function narrow(
  job: GpuJob,
  words: Paged,
  length: number,
  dtype: LabelType,
  packed: Paged,
): Promise<Paged> {
  const [bytes, misfit] = [bytesOf(dtype), job.zeros(4)];
  forEachSpan(job, length, (count, span) =>
    job.forEach(narrowWords, Math.ceil((count * bytes) / 4), {
      narrowing: { bits: 8 * bytes, values: count },
      values: span(words, 4),
      packed: span(packed, bytes),
      misfit,
    }),
  );
  labelTypeFor(dtype, (await job.readWords(misfit, 1))[0]);
  return packed;
}
