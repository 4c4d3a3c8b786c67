// The two screens, and the wiring of their controls. The address names the open text: /#id.

import { Book } from "./book.js";
import { ACTION_KEYS, Editor, MARK_KEYS } from "./editor.js";
import { recall, remember, shelf, watch } from "./store.js";
import { preferredLanguage, say, translatePage } from "./strings.js";
import { element } from "./view.js";

const SAMPLE = `桃花源記
晉太元中武陵人捕魚為業緣溪行忘路之遠近忽逢桃花林夾岸數百步中無雜樹芳草鮮美落英繽紛漁人甚異之復前行欲窮其林
林盡水源便得一山山有小口髣髴若有光便捨船從口入初極狹纔通人復行數十步豁然開朗土地平曠屋舍儼然有良田美池桑竹之屬阡陌交通雞犬相聞其中往來種作男女衣著悉如外人黃髮垂髫並怡然自樂
見漁人乃大驚問所從來具答之便要還家設酒殺雞作食村中聞有此人咸來問訊自云先世避秦時亂率妻子邑人來此絕境不復出焉遂與外人間隔問今是何世乃不知有漢無論魏晉此人一一為具言所聞皆歎惋餘人各復延至其家皆出酒食停數日辭去此中人語云不足為外人道也
既出得其船便扶向路處處誌之及郡下詣太守說如此太守即遣人隨其往尋向所誌遂迷不復得路
南陽劉子驥高尚士也聞之欣然規往未果尋病終後遂無問津者
`;

const HELP = [
  ["Space  p", "helpNext"],
  ["← → ↑ ↓", "helpMove"],
  [", . \\ ; : ? !", "helpStops"],
  ["[ ] < >", "helpPairs"],
  ["{ }", "helpNested"],
  ["x  Backspace", "helpClear"],
  ["Enter", "helpKeep"],
  ["s", "helpSwap"],
  ["r", "helpRelease"],
  ["u  y", "helpUndo"],
];

const $ = (id) => document.getElementById(id);
let editor;
let noticeTimer;

function notify(words, kind = "") {
  clearTimeout(noticeTimer);
  Object.assign($("notice"), { textContent: words, className: kind });
  if (kind !== "lasting") noticeTimer = setTimeout(() => ($("notice").textContent = ""), kind ? 12000 : 2500);
}

const fail = (error) => notify(error.message, "error");

/** Adds a listener whose failures the user gets to see. */
function on(target, type, listener) {
  target.addEventListener(type, (event) => (async () => listener(event))().catch(fail));
}

function translated(tag, key) {
  const node = element(tag, "", say(key));
  node.dataset.say = key;
  return node;
}

function onUpdate() {
  $("direction").textContent = say(document.body.classList.contains("vertical") ? "horizontal" : "vertical");
  if (!editor) return;
  $("advice").textContent = editor.advice();
  $("tally").textContent = say("tally", editor.book.doubtCount, editor.book.pinCount);
  for (const button of $("palette").querySelectorAll("button")) button.disabled = !editor.can(button.value);
}

/** Punctuates `text`, with the decisions stored for it. */
async function load(text) {
  notify(say("working"), "lasting");
  document.body.ariaBusy = "true";
  try {
    const book = await Book.open(text);
    if (!book.sections.length) throw new Error(say("empty"));
    book.restore(recall(`steps:${text.id}`, book.steps));
    await book.settle();
    notify("");
    return book;
  } finally {
    document.body.ariaBusy = "false";
  }
}

function show(book) {
  editor?.close();
  editor = undefined;
  document.body.dataset.screen = book ? "reading" : "start";
  document.title = book ? `${book.text.title} · judou` : "句讀 judou";
  $(book ? "leaf" : "draft").focus();
  if (!book) return;
  $("name").textContent = book.text.title;
  editor = new Editor($("leaf"), book, { onUpdate, notify, fail });
  onUpdate();
}

async function add(blob, name, title, options) {
  const id = `${Date.now().toString(36)}${Math.random().toString(36).slice(2, 6)}`;
  // A copy, since a File stops being readable when it changes on disk.
  const text = { id, title, name, options, bytes: new Blob([await blob.arrayBuffer()]), added: Date.now() };
  const book = await load(text);
  await shelf.add(text).catch(() => fail(new Error(say("unsaved"))));
  history.pushState(null, "", `#${id}`);
  show(book);
}

const chosenOptions = () => Object.fromEntries([...new FormData($("options"))].filter(([, value]) => value));

const addFile = (file) => file && add(file, file.name, file.name, chosenOptions());

async function addTyped(source) {
  if (!source.trim()) return;
  const { encoding, ...options } = chosenOptions();
  const title = [...source.trim().split("\n", 1)[0].slice(0, 64)].slice(0, 16).join("");
  await add(new Blob([source]), "", title, options);
}

async function addDraft() {
  await addTyped($("draft").value);
  $("draft").value = "";
  remember("draft", "");
}

async function listShelf() {
  const items = (await shelf.list()).map((text) => {
    const [open, remove] = [element("button", "open", text.title), translated("button", "remove")];
    on(open, "click", () => (location.hash = text.id));
    on(remove, "click", () => confirm(say("confirmRemove", text.title)) && shelf.remove(text.id).then(listShelf));
    const added = new Date(text.added).toLocaleString(document.documentElement.lang, {
      dateStyle: "medium",
      timeStyle: "short",
    });
    return element("li", "", open, element("time", "", added), remove);
  });
  $("shelf")
    .querySelector("ul")
    .replaceChildren(...items);
  $("shelf").hidden = !items.length;
}

