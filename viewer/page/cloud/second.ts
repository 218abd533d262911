// The panel in which a second scan or a mesh is chosen.
import { batch, effect } from "@preact/signals-core";
import { CHANGE_CONTROLS, DEVIATION_CONTROLS } from "../../job/controls.js";
import { byId, setText } from "../dom.js";
import { fieldFor } from "../panels/field.js";
import { inputs } from "../state/all.js";
import { second, secondFile } from "../state/second.js";
import { type } from "../state/settings.js";

export function showSecond(): void {
  const picker = byId<HTMLInputElement>("second-picker");
  picker.onchange = () => {
    const [file] = picker.files!;
    if (!file) return;
    // Two surveys of one place often have one name, and a browser does not tell their folders.
    const isTaken = inputs.value.some(({ path }) => path === file.name);
    batch(() => {
      secondFile.value = { path: isTaken ? `second/${file.name}` : file.name, file };
      type({ view: "comparison" });
    });
    picker.value = "";
  };
  byId("second-remove").onclick = () => (secondFile.value = undefined);
  for (const [controls, isForMesh] of [
    [CHANGE_CONTROLS, false],
    [DEVIATION_CONTROLS, true],
  ] as const) {
    const fields = Object.entries(controls).map(([name, flag]) => fieldFor(name, flag));
    byId("comparing").append(...fields);
    effect(() => fields.forEach((field) => (field.hidden = second.value?.isMesh !== isForMesh)));
  }
  effect(() => {
    byId("comparing").hidden = !second.value;
    setText("second-name", secondFile.value?.path ?? "");
  });
}
