// Shares the memory budget among the submitter and its workers.
import { showBytes, tooLarge } from "../core/errors.js";
import { type Machine, mostWorkers } from "./options.js";

/**
 * The memory that an idle process needs for Node, the engine, and garbage that is not yet
 * collected.
 */
const PROCESS_BYTES = { cpu: 150e6, gpu: 500e6 };
const SUBMITTER_BYTES = 120e6;

/**
 * This share of the budget goes to the data even if the budget is too small for the processes
 * themselves.
 */
const LEAST_DATA_SHARE = 0.25;

/** Returns the memory that each task may use when this many workers run at once. */
export function taskRoom({ memory, backend }: Machine, workers: number): number {
  const room = (memory - SUBMITTER_BYTES) / workers - PROCESS_BYTES[backend];
  return workers === 1 ? Math.max(room, LEAST_DATA_SHARE * memory) : room;
}

export function workersFor(machine: Machine, taskBytes: number): number {
  let workers = mostWorkers(machine);
  while (workers > 1 && taskRoom(machine, workers) < taskBytes) workers--;
  return workers;
}

/** Returns the memory that the submitter may use while the workers keep theirs. */
export function spareRoom(machine: Machine, taskBytes: number): number {
  const workers = workersFor(machine, taskBytes);
  return workers * (taskRoom(machine, workers) - taskBytes);
}

export function checkRoom(what: string, bytes: number, room: number, remedy: string): void {
  if (bytes <= room) return;
  throw tooLarge(
    (name) =>
      `${what} needs ${showBytes(bytes)}, and the memory budget leaves ${showBytes(room)} for it: ` +
      `raise ${name("memory")}${remedy && `, or ${remedy}`}`,
  );
}
