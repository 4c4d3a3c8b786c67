// Why something could not be done, in a shape that the page can word in any of its languages.

export class Refusal extends Error {
  /**
   * @param {string} code the kind of cause
   * @param {string[]} [values] what the words for it mention, such as a line number
   */
  constructor(code, values = []) {
    super([code, ...values].join(": "));
    this.code = code;
    this.values = values;
  }
}
