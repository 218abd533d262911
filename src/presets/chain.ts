// Puts a command's pipeline together, and remembers which flag stands for each option of each step.
import { type OptionNamer, VicinalError, type Wording } from "../core/errors.js";
import { STEPS, VERSION } from "../pipeline/check.js";
import { PipelineError, titleOf, worded } from "../pipeline/errors.js";
import { toJson } from "../pipeline/option-text.js";
import type { Flags } from "../pipeline/step.js";
import { flagFor, type Given } from "./flags.js";

interface Entry {
  readonly data: Record<string, unknown>;
  /** By option. The entry "step" is the flag that turned the step on. */
  readonly flags: Readonly<Record<string, string>>;
}

/** What a preset may ask about the paths that it is given. */
export interface Paths {
  isFolder(path: string): boolean;
  /** Gives the same text for two paths of one file. */
  resolve(path: string): string;
}

const PLAIN_NAMES: Paths = { isFolder: () => false, resolve: (path) => path };

export class Chain {
  /** The path of each flag that names an output. */
  readonly outputs = new Map<string, string>();
  private readonly entries: Entry[] = [];
  /** The step whose result the next one takes. */
  private current?: Entry;

  constructor(
    readonly given: Given,
    readonly paths = PLAIN_NAMES,
  ) {}

  add(step: string, options: object = {}, flags: Entry["flags"] = {}): this {
    const isApart = step !== "read" && this.current !== this.entries.at(-1);
    const of = isApart ? this.name(this.current!.data.step as string) : undefined;
    this.entries.push((this.current = { data: { step, of, ...options }, flags }));
    return this;
  }

  /** Adds a step with the options that these flags set. */
  addFrom(step: string, flags: Flags, more?: object, names?: Entry["flags"]): this {
    const declared = Object.entries(flags).map(([name, { sets = name }]) => [sets, name] as const);
    const own = declared.filter(([option]) => option in STEPS[step].options);
    const options = Object.fromEntries(own.map(([option, name]) => [option, this.given[name]]));
    return this.add(step, { ...options, ...more }, { ...Object.fromEntries(own), ...names });
  }

  /** The name of the current result. It gets this one, or one like it, unless it has one. */
  name(wish: string): string {
    let name = wish;
    for (let count = 2; this.entries.some(({ data }) => data.as === name); count++)
      name = `${wish}${count}`;
    return (this.current!.data.as ??= name) as string;
  }

  /** Adds a branch, after which the chain goes on from where it was. */
  aside<Result>(build: () => Result): Result {
    const { current } = this;
    const result = build();
    this.current = current;
    return result;
  }

  /** If the flag was given, writes the current result to its path, or else what `make` adds. */
  write(flag: string, make?: () => unknown, flags: Flags = {}, more?: object): this {
    const path = this.given[flag] as string | undefined;
    if (path === undefined) return this;
    this.outputs.set(flagFor(flag), path);
    const add = (): unknown => (
      make?.(),
      this.addFrom("write", flags, { path, ...more }, { path: flag, step: flag })
    );
    if (make) this.aside(add);
    else add();
    return this;
  }

  /** Writes what a step without options makes of the current result. */
  writeFrom(flag: string, step: string): this {
    return this.write(flag, () => this.add(step, {}, { step: flag }));
  }

  /**
   * Goes on with the steps of a second command. In place of its input, it takes what this chain writes
   * to the path `input`, or without one this chain's own input.
   */
  append(next: Chain, input?: string): this {
    const [{ data: read }, ...rest] = next.entries;
    this.current = this.entries.find(({ data }) => data.path === input)!;
    const own = read.as === undefined ? undefined : this.name("input");
    for (const { data, flags } of rest) {
      const { options: declared } = STEPS[data.step as string];
      const takesResult = (option: string): boolean =>
        option === "of" || ["grid", "cloud"].includes(declared[option]?.kind);
      const options = Object.entries(data)
        .filter(([, value]) => value !== undefined)
        .map(
          ([option, value]) =>
            [option, takesResult(option) && value === read.as ? own : value] as const,
        );
      this.add(data.step as string, Object.fromEntries(options), flags);
    }
    return this;
  }

  /** Puts a step behind the last one of these names. What took that one's result takes the new one's. */
  insertAfter(names: readonly string[], step: string, options: object): this {
    const at = this.entries.findLastIndex(({ data }) => names.includes(data.step as string));
    const { data } = this.entries[at];
    this.entries.splice(at + 1, 0, { data: { step, ...options, as: data.as }, flags: {} });
    delete data.as;
    return this;
  }

  /** A pipeline file, with a line for each step. */
  toText(): string {
    const lines = this.entries.map(({ data }) => `    ${toJson(data)}`);
    return `{\n  "version": ${VERSION},\n  "steps": [\n${lines.join(",\n")}\n  ]\n}\n`;
  }

  /** A message with flags in the place of steps and their options. */
  word(text: VicinalError | Wording, nameFlag: OptionNamer): string {
    const own =
      text instanceof PipelineError && text.step ? this.entries[text.step.number - 1].flags : {};
    const name = (option: string): string => {
      const entry = this.entries.find(
        ({ data }, at) => titleOf({ number: at + 1, name: data.step as string }) === option,
      );
      return entry
        ? nameFlag(entry.flags.step ?? (entry.data.step as string))
        : nameFlag(own[option] ?? option);
    };
    return worded(text instanceof PipelineError ? text.fault : text, name);
  }
}
