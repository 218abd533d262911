// Runs in Deno, whose WGSL compiler is naga, as Firefox's is. Prints the faults of the files it is given.
/* global Deno */
const device = await (await navigator.gpu.requestAdapter()).requestDevice();
const faults = [];
for (const path of Deno.args) {
  device.pushErrorScope("validation");
  device.createShaderModule({ code: Deno.readTextFileSync(path) });
  const error = await device.popErrorScope();
  if (error) faults.push(`${path}: ${error.message}`);
}
console.log(JSON.stringify(faults));
