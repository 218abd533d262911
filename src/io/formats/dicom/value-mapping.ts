// What a frame's elements say that its stored values stand for.
import { corrupt } from "../../faults.js";
import type { DataSet } from "./elements.js";
import type { PixelLayout } from "./layout.js";

export interface ValueMapping {
  scale: number;
  intercept: number;
  /** A modality lookup table, which takes the place of the scale. It begins at the value `first`. */
  table?: { first: number; entries: Uint8Array | Uint16Array };
  /** The lowest and the highest stored value that is padding. */
  padding?: number[];
}

/** Some elements have the sign of the pixels, and are parsed without one. */
function withSign(word: number, { dtype }: PixelLayout): number {
  return dtype.startsWith("int") ? (word << 16) >> 16 : word;
}

function tableOf({ modalityTable }: DataSet, layout: PixelLayout): ValueMapping["table"] {
  const { tableDescriptor, tableData } = modalityTable?.[0] ?? {};
  if (!tableDescriptor || !tableData) return undefined;
  const count = tableDescriptor[0] || 2 ** 16;
  // Entries of 8 bits may lie two in a word.
  const isPacked = tableDescriptor[2] === 8 && tableData.length < count;
  const entries = isPacked ? new Uint8Array(tableData.buffer) : tableData;
  if (entries.length < count) throw corrupt("its modality lookup table is cut short");
  return { first: withSign(tableDescriptor[1], layout), entries: entries.subarray(0, count) };
}

function paddingOf(own: DataSet, layout: PixelLayout): number[] | undefined {
  if (layout.samples > 1 || layout.photometric === "PALETTE COLOR" || own.modality === "SEG")
    return undefined;
  const ends = layout.dtype.startsWith("float")
    ? [own.floatPadding, own.floatPaddingLimit, own.doublePadding, own.doublePaddingLimit].flatMap(
        (values) => values ?? [],
      )
    : [own.padding, own.paddingLimit].flatMap((values) =>
        values ? withSign(values[0], layout) : [],
      );
  return ends.length > 0 ? [Math.min(...ends), Math.max(...ends)] : undefined;
}

/** The file's mapping to real-world values, if it has exactly one and that is a straight line. */
export function realWorldLine({ realWorldMapping = [] }: DataSet): ValueMapping | undefined {
  const [{ realWorldSlope: [scale] = [NaN], realWorldIntercept: [intercept] = [0] } = {}] =
    realWorldMapping;
  const isLine = realWorldMapping.length === 1 && scale !== 0 && Number.isFinite(scale + intercept);
  return isLine ? { scale, intercept } : undefined;
}

export function mappingOf(own: DataSet, layout: PixelLayout): ValueMapping {
  const padding = paddingOf(own, layout);
  const line = realWorldLine(own);
  if (line) return { ...line, padding };
  const table = tableOf(own, layout);
  if (table) return { scale: 1, intercept: 0, table, padding };
  const numberIn = (values?: number[]): number =>
    values?.length === 1 && Number.isFinite(values[0]) ? values[0] : 0;
  const dose = numberIn(own.doseScale) || 1;
  const slope = numberIn(own.slope) || 1;
  // Some planning systems repeat the dose's scale as the slope, for viewers that know only that.
  const scale = Math.abs(slope / dose - 1) < 1e-5 ? dose : slope * dose;
  return { scale, intercept: numberIn(own.intercept) * (scale / slope), padding };
}
