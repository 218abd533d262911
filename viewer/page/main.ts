// The page has one state, in `state/`. Each part that is started here shows a piece of it.
import { effect } from "@preact/signals-core";
import { showCloudCaptions } from "./cloud/captions.js";
import { showRadiusSlider } from "./cloud/radius.js";
import { showSecond } from "./cloud/second.js";
import { byId } from "./dom.js";
import { showGridCaptions } from "./grid/captions.js";
import { showCorrecting } from "./grid/correcting.js";
import { showLevels } from "./grid/levels.js";
import { showGridPicture } from "./grid/picture.js";
import { showSlices } from "./grid/slices.js";
import { showAll } from "./panels/all.js";
import { showControls } from "./panels/controls.js";
import { showFooter } from "./panels/footer.js";
import { showHeader } from "./panels/header.js";
import { showHistogram } from "./panels/histogram.js";
import { showOutcome } from "./panels/outcome.js";
import { showPlanes } from "./panels/planes.js";
import { showReading } from "./panels/reading.js";
import { showTable } from "./panels/table.js";
import { acceptFiles } from "./sources.js";
import { cloud } from "./state/file.js";
import { select } from "./state/selection.js";
import { busyWith, mishap } from "./state/work.js";

/** three.js is large, so it waits for the first cloud. */
function showCloudPicture(): void {
  effect(() => {
    const open = cloud.value;
    if (!open) return undefined;
    const closing = new AbortController();
    byId("picture").replaceChildren();
    void busyWith(async () =>
      (await import("./cloud/picture.js")).mountCloud(open, closing.signal),
    );
    return () => closing.abort();
  });
}

addEventListener("unhandledrejection", ({ reason }) => (mishap.value = reason as Error));
addEventListener("submit", (event) => event.preventDefault());
addEventListener("keydown", ({ key }) => key === "Escape" && select(0));

showHeader();
showReading();
showPlanes();
showSecond();
showControls();
showOutcome();
showLevels();
showSlices();
showRadiusSlider();
showGridPicture();
showGridCaptions();
showCorrecting();
showCloudPicture();
showCloudCaptions();
showHistogram();
showTable();
showAll();
showFooter();
acceptFiles();
