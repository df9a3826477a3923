// @ts-check
// The outline.

/** @typedef {{text: string, depth: number, at: number, end: number, count: number, nest: boolean}} Entry */

/** The outline of one side, in which like ops between two loops are counted, not repeated. @type {(side: number) => Entry[]} */
function outlineOf(side) {
  const [entries, open] = /** @type {Entry[][]} */ ([[], []]);
  sides[side].forEach((id, at) => {
    const [, , height, label] = rows[id];
    if (!label) return;
    while (open.length && open[open.length - 1].end <= at) open.pop();
    const entry = { text: texts[label], depth: open.length, at, end: at + height, count: 1, nest: false };
    if (open.length) open[open.length - 1].nest = true;
    for (let i = entries.length - 1; height === 1 && i >= 0 && entries[i].depth === entry.depth && !entries[i].nest; i--) {
      if (entries[i].text === entry.text) return void entries[i].count++;
    }
    entries.push(entry);
    open.push(entry);
  });
  return entries;
}

function drawOutline() {
  const side = view === BEFORE ? 0 : 1;
  const entries = outlineOf(side);
  const lineOf = new Int32Array(sides[side].length);
  lines.forEach((line, i) => positionOn(line, side) >= 0 && (lineOf[positionOn(line, side)] = i));
  // A long outline starts at the function that the step changed.
  const change = lines.findIndex((line) => line[2]);
  const from = entries.length <= MOST_ENTRIES ? 0 : Math.max(0, entries.findLastIndex(({ depth, at }) => depth === 0 && lineOf[at] <= change));
  drawWindow(byId("outline"), entries.length, from, from + MOST_ENTRIES, (i) => {
    const { text, depth, at, count, nest } = entries[i];
    const added = side === 1 && current > 0 && lines[lineOf[at]][2];
    const element = button(`entry ${nest ? "nest" : ""} ${added ? "added" : ""}`, () => aimAt(lineOf[at]), count > 1 ? `${count} × ${text}` : text);
    element.style.paddingLeft = `calc(12px + ${3 + 1.5 * depth}ch)`;
    return [element];
  });
}
