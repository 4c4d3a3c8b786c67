// Which text is open. The address names it: /#id.

import { connect } from "./backend.js";
import { Refusal } from "./refusal.js";
import { Session } from "./session.js";
import { recall, remember } from "./store/preferences.js";
import { getEvents, getText, putText } from "./store/shelf.js";
import { Desk } from "./ui/desk.js";
import { byId } from "./ui/dom.js";
import { dismiss, fail, notify } from "./ui/notices.js";
import { askForOptions, remedyFor } from "./ui/options.js";
import { showProgress } from "./ui/progress.js";
import { listShelf, newText, resumeOrBegin } from "./ui/start.js";
import { say } from "./words/say.js";

/** @import {Backend} from "./protocol.js" */
/** @import {News, StoredText} from "./store/shelf.js" */

export class App {
  /** @type {Desk | undefined} */ desk;
  /** @type {Promise<Backend> | undefined} */ #connecting;
  /** Counts the user's wishes, so that a slow answer to an earlier one is dropped. */
  #turn = 0;

  backend() {
    return (this.#connecting ??= connect({ onProgress: showProgress }).catch((error) => {
      this.#connecting = undefined;
      throw error;
    }));
  }

  async followAddress() {
    const id = location.hash.slice(1);
    if (id !== this.desk?.session.text.id) await this.showStart();
    if (id && !this.desk) await this.openStored(id);
  }

  async showStart() {
    this.#turn++;
    this.#show(undefined);
    await listShelf(this);
  }

  openStored = async (/** @type {string} */ id) => {
    const turn = ++this.#turn;
    const text = await getText(id);
    if (!text) throw new Refusal("gone");
    return this.#open(text, turn, false);
  };

  openNew = async (/** @type {StoredText[]} */ [first, ...others]) => {
    const turn = ++this.#turn;
    for (const other of others) {
      if ((await resumeOrBegin(other)) === other) await putText({ ...other, added: Date.now() });
    }
    if (others.length) notify("others", say("others", others.length), { kind: "lasting" });
    // Without storage there is nothing to resume, and the text can still be worked on.
    const text = await resumeOrBegin(first).catch(() => first);
    return Boolean(text && (await this.#open(text, turn, text === first)));
  };

  /** @param {Record<string, string>} [chosen] The dialog asks if none are given. */
  async changeOptions(chosen) {
    const text = this.desk?.session.text;
    if (!text) return;
    const options = chosen ? { ...text.options, ...chosen } : await askForOptions(text, (await this.backend()).models);
    if (options) await this.#open(await withOptions(text, options), ++this.#turn, true);
  }

  /** @param {News} news from another tab */
  async hear({ text: id, event, isRemoved }) {
    const own = this.desk?.session.text;
    if (event || (own && id !== own.id)) return undefined;
    if (!own) return listShelf(this);
    if (isRemoved)
      return notify("removed", say("removed"), { kind: "error", action: [say("storeAgain"), () => this.#store()] });
    dismiss("removed");
    const text = await getText(id);
    const differs = text && JSON.stringify(text.options) !== JSON.stringify(own.options);
    return differs && this.#open(text, ++this.#turn, false);
  }

  async #store() {
    const session = this.desk?.session;
    if (session) await putText(session.text, session.history.events);
    dismiss("removed");
  }

  /**
   * Asks for other options for as long as those of the text are refused.
   * @param {StoredText} text
   * @param {number} turn
   * @param {boolean} isUnstored whether the text, or its options, are yet to be stored
   * @returns {Promise<boolean>} whether it is open
   */
  async #open(text, turn, isUnstored) {
    const isWanted = () => turn === this.#turn;
    let session;
    try {
      session = await this.#load(text);
    } catch (error) {
      if (!isWanted()) return false;
      if (!remedyFor(error)) throw error;
      const options = await askForOptions(text, (await this.backend()).models, error);
      return Boolean(options && (await this.#open(await withOptions(text, options), turn, true)));
    }
    // Steps that could not be stored go on with the text.
    const former = this.desk?.session;
    if (former?.text.id === text.id) session.history.add(former.history.events);
    text.added ||= Date.now();
    if (isUnstored)
      await putText(text, former?.text.id === text.id ? former.history.events : []).catch(() =>
        fail(new Refusal("unsaved")),
      );
    if (isWanted()) this.#show(session);
    else session.close();
    return isWanted();
  }

  /** @param {StoredText} text */
  async #load(text) {
    document.body.ariaBusy = "true";
    try {
      const backend = await this.backend();
      const model = backend.models.find((name) => name === text.options.model) ?? backend.models[0];
      const session = await Session.open(backend, text);
      if (model !== backend.model) await backend.useModel(model);
      return session;
    } finally {
      document.body.ariaBusy = "false";
    }
  }

  /** @param {Session | undefined} session */
  #show(session) {
    this.desk?.close();
    this.desk = undefined;
    dismiss("error", "offline", "removed");
    document.body.dataset.screen = session ? "reading" : "start";
    document.title = session ? `${session.text.title} · judou` : "句讀 judou";
    if (!session) return byId("draft").focus();
    if (location.hash.slice(1) !== session.text.id) history.pushState(null, "", `#${session.text.id}`);
    this.desk = new Desk(session);
    this.#remark(session).catch(fail);
  }

  /**
   * Says what the user should know of a text that has just opened.
   * @param {Session} session
   */
  async #remark({ book, file, text, engine, history }) {
    const remark = (/** @type {string} */ words, /** @type {[string, () => unknown]} */ action) =>
      notify("text", words, { kind: "lasting", action });
    const wasWorkedOn = history.done.length > 0;
    if (book.unplacedSteps) remark(say("unplaced", book.unplacedSteps), [say("options"), () => this.changeOptions()]);
    else if (file.circles && !text.options.existing) {
      remark(say("circles"), [say("remark"), () => this.changeOptions({ existing: "pauses" })]);
    }
    const { model, models } = await this.backend();
    byId("useBest").hidden = !(model === "fast" && models[0] === "fast");

    // A model that the user has just chosen is no news.
    const [now, last] = [
      { model, fingerprint: await engine.fingerprint() },
      recall(`model:${text.id}`, { model, fingerprint: "" }),
    ];
    remember(`model:${text.id}`, now);
    if (wasWorkedOn && last.model === model && last.fingerprint !== now.fingerprint) {
      notify("model", say("otherModel"), { kind: "lasting" });
    }
  }
}

/**
 * Decisions name places in the decoded file. So under another encoding, a text that has some is a new text.
 * @param {StoredText} text
 * @param {StoredText["options"]} options
 */
async function withOptions(text, options) {
  const isRecoded = text.added && (options.encoding ?? "") !== (text.options.encoding ?? "");
  if (!isRecoded || !(await getEvents(text.id)).length) return { ...text, options };
  notify("others", say("recoded"), { kind: "lasting" });
  return { ...newText(text.bytes, text.name, text.title), options };
}
