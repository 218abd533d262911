// Which columns of the table the page shows, and how.
import { capitalised } from "#internal/pipeline/text.js";
import { computed } from "@preact/signals-core";
import { partOf } from "../nouns.js";
import { table } from "../state/result.js";
import { showNumber, showPosition } from "../words.js";

export interface Column {
  name: string;
  title: string;
  show: (value: number) => string;
}

const SHAPES = {
  perimeter: "Perimeter",
  surface: "Surface",
  roundness: "Roundness",
  axis_major: "Major axis",
  axis_middle: "Middle axis",
  axis_minor: "Minor axis",
  inscribed_radius: "Inscribed radius",
  feret: "Feret",
  solidity: "Solidity",
  euler: "Euler",
  on_border: "On border",
};

export const columns = computed((): Column[] => {
  if (!table.value) return [];
  const { file, columns: names } = table.value;
  const { facts } = file;
  const isGrid = facts.kind === "grid";
  const sizes: Record<string, string> = { size: capitalised(`${partOf(facts)}s`) };
  if (isGrid && facts.spacing) {
    const [power, word] = facts.shape.length === 3 ? ["³", "Volume"] : ["²", "Area"];
    sizes.volume = facts.unit ? facts.unit + power : word;
  }
  const show = (value: number): string => showPosition(value, isGrid ? 1 : facts.radius);
  const measures = Object.entries({ ...sizes, ...SHAPES });
  return [
    { name: "label", title: "Label", show: String },
    ...measures.map(([name, title]) => ({ name, title, show: showNumber })),
    ...[...(isGrid ? "zyx" : "xyz")].map((axis) => ({
      name: `centroid_${axis}`,
      title: axis,
      show,
    })),
  ].filter(({ name }) => names.includes(name));
});
