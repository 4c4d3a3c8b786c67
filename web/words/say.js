// The page's words, in its present language.

import { Refusal } from "../refusal.js";
import { LABELS } from "./labels.js";
import { MESSAGES } from "./messages.js";
import { REFUSALS } from "./refusals.js";

/** In the order of each entry's words. */
const LANGUAGES = ["en", "zh-Hant", "zh-Hans"];
const WORDS = { ...LABELS, ...MESSAGES };

/** The language that suits the browser's own. */
export function preferredLanguage() {
  const locale = new Intl.Locale(navigator.language).maximize();
  return locale.language === "zh" ? `zh-${locale.script === "Hant" ? "Hant" : "Hans"}` : "en";
}

/**
 * @param {string[]} entry
 * @param {(string | number)[]} values these stand for {0}, {1} and so on, and all of them for {*}
 */
function fill(entry, values) {
  const words = entry[LANGUAGES.indexOf(document.documentElement.lang)];
  return words.replace(/\{(\d|\*)\}/g, (_, index) => (index === "*" ? values.join(", ") || "–" : `${values[index]}`));
}

/**
 * @param {keyof typeof WORDS} key
 * @param {(string | number)[]} values
 */
export const say = (key, ...values) => fill(WORDS[key], values);

/**
 * What to tell the user of an error. Those of a topic other than "error" have an end of their own.
 * @param {unknown} error
 */
export function explain(error) {
  const isStorage = error instanceof DOMException && /Quota|Security|Unknown|InvalidState/.test(error.name);
  const { code, values } =
    error instanceof Refusal ? error : new Refusal(isStorage ? "unsaved" : "internal", [`${error}`]);
  const topic = ["offline", "unsaved", "olderTab"].includes(code) ? code : "error";
  return { topic, words: fill(REFUSALS[code] ?? REFUSALS.internal, values) };
}

/** @param {string} language */
export function translatePage(language) {
  document.documentElement.lang = language;
  for (const [name, property] of Object.entries({ say: "textContent", tip: "ariaLabel", hint: "placeholder" })) {
    for (const node of document.querySelectorAll(`[data-${name}]`)) {
      Reflect.set(node, property, say(/** @type {keyof typeof WORDS} */ (node.getAttribute(`data-${name}`))));
    }
  }
}
