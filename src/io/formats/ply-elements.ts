// What the header of a PLY file declares.
import { bytesOf, type DType } from "../../core/dtype.js";

export interface Property {
  name: string;
  dtype: DType;
  width: 1;
  /** A list has the type of its length here, and that of its items in `dtype`. */
  lengthType?: DType;
}

export interface Element {
  name: string;
  count: number;
  properties: Property[];
}

/** The usual record of a face: a byte for the list's length, and three indices of four bytes. */
export const TRIANGLE_BYTES = 13;

/** Whether so many bytes hold the element if each of its rows is such a record. */
export function mayBeTriangles({ name, count, properties }: Element, bytes: number): boolean {
  const [{ dtype, lengthType } = {} as Partial<Property>] = properties;
  const isUsual = properties.length === 1 && !!lengthType && bytesOf(lengthType) === 1;
  return name === "face" && isUsual && dtype!.endsWith("int32") && bytes === TRIANGLE_BYTES * count;
}
