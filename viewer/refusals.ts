// Brings the worker's errors to the page, and words them with the names of the page's controls.
import { transferHandlers } from "comlink";
import {
  deserializeError,
  isEngineFailure,
  type SerializedError,
  serializeError,
  VicinalError,
} from "vicinal";
import { nameOf, READING_CONTROLS } from "./job/controls.js";
import type { Refusal } from "./protocol.js";

const CHOOSE_COLUMNS = "choose which of the file's columns are x, y and z";
const CHOOSE_SERIES = "there are several series: choose one";

function refusalFor(error: Error): Refusal {
  if (!(error instanceof VicinalError)) return error;
  const { choices } = error;
  let isAboutReading = false;
  const message = error.wordedWith((option) => {
    isAboutReading ||= option in READING_CONTROLS || ["coordinates", "series"].includes(option);
    return nameOf(option);
  });
  const told = error.code === "device-lost" ? "the device was lost" : message;
  const asked = choices ? (error.option === "series" ? CHOOSE_SERIES : CHOOSE_COLUMNS) : told;
  return Object.assign(new Error(asked), {
    isAboutReading,
    isAboutEngine: isEngineFailure(error),
    choices,
    control: error.option,
  });
}

/** Comlink sends only an error's message. The page and the worker both call this, to pass the rest. */
export function sendRefusalsWhole(): void {
  transferHandlers.set("throw", {
    ...transferHandlers.get("throw")!,
    serialize: (thrown) => [serializeError((thrown as { value: unknown }).value), []],
    deserialize(serialized) {
      throw refusalFor(deserializeError(serialized as SerializedError));
    },
  });
}
