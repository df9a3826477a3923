// @ts-check
// The handles.

/** @type {(id: number, tick: number) => Version | undefined} */
const versionAt = (id, tick) => handles[id].versions.findLast((version) => version.tick <= tick);

/** @type {(id: number, tick: number) => number[]} */
function opsAt(id, tick) {
  /** @type {number[]} */
  let held = [];
  for (const { ops = [], moves } of handles[id].versions.filter((version) => version.tick <= tick)) {
    if (moves) for (let i = 0; i < moves.length; i += 2) held[moves[i]] = moves[i + 1];
    else held = [...ops];
  }
  return held.filter((op) => op !== 0);
}

/** The handles in scope once the step has ended: its results, its operands, and the others, newest first. */
function liveHandles() {
  const { ticks, uses = [] } = steps[current];
  const [results, others] = /** @type {number[][]} */ ([[], []]);
  for (let id = 0; id < handles.length && handles[id].versions[0].tick <= ticks[1]; id++) {
    if (handles[id].died === 0 || handles[id].died > ticks[1]) (isResult(id) ? results : others).push(id);
  }
  return [...new Set([...results, ...uses, ...others.reverse()])];
}

/** @type {(id: number) => boolean} */
const isResult = (id) => steps[current].number > 0 && handles[id].versions[0].tick === steps[current].ticks[1];

/** @type {(id: number) => HTMLElement} */
function handleButton(id) {
  const step = steps[current];
  const { summary, stale } = /** @type {Version} */ (versionAt(id, step.ticks[1]));
  const role = isResult(id) ? "result" : step.uses?.includes(id) ? "operand" : "";
  const element = button(stale ? "stale" : "", () => chooseHandle(id === chosenHandle ? -1 : id),
    make("span", "role", role), make("b", "", texts[handles[id].name]), " ", make("span", "faint", texts[summary]));
  if (stale) element.append(make("small", "suppressed", texts[stale]));
  return Object.assign(element, { id: `handle-${id}`, title: texts[handles[id].type], ariaPressed: String(id === chosenHandle) });
}

function drawHandles() {
  const live = liveHandles();
  const chosen = live.indexOf(chosenHandle);
  const from = chosen < MOST_ENTRIES ? 0 : chosen - MOST_ENTRIES / 2;
  drawWindow(byId("handles"), live.length, from, from + MOST_ENTRIES, (i, first) => {
    const { sequence } = handles[live[i]];
    const heading = first || sequence !== handles[live[i - 1]].sequence ? [make("h3", "", `in ${texts[sequence]}`)] : [];
    return [...heading, handleButton(live[i])];
  });
}

/** @type {(id: number) => void} */
function chooseHandle(id) {
  const focused = byId("handles").contains(document.activeElement) ? document.activeElement?.id : "";
  chosenHandle = id;
  drawPayload();
  drawHandles();
  if (focused) document.getElementById(focused)?.focus();
  document.getElementById(`handle-${id}`)?.scrollIntoView({ block: "nearest" });
}

/** @type {(direction: number) => void} */
function nextHandle(direction) {
  const cycle = [-1, ...liveHandles()];
  chooseHandle(cycle[(cycle.indexOf(chosenHandle) + direction + cycle.length) % cycle.length]);
}
