import { threads } from "#threads";
import { type KernelFunction, type Program, programOf } from "./control-block.js";
import { Heap } from "./heap.js";

/** A compiled kernel module, as the build embeds it. */
export interface KernelModule<Kernel extends string = string, Uniform extends string = string> {
  /** The binary as a zlib stream in base64. The compression halves its size in a bundle. */
  readonly base64: string;
  /** The offset of the one byte that differs between the builds for shared and unshared memory. */
  readonly memoryFlagsAt: number;
  /** This field is never set. It exists to carry the names of the kernels and uniforms as types. */
  readonly names?: [Kernel, Uniform];
}

export type Uniforms<Uniform extends string> = Partial<Record<Uniform, number | boolean>>;

/** An instance of a kernel module on the calling thread. */
export class Instance<Kernel extends string, Uniform extends string> {
  readonly program: Program;
  readonly kernels: Record<Kernel, KernelFunction>;

  constructor(instance: WebAssembly.Instance) {
    this.program = programOf(instance);
    this.kernels = instance.exports as Record<Kernel, KernelFunction>;
  }

  set(uniforms: Uniforms<Uniform>): void {
    for (const name in uniforms) {
      (this.program.exports[name] as WebAssembly.Global).value = Number(uniforms[name]);
    }
  }

  /** Returns a function that gives the uniforms their present values again. */
  save(): () => void {
    const { uniforms } = this.program;
    const values = uniforms.map(({ value }) => value);
    return () => uniforms.forEach((uniform, at) => (uniform.value = values[at]));
  }
}

/** A kernel module with a memory of its own. */
export interface Space<Kernel extends string = string, Uniform extends string = string> {
  readonly module: WebAssembly.Module;
  readonly heap: Heap;
  readonly forJobs: Instance<Kernel, Uniform>;
  /**
   * A second instance with its own uniforms, for synchronous calls that are made while a job waits.
   */
  readonly forSyncCalls: Instance<Kernel, Uniform>;
}

const UNSHARED_WITH_MAXIMUM = 1;

const compiled = new Map<KernelModule, WebAssembly.Module>();
const spaces = new Map<KernelModule, Space>();

async function createSpace(source: KernelModule): Promise<Space> {
  const heap = new Heap();
  if (!compiled.has(source)) {
    const text = atob(source.base64);
    const packed = new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
    const binary = await threads.inflate(packed);
    if (!heap.shared) binary[source.memoryFlagsAt] = UNSHARED_WITH_MAXIMUM;
    compiled.set(source, await WebAssembly.compile(binary));
  }
  const module = compiled.get(source)!;
  const instantiate = async (): Promise<Instance<string, string>> =>
    new Instance(await WebAssembly.instantiate(module, { env: { memory: heap.memory } }));
  return { module, heap, forJobs: await instantiate(), forSyncCalls: await instantiate() };
}

export async function spaceOf<Kernel extends string, Uniform extends string>(
  source: KernelModule<Kernel, Uniform>,
): Promise<Space<Kernel, Uniform>> {
  if (!spaces.has(source)) spaces.set(source, await createSpace(source));
  return spaces.get(source)!;
}

/**
 * A WebAssembly memory never shrinks, so an empty one is released by dropping all references to it.
 */
export function dropEmptySpaces(): void {
  for (const [source, { heap }] of spaces) if (heap.used === 0) spaces.delete(source);
}

export function bytesInUse(): number {
  return [...spaces.values()].reduce((bytes, { heap }) => bytes + heap.used, 0);
}
