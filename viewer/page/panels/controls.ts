// Keeps the controls and the settings together. A control's name is that of its setting.
import { batch, effect } from "@preact/signals-core";
import { CONTROLS, type Group, TRACK_CONTROLS } from "../../job/controls.js";
import { CLOUD_VIEWS, GRID_VIEWS } from "../../job/views.js";
import { byId, create, offer, setText } from "../dom.js";
import { unitOf } from "../nouns.js";
import { mayDiscardEdits } from "../state/edits.js";
import { subject } from "../state/file-set.js";
import { cloud, file, grid, type OpenFile } from "../state/file.js";
import { refusal } from "../state/result.js";
import {
  CONNECTIVITIES,
  inputError,
  offered,
  offeredViews,
  setTyped,
  texts,
  type,
  typed,
} from "../state/settings.js";
import { second } from "../state/second.js";
import { remember } from "../state/storage.js";
import { fieldFor } from "./field.js";

type Control = HTMLInputElement;

const controls = (): Control[] => [...document.querySelectorAll<Control>(".work [name]")];

/** A `template` with `data-controls` stands where the controls of that group go. */
function createControls(): void {
  for (const place of document.querySelectorAll<HTMLElement>("[data-controls]")) {
    const fields = Object.entries(CONTROLS[place.dataset.controls as Group]).map(([name, flag]) => {
      const field = fieldFor(name, flag);
      effect(() => void (field.hidden = offered.value[name] !== flag));
      return field;
    });
    place.replaceWith(...fields);
  }
  byId("tracking").append(...Object.entries(TRACK_CONTROLS).map((control) => fieldFor(...control)));
}

/** Where a grid has a spacing, a length may be in its unit or in pixels. */
function offerUnits({ facts }: OpenFile): void {
  const isInPixels = facts.kind === "grid" && !facts.spacing;
  const own = ["", isInPixels ? "px" : unitOf(facts)];
  const units = facts.kind === "grid" && facts.spacing ? [own, ["px", "px"]] : [own];
  for (const menu of document.querySelectorAll<HTMLSelectElement>(".unit")) {
    offer(menu, units);
    menu.disabled = units.length === 1;
  }
}

function offerChoices(): void {
  const open = file.value;
  const group = byId("views");
  if (open) offerUnits(open);
  if (group.dataset.offers !== open?.facts.kind) {
    group.dataset.offers = open?.facts.kind;
    const buttons = Object.entries(grid.value ? GRID_VIEWS : CLOUD_VIEWS).map(([value, view]) =>
      create("label", {}, create("input", { type: "radio", name: "view", value }), view.title),
    );
    group.replaceChildren(...buttons);
  }
  offer(
    byId("attribute"),
    (cloud.value?.facts.attributes ?? []).map((name) => [name, name]),
  );
  offer(
    document.querySelector("[name=connectivity]")!,
    CONNECTIVITIES[grid.value?.facts.shape.length ?? 2],
  );
}

/** `data-if="name=a|b"` shows an element only for those texts of that setting. */
function showWhatApplies(): void {
  const given = texts.value;
  for (const element of document.querySelectorAll<HTMLElement>("[data-if]")) {
    const [name, wanted] = element.dataset.if!.split("=");
    element.hidden = !wanted.split("|").includes(given[name] ?? "");
  }
  for (const button of byId("views").querySelectorAll("input")) {
    button.parentElement!.hidden = !offeredViews.value.includes(button.value);
    if (button.value === "comparison")
      button.nextSibling!.textContent = second.value?.isMesh ? "Deviation" : "Change";
  }
}

function showTexts(): void {
  const fault = inputError.value ?? refusal.value;
  for (const control of controls()) {
    const text = texts.value[control.name] ?? "";
    if (control.type === "radio") control.checked = control.value === text;
    else if (control.type === "checkbox") control.checked = text === "on";
    else if (control.value !== text && control.name !== "threshold" && !control.disabled)
      control.value = text;
    control.ariaInvalid = String(control.name === fault?.control);
  }
  setText("fault", fault?.message ?? "");
}

/** A step that is in use is unfolded, so that no setting from an earlier file goes unseen. */
export function unfoldWhatIsUsed(): void {
  for (const fold of document.querySelectorAll<HTMLDetailsElement>(
    ".controls details:not(#all, #second)",
  )) {
    fold.open = [...fold.querySelectorAll<Control>("[name]")].some(
      ({ name }) => !name.endsWith("Unit") && texts.peek()[name],
    );
  }
}

export function showControls(): void {
  createControls();
  effect(() => {
    offerChoices();
    showWhatApplies();
    showTexts();
  });
  subject.subscribe(unfoldWhatIsUsed);
  effect(
    () => void (byId<HTMLButtonElement>("reset").disabled = Object.keys(typed.value).length === 0),
  );
  byId("reset").onclick = () =>
    batch(() => mayDiscardEdits() && (remember("channel", undefined), setTyped({})));
  document.querySelector(".work")!.addEventListener("input", ({ target }) => {
    const { name, value, checked, type: sort } = target as Control;
    if (!name) return;
    // A length that is typed in pixels stays in pixels for a later file that has a spacing.
    const unit = `${name}Unit`;
    const isInPixels =
      grid.value && !grid.value.facts.spacing && controls().some((one) => one.name === unit);
    type({
      [name]: sort === "checkbox" && !checked ? "" : value,
      ...(isInPixels && { [unit]: "px" }),
    });
  });
}
