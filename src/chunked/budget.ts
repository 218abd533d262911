// Shares the memory budget among the submitter and its workers.
import { showBytes, tooLarge } from "../core/errors.js";
import { type Machine, mostWorkers } from "./options.js";

/** A process before it has a task: Node, the engine, and garbage that is not yet collected. */
const PROCESS_BYTES = { cpu: 150e6, gpu: 500e6 };
const SUBMITTER_BYTES = 120e6;

/** Of a budget too small for the processes themselves, this part still goes to the data. */
const LEAST_DATA_SHARE = 0.25;

/** What each of this many workers may use for its task. */
export function taskRoom({ memory, backend }: Machine, workers: number): number {
  const room = (memory - SUBMITTER_BYTES) / workers - PROCESS_BYTES[backend];
  return workers === 1 ? Math.max(room, LEAST_DATA_SHARE * memory) : room;
}

export function workersFor(machine: Machine, taskBytes: number): number {
  let workers = mostWorkers(machine);
  while (workers > 1 && taskRoom(machine, workers) < taskBytes) workers--;
  return workers;
}

/** What the submitter may use while the workers keep their memory. */
export function spareRoom(machine: Machine, taskBytes: number): number {
  const workers = workersFor(machine, taskBytes);
  return workers * (taskRoom(machine, workers) - taskBytes);
}

export function checkRoom(what: string, bytes: number, room: number, wayOut: string): void {
  if (bytes <= room) return;
  throw tooLarge(
    (name) =>
      `${what} needs ${showBytes(bytes)}, and the memory budget leaves ${showBytes(room)} for it: ` +
      `raise ${name("memory")}${wayOut && `, or ${wayOut}`}`,
  );
}
