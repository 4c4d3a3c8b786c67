// The bar that shows a model being downloaded.

import { say } from "../words/say.js";
import { byId } from "./dom.js";

/**
 * @param {number} bytes
 * @param {number} total
 */
export function showProgress(bytes, total) {
  Object.assign(byId("progress", HTMLProgressElement), { max: total, value: bytes });
  byId("loadingWords").textContent = say("loading", (bytes / 1e6).toFixed(1), (total / 1e6).toFixed(1));
  byId("loading").hidden = bytes >= total;
}
