// Prints internal/chromium/device/devices.json from the device list of the installed playwright-core.
import { devices } from "playwright-core";

const rows = Object.entries(devices).map(([name, device]) => {
  const row = {
    user_agent: device.userAgent.replace(/(Chrome|Edg)\/[\d.]+/g, "$1/{version}"),
    viewport: device.viewport,
    scale: device.deviceScaleFactor,
    mobile: device.isMobile,
    touch: device.hasTouch,
  };
  return `${JSON.stringify(name)}: ${JSON.stringify(row)}`;
});
console.log(`{\n${rows.join(",\n")}\n}`);
