// Messages at the top of the page. Only news goes away by itself.

import { explain, say } from "../words/say.js";
import { byId, element } from "./dom.js";

const NEWS_MS = 4000;

/** @type {Map<string, HTMLElement>} */ const shown = new Map();

/**
 * Shows `words` in the place of any message on the same topic.
 * @param {string} topic
 * @param {string} words
 * @param {{kind?: "news" | "lasting" | "error", action?: [label: string, act: () => unknown]}} [options]
 */
export function notify(topic, words, { kind = "news", action } = {}) {
  if (shown.get(topic)?.firstChild?.textContent === words) return;
  dismiss(topic);
  const node = element("p", kind, element("span", "", words));
  node.dataset.topic = topic;
  const remove = () => shown.get(topic) === node && dismiss(topic);
  if (action) on(node.appendChild(element("button", "", action[0])), "click", action[1]);
  if (kind === "news") setTimeout(remove, NEWS_MS);
  else on(node.appendChild(element("button", "dismiss", "×")), "click", remove);
  node.querySelector(".dismiss")?.setAttribute("aria-label", say("close"));
  shown.set(topic, node);
  byId("notices").append(node);
}

/** @param {string[]} topics */
export function dismiss(...topics) {
  for (const topic of topics) {
    shown.get(topic)?.remove();
    shown.delete(topic);
  }
}

/** @param {unknown} error */
export function fail(error) {
  const { topic, words } = explain(error);
  notify(topic, words, { kind: "error" });
}

/**
 * Adds a listener whose failures the user gets to see.
 * @template {keyof WindowEventMap} Type
 * @param {EventTarget} target
 * @param {Type} type
 * @param {(event: WindowEventMap[Type]) => unknown} listener
 * @param {AbortSignal} [signal]
 */
export function on(target, type, listener, signal) {
  const guarded = async (/** @type {Event} */ event) => listener(/** @type {WindowEventMap[Type]} */ (event));
  target.addEventListener(type, (event) => guarded(event).catch(fail), { signal });
}
