// The second scan, or the mesh, that the cloud on show is compared with.
import { signal } from "@preact/signals-core";
import type { SecondFile } from "../../protocol.js";
import { cloud } from "./file.js";
import { answerTo } from "./work.js";

/** It stays for the next cloud, since one model serves for many scans. */
export const secondFile = signal<SecondFile>();

let opened = 0;

/** What the cloud's worker has found the file to be. */
export const second = answerTo(
  () => cloud.value && secondFile.value && { open: cloud.value, chosen: secondFile.value },
  async ({ open, chosen }) => {
    try {
      const isMesh = await open.ask((session) => session.compareWith(chosen));
      return isMesh === undefined ? undefined : { path: chosen.path, isMesh, opened: ++opened };
    } catch (error) {
      if (secondFile.peek() === chosen) secondFile.value = undefined;
      throw error;
    }
  },
);
