import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";
import { imports } from "./scripts/lint-imports.js";

const RUNTIMES = ["src/core", "src/cpu", "src/gpu"];
const FAMILIES = [
  "src/label",
  "src/distance",
  "src/filter",
  "src/flood",
  "src/measure",
  "src/points",
  "src/contour",
  "src/skeleton",
  "src/boxes",
  "src/mesh",
];
const LIBRARY = [...RUNTIMES, ...FAMILIES, "src/ops", "src/engine"];
const BETWEEN_THREADS = [
  "job",
  "protocol.ts",
  "refusals.ts",
  "palettes.ts",
  "cloud-scene.ts",
  "samples.ts",
].map((name) => `viewer/${name}`);

/** Each folder, with those that it may import from. Any may import packages, `vicinal` among them. */
const LAYERS = {
  "src/core": [],
  "src/cpu": ["src/core"],
  "src/gpu": ["src/core"],
  ...Object.fromEntries(FAMILIES.map((family) => [family, RUNTIMES])),
  "src/contour": [...RUNTIMES, "src/label"],
  "src/skeleton": [...RUNTIMES, "src/distance", "src/flood"],
  "src/measure": [...RUNTIMES, "src/boxes"],
  "src/mesh": [...RUNTIMES, "src/boxes", "src/points"],
  "src/ops": [...RUNTIMES, ...FAMILIES],
  "src/engine": LIBRARY,
  "src/index.ts": LIBRARY,
  "src/io": ["src/core", "src/cpu"],
  "src/node": ["src/core", "src/io"],
  "src/pipeline": [...LIBRARY, "src/io", "src/node"],
  "src/presets": [...LIBRARY, "src/io", "src/pipeline"],
  "src/batch": [...LIBRARY, "src/io", "src/node", "src/pipeline"],
  "src/chunked": [...LIBRARY, "src/io", "src/node", "src/pipeline", "src/batch"],
  "src/batch/index.ts": [...LIBRARY, "src/node", "src/pipeline", "src/batch", "src/chunked"],
  "src/cli": [
    "src/batch",
    ...LIBRARY,
    "src/io",
    "src/node",
    "src/pipeline",
    "src/presets",
    "src/chunked",
  ],
  viewer: [],
  "viewer/job": ["viewer/protocol.ts"],
  "viewer/worker": BETWEEN_THREADS,
  // Of the worker it imports only types, or its code would be bundled into the page.
  "viewer/page": [...BETWEEN_THREADS, "viewer/worker"],
};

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
  // Kernels are AssemblyScript, whose types the TypeScript compiler does not know.
  {
    files: ["src/**/*.ts", "viewer/**/*.ts"],
    ignores: ["src/**/kernels/**"],
    extends: [typescript.configs.recommendedTypeCheckedOnly],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      // An operation is async even where it awaits nothing, so that bad input rejects its promise.
      "@typescript-eslint/require-await": "off",
      // Interfaces declare closures as methods, and messages show values of any type.
      "@typescript-eslint/unbound-method": "off",
      "@typescript-eslint/restrict-template-expressions": "off",
      // A signal's reason may be anything.
      "@typescript-eslint/prefer-promise-reject-errors": "off",
      // Object.fromEntries, JSON.parse and the arguments of a replacer are typed as any.
      ...Object.fromEntries(
        ["argument", "assignment", "call", "member-access", "return"].map((use) => [
          `@typescript-eslint/no-unsafe-${use}`,
          "off",
        ]),
      ),
    },
  },
  // The host sets a kernel's exported variables.
  { files: ["src/**/kernels/{uniforms,pack}.ts"], rules: { "prefer-const": "off" } },
  {
    files: ["test/**", "bench/**"],
    languageOptions: {
      globals: { GPUBufferUsage: "readonly", GPUMapMode: "readonly", GPUDevice: "readonly" },
    },
  },
  {
    files: ["src/**/*.ts", "viewer/**/*.ts"],
    plugins: { imports },
    rules: { "imports/layers": ["error", LAYERS], "imports/no-circles": "error" },
  },
  {
    files: ["src/**/*.ts", "viewer/**/*.ts"],
    ignores: ["src/{node,chunked,batch,cli}/**", "**/*.node.ts"],
    rules: {
      "no-restricted-imports": [
        "error",
        {
          patterns: [
            {
              regex: "^(node:|webgpu$|vicinal/(node|chunked)$)",
              message: "Only *.node.ts files may need Node.",
            },
          ],
        },
      ],
    },
  },
  {
    files: ["viewer/page/**"],
    rules: {
      "@typescript-eslint/no-restricted-imports": [
        "error",
        { patterns: [{ group: ["**/worker/**"], allowTypeImports: true }] },
      ],
    },
  },
);
