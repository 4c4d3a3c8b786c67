// The engine's calls, for one text.

/** @import {Backend, Change, Opened, Proof, Section} from "./protocol.js" */
/** @import {StoredText} from "./store/shelf.js" */

export class Engine {
  #backend;
  #text;

  /**
   * @param {Backend} backend
   * @param {StoredText} text
   */
  constructor(backend, text) {
    this.#backend = backend;
    this.#text = text;
  }

  get lanes() {
    return this.#backend.lanes;
  }

  get #settings() {
    const { marks, existing, quotes, never, words, lines, form, field } = this.#text.options;
    return { marks, existing, quotes, never, words: words?.split("\n"), lines, form, field };
  }

  /** @returns {Promise<Opened>} */
  async open() {
    return parse(await this.#withFile("open"));
  }

  /**
   * @param {Section[]} sections
   * @returns {Promise<Proof[]>}
   */
  async mark(sections) {
    // Each section has those of the words that stand in it.
    const { marks, existing, quotes, never, close } = this.#text.options;
    const request = { settings: { marks, existing, quotes, never }, close: Boolean(close), sections };
    return parse(await this.#backend.call("mark", new TextEncoder().encode(JSON.stringify(request))));
  }

  /** @param {{changes: Record<number, Change>, joins: object[]}} request */
  save(request) {
    return this.#withFile("save", request);
  }

  /** @returns {Promise<string>} a name that changes with the model, and with the program's version */
  async fingerprint() {
    return parse(await this.#backend.call("fingerprint", new Uint8Array()));
  }

  /** @returns {Promise<Record<string, string>>} */
  async fold() {
    return parse(await this.#backend.call("fold", new Uint8Array()));
  }

  /**
   * @param {string} call
   * @param {object} [request]
   */
  async #withFile(call, request) {
    const { name, bytes, options } = this.#text;
    const heading = JSON.stringify({ name, encoding: options.encoding, settings: this.#settings, request });
    return this.#backend.call(call, new Uint8Array(await new Blob([heading, "\n", bytes]).arrayBuffer()));
  }
}

/** @param {Uint8Array} answer */
const parse = (answer) => JSON.parse(new TextDecoder().decode(answer));