async function followAddress() {
  const id = location.hash.slice(1);
  show(undefined);
  await listShelf();
  const text = id && (await shelf.get(id));
  const book = text && (await load(text));
  if (book && location.hash.slice(1) === id) show(book);
}

async function download() {
  const { book } = editor;
  const result = await book.result();
  const link = element("a", "");
  link.href = URL.createObjectURL(new Blob([result], { type: "application/octet-stream" }));
  link.download = book.fileName;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

async function copy() {
  // Handed over as a promise, since some browsers allow copying only during the click itself.
  const text = editor.book.result().then((result) => new Blob([result], { type: "text/plain" }));
  await Promise.all([text, navigator.clipboard.write([new ClipboardItem({ "text/plain": text })])]);
  notify(say("copied"));
}

function keyName({ key, ctrlKey, metaKey, shiftKey }) {
  if (key === " ") return shiftKey ? "Shift+Space" : "Space";
  const letter = /^[a-z]$/i.test(key) ? (shiftKey ? key.toUpperCase() : key.toLowerCase()) : undefined;
  // AltGr, which types [ ] \ on many keyboards, also reports Ctrl; so only letters count as shortcuts.
  return letter && (ctrlKey || metaKey) ? `Ctrl+${letter}` : (letter ?? key);
}

function buildTools() {
  const button = (value, label, key, act) => {
    const node = element("button", "", label, element("kbd", "", key));
    node.value = value;
    on(node, "click", act);
    return node;
  };
  for (const [mark, key] of Object.entries(MARK_KEYS)) {
    $("marks").append(button(mark, mark, key, () => editor.setMark(mark)));
  }
  for (const [action, [key]] of Object.entries(ACTION_KEYS)) {
    $("actions").append(button(action, translated("span", action), key, () => editor[action]()));
  }
  $("keys")
    .querySelector("dl")
    .append(...HELP.flatMap(([keys, words]) => [element("dt", "", keys), translated("dd", words)]));
}

function wireStart() {
  $("draft").value = recall("draft", "");
  on($("draft"), "input", ({ inputType }) => {
    // A text pasted into the empty box needs no further click.
    if (inputType === "insertFromPaste" && $("draft").dataset.replaced) return addDraft();
    remember("draft", $("draft").value);
  });
  on($("draft"), "paste", ({ target: { value, selectionStart, selectionEnd, dataset } }) => {
    dataset.replaced = selectionEnd - selectionStart === value.length ? "all" : "";
  });
  on($("punctuate"), "click", addDraft);
  on($("sample"), "click", () => addTyped(SAMPLE));
  on($("choose"), "click", () => $("file").click());
  on($("file"), "change", () => addFile($("file").files[0]).finally(() => ($("file").value = "")));
  on($("options"), "submit", (event) => event.preventDefault());
  on(document, "dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
  on(document, "drop", (event) => {
    if (event.dataTransfer.files.length) event.preventDefault();
    return addFile(event.dataTransfer.files[0]);
  });
}

function wireDesk() {
  on(
    $("leaf"),
    "click",
    (event) => getSelection().isCollapsed && editor.select(editor.view.placeAt(event.clientX, event.clientY)),
  );
  on(document, "keydown", (event) => {
    const isForControl =
      event.target.closest("select, dialog") || (event.target.closest("button") && [" ", "Enter"].includes(event.key));
    const isForBrowser = (event.altKey || event.metaKey) && event.key.startsWith("Arrow");
    if (editor && !isForControl && !isForBrowser && editor.press(keyName(event))) event.preventDefault();
  });
  // After a click with the mouse, Space and Enter should go on working on the text.
  on(
    document,
    "click",
    (event) => editor && event.detail && event.target.closest("button") && !$("keys").open && $("leaf").focus(),
  );
  $("leaf").addEventListener(
    "wheel",
    ({ deltaY, ctrlKey }) => editor?.view.vertical && !ctrlKey && $("leaf").scrollBy(-deltaY, 0),
    { passive: true },
  );
  on($("direction"), "click", () => {
    const vertical = document.body.classList.toggle("vertical");
    editor.view.redraw();
    editor.view.reveal();
    onUpdate();
    remember("vertical", vertical);
  });
  on($("help"), "click", () => $("keys").showModal());
  on($("copy"), "click", copy);
  on($("download"), "click", download);
  watch((key) => {
    if (key !== `steps:${editor?.book.text.id}`) return;
    editor.book.restore(recall(key, editor.book.steps));
    editor.refresh();
  });
}

function wirePage() {
  for (const id of ["home", "new"]) on($(id), "click", () => (location.hash = ""));
  on(window, "hashchange", followAddress);
  on($("notice"), "click", () => notify(""));
  on($("language"), "change", () => {
    translatePage($("language").value);
    onUpdate();
    if (editor) $("leaf").focus();
    remember("language", $("language").value);
  });
}

$("language").value = recall("language", preferredLanguage());
translatePage($("language").value);
document.body.classList.toggle("vertical", recall("vertical", false));
buildTools();
wireStart();
wireDesk();
wirePage();
followAddress().catch(fail);
