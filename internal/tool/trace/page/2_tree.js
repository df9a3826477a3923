// @ts-check
// The tree of steps.

const depths = steps.map(() => 0);
const ends = steps.map((_, i) => i + 1); // Just past each step's last descendant.
steps.forEach((step, i) => i > 0 && (depths[i] = depths[step.parent] + 1));
for (let i = steps.length - 1; i > 0; i--) ends[steps[i].parent] = Math.max(ends[steps[i].parent], ends[i]);
/** @type {(i: number) => boolean} */
const isLeaf = (i) => ends[i] === i + 1;
const expanded = steps.map((step, i) => i === 0 || (step.outcome !== "rejected" && (steps.length <= 200 || depths[i] < 1)));
/** @type {number[]} */
let listed = [];

function listSteps() {
  listed = [];
  for (let i = 0; i < steps.length; i = expanded[i] ? i + 1 : ends[i]) listed.push(i);
  byId("tree-rows").style.height = `${listed.length * ROW_HEIGHT}px`;
}

/** @type {(i: number, position: number) => HTMLElement} */
function treeRow(i, position) {
  const step = steps[i];
  const twist = make("span", "twist", isLeaf(i) ? "" : expanded[i] ? "▾" : "▸");
  const label = make("span", "label", texts[step.title].replace(/^structured\./, ""));
  if (step.number) label.dataset.line = texts[step.place].replace(/.*:/, ":");
  const row = make("div", step.edits || step.outcome === "failed" ? "node" : "node quiet", twist, label);
  if (step.messages) row.append(make("small", "warned", "message"));
  if (step.outcome) row.append(make("small", step.outcome, step.outcome === "rejected" ? "no match" : step.outcome));
  row.append(...changeCounts(step));
  Object.assign(row, { id: `node-${i}`, role: "treeitem", ariaLevel: depths[i] + 1, ariaSelected: i === current, title: texts[step.place] });
  if (!isLeaf(i)) row.ariaExpanded = String(expanded[i]);
  twist.ariaHidden = "true";
  row.style.top = `${position * ROW_HEIGHT}px`;
  row.style.paddingLeft = `${6 + 11 * Math.min(depths[i], 16)}px`;
  row.onclick = (event) => (!isLeaf(i) && (event.target === twist || event.detail === 2) ? expand(i, !expanded[i]) : select(i));
  return row;
}

function drawTree() {
  const first = Math.max(0, Math.floor(tree.scrollTop / ROW_HEIGHT) - 5);
  const inView = listed.slice(first, first + Math.ceil(tree.clientHeight / ROW_HEIGHT) + 10);
  byId("tree-rows").replaceChildren(...inView.map((i, offset) => treeRow(i, first + offset)));
  tree.setAttribute("aria-activedescendant", `node-${current}`);
}

/** @type {(i: number, open: boolean) => void} */
function expand(i, open) {
  expanded[i] = open;
  select(i);
}

/** @type {(i: number) => void} */
function select(i) {
  current = i;
  for (let outer = steps[i].parent; outer >= 0; outer = steps[outer].parent) expanded[outer] = true;
  listSteps();
  const top = listed.indexOf(i) * ROW_HEIGHT;
  tree.scrollTop = Math.min(Math.max(tree.scrollTop, top + 2 * ROW_HEIGHT - tree.clientHeight), top - ROW_HEIGHT);
  if (!liveHandles().includes(chosenHandle)) chosenHandle = -1;
  drawTree();
  drawStep();
  drawPayload();
  drawHandles();
  drawOutline();
  rememberStep();
}

// Browsers limit how often the address may change, and a held key would exceed that.
let addressTimer = 0;
function rememberStep() {
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => history.replaceState(null, "", `#${steps[current].number || `r${current}`}`), 200);
}

function stepInAddress() {
  const name = location.hash.slice(1);
  return steps.findIndex((step, i) => name === String(step.number || `r${i}`));
}

/** @type {(rowsDown: number) => void} */
const move = (rowsDown) => select(listed[Math.max(0, Math.min(listed.length - 1, listed.indexOf(current) + rowsDown))]);

/**
 * Selects the nearest step that is wanted, going round at either end, and says whether there is one.
 * @type {(direction: number, wanted: (step: Step, i: number) => unknown, from?: number) => boolean}
 */
function seek(direction, wanted, from = current) {
  for (let distance = 1; distance <= steps.length; distance++) {
    const i = (from + direction * distance + steps.length) % steps.length;
    if (wanted(steps[i], i)) {
      select(i);
      return true;
    }
  }
  return false;
}

/** @type {(step: Step, i: number) => unknown} */
const changesPayload = (step, i) => step.edits && isLeaf(i);
/** @type {(step: Step) => unknown} */
const isFailure = (step) => step.origin && step.outcome !== "rejected";

/** @type {(direction: number, from?: number) => void} */
function find(direction, from) {
  const query = search.value.toLowerCase();
  /** @type {(step: Step, i: number) => boolean} */
  const matches = (step, i) => [step.title, step.place, isLeaf(i) ? step.source : 0].some((id) => texts[id].toLowerCase().includes(query));
  search.ariaInvalid = String(query !== "" && !seek(direction, matches, from));
}
