// Specialises a shader for its constants, and finds its bindings and uniforms in its source.

/** One pass, as the build embeds it. */
export interface Shader {
  readonly name: string;
  /** A line `#include N` stands for `includes[N]`. */
  readonly code: string;
  readonly includes: readonly Shader[];
}

/** The shader's text with its includes in place, each where it is first named. */
export function expand(shader: Shader, seen = new Set<Shader>()): string {
  if (seen.has(shader)) return "";
  seen.add(shader);
  return shader.code.replace(/^#include (\d+)$/gm, (_, at) => expand(shader.includes[at], seen));
}

/** Each becomes a WGSL `const` (`u32` or `bool`) that `#if` and `#repeat` can use too. */
export type Constants = Readonly<Record<string, number | boolean>>;

export interface UniformField {
  readonly name: string;
  readonly type: "u32" | "i32" | "f32";
  /** In 32-bit words. */
  readonly offset: number;
  readonly length: number;
}

export interface Binding {
  readonly name: string;
  readonly type: GPUBufferBindingType;
  readonly fields: readonly UniformField[];
}

/** Keeps the lines that `#if NAME`, `#if !NAME`, `#else` and `#endif` select. */
function selectLines(code: string, constants: Constants): string {
  const open: boolean[] = [];
  const lines = code.split("\n").filter((line) => {
    const [, negated, name] = /^#if (!?)(\w+)$/.exec(line) ?? [];
    if (name) open.push(Boolean(constants[name]) !== Boolean(negated));
    else if (line === "#else") open.push(!open.pop());
    else if (line === "#endif") open.pop();
    else return open.every(Boolean);
    return false;
  });
  return lines.join("\n");
}

/** Unrolls `#repeat i COUNT` … `#endrepeat`: an array stays in registers only if `i` is constant. */
function unroll(code: string, constants: Constants): string {
  return code.replace(/^#repeat (\w+) (\w+)\n([^#]*)^#endrepeat$/gm, (_, index, count, body) =>
    Array.from(
      { length: Number(constants[count] ?? count) },
      (_, at) => `{ const ${index} = ${at}u;\n${body}}`,
    ).join("\n"),
  );
}

function fieldsOf(code: string, struct: string): UniformField[] {
  const body = new RegExp(`struct ${struct} \\{([^}]*)\\}`).exec(code)![1];
  let end = 0;
  return [...body.matchAll(/(\w+): (?:vec(\d))?([uif])/g)].map(([, name, lanes, kind]) => {
    const length = Number(lanes ?? 1);
    const alignment = length === 3 ? 4 : length;
    const offset = Math.ceil(end / alignment) * alignment;
    end = offset + length;
    return { name, type: `${kind}32` as UniformField["type"], offset, length };
  });
}

/** Plain WGSL, with the bindings numbered in the order of their declarations. */
export function specialise(
  expanded: string,
  constants: Constants,
): { code: string; bindings: Binding[] } {
  const selected = unroll(selectLines(expanded, constants), constants);
  const bindings: Binding[] = [];
  const bound = selected.replace(
    /^var<(uniform|storage)(, read_write)?> (\w+): (\w+)/gm,
    (declaration, space, writable, name, struct) => {
      const type = space === "uniform" ? "uniform" : writable ? "storage" : "read-only-storage";
      bindings.push({ name, type, fields: type === "uniform" ? fieldsOf(selected, struct) : [] });
      return `@group(0) @binding(${bindings.length - 1}) ${declaration}`;
    },
  );
  const prelude = Object.entries(constants).map(
    ([name, value]) => `const ${name} = ${value}${typeof value === "number" ? "u" : ""};\n`,
  );
  return { code: prelude.join("") + bound, bindings };
}
