import { VicinalError } from "../core/errors.js";
import { watchErrors } from "./device.js";
import { type Binding, type Constants, expand, type Shader, specialise } from "./shader.js";

const COMPUTE_STAGE = 4;

/** One variant of a pass, with the WebGPU pipeline that it is compiled into. */
export interface CompiledPass {
  readonly id: number;
  readonly name: string;
  readonly bindings: readonly Binding[];
  readonly layout: GPUBindGroupLayout;
  /** Settles when `pipeline` or `failure` is set. */
  readonly ready: Promise<void>;
  pipeline?: GPUComputePipeline;
  failure?: Error;
}

interface Variants {
  readonly code: string;
  /** The constants that the shader mentions. Any others make no new variant. */
  readonly names: readonly string[];
  readonly compiledPasses: Map<string, CompiledPass>;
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
export class CompiledPasses {
  private readonly variants = new Map<Shader, Variants>();
  private count = 0;

  constructor(private readonly device: GPUDevice) {}

  get(shader: Shader, constants: Constants): CompiledPass {
    let variants = this.variants.get(shader);
    if (!variants) {
      const code = expand(shader);
      const names = [...new Set(code.match(/\b[A-Z][A-Z_0-9]+\b/g))].filter(
        (name) => !code.includes(`const ${name} `),
      );
      this.variants.set(shader, (variants = { code, names, compiledPasses: new Map() }));
    }
    let key = "";
    for (const name of variants.names) key += `${constants[name]},`;
    let compiledPass = variants.compiledPasses.get(key);
    if (!compiledPass) {
      const used = Object.entries(constants).filter(([name]) => variants.names.includes(name));
      variants.compiledPasses.set(
        key,
        (compiledPass = this.compile(shader.name, variants.code, Object.fromEntries(used))),
      );
    }
    return compiledPass;
  }

  private compile(name: string, expanded: string, constants: Constants): CompiledPass {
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
    const compiledPass: CompiledPass = {
      id: this.count++,
      name,
      bindings,
      layout,
      ready: Promise.all([compiling, fault])
        .then(([pipeline, error]) => {
          if (error?.code === "invalid-input") throw error;
          compiledPass.pipeline = pipeline;
        })
        .catch(
          async (error: Error) => void (compiledPass.failure = await failureOf(module, error)),
        ),
    };
    return compiledPass;
  }
}
