// Compiles each `kernels/index.ts` of `src/` from AssemblyScript into a `kernels.generated.ts` beside
// its folder, and the scripts of threads into strings, so that nothing is fetched at run time.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, relative, resolve, sep } from "node:path";
import { deflateSync } from "node:zlib";
import { noticesFor } from "./notices.js";

const FLAGS = [
  ...["-O3", "--noAssert", "--runtime", "stub", "--enable", "simd,threads", "--use", "abort="],
  // 201 warns of code that would not port to 64-bit addresses.
  ...["--disableWarning", "201"],
  ...["--importMemory", "--noExportMemory", "--sharedMemory"],
  ...["--initialMemory", "1", "--maximumMemory", "65536"],
];

/** The import of `env.memory`, up to its flags, which say "shared, with a maximum". */
const MEMORY_IMPORT = Buffer.from("\x03env\x06memory\x02\x03", "latin1");

/** These kernels are instantiated synchronously, so they are embedded without compression. */
const UNCOMPRESSED = [join("src", "io", "printing", "kernels")];

const filesIn = (folder) => readdirSync(folder).map((file) => join(folder, file));

/** A folder of kernels, and those that it imports from. */
function foldersOf(folder) {
  const text = filesIn(folder).map((file) => readFileSync(file, "utf8"));
  const imported = [...text.join().matchAll(/"(\.\.[\w./]+\/kernels)\//g)];
  return [...new Set([folder, ...imported.map(([, path]) => join(folder, path))])];
}

/** Writes `await generate()` to `target`, unless it was made from the same sources before. */
async function cached(target, sources, generate) {
  const hash = createHash("sha256");
  for (const source of ["scripts/compile-kernels.js", ...sources])
    hash.update(readFileSync(source));
  const stamp = `// ${hash.digest("hex")}\n`;
  if (existsSync(target) && readFileSync(target, "utf8").startsWith(stamp)) return;
  writeFileSync(target, stamp + (await generate()));
}

async function compile(entry) {
  const { default: asc } = await import("assemblyscript/asc");
  const { rotateLoops } = await import("./rotate-loops.js");
  // TypeScript's tools refuse decorators on functions, so the source has them as comments.
  const read = (path) =>
    rotateLoops(path, readFileSync(path, "utf8")).replaceAll("// @inline", "@inline");
  let binary;
  const { error, stderr } = await asc.main([entry, "--outFile", "kernels", ...FLAGS], {
    readFile: (path) => (existsSync(path) ? read(path) : null),
    writeFile: (_, contents) => void (binary = Buffer.from(contents)),
  });
  if (error) throw new Error(`${entry} does not compile:\n${stderr}`);
  return binary;
}

function moduleSource(folder, binary) {
  const space = relative(dirname(folder), "src/cpu/space.js").replaceAll(sep, "/");
  const exported = WebAssembly.Module.exports(new WebAssembly.Module(binary));
  const namesOf = (wanted) =>
    exported
      .filter(({ kind }) => kind === wanted)
      .map(({ name }) => `"${name}"`)
      .join(" | ");
  const memoryFlagsAt = binary.indexOf(MEMORY_IMPORT) + MEMORY_IMPORT.length - 1;
  if (UNCOMPRESSED.includes(folder)) {
    return `export type Kernel = ${namesOf("function")};
export const memoryFlagsAt: number = ${memoryFlagsAt};
export const binary: string = "${binary.toString("base64")}";
`;
  }
  return `import type { KernelModule } from "${space}";
export type Kernel = ${namesOf("function")};
export type Uniform = ${namesOf("global")};
export const kernels: KernelModule<Kernel, Uniform> = {
  memoryFlagsAt: ${memoryFlagsAt},
  base64: "${deflateSync(binary, { level: 9 }).toString("base64")}",
};
`;
}

/** A module that holds a thread's whole script as the string `name`. */
async function scriptSource(name, entry, options) {
  const { build } = await import("esbuild");
  const { outputFiles, metafile } = await build({
    entryPoints: [entry],
    bundle: true,
    minify: true,
    write: false,
    metafile: true,
    ...options,
  });
  const notices = noticesFor(Object.keys(metafile.inputs)).replace(/^(?=.)/gm, "// ");
  return `export const ${name}: string = ${JSON.stringify(outputFiles[0].text + notices + (notices && "\n"))};\n`;
}

/** `package.json` names the built files, which may not be there yet. */
const NODE_CODECS = {
  name: "codecs",
  setup: ({ onResolve }) =>
    onResolve({ filter: /^#codecs$/ }, () => ({ path: resolve("src/io/codecs/platform.node.ts") })),
};

const isWritten = (path) => /(?<!generated)\.ts$/.test(path);

export async function compileKernels() {
  const compiler = createRequire(import.meta.url).resolve("assemblyscript/package.json");
  for (const name of readdirSync("src", { recursive: true })) {
    const folder = join("src", name);
    if (!name.endsWith("kernels")) continue;
    if (!existsSync(join(folder, "index.ts"))) continue;
    const sources = [compiler, "scripts/rotate-loops.js", ...foldersOf(folder).flatMap(filesIn)];
    await cached(`${folder}.generated.ts`, sources, async () =>
      moduleSource(folder, await compile(join(folder, "index.ts"))),
    );
  }
  await cached(
    "src/cpu/worker.generated.ts",
    ["src/cpu/worker.ts", "src/cpu/control-block.ts", "src/core/gc-weight.ts"],
    () => scriptSource("workerScript", "src/cpu/worker.ts"),
  );
  for (const name of readdirSync("src", { recursive: true })) {
    if (!name.endsWith(".loop.ts")) continue;
    const path = join("src", name);
    const sources = [dirname(path), "src/core"].flatMap(filesIn).filter(isWritten);
    await cached(path.replace(/ts$/, "generated.ts"), ["package.json", ...sources], () =>
      scriptSource("script", path, {
        format: "iife",
        globalName: "own",
        banner: { js: "(() => {" },
        footer: { js: "return own.loop})()" },
      }),
    );
  }
  const taskFolders = [
    "src/core",
    "src/io",
    "src/io/binary",
    "src/io/grid",
    "src/io/cloud",
    "src/io/codecs",
    "src/io/printing",
    "src/io/printing/kernels",
    "src/io/pool",
    "src/io/formats/tiff",
  ];
  await cached(
    "src/io/pool/script.generated.ts",
    taskFolders.flatMap(filesIn).filter(isWritten),
    () =>
      scriptSource("poolScript", "src/io/pool/script.node.ts", {
        platform: "node",
        plugins: [NODE_CODECS],
      }),
  );
  const decoders = [
    ...taskFolders,
    "src/io/formats",
    "src/io/formats/dicom",
    "src/io/formats/png",
  ].flatMap(filesIn);
  await cached(
    "src/io/pool/decoders.generated.ts",
    ["package.json", ...decoders.filter(isWritten)],
    () =>
      scriptSource("decodersScript", "src/io/pool/decoders.ts", {
        platform: "node",
        mainFields: ["module", "main"],
        format: "iife",
        globalName: "library",
        // The JPEG decoder asks for it only to find a binary that it is handed.
        define: { "import.meta.url": '""' },
        plugins: [NODE_CODECS],
      }),
  );
}
