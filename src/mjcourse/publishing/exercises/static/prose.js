// Turn the grader's sentences into nodes. They may quote the reader's code, so none becomes HTML.
import { element } from "./dom.js";

const INLINE_CODE = /`([^`\n]+)`/;
const UNIT = /\b(Lesson \d+\.\d+|Project \d+)\b/;

/** `text` with its inline code as code, and a link for each unit in `pages`, by its label. */
export function prose(text, pages = {}) {
  return text.split(/(?<=\n)/).flatMap((line) => {
    if (/^[ \t]/.test(line)) return [line]; // An indented line is the reader's, word for word.
    return splitAt(INLINE_CODE, line, inlineCode, (words) => withLinks(words, pages));
  });
}

const inlineCode = (text) => element("code", {}, text);

function withLinks(words, pages) {
  // In a new tab, so that the results and the running Python stay.
  const link = (label) =>
    pages[label] ? element("a", { href: pages[label], target: "_blank" }, label) : label;
  return splitAt(UNIT, words, link, (rest) => rest);
}

function splitAt(pattern, text, onMatch, onRest) {
  return text.split(pattern).flatMap((piece, index) => (index % 2 ? onMatch : onRest)(piece));
}
