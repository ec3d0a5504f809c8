// The status line and the results under it.
import { element } from "./dom.js";

// The theme scrolls smoothly, and a second scroll would then cancel the first.
const AS_LITTLE_AS_NEEDED = { block: "nearest", behavior: "instant" };

export class Output {
  #status;
  #printed = null;
  results;

  constructor(status, results) {
    this.#status = status;
    this.results = results;
  }

  say(text, tone = "") {
    // A screen reader would repeat the same words at each keystroke.
    if (this.#status.textContent !== text) this.#status.textContent = text;
    this.#status.dataset.tone = tone;
  }

  clear() {
    this.results.replaceChildren();
    this.#printed = null;
  }

  print(text) {
    this.#printed ??= this.results.appendChild(element("pre", { tabindex: 0 }));
    this.#printed.append(text);
  }

  get isInView() {
    const { top, bottom } = this.#status.getBoundingClientRect();
    return bottom > 0 && top < innerHeight;
  }

  /** Scroll to the status line, with as much as fits of the results up to the first failure. */
  reveal() {
    const failure = this.results.querySelector('[data-verdict]:not([data-verdict="passed"])');
    (failure ?? this.results).scrollIntoView(AS_LITTLE_AS_NEEDED);
    this.#status.scrollIntoView(AS_LITTLE_AS_NEEDED);
  }
}
