// PLY and PCD have no place for a CRS, so its records go into the comments of their headers.
import type { CloudMeta } from "../cloud-types.js";
import { crsFactsOf, crsRecord, crsRecordsOf, withCrsRecords } from "./records.js";

const COMMENT = "vicinal crs";
/** Open3D fails on a line of over 1,024 characters, and a byte may take three. */
const BYTES_A_LINE = 300;

/** Printable ASCII stays, so that a WKT can be read in the header. */
function escaped(byte: number): string {
  const character = String.fromCharCode(byte);
  return /[ -$&-~]/.test(character) ? character : `%${byte.toString(16).padStart(2, "0")}`;
}

/** Each line has the number of its record, and then some of its bytes between bars. */
export function crsLines(meta: Partial<CloudMeta>, opening: string): string[] {
  return crsRecordsOf(meta).flatMap(({ id, body }) =>
    Array.from({ length: Math.ceil(body.length / BYTES_A_LINE) }, (_, line) => {
      const bytes = body.subarray(line * BYTES_A_LINE, (line + 1) * BYTES_A_LINE);
      return `${opening} ${COMMENT} ${id} |${Array.from(bytes, escaped).join("")}|`;
    }),
  );
}

export function crsInLines(headerLines: readonly string[]): Partial<CloudMeta> {
  const texts = new Map<number, string>();
  const pattern = new RegExp(`^\\S+ ${COMMENT} (\\d+) \\|(.*)\\|$`);
  for (const line of headerLines) {
    const [, id, text] = pattern.exec(line) ?? [];
    if (id) texts.set(Number(id), (texts.get(Number(id)) ?? "") + text);
  }
  if (texts.size === 0) return {};
  const byteOf = (part: string): number =>
    part.length > 1 ? parseInt(part.slice(1), 16) : part.charCodeAt(0);
  const records = [...texts].map(([id, text]) =>
    crsRecord(id, Uint8Array.from(text.match(/%[\da-f]{2}|./g) ?? [], byteOf)),
  );
  return { ...crsFactsOf(records), las: withCrsRecords(undefined, records) };
}
