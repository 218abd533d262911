// Puts a copy of the glTF library into the package, without its class for Node's file system.
// A bundler for the browser stops at that class's imports, even in a program that never uses it.
import { build } from "esbuild";
import { GLTF_BUNDLE, noticesFor } from "./notices.js";

export async function bundleGltf() {
  await build({
    entryPoints: ["src/io/codecs/gltf.ts"],
    outfile: GLTF_BUNDLE,
    bundle: true,
    format: "esm",
    target: "es2022",
    // Only the unused class imports these, so they are not in the output.
    external: ["node:*"],
    banner: { js: `/*!\n${noticesFor([GLTF_BUNDLE])}*/` },
    logLevel: "warning",
  });
}
