// What the header of a PLY file declares.
import type { DType } from "../../core/dtype.js";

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
