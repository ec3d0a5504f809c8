// Lay out a check as `mjc check` does: each verdict, with each explanation and hint given once.
import { drawCurves } from "./curves.js";
import { element } from "./dom.js";

const MARKS = { passed: "✓", failed: "✗", "at home": "?" };

/** Fill `parent`, and return the status line and its tone. */
export function showCheck(parent, { tests, notes }, command) {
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
      ...explanation(test, command),
    ),
  );
  parent.replaceChildren(
    element("ul", { class: "mjc-tests" }, ...rows),
    ...notes.map((note) => element("p", { class: "mjc-notice" }, `Note: ${note}`)),
  );
  return summary(tests);
}

function explanation(test, command) {
  if (test.verdict === "passed") return [];
  const isProse = ({ kind }) => kind === "hint" || kind === "repeat";
  const details = test.paragraphs.filter((one) => !isProse(one)).map(({ text }) => text);
  const parts = details.length ? [element("pre", { tabindex: 0 }, details.join("\n"))] : [];
  for (const { kind, text } of test.paragraphs.filter(isProse)) {
    parts.push(element("p", { class: `mjc-${kind}` }, text));
  }
  if (test.verdict === "at home") {
    const advice = "Check this one at home: download your file over the unit's starter.py, and run ";
    parts.push(element("p", {}, advice, element("code", {}, command), "."));
  }
  if (test.curves) parts.push(drawCurves(test.curves));
  return parts;
}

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
