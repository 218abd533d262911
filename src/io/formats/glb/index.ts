import type { ByteSource } from "../../binary/source.js";
import type { CloudFile } from "../../cloud-types.js";

export { writeCloud } from "./write.js";

/** Only reading loads the glTF library. */
export async function readCloud(source: ByteSource): Promise<CloudFile> {
  return (await import("./read.js")).readCloud(source);
}
