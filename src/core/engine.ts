/// <reference lib="esnext.disposable" preserve="true" />
import type { DistanceCalls } from "./distance-calls.js";
import type { LabelCalls } from "./label-calls.js";
import type { PointCalls } from "./point-calls.js";

export interface CpuInfo {
  readonly backend: "cpu";
  readonly name: string;
  readonly threads: number;
}

export interface GpuInfo {
  readonly backend: "gpu";
  readonly name: string;
  /** The adapter runs on the CPU, as SwiftShader does: right, but slow. */
  readonly software: boolean;
  readonly features: readonly string[];
  readonly limits: {
    readonly maxBufferSize: number;
    readonly maxStorageBufferBindingSize: number;
    readonly maxComputeWorkgroupStorageSize: number;
    readonly maxComputeInvocationsPerWorkgroup: number;
    readonly maxComputeWorkgroupSizeX: number;
  };
}

export type EngineInfo = CpuInfo | GpuInfo;

/** Every operation, on one back end. All engines give the same answers. */
export interface Engine extends LabelCalls, DistanceCalls, PointCalls, Disposable {
  readonly info: EngineInfo;
  /** Frees the engine's threads and memory. Later calls are refused. */
  dispose(): void;
}

/** `Symbol.dispose`, under the name that compilers use for it where it is missing. */
export const DISPOSE: typeof Symbol.dispose = Symbol.dispose ?? Symbol.for("Symbol.dispose");
