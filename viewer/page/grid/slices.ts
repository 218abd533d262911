// The sliders that choose a slice of a volume.
import { computed, effect } from "@preact/signals-core";
import { byId } from "../dom.js";
import { choiceWithin } from "../state/choice.js";
import { grid, source } from "../state/file.js";
import { isSolid } from "../state/settings.js";
import { AXES } from "./plane.js";

const shape = computed(() => String(grid.value?.facts.shape ?? [1, 1]));
const sizes = computed(() => [1, ...shape.value.split(",").map(Number)].slice(-3));

/** The place along each axis, and the axis along which the picture is cut. */
export const slices = choiceWithin(
  () => [source.value, shape.value],
  () => ({ places: sizes.value.map((size) => size >> 1), normal: 0 }),
);

export function moveSlice(normal: number, to: number): void {
  const place = Math.max(0, Math.min(sizes.value[normal] - 1, to));
  slices.choose({ places: slices.value.places.with(normal, place), normal });
}

export function showSlices(): void {
  effect(() => void (byId("slices").hidden = shape.value.split(",").length < 3 || isSolid.value));
  AXES.forEach((name, axis) => {
    const slider = byId<HTMLInputElement>(`slice-${name}`);
    const button = slider.previousElementSibling as HTMLElement;
    effect(() => {
      const { places, normal } = slices.value;
      slider.max = String(sizes.value[axis] - 1);
      slider.nextElementSibling!.textContent = slider.value = String(places[axis]);
      button.ariaPressed = String(axis === normal);
    });
    slider.oninput = button.onclick = () => moveSlice(axis, slider.valueAsNumber);
  });
}
