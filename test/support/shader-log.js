// Keeps the text of each shader that a test compiles in the folder VICINAL_SHADERS, for `test/naga`.
import { createHash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";

export async function logShaders(adapter, folder) {
  const device = await adapter.requestDevice();
  const prototype = Object.getPrototypeOf(device);
  const { createShaderModule } = prototype;
  prototype.createShaderModule = function (descriptor) {
    const { label, code } = descriptor;
    const digest = createHash("sha256").update(code).digest("hex").slice(0, 16);
    writeFileSync(join(folder, `${label}.${digest}.wgsl`), code);
    return createShaderModule.call(this, descriptor);
  };
  device.destroy();
}
