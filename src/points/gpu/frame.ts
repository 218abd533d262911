// Chooses the origin and the scale under which float32 keeps the most digits of a cloud.
import type { Uniforms } from "../../gpu/encoder.js";
import { wordsOf } from "../../gpu/grids.js";
import type { GpuJob } from "../../gpu/job.js";
import { survey } from "../shaders.generated.js";
import type { DeviceCloud } from "./cloud.js";

/** The powers of two that a cloud's coordinates use: each is a multiple of 2^bottom, below 2^top. */
export interface Bits {
  readonly top: number;
  readonly bottom: number;
}

export interface Survey extends Bits {
  readonly finite: number;
  /** No coordinate has more digits than a float32. */
  readonly isSingle: boolean;
  readonly sample: readonly (readonly number[])[];
}

/**
 * A point's approximate position is (point - origin) / 2^exponent in float32. A `full` frame also
 * stores the float64 points.
 */
export interface Frame {
  readonly origin: readonly number[];
  readonly exponent: number;
  readonly full: boolean;
}

const SAMPLE_POINTS = 63;
const POINTS_PER_INVOCATION = 32;
/** Between these powers of two, every squared difference is a normal float32. */
const ROUGH_BITS: Bits = { top: 58, bottom: -50 };
/** Scales beyond this would leave float64's normal range. */
const LARGEST_EXPONENT = 800;

export async function surveyCloud(job: GpuJob, cloud: DeviceCloud): Promise<Survey> {
  const { size } = cloud;
  const sampleStep = Math.max(Math.ceil(size / SAMPLE_POINTS), 1);
  const totals = job.zeros(16 + 24 * SAMPLE_POINTS);
  const args = { ...cloud.args, totals, survey: { size, sampleStep } };
  job.forEach(survey, Math.ceil(size / POINTS_PER_INVOCATION), args, cloud.constants);
  const words = await job.readWords(totals, 4 + 6 * Math.ceil(size / sampleStep));
  job.release(totals);

  const [skipped, highestField, lowestBit, isWide] = words;
  const numbers = new Float64Array(words.buffer, 16);
  const sample = Array.from({ length: numbers.length / 3 }, (_, at) => [
    ...numbers.subarray(3 * at, 3 * at + 3),
  ]);
  return {
    finite: size - skipped,
    top: highestField && highestField - 1022,
    bottom: lowestBit && 4096 - lowestBit - 1075,
    isSingle: !isWide,
    sample: sample.filter((point) => point.every(Number.isFinite)),
  };
}

/** Whether float32 positions would represent a surveyed cloud exactly. */
export function isLossless({ isSingle, top, bottom }: Survey, { exponent, full }: Frame): boolean {
  const isInRange = top - exponent <= ROUGH_BITS.top && bottom - exponent >= ROUGH_BITS.bottom;
  return isSingle && isInRange && !full;
}

function median(values: number[]): number | undefined {
  return values.sort((a, b) => a - b)[values.length >> 1];
}

function inRange(exponent: number): number {
  return Math.min(Math.max(Math.round(exponent), -LARGEST_EXPONENT), LARGEST_EXPONENT);
}

/**
 * Chooses the frame from medians, so that neither an outlier nor a no-data value costs the other
 * points their precision.
 */
export function frameFor(surveyed: Survey): Frame {
  const { top, bottom, sample } = surveyed;
  const exponent = inRange((top + bottom - ROUGH_BITS.top - ROUGH_BITS.bottom) / 2);
  const plain = { origin: [0, 0, 0], exponent, full: false };
  if (isLossless(surveyed, plain)) return plain;
  const origin = [0, 1, 2].map((axis) => median(sample.map((point) => point[axis])) ?? 0);
  const spreads = sample.map((point) =>
    Math.max(...point.map((coordinate, axis) => Math.abs(coordinate - origin[axis]))),
  );
  const spread = median(spreads.filter(Boolean)) ?? 2 ** top;
  return { origin, exponent: inRange(Math.log2(spread) - 10), full: true };
}

/** The words of float64 numbers, for a uniform. */
export function doubleWords(...values: number[]): number[] {
  return values.flatMap((value) => wordsOf("float64", value));
}

export function frameUniforms({ origin: [x, y, z], exponent }: Frame): Uniforms {
  return { originXy: doubleWords(x, y), originZ: doubleWords(z), exponent };
}
