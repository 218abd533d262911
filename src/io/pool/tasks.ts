// The tasks that a codec pool can run. Each is a function of data that can be sent to a thread.
import { codecs } from "#codecs";
import { rangeOf } from "../../core/value-range.js";
import { scanRows } from "../binary/plain-rows.js";
import { unpackBatch } from "../formats/tiff/samples.js";
import { moveFields } from "../cloud/record-fields.js";
import { printPart } from "../printing/template.js";
import { copyValues } from "./conversion.js";

const { deflate, deflateBlock } = codecs;

export const poolTasks = {
  unpackBatch,
  moveFields,
  scanRows,
  printPart,
  rangeOf,
  copyValues,
  deflate,
  deflateBlock: deflateBlock!,
};
