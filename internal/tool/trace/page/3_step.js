// @ts-check
// The step.

const OUTCOMES = { failed: "Failed", suppressed: "Failed, and the schedule went on", rejected: "The matcher declined" };

function drawStep() {
  const step = steps[current];
  byId("step-title").textContent = texts[step.title];
  byId("step-facts").textContent = [step.number && `step ${step.number}`, texts[step.place], duration(step.micros)].filter(Boolean).join(" · ");
  byId("source").replaceChildren(...coloured(texts[step.source]));
  const messages = (step.messages ?? []).slice(0, MOST_ENTRIES).map((id) => make("div", "warned", make("pre", "", texts[id])));
  if (step.outcome) messages.unshift(make("div", step.outcome, OUTCOMES[step.outcome], make("pre", "", texts[step.failure ?? 0])));
  byId("messages").replaceChildren(...messages);
}

/** @type {(text: string) => (Node | string)[]} */
function coloured(text) {
  const tokens = /("(?:[^"\\]|\\.)*"|[%@#][\w$.-]+)|(\b(?:tensor|memref|vector)<(?:[^<>]|<[^<>]*>)*>?|![\w.]+)|(\b[a-z_]\w*(?:\.\w+)+|\breturn\b)/;
  // Splitting gives the plain text and then each group, in turn.
  return text.split(tokens).flatMap((piece, i) => (!piece ? [] : [i % 4 < 2 ? piece : make("span", i % 4 === 2 ? "type" : "op", piece)]));
}
