import { openGpu } from "vicinal/gpu";

/** An engine on a device that reports `lowered` limits to it. */
export function openWithLimits(device, lowered, options) {
  const report = (value) => Object.defineProperty(device, "limits", { value, configurable: true });
  const [actual, limits] = [device.limits, {}];
  for (const name in actual) limits[name] = lowered[name] ?? actual[name];
  // `openGpu` reads the limits before it returns, so no other engine sees the lowered ones.
  report(limits);
  const opening = openGpu({ device, ...options });
  report(actual);
  return opening;
}
