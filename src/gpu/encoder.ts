import type { VicinalError } from "../core/errors.js";
import { BINDING_ALIGNMENT, type Slice, USAGE } from "./buffers.js";
import type { CompiledPass } from "./compiled-passes.js";
import type { Submissions } from "./submissions.js";
import type { PassTimer } from "./timer.js";
import type { Binding } from "./shader.js";

export type Uniforms = Readonly<Record<string, number | boolean | readonly (number | boolean)[]>>;

/** A pass's buffers and uniform structs, by their names in the shader. Spare ones are ignored. */
export type Arguments = Readonly<Record<string, Slice | Uniforms | undefined>>;

interface Dispatch {
  readonly compiledPass: CompiledPass;
  readonly groups: number;
  readonly args: Arguments;
  /** One more argument. It is kept apart so that `args` need not be copied to add it. */
  readonly items?: Uniforms;
}

export type Command =
  | Dispatch
  | { readonly from: Slice; readonly to: Slice }
  | { readonly words: Uint32Array; readonly to: Slice }
  | { readonly clear: Slice };

/**
 * WebGPU runs nothing for more workgroups than this along one dimension, so a larger dispatch is
 * folded into two. `groupIndex` in WGSL unfolds it.
 */
const MOST_GROUPS = 65_535;
const FOLDED_ROW = 32_768;

const UNIFORM_SLOTS = 1024;
const MOST_UNIFORMS_PER_PASS = 12;
const SLOT_WORDS = BINDING_ALIGNMENT / 4;
const MOST_BIND_GROUPS = 2048;
/**
 * A command's `words` are uploaded with the uniforms up to this size, and so need no submission of
 * their own.
 */
export const MOST_INLINE_BYTES = MOST_UNIFORMS_PER_PASS * BINDING_ALIGNMENT;

/** Turns commands into submissions. A repeated call creates no bind group, and writes no uniform unless it has `words`. */
export class Encoder {
  private readonly uniforms: GPUBuffer;
  private readonly words = new Uint32Array(UNIFORM_SLOTS * SLOT_WORDS);
  private readonly float = new Float32Array(1);
  private readonly floatBits = new Uint32Array(this.float.buffer);
  private readonly bindGroups = new Map<string, GPUBindGroup>();
  private readonly bufferIds = new WeakMap<GPUBuffer, number>();
  private bufferCount = 0;
  private slot = 0;
  private changed = false;

  constructor(
    private readonly device: GPUDevice,
    private readonly submissions: Submissions,
  ) {
    const usage = USAGE.UNIFORM | USAGE.COPY_DST | USAGE.COPY_SRC;
    this.uniforms = device.createBuffer({ size: this.words.byteLength, usage });
  }

  beginCall(): void {
    this.slot = 0;
  }

  /** Cached bind groups keep their buffers alive. */
  dropBindGroups(): void {
    this.bindGroups.clear();
  }

  /** `checks` gets the errors of the submissions that are made later. */
  submit(
    commands: readonly Command[],
    timer: PassTimer | undefined,
    checks: Promise<VicinalError | undefined>[],
  ): void {
    for (let next = 0; next < commands.length;) {
      if (this.isFull()) {
        // Commands that still wait would see the uniforms that now replace theirs.
        this.submissions.sendNow();
        this.slot = 0;
      }
      const firstSlot = this.slot;
      const encoder = this.device.createCommandEncoder();
      let pass: GPUComputePassEncoder | undefined;
      for (; next < commands.length && !this.isFull(); next++) {
        const command = commands[next];
        if (timer || !("compiledPass" in command)) pass = void pass?.end();
        if ("compiledPass" in command) {
          const { compiledPass, groups } = command;
          pass ??= encoder.beginComputePass(timer?.describePass(compiledPass.name));
          pass.setPipeline(compiledPass.pipeline!);
          pass.setBindGroup(0, this.bindGroup(command));
          if (groups <= MOST_GROUPS) pass.dispatchWorkgroups(groups);
          else pass.dispatchWorkgroups(FOLDED_ROW, Math.ceil(groups / FOLDED_ROW));
        } else if ("clear" in command) {
          encoder.clearBuffer(command.clear.buffer, command.clear.offset, command.clear.size);
        } else {
          const { to } = command;
          const from = "from" in command ? command.from : this.packWords(command.words);
          encoder.copyBufferToBuffer(from.buffer, from.offset, to.buffer, to.offset, from.size);
        }
      }
      pass?.end();
      this.sendUniforms(firstSlot);
      const check = this.submissions.add(encoder.finish());
      if (check) checks.push(check);
    }
  }

  destroy(): void {
    this.dropBindGroups();
    this.uniforms.destroy();
  }

  private isFull(): boolean {
    return this.slot > UNIFORM_SLOTS - MOST_UNIFORMS_PER_PASS;
  }

  private sendUniforms(firstSlot: number): void {
    if (!this.changed) return;
    this.changed = false;
    const used = this.words.subarray(firstSlot * SLOT_WORDS, this.slot * SLOT_WORDS);
    this.device.queue.writeBuffer(this.uniforms, used.byteOffset, used);
  }

  private packWords(words: Uint32Array): Slice {
    const base = this.slot * SLOT_WORDS;
    this.slot += Math.ceil(words.length / SLOT_WORDS);
    this.words.set(words, base);
    this.changed = true;
    return { buffer: this.uniforms, offset: 4 * base, size: words.byteLength };
  }

  private packUniforms({ fields }: Binding, values: Uniforms): Slice {
    const base = this.slot++ * SLOT_WORDS;
    for (const { name, type, offset, length } of fields) {
      const value = values[name];
      if (value === undefined) throw new Error(`the uniform ${name} was not given`);
      for (let lane = 0; lane < length; lane++) {
        const number = Number(typeof value === "object" ? value[lane] : value);
        this.float[0] = number;
        const word = type === "f32" ? this.floatBits[0] : number >>> 0;
        this.changed ||= this.words[base + offset + lane] !== word;
        this.words[base + offset + lane] = word;
      }
    }
    return { buffer: this.uniforms, offset: 4 * base, size: BINDING_ALIGNMENT };
  }

  private bindGroup({ compiledPass, args, items }: Dispatch): GPUBindGroup {
    let key = `${compiledPass.id}`;
    const slices = compiledPass.bindings.map((binding) => {
      const given = (binding.name === "items" && items) || args[binding.name];
      if (!given) throw new Error(`${compiledPass.name} was not given ${binding.name}`);
      const slice =
        binding.type === "uniform"
          ? this.packUniforms(binding, given as Uniforms)
          : (given as Slice);
      if (!this.bufferIds.has(slice.buffer)) this.bufferIds.set(slice.buffer, this.bufferCount++);
      key += ` ${this.bufferIds.get(slice.buffer)},${slice.offset},${slice.size}`;
      return slice;
    });
    let group = this.bindGroups.get(key);
    if (!group) {
      if (this.bindGroups.size >= MOST_BIND_GROUPS) this.dropBindGroups();
      const entries = slices.map((resource, binding) => ({ binding, resource }));
      group = this.device.createBindGroup({ layout: compiledPass.layout, entries });
      this.bindGroups.set(key, group);
    }
    return group;
  }
}
