// What the commands share that take folders of tiles.
import { misuse } from "../../pipeline/errors.js";
import { TILE_WRITING } from "../../pipeline/steps/write.js";
import type { Chain } from "../chain.js";
import { flagOf } from "../flags.js";
import { SCALE_FLAGS } from "../run-flags.js";
import { CLOUD_INPUTS } from "./flags.js";

export const CLOUDS_OR_TILES = {
  "<clouds...>": `${CLOUD_INPUTS["<clouds...>"]}, or folders of LAS or LAZ tiles`,
};

export const TILES_HEADING = "Beyond memory, for tiles";
export const TILE_FLAGS = {
  ...SCALE_FLAGS,
  tileFormat: flagOf(TILE_WRITING.tileFormat, {
    help: "The format of the tiles that are written. The default is las, whatever the input's.",
  }),
};

/** The format in which tiles are written, if the inputs are folders of tiles. They are all or none. */
export function tileFormatFor(
  inputs: readonly string[],
  { given: { tileFormat }, paths }: Chain,
): unknown {
  const isFolder = (path: string): boolean => paths.isFolder(path);
  const [folder, other] = [inputs.find(isFolder), inputs.find((input) => !isFolder(input))];
  if (folder === undefined && tileFormat)
    throw misuse("--tile-format is for a folder of tiles: name a file's format by its ending");
  if (folder && other)
    throw misuse(`${other} does not go with ${folder}, a folder of tiles: leave it out`);
  return folder === undefined ? undefined : (tileFormat ?? "las");
}
