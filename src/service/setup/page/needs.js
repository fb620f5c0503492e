// What a robot pose still lacks.

import { remark } from "./form.js";
import { lensOf, linkTo, nameOf, store } from "./store.js";

/** Each links to its cure. */
export function cameraNeeds() {
  const { cameras } = store.setup.settings;
  if (cameras.length === 0) return [remark("warn", "Add a camera", "#cameras")];
  return cameras.flatMap((camera) => {
    const name = nameOf(camera);
    const lens = remark("warn", `Calibrate ${name}`, linkTo(name, "lens"));
    const mount = remark("warn", `Enter the mount of ${name}`, linkTo(name, "mount"));
    return [...(lensOf(name) ? [] : [lens]), ...(camera.mount ? [] : [mount])];
  });
}

export function fieldNeeds() {
  return store.setup.settings.poses?.layout ? [] : [remark("warn", "Choose a field", "#field")];
}

export function robotLink() {
  return store.daemon.status.outputs.find(({ name }) => name === "networktables");
}
