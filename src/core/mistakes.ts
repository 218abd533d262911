// What people pass in place of a grid or a cloud, and what to tell them.
import { invalid, show, type VicinalError } from "./errors.js";

/** By a member that gives the mistake away. */
const WAYS_OUT = {
  then: "await it",
  dtype: "pass a handle to the GPU engine that made it, or download it",
  toBytes: "pass the tree's points",
  labels: "pass its labels",
  width: "fromImageData makes a grid of a picture",
};

export function mistaken(name: string, wanted: string, value: unknown): VicinalError {
  const wayOut =
    typeof value === "string"
      ? "read a file first, with vicinal/node or vicinal/io"
      : Object.entries(WAYS_OUT).find(([member]) => member in Object(value))?.[1];
  return invalid(`${name} must be ${wanted}, but is ${show(value)}${wayOut ? `: ${wayOut}` : ""}`);
}
