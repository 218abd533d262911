// Lists the steps of pipelines, and the comments on the options that the operations declare. A step
// therefore needs only its own file, and no help text reaches a bundle of the library alone.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";

const STEP = /^export const (\w+) = define\w*Step\b/gm;
const DECLARATIONS = /^export const (\w+_OPTIONS) = \{\n([^]*?)^\};/gm;
const COMMENTED = /^ {2}\/\*\*([^]*?)\*\/\n {2}(\w+):/gm;

export function listSteps() {
  const [steps, imports, helps] = [[], [], []];
  const names = readdirSync("src", { recursive: true }).map((name) => name.replaceAll("\\", "/"));
  for (const name of names.filter((one) => /(?<!generated)\.ts$/.test(one)).sort()) {
    const [code, from] = [readFileSync(`src/${name}`, "utf8"), `"../${name.slice(0, -2)}js"`];
    for (const [, step] of code.matchAll(STEP)) steps.push(`export { ${step} } from ${from};`);
    for (const [, table, body] of code.matchAll(DECLARATIONS)) {
      const alias = `${table}_${imports.length}`;
      const entries = Array.from(body.matchAll(COMMENTED), ([, comment, option]) => {
        const help = comment.replace(/\n +\*/g, "").trim();
        return `  [${alias}.${option}, ${JSON.stringify(help)}],`;
      });
      if (entries.length > 0) imports.push(`import { ${table} as ${alias} } from ${from};`);
      helps.push(...entries);
    }
  }
  const help = [...imports, "export const HELP = new Map<object, string>([", ...helps, "]);"];
  writeFileSync("src/pipeline/steps.generated.ts", `${steps.join("\n")}\n`);
  writeFileSync("src/pipeline/help.generated.ts", `${help.join("\n")}\n`);
}
