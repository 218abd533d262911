// What a crew can do. Each chore is a function of plain data.
import { codecs } from "#codecs";
import { rangeOf } from "../../core/value-range.js";
import { unpackBatch } from "../formats/tiff/samples.js";
import { copyValues } from "./conversion.js";

const { deflate, deflateBlock } = codecs;

export const chores = { unpackBatch, rangeOf, copyValues, deflate, deflateBlock: deflateBlock! };
