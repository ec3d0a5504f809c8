// Lay out Python's answers. Each `show` function fills `parent`, and returns the status line and
// its tone. Its third argument has the page's settings, `timeLimitS` and `retry`.
import { drawCurves } from "./curves.js";
import { element } from "./dom.js";
import { prose } from "./prose.js";

const MARKS = { passed: "✓", failed: "✗", "at home": "?" };

/** For any request that got no answer. Null if it got one. */
export function showTrouble(parent, result, { timeLimitS, retry }) {
  if (result.cancelled) return ["Stopped."];
  if (result.breakdown) {
    const button = element("button", { type: "button" }, "Try again");
    button.addEventListener("click", retry);
    parent.append(button);
    const line = result.hadStarted
      ? `Python stopped working (${result.breakdown}). Try again, or check at home.`
      : `Python did not load (${result.breakdown}). Check the network, and try again.`;
    return [line, "unsure"];
  }
  const trail = result.error || result.stopped_at;
  if (trail) parent.append(preformatted(...prose(trail)));
  if ("stopped_at" in result) {
    const question = "Is there a loop whose condition never changes? If not, check this at home.";
    return [`Your code was still running after ${timeLimitS} s, and was stopped. ${question}`, "unsure"];
  }
  return result.error ? ["It ended with an error.", "failed"] : null;
}

/** What the code printed is in `parent` already. */
export function showRun(parent) {
  return [parent.hasChildNodes() ? "It ran." : "It ran, and printed nothing."];
}

/** As `mjc check` does: each verdict, with each explanation and hint given once. */
export function showCheck(parent, { tests, notes }, settings) {
  const rows = tests.map((test) =>
    element(
      "li",
      { "data-verdict": test.verdict, "data-test": test.name },
      element(
        "p",
        { class: "mjc-verdict" },
        element("span", { role: "img", "aria-label": test.verdict }, MARKS[test.verdict]),
        test.title,
      ),
      ...explanation(test, settings),
    ),
  );
  parent.replaceChildren(
    element("ul", { class: "mjc-tests" }, ...rows),
    ...notes.map((note) => element("p", { class: "mjc-notice" }, ...prose(`Note: ${note}`))),
  );
  return summary(tests);
}

/** As `mjc hint` does: the check, under a hint that says more each time that it is asked. */
export function showHint(parent, result, settings) {
  const status = showCheck(parent, result, settings);
  if (!result.stages.length) return status;
  const box = element("div", { class: "mjc-hint", "data-part": "findings", tabindex: -1 });
  const show = ([stage, ...later]) => {
    const parts = stage.paragraphs.flatMap((text) => {
      const [words, ...quoted] = text.split("\n");
      return [element("p", {}, words), ...quoted.map((line) => preformatted(line.trim()))];
    });
    box.replaceChildren(...parts);
    if (!later.length) return;
    const button = box.appendChild(element("button", { type: "button" }, `Show ${later[0].name}`));
    button.addEventListener("click", () => (show(later), box.focus()));
  };
  show(result.stages);
  parent.prepend(box);
  return status;
}

function explanation(test, { command, pages }) {
  if (test.verdict === "passed") return [];
  const isProse = ({ kind }) => kind === "hint" || kind === "repeat";
  const details = test.paragraphs.filter((one) => !isProse(one)).map(({ text }) => text);
  const parts = details.length ? [preformatted(...prose(details.join("\n")))] : [];
  for (const { kind, text } of test.paragraphs.filter(isProse)) {
    parts.push(element("p", { class: `mjc-${kind}` }, ...prose(text, kind === "hint" ? pages : {})));
  }
  if (test.verdict === "at home") {
    const advice = "Check this one at home: download your file over the unit's starter.py, and run ";
    parts.push(element("p", {}, advice, element("code", {}, command), "."));
  }
  if (test.curves) parts.push(drawCurves(test.curves));
  return parts;
}

const preformatted = (...nodes) => element("pre", { tabindex: 0 }, ...nodes);

function summary(tests) {
  const count = (verdict) => tests.filter((test) => test.verdict === verdict).length;
  const sum = (some) => some.reduce((total, test) => total + test.points, 0);
  const score = (some) => `${sum(some.filter((test) => test.verdict === "passed"))} of ${sum(some)}`;
  const bonus = tests.filter((test) => test.extension);
  let line = `${count("passed")} passed, ${count("failed")} failed`;
  if (count("at home")) line += `, ${count("at home")} to check at home`;
  line += `: ${score(tests.filter((test) => !test.extension))} points`;
  if (bonus.length) line += `, and ${score(bonus)} bonus points`;
  return [`${line}.`, count("failed") ? "failed" : count("at home") ? "unsure" : "passed"];
}
