// @ts-check
// The payload.

/** @type {[number[], number[]]} */
let sides = [[], []];
/** @type {Line[]} */
let lines = [];
/** @type {Uint8Array[]} For each side and row: 2 if a highlighted op starts there, 1 if one goes on. */
let marks = [];
/** @type {Uint8Array} */
let unfolded = new Uint8Array();
let aimed = -1;

/** @type {(side: number, at: number) => string | undefined} */
const opNameAt = (side, at) => /(?:^|= ) *"?(\w+\.[\w.]+)/.exec(texts[rows[sides[side][at]][0]])?.[1];

/** @type {(step: Step) => Line[]} */
function alignedLines({ edits = [] }) {
  /** @type {Line[]} */
  const all = [];
  let [before, after] = [0, 0];
  /** @type {(beforeEnd: number, afterEnd: number) => void} */
  const changeUpTo = (beforeEnd, afterEnd) => {
    while (view === SIDE_BY_SIDE && before < beforeEnd && after < afterEnd) all.push([before++, after++, true]);
    while (before < beforeEnd) all.push([before++, -1, true]);
    while (after < afterEnd) all.push([-1, after++, true]);
  };
  for (let i = 0; i < edits.length; i += 3) {
    for (let kept = edits[i]; kept > 0; kept--) all.push([before++, after++, false]);
    const [beforeEnd, afterEnd] = [before + edits[i + 1], after + edits[i + 2]];
    // Side by side, a removed op faces the next added one of its kind.
    for (let old = before; view === SIDE_BY_SIDE && old < beforeEnd; old++) {
      const kind = opNameAt(0, old);
      for (let fresh = after; kind && fresh < Math.min(afterEnd, after + MOST_ENTRIES); fresh++) {
        if (opNameAt(1, fresh) !== kind) continue;
        changeUpTo(old, fresh);
        changeUpTo(old + 1, fresh + 1);
        break;
      }
    }
    changeUpTo(beforeEnd, afterEnd);
  }
  while (after < sides[1].length) all.push([before++, after++, false]);
  return all.filter(([before, after]) => (view === BEFORE ? before >= 0 : view !== AFTER || after >= 0));
}

/** @type {(side: number) => Uint8Array} */
function markRows(side) {
  const marked = new Uint8Array(sides[side].length);
  const ops = new Set(chosenHandle < 0 ? [] : opsAt(chosenHandle, steps[current].ticks[side]));
  sides[side].forEach((id, at) => {
    const [, op, height] = rows[id];
    if (ops.has(op)) marked.fill(1, at + 1, at + height)[at] = 2;
  });
  return marked;
}

/** @type {(line: Line) => number[]} */
const sidesShown = ([, after]) => (view === SIDE_BY_SIDE ? [0, 1] : view === BEFORE || after < 0 ? [0] : [1]);
/** @type {(line: Line, side: number) => number} */
const positionOn = (line, side) => (side === 0 ? line[0] : line[1]);
/** @type {(line: Line) => boolean} */
const isHighlighted = (line) => sidesShown(line).some((side) => marks[side][positionOn(line, side)] === 2);

/** @type {(line: Line, side: number) => HTMLElement} */
function cell(line, side) {
  const at = positionOn(line, side);
  if (at < 0) return make("div", "cell absent");
  const text = texts[rows[sides[side][at]][0]];
  const code = make("code", "", ...coloured(text));
  code.style.setProperty("--indent", `${Math.min(indentOf(text), 40)}ch`);
  const element = make("div", `cell ${line[2] ? ["removed", "added"][side] : ""} ${["", "held", "held head"][marks[side][at]]}`, code);
  element.dataset.gutter = `${at + 1} ${line[2] ? "−+"[side] : " "}`;
  return element;
}

/** Unfolds the first few lines that matter, and returns the very first, or -1. @type {(matters: (line: Line) => boolean) => number} */
function unfoldAround(matters) {
  let [budget, reach] = [MOST_LINES, 0];
  for (let i = 0; i < lines.length && budget > 0; i++) {
    if (!matters(lines[i])) continue;
    const from = Math.max(reach, i - CONTEXT);
    reach = i + CONTEXT + 1;
    unfolded.fill(1, from, reach);
    budget -= reach - from;
  }
  return lines.findIndex(matters);
}

function drawPayload() {
  const step = steps[current];
  sides = [rowsOf(step.states[0]), rowsOf(step.states[1])];
  lines = alignedLines(step);
  marks = [markRows(0), markRows(1)];
  // A long payload shows only what the step changed and what the handle points to, until more is asked for.
  unfolded = new Uint8Array(lines.length).fill(lines.length <= MOST_LINES ? 1 : 0);
  const [firstChange, firstHighlight] = [unfoldAround((line) => line[2]), chosenHandle < 0 ? -1 : unfoldAround(isHighlighted)];
  const first = firstHighlight >= 0 ? firstHighlight : firstChange;
  if (first < 0) unfolded.fill(1, 0, MOST_LINES);
  aimed = -1;
  drawLines();
  if (first >= 0) scrollToLine(first);
  byId("change").replaceChildren(...(step.edits ? changeCounts(step).flatMap((count) => [" ", count]) : [make("span", "faint", "no change")]));
  [...byId("views").children].forEach((element, i) => (element.ariaPressed = String(i === view)));
}

function drawLines() {
  const elements = document.createDocumentFragment();
  for (let i = 0; i < lines.length; ) {
    if (unfolded[i]) {
      const line = lines[i];
      const element = make("div", i === aimed ? "line aimed" : "line", ...sidesShown(line).map((side) => cell(line, side)));
      element.id = `line-${i++}`;
      elements.append(element);
      continue;
    }
    const start = i;
    while (i < lines.length && !unfolded[i]) i++;
    const end = i;
    const changed = lines.slice(start, end).filter((line) => line[2]).length;
    const unfold = () => {
      unfolded.fill(1, start === 0 ? Math.max(0, end - MOST_LINES) : start, start === 0 ? end : Math.min(end, start + MOST_LINES));
      drawLines();
      payload.focus();
    };
    elements.append(button("fold", unfold, `⋯ ${counted(end - start, "more line")}${changed ? `, ${changed} changed` : ""}`));
  }
  const scrolled = payload.scrollTop;
  payload.replaceChildren(elements);
  payload.scrollTop = scrolled;
}

/** @type {(i: number) => void} */
function scrollToLine(i) {
  const top = byId(`line-${i}`).offsetTop;
  if (top < payload.scrollTop || top > payload.scrollTop + payload.clientHeight / 2) payload.scrollTop = top - 54;
}

/** @type {(i: number) => void} */
function aimAt(i) {
  aimed = i;
  unfolded.fill(1, Math.max(0, i - CONTEXT), i + 10 * CONTEXT);
  drawLines();
  scrollToLine(i);
}

/** @type {(direction: number) => void} */
function nextOp(direction) {
  const heads = lines.flatMap((line, i) => (isHighlighted(line) ? [i] : []));
  const next = direction > 0 ? (heads.find((i) => i > aimed) ?? heads[0]) : (heads.findLast((i) => i < aimed) ?? heads.at(-1));
  if (next !== undefined) aimAt(next);
}

/** @type {(chosen: number) => void} */
function setView(chosen) {
  view = chosen;
  drawPayload();
  drawOutline();
}

function toggleWrap() {
  byId("wrap").ariaPressed = String(payload.classList.toggle("wrapped"));
}
