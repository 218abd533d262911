// Real Chromium, from the system. VICINAL_CHROMIUM names another program.
import { existsSync } from "node:fs";
import { chromium } from "playwright-core";

const PROGRAMS = ["/usr/bin/chromium", "/usr/bin/chromium-browser"];

/** The page itself is put together without the software GPU, which is slow at that. */
const SOFTWARE_WEBGL = [
  "--use-angle=swiftshader",
  "--enable-unsafe-swiftshader",
  "--disable-gpu-compositing",
];

/** Headless Chromium has no adapter without these, and loses the device of a canvas with fewer. */
const SOFTWARE_WEBGPU = [
  "--enable-unsafe-webgpu",
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
  "--use-webgpu-adapter=swiftshader",
];

/** SwiftShader compiles far sooner when workgroup memory is zeroed by a loop. */
const QUICK_COMPILING =
  "--disable-dawn-features=use_vulkan_zero_initialize_workgroup_memory_extension";

export function launchBrowser({ webgpu }) {
  const executablePath = process.env.VICINAL_CHROMIUM ?? PROGRAMS.find(existsSync);
  return chromium.launch({
    ...(executablePath ? { executablePath } : { channel: "chrome" }),
    args: [...SOFTWARE_WEBGL, ...(webgpu ? [...SOFTWARE_WEBGPU, QUICK_COMPILING] : [])],
  });
}
