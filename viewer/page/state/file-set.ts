// Several files that share the settings, of which one is on show.
import { computed, signal } from "@preact/signals-core";
import type { ChosenFiles } from "../../protocol.js";
import { file, open, source, unread } from "./file.js";

export interface FileSet {
  /** Starts the names of the table and the ZIP file. */
  name: string;
  members: ChosenFiles[];
}

const sets = new WeakMap<ChosenFiles, FileSet>();

export const fileSet = computed(() => source.value && sets.get(source.value));

/** What the user has opened: a set, or one file. */
export const subject = computed(() => fileSet.value ?? source.value);

/** Images that may be separate, the time points of a series, or the slices of a volume, until the user says. */
export const undecided = signal<{ set: FileSet; together: ChosenFiles }>();

/** Shows the first file that opens, or that asks how it is to be read. */
export async function openSet(set: FileSet): Promise<void> {
  for (const member of set.members) sets.set(member, set);
  for (const member of set.members) {
    await open(member);
    const failed = unread.peek();
    if (failed?.source !== member || failed.refusal.isAboutReading) return;
  }
}

export function showMember(member: ChosenFiles): Promise<void> {
  return open(member, file.peek()!.facts.reading);
}
