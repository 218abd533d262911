// Takes the screenshot of the page that the README shows: node scripts/page-picture.js
import { fileURLToPath } from "node:url";
import { launchBrowser } from "../test/support/browser.js";
import { serveWithCommand, Viewer } from "../test/support/viewer.js";

const endings = [];
const context = { after: (ending) => endings.unshift(ending) };
const browser = await launchBrowser({ webgpu: false });
try {
  const { url } = await serveWithCommand(context, ["--backend", "cpu"]);
  const viewer = await Viewer.open(context, browser, url, {
    viewport: { width: 1360, height: 760 },
  });
  await viewer.page.click("[data-sample='cells.png']");
  await viewer.settle();
  await viewer.page.mouse.move(0, 0);
  await viewer.page.screenshot({
    path: fileURLToPath(new URL("../docs/viewer.png", import.meta.url)),
  });
} finally {
  for (const ending of endings) await ending();
  await browser.close();
}
