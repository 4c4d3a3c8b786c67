// The types of what passes between the page and the engine. src/proofread/editor is the other half.

/**
 * @typedef {object} Backend
 * @property {(name: string, body: Uint8Array<ArrayBuffer>) => Promise<Uint8Array<ArrayBuffer>>} call
 *   rejects with a Refusal
 * @property {number} lanes how many calls it works on at once
 * @property {string[]} models the default first
 * @property {string} model the one in use
 * @property {(name: string) => Promise<void>} useModel
 * @property {string} [home] the origin that keeps the texts, if the page is reached by several
 */

/** @typedef {(options: {onProgress: (bytes: number, total: number) => void}) => Promise<Backend>} Connect */

/**
 * The options of `judou tag`.
 * @typedef {object} Settings
 * @property {string} [marks]
 * @property {string} [existing]
 * @property {string} [quotes]
 * @property {string} [never]
 * @property {string[]} [words]
 * @property {string} [lines]
 * @property {string} [form]
 * @property {string} [field]
 */

/**
 * A text that the model reads at once. Gap g lies before character g.
 * @typedef {object} Section
 * @property {string} chars
 * @property {Record<number, string>} marks
 * @property {Record<number, unknown>} layout
 * @property {number[]} [pins]
 * @property {[number, number]} context how many characters at each end only give context
 * @property {boolean} fragment
 * @property {"Corner" | "Curly"} style
 * @property {string[]} words
 */

/**
 * @typedef {object} Passage
 * @property {Section[]} sections
 * @property {number[]} offsets where each character begins in the file
 * @property {Record<number, string>} spellings how the file shows the characters that the model reads as others
 * @property {boolean} note
 */

/** @typedef {{text: string, offset: number | null} | "rest"} Sign */

/**
 * @typedef {object} Paragraph
 * @property {"prose" | "verse" | "heading"} kind
 * @property {([passage: number, from: number, to: number] | Sign)[]} pieces
 * @property {boolean} splits
 * @property {{start: number, end: number} | null} parting
 */

/**
 * The answer to `open`.
 * @typedef {object} Opened
 * @property {string} form
 * @property {string} extension
 * @property {boolean} container
 * @property {boolean} circles
 * @property {Passage[]} passages
 * @property {Paragraph[]} paragraphs
 */

/**
 * @typedef {{kind: "unsure", stop: string, chance: number, confidence: number}
 *   | {kind: "added", stop: string, chance: number}
 *   | {kind: "fault", stop: string, chance: number, shift: number}} StopDoubt
 */

/**
 * The answer to `mark`, for one section.
 * @typedef {object} Proof
 * @property {Record<number, string>} marks
 * @property {Record<number, StopDoubt>} doubts
 * @property {Record<number, Record<string, number>>} leanings
 */

/**
 * What `save` makes of one character of the file. A paragraph ends between each two strings of a list.
 * @typedef {{lead?: string[], opening?: string, text?: string, closing?: string, tail?: string[]}} Change
 */

export {};
