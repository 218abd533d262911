import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

const ALGORITHMS = ["label", "distance", "octree"];

/** The folders of `src/`, each with the folders that it may import from. */
const LAYERS = {
  core: [],
  cpu: ["core"],
  gpu: ["core"],
  ...Object.fromEntries(ALGORITHMS.map((name) => [name, ["core", "cpu", "gpu"]])),
  engine: ["core", "cpu", "gpu", ...ALGORITHMS],
  io: ["core"],
  node: ["core", "io"],
  chunked: ["core", "cpu", "gpu", ...ALGORITHMS, "engine", "io", "node"],
  cli: [],
};

const NODE_ONLY = ["node", "chunked", "cli"];

function layerRules(folder, allowed, files, mayUseNode) {
  const forbidden = Object.keys(LAYERS).filter(
    (name) => name !== folder && !allowed.includes(name),
  );
  const patterns = [
    {
      regex: `^(\\.\\./)+(${forbidden.join("|")})/`,
      message: `${folder}/ may import only from: ${allowed.join(", ") || "itself and entry points"}.`,
    },
  ];
  if (!mayUseNode) {
    patterns.push({ regex: "^(node:|webgpu$)", message: "Only *.node.ts files may need Node." });
  }
  return { files: [files], rules: { "no-restricted-imports": ["error", { patterns }] } };
}

export default typescript.config(
  { ignores: ["dist", "**/*.generated.ts", ".*/"] },
  js.configs.recommended,
  typescript.configs.recommended,
  { languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  {
    files: ["**/*.ts"],
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
    },
  },
  // The host sets a kernel's exported variables.
  { files: ["src/*/kernels/{uniforms,pack}.ts"], rules: { "prefer-const": "off" } },
  {
    files: ["test/**", "bench/**"],
    languageOptions: { globals: { GPUBufferUsage: "readonly", GPUMapMode: "readonly" } },
  },
  Object.entries(LAYERS).flatMap(([folder, allowed]) => [
    layerRules(folder, allowed, `src/${folder}/**`, NODE_ONLY.includes(folder)),
    layerRules(folder, allowed, `src/${folder}/**/*.node.ts`, true),
  ]),
);
