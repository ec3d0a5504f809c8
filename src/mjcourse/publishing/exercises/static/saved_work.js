// The reader's work in the browser's storage. Whatever would replace it, or a good part of it,
// first keeps it as an earlier version.

const FORMAT = 1;
const LARGE_REMOVAL = 80; // Characters other than spaces: more than a line.
const MOST_MINOR_VERSIONS = 20; // Storage is small. Other versions are never deleted.

export class SavedWork {
  #key;
  #starter;
  #current; // A version: its `text`, and the `starter` that it began from.
  #lastSeen = null; // What this tab last read or wrote. Anything else there is another tab's.
  #unstored = new Map(); // What the browser refused, by key.

  constructor(key, starter) {
    this.#key = key;
    this.#starter = starter;
    this.#current = this.fresh();
    this.followOtherTab();
    if (!isEdited(this.#current)) this.#current = this.fresh();
  }

  get text() {
    return this.#current.text;
  }

  get isOutdated() {
    return this.#current.starter !== this.#starter;
  }

  get isAtRisk() {
    return [...this.#unstored.values()].some((stored) => isEdited(parse(stored)));
  }

  fresh() {
    return { text: this.#starter, starter: this.#starter };
  }

  /** Save an edit that took out the text `removed`. True if the work before it was kept. */
  edit(text, removed, isPaste) {
    const [lost, had] = [removed, this.text].map((some) => some.replace(/\s/g, "").length);
    const isMost = lost > 1 && lost > had / 2;
    const isWorthKeeping = isMost || lost >= LARGE_REMOVAL || (isPaste && lost > 0);
    const kept = isWorthKeeping && text !== this.text && this.#keep(this.#current, !isMost);
    this.#save({ text, starter: this.#current.starter });
    return kept;
  }

  /** Go to another version. True if there was work to keep. */
  replace({ text, starter }) {
    const kept = text !== this.text && this.#keep(this.#current);
    this.#save({ text, starter });
    return kept;
  }

  /** Take up what another tab has saved. True if that changed the text. */
  followOtherTab() {
    const stored = read(this.#key);
    if (stored === null || stored === this.#lastSeen) return false;
    if (this.#unstored.delete(this.#key)) this.#keep(this.#current);
    const before = this.text;
    this.#lastSeen = stored;
    this.#current = parse(stored);
    return this.text !== before;
  }

  /** The newest first, each with its `key` and `time`. */
  earlierVersions() {
    const prefix = `${this.#key} @`;
    return [...new Set([...storedKeys(), ...this.#unstored.keys()])]
      .filter((key) => key.startsWith(prefix))
      .map((key) => ({
        ...parse(this.#unstored.get(key) ?? read(key)),
        key,
        time: parseInt(key.slice(prefix.length)),
      }))
      .sort((one, other) => other.time - one.time);
  }

  #save(version) {
    this.#current = version;
    const stored = read(this.#key);
    if (stored !== null && stored !== this.#lastSeen) this.#keep(parse(stored));
    this.#write(this.#key, version);
    this.#lastSeen = this.#unstored.has(this.#key) ? stored : serialise(version);
  }

  /** A `minor` version is one from before an edit that left most of the text. */
  #keep(version, minor = false) {
    if (!isEdited(version)) return false;
    const same = this.earlierVersions().find((earlier) => earlier.text === version.text);
    if (same && !same.minor) return true;
    if (same) this.#delete(same.key);
    // Each has a key of its own, so that no tab writes over another's.
    this.#write(`${this.#key} @${Date.now()} ${Math.random()}`, { ...version, minor });
    const minors = this.earlierVersions().filter((earlier) => earlier.minor);
    for (const { key } of minors.slice(MOST_MINOR_VERSIONS)) this.#delete(key);
    return true;
  }

  #delete(key) {
    if (!this.#unstored.delete(key)) localStorage.removeItem(key);
  }

  #write(key, version) {
    try {
      localStorage.setItem(key, serialise(version));
      this.#unstored.delete(key);
    } catch {
      this.#unstored.set(key, serialise(version));
    }
  }
}

const isEdited = (version) => version.text !== version.starter;
const serialise = ({ text, starter, minor }) =>
  JSON.stringify({ format: FORMAT, text, starter, minor });

/** What cannot be understood is shown as it is, so that the reader can still rescue it. */
function parse(stored) {
  try {
    const { format, text, starter, minor } = JSON.parse(stored);
    if (format === FORMAT && typeof text === "string") return { text, starter, minor };
  } catch {
    // As for an unknown format.
  }
  return { text: stored, starter: "" };
}

function read(key) {
  try {
    return localStorage.getItem(key);
  } catch {
    return null;
  }
}

function storedKeys() {
  try {
    return Object.keys(localStorage);
  } catch {
    return [];
  }
}
