// What Ctrl-C and its like do to a run.
import type { Files } from "../../pipeline/files.js";
import { EXIT } from "../failure.js";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];

/** Aborts on Ctrl-C. A second one ends the process at once. */
export function interruption(): { signal: AbortSignal; release: () => void } {
  const controller = new AbortController();
  const release = (): void => SIGNALS.forEach((name) => process.off(name, abort));
  const abort = (): void => (release(), controller.abort());
  for (const name of SIGNALS) process.on(name, abort);
  return { signal: controller.signal, release };
}

/**
 * From the first write on, a signal leads to an orderly exit, which removes the drafts. Before that its
 * default is better, because that also stops a computation that never yields.
 */
export function withOrderlyExit(files: Files): Files {
  const exit = (): never => process.exit(EXIT.interrupted);
  return {
    ...files,
    write(path, output) {
      for (const name of SIGNALS) process.off(name, exit).on(name, exit);
      return files.write(path, output);
    },
    together: (paths, work) =>
      files.together(paths, work).finally(() => SIGNALS.forEach((name) => process.off(name, exit))),
  };
}
