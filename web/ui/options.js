// The dialog with the options of one text.

import { Refusal } from "../refusal.js";
import { explain, say } from "../words/say.js";
import { ask, byId, element } from "./dom.js";
import { on } from "./notices.js";

/** @import {StoredText} from "../store/shelf.js" */

const ENCODINGS = {
  "": "Unicode",
  gb18030: "GB18030 / GBK",
  big5: "Big5",
  shift_jis: "Shift JIS",
  "euc-kr": "EUC-KR",
  "utf-16le": "UTF-16",
};
const PREVIEW = { bytes: 8192, characters: 22 };

/** @type {Record<string, string>} For each refusal that an option can mend, its control. */
const REMEDIES = { encoding: "encoding", field: "field", malformed: "form", notAMark: "never", noStopLeft: "never" };

/** @param {unknown} error */
export const remedyFor = (error) => (error instanceof Refusal ? REMEDIES[error.code] : undefined);

/**
 * Resolves to the options that the user applies, or to nothing if they cancel.
 * @param {StoredText} text
 * @param {string[]} models
 * @param {unknown} [error] why the text could not be opened with those that it has
 */
export async function askForOptions(text, models, error) {
  const form = byId("settings", HTMLFormElement);
  const modelNamed = (/** @type {string} */ name, /** @type {number} */ index) =>
    new Option(say(name === "best" || name === "fast" ? name : "served"), index ? name : "");
  byId("model").replaceChildren(...models.map(modelNamed));
  byId("encodings").replaceChildren(...(await previews(text.bytes)));
  byId("encoding").hidden = !text.name;
  byId("trouble").textContent = error ? explain(error).words : "";
  const fields = error instanceof Refusal && error.code === "field" ? error.values : [];
  byId("fields").replaceChildren(...fields.map((field) => new Option(field)));

  form.reset();
  for (const [name, value] of Object.entries(text.options)) {
    const control = form.elements.namedItem(name);
    if (control && "value" in control && value && value !== "auto") control.value = value;
  }
  const answer = ask(byId("optionsDialog", HTMLDialogElement));
  const remedy = form.querySelector(`[name="${remedyFor(error)}"]`);
  if (remedy instanceof HTMLElement) remedy.focus();
  if ((await answer) !== "apply") return undefined;
  return Object.fromEntries([...new FormData(form)].flatMap(([name, value]) => (value ? [[name, `${value}`]] : [])));
}

/**
 * A choice for each encoding, beside the file's first words as it reads them.
 * @param {Blob} file
 */
async function previews(file) {
  const start = await file.slice(0, PREVIEW.bytes).arrayBuffer();
  return Object.entries(ENCODINGS).map(([value, name]) => {
    const words = [...new TextDecoder(value || "utf-8").decode(start).replace(/[\p{ASCII}\s]/gu, "")];
    const radio = Object.assign(element("input", ""), {
      type: "radio",
      name: "encoding",
      value,
      defaultChecked: !value,
    });
    const preview = element("samp", "", words.slice(0, PREVIEW.characters).join(""));
    return element("label", "", radio, element("span", "", name), preview);
  });
}

export function wireOptions() {
  const file = byId("wordsFile", HTMLInputElement);
  on(byId("chooseWords"), "click", () => file.click());
  on(file, "change", async () => {
    const bytes = await file.files?.[0].arrayBuffer();
    file.value = "";
    try {
      byId("words", HTMLTextAreaElement).value = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    } catch {
      byId("trouble").textContent = say("wordsEncoding");
    }
  });
}
