import { effect } from "@preact/signals-core";
import { byId } from "../dom.js";
import { cloud } from "../state/file.js";
import { settings, type } from "../state/settings.js";

/** The slider counts doublings of the radius that the cloud's density suggests. */
export function showRadiusSlider(): void {
  const slider = byId<HTMLInputElement>("radius-slider");
  effect(() => {
    const radius = Number(settings.value?.flags.radius);
    if (cloud.value && radius > 0 && radius < Infinity)
      slider.valueAsNumber = Math.log2(radius / cloud.value.facts.radius);
  });
  slider.oninput = () => {
    const radius = cloud.value!.facts.radius * 2 ** slider.valueAsNumber;
    type({ radius: String(Number(radius.toPrecision(3))) });
  };
}
