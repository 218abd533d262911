// A preset turns a command's flags into a pipeline. The command line and the page both use them.
import type { Flags } from "../pipeline/step.js";
import type { Chain } from "./chain.js";
import type { Given } from "./flags.js";

export interface Preset {
  readonly summary: string;
  readonly description: string;
  /** The help of each argument. The first is the input, or a list of inputs. */
  readonly arguments: Readonly<Record<string, string>>;
  /** By heading. */
  readonly flags: Readonly<Record<string, Flags>>;
  /** Tells the inputs from the other paths, where the first argument alone does not hold them. */
  sortPaths?(paths: string[], given: Given): [inputs: string[], others: string[]];
  build(chain: Chain, given: Given, inputs: string[], others: string[]): void | Promise<void>;
}

export const MANY_INPUTS = "With several inputs, {name} in a path stands for each input's name.";
