import { showBytes, VicinalError } from "../core/errors.js";

export function corrupt(fault: string): VicinalError {
  return new VicinalError("corrupt-file", `${fault}: copy or export the file again`);
}

export function unsupported(message: string): VicinalError {
  return new VicinalError("unsupported-format", message);
}

export function cutShort(needed: number, present: number): VicinalError {
  return corrupt(
    `the file is cut short, or its header is wrong: it needs ${needed} bytes ` +
      `(${showBytes(needed)}) and has ${present}`,
  );
}

/** A size or an offset from a header. */
export function checkCount(name: string, value: number | string | undefined): number {
  const count = value === "" ? NaN : Number(value);
  if (!Number.isInteger(count) || count < 0) {
    throw corrupt(`the header gives ${name} as ${String(value ?? "nothing").slice(0, 40)}`);
  }
  return count;
}

/** Puts the file's name before a refusal. Whatever else a decoder throws means a damaged file. */
export async function blameFile<T>(name: string | undefined, read: () => Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (cause) {
    const reason = cause instanceof Error ? cause.message : String(cause);
    const { code, message } =
      cause instanceof VicinalError ? cause : corrupt(`the file is damaged (${reason})`);
    throw new VicinalError(code, name ? `${name}: ${message}` : message, { cause });
  }
}
