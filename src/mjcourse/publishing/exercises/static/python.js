// The page's side of the worker in which Python runs, one request at a time.

const GRACE_S = 3; // For Python to name the line, before the worker is ended unheard.
const MOST_SILENCE_S = 90; // While it starts. A phone may import for most of a minute.
const STARTING = "Starting Python, which is slow only the first time…";

export class Python {
  #settings;
  #worker = null;
  #isReady = false;
  #pending = null;
  #timer;

  constructor(settings) {
    this.#settings = settings;
    this.#start();
  }

  /** The result of a request. If there is none, an object that says why. */
  ask(request, { onStep, onPrint }) {
    if (this.#pending) this.stop(); // It is still at a request that was dropped.
    if (!this.#worker) this.#start();
    return new Promise((resolve) => {
      this.#pending = { request, onStep, onPrint, resolve };
      if (this.#isReady) this.#send();
      else this.#waitForStart();
    });
  }

  /** Hear no more of the request. It may run on, since a new worker takes seconds to start. */
  drop() {
    if (!this.#pending) return;
    this.#pending.resolve({ dropped: true });
    if (this.#isReady) this.#pending = { request: this.#pending.request };
    else this.#finish();
  }

  /** End the worker, whatever it is doing. The next one starts at once, to be ready sooner. */
  stop(result = { cancelled: true }) {
    this.#abandon(result);
    this.#start();
  }

  #start() {
    const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }) => worker === this.#worker && this.#hear(data);
    worker.onerror = (event) =>
      worker === this.#worker && this.#breakDown(event.message || "worker.js did not arrive");
    worker.postMessage({ settings: this.#settings });
    this.#worker = worker;
  }

  #waitForStart(downloadedBytes = 0) {
    const megabytes = Math.floor(downloadedBytes / 1e6);
    this.#pending.onStep(megabytes ? `${STARTING} ${megabytes} MB` : STARTING);
    this.#unlessHeard(MOST_SILENCE_S, () => this.#breakDown(`silent for ${MOST_SILENCE_S} s`));
  }

  #send() {
    this.#worker.postMessage({ request: this.#pending.request });
    this.#beginStep("Starting…");
  }

  #beginStep(step) {
    const limitS = this.#pending.request.timeLimitS + GRACE_S;
    this.#unlessHeard(limitS, () => this.stop({ stopped_at: "" }));
    this.#pending.onStep?.(step);
  }

  #hear({ downloadedBytes, ready, step, printed, result, breakdown }) {
    if (ready) this.#isReady = true;
    if (breakdown) this.#breakDown(breakdown);
    else if (!this.#pending) return;
    else if (ready) this.#send();
    else if (downloadedBytes && !this.#isReady) this.#waitForStart(downloadedBytes);
    else if (step) this.#beginStep(step);
    else if (printed) this.#pending.onPrint?.(printed);
    else if (result) this.#finish(result);
  }

  #unlessHeard(seconds, giveUp) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(giveUp, 1000 * seconds);
  }

  #breakDown(reason) {
    this.#abandon({ breakdown: reason, hadStarted: this.#isReady });
  }

  #abandon(result) {
    this.#worker?.terminate();
    this.#worker = null;
    this.#isReady = false;
    this.#finish(result);
  }

  #finish(result) {
    clearTimeout(this.#timer);
    this.#pending?.resolve?.(result);
    this.#pending = null;
  }
}
