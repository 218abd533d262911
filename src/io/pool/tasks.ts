// The tasks that a codec pool can run. Each is a function of data that can be sent to a thread.
import { codecs } from "#codecs";
import { rangeOf } from "../../core/value-range.js";
import { unpackBatch } from "../formats/tiff/samples.js";
import { copyValues } from "./conversion.js";

const { deflate, deflateBlock } = codecs;

export const poolTasks = { unpackBatch, rangeOf, copyValues, deflate, deflateBlock: deflateBlock! };
