// @ts-check
// The files of this folder are joined into one script, in the order of their names. It shows a recorded run.
// Text from the input only ever becomes text nodes, and only what is in view is built.
"use strict";

/**
 * Fields that name a text are indices into Trace.texts, where 0 is the empty text.
 * @typedef {object} Step A step, or one round of a step. Steps are listed in the order of starting, the entry first.
 * @property {number} parent
 * @property {number} number 0 for a round.
 * @property {number} title
 * @property {number} place
 * @property {number} source
 * @property {number} micros
 * @property {[number, number]} states The payload before and after.
 * @property {[number, number]} ticks When it starts and ends.
 * @property {number[]} [edits] Triples of rows kept, removed and added.
 * @property {number[]} [uses] The handles that are its operands.
 * @property {"failed" | "suppressed" | "rejected"} [outcome]
 * @property {boolean} [origin] Whether the failure arose here.
 * @property {number} [failure]
 * @property {number[]} [messages]
 *
 * @typedef {{tick: number, ops?: number[], moves?: number[], summary: number, stale?: number}} Version
 *     moves has pairs of a position in the ops of the version before, and the op that now stands there, or 0.
 * @typedef {{name: number, type: number, sequence: number, died: number, versions: Version[]}} Handle
 * @typedef {[text: number, op: number, height: number, outline: number]} Row
 * @typedef {{title: string, texts: string[], rows: Row[], states: number[][], steps: Step[], handles: Handle[]}} Trace
 * @typedef {[before: number, after: number, changed: boolean]} Line A position in each payload, or -1.
 */

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {Trace} */
const trace = JSON.parse(byId("data").textContent ?? "");
const { texts, rows, steps, handles } = trace;
const tree = byId("tree");
const payload = byId("payload");
const search = /** @type {HTMLInputElement} */ (byId("search"));
const keys = /** @type {HTMLDialogElement} */ (byId("keys"));

const VIEWS = ["Diff", "Side by side", "Before", "After"];
const [DIFF, SIDE_BY_SIDE, BEFORE, AFTER] = VIEWS.keys();
const ROW_HEIGHT = 22;
const MOST_LINES = 300;
const MOST_ENTRIES = 50;
const CONTEXT = 3;

let current = 0;
let view = DIFF;
let chosenHandle = -1;

/**
 * @param {string} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/**
 * @param {string} className
 * @param {() => void} action
 * @param {(Node | string)[]} children
 */
function button(className, action, ...children) {
  const element = make("button", className, ...children);
  element.onclick = action;
  return element;
}

/**
 * Fills a pane with part of a long list, and with buttons that show more of it.
 * @type {(pane: HTMLElement, count: number, from: number, to: number, build: (i: number, first: boolean) => HTMLElement[]) => void}
 */
function drawWindow(pane, count, from, to, build) {
  [from, to] = [Math.max(0, from), Math.min(count, to)];
  /** @type {(hidden: number, from: number, to: number, at: number) => HTMLElement[]} */
  const more = (hidden, from, to, at) => {
    const widen = () => {
      drawWindow(pane, count, from, to, build);
      /** @type {HTMLElement | undefined} */ (pane.querySelectorAll("button")[at])?.focus();
    };
    return hidden > 0 ? [button("faint", widen, `⋯ ${hidden} more`)] : [];
  };
  const entries = Array.from({ length: to - from }, (_, i) => build(from + i, i === 0)).flat();
  pane.replaceChildren(...more(from, from - MOST_LINES, to, 0), ...entries, ...more(count - to, from, to + MOST_LINES, to - from));
}

/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
/** @type {(micros: number) => string} */
const duration = (micros) => (micros < 1000 ? `${micros} µs` : `${(micros / 1000).toFixed(1)} ms`);
/** @type {(text: string) => number} */
const indentOf = (text) => text.length - text.trimStart().length;

// The payloads. Each is stored as a change to the one before, so some are kept to start from.

/** @type {Map<number, Int32Array>} */
const checkpoints = new Map([[-1, new Int32Array()]]);
const CHECKPOINT_GAP = Math.max(8, Math.ceil(trace.states.length / 100));

/** @type {(before: Int32Array, code: number[]) => Int32Array} */
function decodeState(before, code) {
  let length = 0;
  for (let i = 0; i < code.length; i++) length += code[i] >= 0 ? 1 : -code[i++];
  const list = new Int32Array(length);
  for (let i = 0, filled = 0; i < code.length; i++) {
    if (code[i] >= 0) {
      list[filled++] = code[i];
      continue;
    }
    const count = -code[i];
    const from = code[++i];
    list.set(before.subarray(from, from + count), filled);
    filled += count;
  }
  return list;
}

/** @type {(state: number) => number[]} */
function rowsOf(state) {
  let at = state;
  while (!checkpoints.has(at)) at--;
  let list = checkpoints.get(at) ?? new Int32Array();
  while (at < state) {
    list = decodeState(list, trace.states[++at]);
    if (at % CHECKPOINT_GAP === 0) checkpoints.set(at, list);
  }
  return Array.from(list);
}

/** @type {(step: Step) => HTMLElement[]} */
function changeCounts({ edits = [] }) {
  /** @type {(column: number) => number} */
  const sum = (column) => edits.reduce((total, count, i) => total + (i % 3 === column ? count : 0), 0);
  return edits.length ? [make("small", "plus", `+${sum(2)}`), make("small", "minus", `−${sum(1)}`)] : [];
}
