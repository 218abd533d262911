// Arrays of any size on the GPU, stored in pages that each fit one binding.
import { asBytes } from "../core/dtype.js";
import type { Triple } from "../core/grid.js";
import { roundUp, type Slice, subslice, USAGE } from "./buffers.js";
import type { GpuJob } from "./job.js";
import { downloadLarge } from "./runs.js";
import { moveBox } from "./shaders.generated.js";

export interface Paged {
  readonly pages: readonly Slice[];
  /** The size of every page but the last: a power of two where there are several. */
  readonly pageBytes: number;
}

/** A box of an array's cells, given in elements from the array's start. */
export interface Box {
  readonly size: Triple;
  readonly stride: Triple;
  readonly offset: number;
}

function splitPageBytes({ context }: GpuJob): number {
  return 2 ** Math.floor(Math.log2(context.bindingBytes));
}

function paginate(job: GpuJob, bytes: number, page: (at: number, size: number) => Slice): Paged {
  const total = roundUp(Math.max(bytes, 1), 16);
  const pageBytes = total <= job.context.bindingBytes ? total : splitPageBytes(job);
  const pages: Slice[] = [];
  for (let at = 0; at < total; at += pageBytes)
    pages.push(page(at, Math.min(pageBytes, total - at)));
  return { pages, pageBytes };
}

export function allocatePaged(job: GpuJob, bytes: number): Paged {
  return paginate(job, bytes, (_, size) => job.allocate(size));
}

export function scratchPaged(job: GpuJob, bytes: number): Paged {
  return paginate(job, bytes, (_, size) => job.scratch(size));
}

/**
 * Returns the first `bytes` of a buffer as pages. A caller's buffer may end before a multiple of
 * 16.
 */
export function pagesOf(job: GpuJob, buffer: GPUBuffer, bytes: number): Paged {
  return paginate(job, bytes, (offset, size) => ({
    buffer,
    offset,
    size: Math.min(size, buffer.size - offset),
  }));
}

export async function uploadPaged(job: GpuJob, data: ArrayBufferView, to: Paged): Promise<Paged> {
  const bytes = asBytes(data);
  for (const [index, page] of to.pages.entries()) {
    await job.upload(bytes.subarray(index * to.pageBytes, (index + 1) * to.pageBytes), page);
  }
  return to;
}

export async function downloadPaged(
  job: GpuJob,
  from: Paged,
  data: ArrayBufferView,
): Promise<void> {
  const bytes = asBytes(data);
  for (const [index, page] of from.pages.entries()) {
    // A caller's buffer may lack the usage for copies, but a shader can still read it.
    const copyable =
      page.buffer.usage & USAGE.COPY_SRC
        ? page
        : gatherBox(job, { pages: [page], pageBytes: page.size }, flatBox(0, page.size / 4), 4);
    await downloadLarge(
      job,
      copyable,
      bytes.subarray(index * from.pageBytes, (index + 1) * from.pageBytes),
    );
  }
}

/** Visits `length` elements in spans that lie inside one page of any array, whatever its type. */
export function forEachSpan(
  job: GpuJob,
  length: number,
  visit: (
    count: number,
    span: (array: Paged, elementBytes: number) => Slice,
    first: number,
  ) => void,
): void {
  const step = splitPageBytes(job) / 8;
  for (let first = 0; first < length; first += step) {
    const count = Math.min(step, length - first);
    visit(
      count,
      ({ pages, pageBytes }, elementBytes) => {
        const at = first * elementBytes;
        const size = roundUp(count * elementBytes, 16);
        return subslice(pages[Math.floor(at / pageBytes)], at % pageBytes, size);
      },
      first,
    );
  }
}

export function flatBox(first: number, count: number): Box {
  return { size: [1, 1, count], stride: [0, 0, 1], offset: first };
}

export function cellsOf({ size }: Pick<Box, "size">): number {
  return size[0] * size[1] * size[2];
}

function move(
  job: GpuJob,
  array: Paged,
  box: Box,
  elementBytes: number,
  packed: Slice,
  direction: "gather" | "scatter",
): void {
  const extent = box.size.map((cells, axis) => (cells - 1) * box.stride[axis]);
  const lowest = extent.reduce((index, step) => index + Math.min(step, 0), box.offset);
  const highest = extent.reduce((index, step) => index + Math.max(step, 0), box.offset);
  array.pages.forEach((page, index) => {
    const first = (index * array.pageBytes) / elementBytes;
    const pageLength = Math.floor(page.size / elementBytes);
    if (first > highest || first + pageLength <= lowest) return;
    const [source, destination] = direction === "gather" ? [page, packed] : [packed, page];
    const view = { ...box, offset: box.offset - first, pageLength };
    const constants = { CELL_BYTES: elementBytes, GATHER: direction === "gather" };
    job.forEach(moveBox, cellsOf(box), { source, destination, view }, constants);
  });
}

/** Copies a box into consecutive memory. */
export function gatherBox(
  job: GpuJob,
  array: Paged,
  box: Box,
  elementBytes: number,
  packed = job.scratch(cellsOf(box) * elementBytes),
): Slice {
  move(job, array, box, elementBytes, packed, "gather");
  return packed;
}

export function scatterBox(
  job: GpuJob,
  packed: Slice,
  array: Paged,
  box: Box,
  elementBytes: number,
): void {
  move(job, array, box, elementBytes, packed, "scatter");
}

/**
 * One part of several arrays of the same shape. If the part is the whole array, nothing is copied.
 */
export class Part {
  private readonly writes: (() => void)[] = [];

  constructor(
    private readonly job: GpuJob,
    private readonly box: Box,
    private readonly isWhole: boolean,
  ) {}

  read(array: Paged, elementBytes: number): Slice {
    return this.isWhole ? array.pages[0] : gatherBox(this.job, array, this.box, elementBytes);
  }

  /** Returns memory that `commit` copies to the array. */
  write(array: Paged, elementBytes: number): Slice {
    if (this.isWhole) return array.pages[0];
    const packed = this.job.scratch(cellsOf(this.box) * elementBytes);
    this.writes.push(() => scatterBox(this.job, packed, array, this.box, elementBytes));
    return packed;
  }

  /** Like `write`, but the memory starts with the array's current contents. */
  update(array: Paged, elementBytes: number): Slice {
    const packed = this.write(array, elementBytes);
    return this.isWhole ? packed : gatherBox(this.job, array, this.box, elementBytes, packed);
  }

  commit(): void {
    for (const write of this.writes) write();
  }
}
