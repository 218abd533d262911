// The part of the command `compare` that takes a cloud.
import type { Chain } from "../chain.js";
import { readCloudInput, readOther, writeCloudOutput } from "./flags.js";

/** `path` names the other cloud, or a mesh. */
export function addComparison(chain: Chain, path: string): void {
  const { tolerance: given } = chain.given;
  const tolerance = typeof given === "number" ? [-given, given] : given;
  const other = readOther(readCloudInput(chain), path, "other");
  chain.add("compareClouds", { with: other, tolerance });
  writeCloudOutput(chain).writeFrom("preview", "preview");
}
