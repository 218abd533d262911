// Puts the results of many files together: their tables into one, and all into a ZIP file.
import { mergedTable } from "#internal/pipeline/shared-table.js";

const LINE_FEED = 10;

/** A ZIP file without the extension for 64 bits holds no more. The headers need some of the room. */
const [MOST_ZIP_BYTES, MOST_ZIP_FILES] = [4e9, 65_535];

export async function joinTables(name: string, tables: Blob[]): Promise<Blob> {
  const parts = [];
  for (const table of tables) {
    const bytes = new Uint8Array(await table.arrayBuffer());
    const body = bytes.indexOf(LINE_FEED) + 1;
    const header = new TextDecoder().decode(bytes.subarray(0, body));
    parts.push({ header, bytes: bytes.subarray(body) });
  }
  const headers = [...new Set(parts.map(({ header }) => header))];
  return new Blob([...(await mergedTable(name, headers, parts))] as BlobPart[]);
}

/** The large results are compressed already, so the files are only stored. */
export async function zipFiles(files: Map<string, Blob>): Promise<Blob> {
  const bytes = [...files.values()].reduce((sum, { size }) => sum + size, 0);
  if (bytes > MOST_ZIP_BYTES || files.size > MOST_ZIP_FILES) {
    throw new Error(
      "a ZIP file holds at most 4 GB and 65,535 files: download the pipeline, and give it to vicinal run",
    );
  }
  const { Zip, ZipPassThrough } = await import("fflate");
  const parts: Blob[] = [];
  const zip = new Zip((error, part) => {
    if (error) throw error;
    parts.push(new Blob([part]));
  });
  for (const [name, contents] of files) {
    const entry = new ZipPassThrough(name);
    zip.add(entry);
    entry.push(new Uint8Array(await contents.arrayBuffer()), true);
  }
  zip.end();
  return new Blob(parts);
}
