// The types that labels can come in, and which of them a count needs.
import { choice, type Option } from "./declarations.js";
import { bytesOf } from "./dtype.js";
import { invalidOption } from "./errors.js";

const TYPES = ["uint8", "uint16", "uint32"] as const;

export type LabelType = (typeof TYPES)[number];
export type LabelTypeChoice = LabelType | "smallest";

export function labelTypeOption(): Option<LabelTypeChoice> {
  return choice("smallest", ...TYPES);
}

/** The type that the choice means for values in this range. One that cannot hold them is refused. */
export function labelTypeFor(choice: LabelTypeChoice, greatest: number, least = 0): LabelType {
  const fitting = TYPES.filter((type) => least === 0 && greatest < 256 ** bytesOf(type));
  const chosen = fitting.find((type) => choice === "smallest" || type === choice);
  if (chosen) return chosen;
  const wayOut = fitting.length > 0 ? `give ${fitting[0]}` : "leave it out";
  throw invalidOption("dtype", `${choice} cannot hold the value ${least || greatest}: ${wayOut}`);
}
