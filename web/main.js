// Starts the page, and wires the controls that both screens have.

import { App } from "./app.js";
import { acceptTexts, isAwayFrom, moveTexts } from "./store/move.js";
import { recall, remember } from "./store/preferences.js";
import { listTexts, watch } from "./store/shelf.js";
import { ask, byId } from "./ui/dom.js";
import { focusText } from "./ui/keyboard.js";
import { fail, notify, on } from "./ui/notices.js";
import { wireOptions } from "./ui/options.js";
import { listShelf, wireStart } from "./ui/start.js";
import { preferredLanguage, say, translatePage } from "./words/say.js";

const app = new App();

function wireLanguage() {
  const menu = byId("language", HTMLSelectElement);
  menu.value = recall("language", preferredLanguage());
  translatePage(menu.value);
  on(menu, "change", () => {
    remember("language", menu.value);
    translatePage(menu.value);
    if (!app.desk) return listShelf(app);
    app.desk.update();
    return focusText();
  });
}

function wireHeader() {
  const mayLeave = () => !app.desk?.session.unsaved.length || confirm(say("confirmLeave"));
  for (const id of ["home", "new"]) on(byId(id), "click", () => mayLeave() && (location.hash = ""));
  on(byId("options"), "click", () => app.changeOptions());
  on(byId("useBest"), "click", () => app.changeOptions({ model: "best" }));
  on(byId("help"), "click", () => ask(byId("keysDialog", HTMLDialogElement)));
  on(byId("nav"), "click", ({ target, detail }) => {
    if (!(target instanceof HTMLButtonElement)) return;
    byId("menu").ariaExpanded = `${target.id === "menu" && byId("menu").ariaExpanded !== "true"}`;
    // After a click with the mouse, Space and Enter should go on working on the text.
    if (detail && target === document.activeElement) focusText();
  });
  for (const dialog of document.querySelectorAll("dialog"))
    dialog.addEventListener("close", () => app.desk && focusText());
}

/** Keeps all texts at one of the server's addresses. */
async function goHome() {
  const { home } = await app.backend();
  acceptTexts(home, () => listShelf(app).catch(fail));
  if (!isAwayFrom(home)) return;
  const leave = () => location.replace(`${home}/${location.hash}`);
  if (!(await listTexts()).length) leave();
  else
    notify("home", say("away", home), {
      kind: "lasting",
      action: [say("moveHome"), () => moveTexts(home).then(leave)],
    });
}

document.body.classList.toggle("vertical", recall("vertical", false));
wireLanguage();
wireHeader();
wireOptions();
wireStart(app);
watch((news) => app.hear(news).catch(fail));
document.addEventListener("visibilitychange", () => app.desk ?? listShelf(app).catch(fail));
on(window, "hashchange", () => app.followAddress());
app.followAddress().catch(fail);
goHome().catch(fail);
