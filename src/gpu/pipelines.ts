import { VicinalError } from "../core/errors.js";
import { watchErrors } from "./device.js";
import { type Binding, type Constants, expand, type Shader, specialise } from "./shader.js";

const COMPUTE_STAGE = 4;

export interface Pipeline {
  readonly id: number;
  readonly name: string;
  readonly bindings: readonly Binding[];
  readonly layout: GPUBindGroupLayout;
  /** Settles when `compiled` or `failure` is set. */
  readonly ready: Promise<void>;
  compiled?: GPUComputePipeline;
  failure?: Error;
}

interface Variants {
  readonly code: string;
  /** The constants that the shader mentions. Any others make no new variant. */
  readonly names: readonly string[];
  readonly pipelines: Map<string, Pipeline>;
}

async function failureOf(module: GPUShaderModule, cause: Error): Promise<VicinalError> {
  const { messages } = await module.getCompilationInfo();
  const { message } = messages.find(({ type }) => type === "error") ?? cause;
  return new VicinalError(
    "no-gpu",
    `this WebGPU cannot compile the pass ${module.label}, so use the CPU: ${message}`,
    { cause },
  );
}

/**
 * Compiles each variant of a pass when it is first needed. The variants of one call compile in
 * parallel.
 */
export class Pipelines {
  private readonly variants = new Map<Shader, Variants>();
  private count = 0;

  constructor(private readonly device: GPUDevice) {}

  get(shader: Shader, constants: Constants): Pipeline {
    let variants = this.variants.get(shader);
    if (!variants) {
      const code = expand(shader);
      const names = [...new Set(code.match(/\b[A-Z][A-Z_0-9]+\b/g))].filter(
        (name) => !code.includes(`const ${name} `),
      );
      this.variants.set(shader, (variants = { code, names, pipelines: new Map() }));
    }
    let key = "";
    for (const name of variants.names) key += `${constants[name]},`;
    let pipeline = variants.pipelines.get(key);
    if (!pipeline) {
      const used = Object.entries(constants).filter(([name]) => variants.names.includes(name));
      variants.pipelines.set(
        key,
        (pipeline = this.compile(shader.name, variants.code, Object.fromEntries(used))),
      );
    }
    return pipeline;
  }

  private compile(name: string, expanded: string, constants: Constants): Pipeline {
    const { device } = this;
    const { code, bindings } = specialise(expanded, constants);
    const layout = device.createBindGroupLayout({
      entries: bindings.map(({ type }, binding) => ({
        binding,
        visibility: COMPUTE_STAGE,
        buffer: { type },
      })),
    });
    // Outside an error scope, Dawn would print the module's errors, and Deno would not report them
    // at all.
    const [module, fault] = watchErrors(device, () =>
      device.createShaderModule({ label: name, code }),
    );
    const compiling = device.createComputePipelineAsync({
      label: name,
      layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
      compute: { module },
    });
    const pipeline: Pipeline = {
      id: this.count++,
      name,
      bindings,
      layout,
      ready: Promise.all([compiling, fault])
        .then(([compiled, error]) => {
          if (error?.code === "invalid-input") throw error;
          pipeline.compiled = compiled;
        })
        .catch(async (error: Error) => void (pipeline.failure = await failureOf(module, error))),
    };
    return pipeline;
  }
}
