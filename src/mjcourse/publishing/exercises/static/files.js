// Files on the reader's computer: choose, drop or paste one to open it, and download the work.
import { element } from "./dom.js";

const MOST_BYTES = 500_000; // Browsers keep about 5 MB for a whole site.

/** Call `onFiles` with whatever is chosen in `chooser`, or is dropped or pasted in `area`. */
export function watchForFiles(area, chooser, onFiles) {
  chooser.addEventListener("change", () => {
    const files = [...chooser.files];
    chooser.value = ""; // Or else choosing the same file again would do nothing.
    if (files.length) onFiles(files);
  });
  // These come before CodeMirror's own handlers, which splice a file into the text.
  const intercept = (type, handle) =>
    area.addEventListener(
      type,
      (event) => {
        const transfer = event.dataTransfer ?? event.clipboardData;
        if (!transfer?.types.includes("Files") || isPastedText(event)) return;
        event.preventDefault();
        event.stopPropagation();
        area.toggleAttribute("data-dropping", type === "dragover");
        handle?.([...transfer.files]);
      },
      { capture: true },
    );
  intercept("dragover");
  intercept("dragleave");
  intercept("drop", onFiles);
  intercept("paste", onFiles);
}

/** Office programs put a picture of copied text on the clipboard too. */
function isPastedText({ clipboardData }) {
  return clipboardData?.getData("text/plain") && clipboardData.files[0]?.type.startsWith("image/");
}

/** The code in the one file of `files`. An error's message tells the reader why there is none. */
export async function readCode(files) {
  if (files.length !== 1) throw new Error("Open one file at a time.");
  const [file] = files;
  const refusal = (reason) => new Error(`${file.name} ${reason}`);
  if (/\.ipynb$/i.test(file.name)) throw refusal("is a notebook. Paste its code here instead.");
  if (!/\.(py|txt)$/i.test(file.name)) throw refusal("is not a .py file.");
  if (file.size > MOST_BYTES) throw refusal(`is larger than ${MOST_BYTES / 1000} kB.`);
  const bytes = await file.arrayBuffer().catch(() => {
    throw refusal("could not be read.");
  });
  const text = decode(new Uint8Array(bytes));
  if (text.includes("\0")) throw refusal("is not text.");
  if (!text.trim()) throw refusal("is empty.");
  return text;
}

/** UTF-8, or the UTF-16 that Windows writes, with the line endings that the editor uses. */
function decode(bytes) {
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.slice(0, 2).join()];
  return new TextDecoder(encoding).decode(bytes).replace(/\r\n?/g, "\n");
}

export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/x-python" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
