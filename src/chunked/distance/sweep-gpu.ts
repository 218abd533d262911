// Takes a pencil's lines to the GPU and back, a batch at a time.
import {
  Blocks,
  cellsIn,
  copyCells,
  growBlock,
  ORIGIN,
  packedView,
  withAxis,
} from "../../core/boxes.js";
import { allocate, dtypeOf } from "../../core/dtype.js";
import type { Pencil } from "../../distance/cpu/pencil.js";
import { transformLines } from "../../distance/gpu/lines.js";
import { GpuContext } from "../../gpu/context.js";
import type { Sweep } from "./sweep-work.js";

/**
 * This is enough to keep a GPU busy, and small compared with the memory that is reserved for its
 * process.
 */
const BATCH_CELLS = 2 ** 22;

/** A context lives as long as its device, which the engine owns. */
const contexts = new WeakMap<GPUDevice, GpuContext>();

export async function sweepOnGpu(
  device: GPUDevice,
  pencil: Pencil,
  { plan, whole, size, values }: Sweep,
): Promise<void> {
  if (!contexts.has(device)) contexts.set(device, new GpuContext(device, false));
  const { dtype, block, axis, length } = pencil.layout;
  const batches = new Blocks(size, growBlock(size, withAxis([1, 1, 1], axis, length), BATCH_CELLS));
  const squareRoom = allocate(dtype, cellsIn(batches.block));
  const valueRoom = values && allocate(dtypeOf(values), cellsIn(batches.block));
  for (let index = 0; index < batches.count; index++) {
    const { start, size: part } = batches.boxAt(batches.placeOf(index));
    const [squares, cells] = [
      squareRoom.subarray(0, cellsIn(part)),
      valueRoom?.subarray(0, cellsIn(part)),
    ];
    const move = (into: "batch" | "blocks"): void => {
      for (let at = 0, first = 0; first < length; at++, first += block[axis]) {
        const inBlock = packedView(pencil.squaresOf(at), block, start);
        const inBatch = packedView(squares, part, withAxis(ORIGIN, axis, first));
        const moved = withAxis(part, axis, Math.min(block[axis], length - first));
        if (into === "batch") copyCells(inBatch, inBlock, moved);
        else copyCells(inBlock, inBatch, moved);
      }
    };
    move("batch");
    if (values) copyCells(packedView(cells!, part), packedView(values, size, start), part);
    const batch = { size: part, axis, squares, values: cells };
    await transformLines(contexts.get(device)!, whole, plan, { kind: plan.kind }, batch);
    move("blocks");
  }
}
