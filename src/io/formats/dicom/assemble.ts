// Decodes the frames that the planes of a volume consist of, and lays them into one array.
import { acquirePool } from "#codec-pool";
import { allocate, type TypedArray } from "../../../core/dtype.js";
import { DECODING_EFFORT, doAll } from "../../pool/pool.js";
import { withImageFile } from "./images.js";
import { samplesInFrame } from "./layout.js";
import { readFrames } from "./pixels.js";
import type { DicomImage, Piece, Plane } from "./planes.js";
import { type FramesDecoder, framesDecoder } from "./syntaxes.js";

/** Copies the part of a frame that lies within the plane. */
function copyPiece(frame: TypedArray, { top, left }: Piece, plane: Plane, slice: TypedArray): void {
  const { rows, columns, samples } = plane.image.layout;
  const [first, end] = [Math.max(left, 0), Math.min(left + columns, plane.columns)];
  for (let y = Math.max(top, 0); y < Math.min(top + rows, plane.rows); y++) {
    const from = (y - top) * columns - left;
    const row = frame.subarray((from + first) * samples, (from + end) * samples);
    slice.set(row as never, (y * plane.columns + first) * samples);
  }
}

export async function assemblePlanes(planes: Plane[], threads?: number): Promise<TypedArray> {
  const [{ rows, columns, image }] = planes;
  const { dtype, samples } = image.layout;
  const size = rows * columns * samples;
  const data = allocate(dtype, planes.length * size);
  const sliceAt = (z: number): TypedArray => data.subarray(z * size, (z + 1) * size);
  const byImage = new Map<DicomImage, number[]>();
  planes.forEach(({ image }, z) => byImage.get(image)?.push(z) ?? byImage.set(image, [z]));
  const pool = acquirePool(DECODING_EFFORT * data.byteLength, threads);
  const decodeHere = framesDecoder();
  const decode: FramesDecoder = async (order) =>
    (await pool.decode?.("dicomFrame", order)) ?? decodeHere(order);
  const framesAtOnce = Math.ceil(pool.concurrency / byImage.size);

  /** A frame that is a whole plane is decoded in its place, and copied from there if it repeats. */
  async function readImage({ file, header, layout }: DicomImage, places: number[]): Promise<void> {
    const isWhole = layout.rows === rows && layout.columns === columns;
    const frames = new Map<number, TypedArray>();
    const copies: (() => void)[] = [];
    for (const z of places) {
      for (const piece of planes[z].pieces) {
        const isInPlace = isWhole && !frames.has(piece.frame);
        const frame = isInPlace
          ? sliceAt(z)
          : (frames.get(piece.frame) ?? allocate(dtype, samplesInFrame(layout)));
        frames.set(piece.frame, frame);
        if (!isInPlace) copies.push(() => copyPiece(frame, piece, planes[z], sliceAt(z)));
      }
    }
    const targets = [...frames].map(([frame, target]) => ({ frame, target }));
    await withImageFile(file, (source) =>
      readFrames(source, header, layout, targets, decode, framesAtOnce),
    );
    for (const copy of copies) copy();
  }

  const reads = [...byImage].map(
    ([image, places]) =>
      () =>
        readImage(image, places),
  );
  await doAll(reads, pool.concurrency).finally(pool.release);
  return data;
}
