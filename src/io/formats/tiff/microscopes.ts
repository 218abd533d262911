// Electron microscopes keep the size of a pixel in a text of their own, beside a resolution for print.
import { unitNamed, unitRatio } from "../../grid/geometry.js";
import type { Description } from "./description.js";
import { type Page, textAt } from "./pages.js";

function inNanometres(y: number, x: number, unit: string): Description | undefined {
  const steps = [y, x].map((step) =>
    Number((step * unitRatio(unitNamed(unit), "nm")).toPrecision(12)),
  );
  return steps.every((step) => step > 0) ? { steps: [NaN, ...steps], unit: "nm" } : undefined;
}

function describeFei(page: Page): Description | undefined {
  const text = textAt(page, "feiHelios") || textAt(page, "feiSfeg");
  const valueOf = (key: string): number => Number(RegExp(`^${key}=(\\S+)`, "m").exec(text)?.[1]);
  const pixel = inNanometres(valueOf("PixelHeight"), valueOf("PixelWidth"), "m");
  const bar = page.height - valueOf("ResolutionY");
  const note =
    bar > 0 && `the last ${bar} rows are the microscope's data bar, and count as pixels too`;
  return pixel && { ...pixel, notes: [note] };
}

function describeZeiss(page: Page): Description | undefined {
  const [, size, unit = ""] =
    /^Image Pixel Size = (\S+) (\S+)/m.exec(textAt(page, "zeissSem")) ?? [];
  return inNanometres(Number(size), Number(size), unit);
}

export function describeMicroscope(page: Page): Description | undefined {
  return describeFei(page) ?? describeZeiss(page);
}
