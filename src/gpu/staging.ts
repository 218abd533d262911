import { threads } from "#threads";
import { isShared } from "../core/shared.js";
import { roundUp, type Slice, subslice, USAGE } from "./buffers.js";
import { deviceLost } from "./device.js";
import type { Submissions } from "./submissions.js";

/** A ring of small mapped buffers moves data several times as fast as one large write or read. */
const RING_BYTES = 4 * 2 ** 20;
const RING_LENGTH = 3;
/** Mapped memory is slow to get and to give back, so a buffer has this size until a transfer needs more. */
const LEAST_RING_BYTES = 2 ** 18;

/** Sends a copy to the GPU after everything recorded so far. */
export type SubmitCopy = (from: Slice, to: Slice) => void;

class Ring {
  private readonly buffers: GPUBuffer[] = [];
  private readonly outgrown: GPUBuffer[] = [];

  constructor(
    private readonly device: GPUDevice,
    private readonly submissions: Submissions,
    private readonly mode: number,
    private readonly copyUsage: number,
  ) {}

  /** The buffer for the given piece of a transfer. */
  slice(piece: number, size: number): Slice {
    const place = piece % RING_LENGTH;
    let buffer = this.buffers[place];
    if (!buffer || buffer.size < size) {
      // A copy that is not yet submitted may still need the smaller one.
      if (buffer) this.outgrown.push(buffer);
      buffer = this.buffers[place] = this.device.createBuffer({
        size: size <= LEAST_RING_BYTES ? LEAST_RING_BYTES : RING_BYTES,
        usage: this.mode | this.copyUsage,
      });
    }
    return { buffer, offset: 0, size };
  }

  /** Waits until the GPU has finished with the slice, and calls `use` with its mapped bytes. */
  async lend({ buffer, size }: Slice, use?: (bytes: Uint8Array) => void): Promise<void> {
    const { sent } = this.submissions;
    if (sent) await sent;
    await buffer.mapAsync(this.mode, 0, size).catch((cause: unknown) => {
      throw deviceLost(cause);
    });
    try {
      use?.(new Uint8Array(buffer.getMappedRange(0, size)));
    } finally {
      buffer.unmap();
    }
  }

  destroy(): void {
    for (const buffer of [...this.buffers, ...this.outgrown]) buffer.destroy();
  }
}

/** Fills all of `target`. */
function copy(target: Uint8Array, source: Uint8Array): void {
  if (isShared(target) || isShared(source)) threads.copy(target, source);
  else target.set(source);
}

/**
 * Copies a piece of a download, which starts at the byte `at`, into the targets that it overlaps.
 */
function deal(piece: Uint8Array, at: number, targets: readonly Uint8Array[]): void {
  let start = -at;
  for (const target of targets) {
    const [from, to] = [Math.max(start, 0), Math.min(start + target.length, piece.length)];
    if (from < to) copy(target.subarray(from - start, to - start), piece.subarray(from, to));
    start += target.length;
  }
}

/**
 * Makes all transfers between host and GPU except those of uniforms and small tables. It never
 * calls `writeBuffer`, which crashes on shared memory.
 */
export class Staging {
  private readonly up: Ring;
  private readonly down: Ring;
  /** The pieces uploaded since the last wait. After a wait, the first buffer is free again. */
  private uploads = 0;

  constructor(device: GPUDevice, submissions: Submissions) {
    this.up = new Ring(device, submissions, USAGE.MAP_WRITE, USAGE.COPY_SRC);
    this.down = new Ring(device, submissions, USAGE.MAP_READ, USAGE.COPY_DST);
  }

  /** The bytes are padded with zeros to a multiple of 16, because shaders read whole vectors. */
  async upload(bytes: Uint8Array, target: Slice, submitCopy: SubmitCopy): Promise<void> {
    for (let at = 0; at < bytes.length; at += RING_BYTES) {
      const piece = bytes.subarray(at, at + RING_BYTES);
      const staged = this.up.slice(this.uploads++, roundUp(piece.length, 16));
      await this.up.lend(staged, (mapped) => {
        copy(mapped.subarray(0, piece.length), piece);
        mapped.fill(0, piece.length);
      });
      submitCopy(staged, subslice(target, at, staged.size));
    }
  }

  /** Fills the targets from consecutive bytes. */
  async download(source: Slice, targets: Uint8Array[], submitCopy: SubmitCopy): Promise<void> {
    const total = targets.reduce((sum, { length }) => sum + length, 0);
    const arriving: Promise<void>[] = [];
    try {
      for (let at = 0, piece = 0; at < total; at += RING_BYTES, piece++) {
        if (piece >= RING_LENGTH) await arriving[piece - RING_LENGTH];
        const length = Math.min(RING_BYTES, total - at);
        const staged = this.down.slice(piece, roundUp(length, 4));
        submitCopy(subslice(source, at, staged.size), staged);
        const arrival = this.down.lend(staged, (mapped) => deal(mapped, at, targets));
        arrival.catch(() => {}); // Each is awaited in its turn.
        arriving.push(arrival);
      }
    } finally {
      // An interrupted transfer must also leave the ring unmapped for the next one.
      await Promise.all(arriving);
    }
    this.uploads = 0;
  }

  /** Waits for the submission in which `submit` writes a word. Unlike `onSubmittedWorkDone`, it fails on a lost device. */
  async awaitWord(submit: (word: Slice) => void): Promise<void> {
    const word = this.down.slice(0, 4);
    submit(word);
    await this.down.lend(word);
    this.uploads = 0;
  }

  destroy(): void {
    this.up.destroy();
    this.down.destroy();
  }
}
