// @ts-check
// The keyboard, and the start.

const pageOfRows = () => Math.floor(tree.clientHeight / ROW_HEIGHT) - 1;

/** Keys that scroll when another pane has the focus. @type {Record<string, () => unknown>} */
const TREE_KEYS = {
  ArrowDown: () => move(1),
  ArrowUp: () => move(-1),
  PageDown: () => move(pageOfRows()),
  PageUp: () => move(-pageOfRows()),
  Home: () => move(-steps.length),
  End: () => move(steps.length),
  ArrowRight: () => isLeaf(current) || (expanded[current] ? move(1) : expand(current, true)),
  ArrowLeft: () => (!isLeaf(current) && expanded[current] ? expand(current, false) : select(Math.max(0, steps[current].parent))),
  Enter: () => expand(current, !expanded[current]),
};

/** @type {Record<string, () => unknown>} */
const KEYS = {
  j: () => move(1),
  k: () => move(-1),
  n: () => seek(1, changesPayload),
  p: () => seek(-1, changesPayload),
  f: () => seek(1, isFailure),
  F: () => seek(-1, isFailure),
  h: () => nextHandle(1),
  H: () => nextHandle(-1),
  o: () => nextOp(1),
  O: () => nextOp(-1),
  w: toggleWrap,
  "/": () => search.select(),
  "?": () => keys.showModal(),
  Escape: () => {
    chooseHandle(-1);
    tree.focus();
  },
  ...Object.fromEntries(VIEWS.map((_, i) => [i + 1, () => setView(i)])),
};

document.onkeydown = (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || keys.open) return;
  /** @type {Record<string, () => unknown>} */
  const searchKeys = { Enter: () => find(event.shiftKey ? -1 : 1), Escape: () => tree.focus() };
  const inTree = event.target === tree || event.target === document.body;
  const action = event.target === search ? searchKeys[event.key] : (KEYS[event.key] ?? (inTree ? TREE_KEYS[event.key] : undefined));
  if (!action) return;
  event.preventDefault();
  action();
};

function start() {
  const failed = steps[0].outcome === "failed";
  const fatal = Math.max(0, steps.findLastIndex((step) => step.origin && step.outcome === "failed"));
  const suppressed = steps.filter((step) => step.origin && step.outcome === "suppressed").length;
  document.title = `${trace.title} · trace`;
  byId("title").textContent = trace.title;
  byId("totals").textContent = `${counted(steps.filter((step) => step.number).length, "step")} · ${duration(steps[0].micros)}`;
  Object.assign(byId("verdict"), {
    className: failed ? "failed" : suppressed ? "suppressed" : "succeeded",
    textContent: (failed ? "Failed" : "Succeeded") + (suppressed ? `, with ${counted(suppressed, "suppressed failure")}` : ""),
    onclick: () => (failed ? select(fatal) : seek(1, isFailure)),
  });
  byId("views").append(...VIEWS.map((name, i) => button("", () => setView(i), name)));
  byId("wrap").onclick = toggleWrap;
  byId("show-keys").onclick = () => keys.showModal();
  search.oninput = () => find(1, current - 1);
  tree.onscroll = window.onresize = drawTree;
  window.onhashchange = () => stepInAddress() >= 0 && select(stepInAddress());
  select(stepInAddress() >= 0 ? stepInAddress() : fatal);
  tree.focus();
}

start();
