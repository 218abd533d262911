// The command line that gives what the page shows.

export type Flags = Record<string, string | number | boolean | readonly string[] | undefined>;

/** For a POSIX shell. */
function quoted(word: string): string {
  return /^[\p{L}\d_.,/:+-]+$/u.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** A path that cannot be taken for a flag. */
export function asArgument(path: string): string {
  return path.startsWith("-") ? `./${path}` : path;
}

/** Flags that are `undefined` or `false` are left out. */
export function commandLine(command: string, path: string, flags: Flags): string {
  const words = Object.entries(flags).flatMap(([name, value]) => {
    if (value === undefined || value === false) return [];
    const flag = name.length === 1 ? `-${name}` : `--${name}`;
    return value === true ? [flag] : [flag, String(value)];
  });
  return ["vicinal", command, asArgument(path), ...words].map(quoted).join(" ");
}

/** A file's name without its folder and its extension. */
export function stemOf(path: string): string {
  const name = path.split(/[/\\]/).findLast(Boolean) ?? "";
  return name.replace(/(\.nii)?\.[^.]*$/i, "") || "result";
}
