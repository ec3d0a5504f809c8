// Join the editor, the saved work, Python and the buttons.
import { createEditor } from "./editor.js";
import { download, readCode, watchForFiles } from "./files.js";
import { Output } from "./output.js";
import { Python } from "./python.js";
import { showCheck, showHint, showRun, showTrouble } from "./report.js";
import { SavedWork } from "./saved_work.js";
import { showSavedWork } from "./work_view.js";

// What Python can be asked, and how its answer is shown. Each has a button of the same name.
const ACTIONS = { check: showCheck, hint: showHint, run: showRun };
const KEPT = "What you had is under “Earlier versions”.";

export async function openBench(root, part, settings, storageKey) {
  const runtime = new URL(settings.runtime, import.meta.url);
  const python = new Python({ ...settings, runtime: runtime.href });
  const work = new SavedWork(storageKey, settings.starter);
  const output = new Output(part("status"), part("results"));
  const editor = await createEditor(runtime, part("editor"), {
    onEdit: (...edit) => codeChanged({ kept: work.edit(...edit) }),
    onCheck: () => ask("check"),
  });
  let busy = false;
  let askedAbout = null; // The code of the last request.

  function showWork() {
    editor.show(work.text);
    showSavedWork(part, work, (version) => replaceWork(version, "Restored."));
  }

  /** Every change of the code ends here, so that no result outlives the code that it describes. */
  function codeChanged({ message, kept }) {
    python.drop();
    output.clear();
    const isUnchecked = askedAbout !== null && askedAbout !== work.text;
    message ??= isUnchecked ? "The code has changed. Check it again." : "";
    output.say(kept ? `${message} ${KEPT}`.trim() : message);
    showWork();
  }

  function replaceWork(version, message) {
    codeChanged({ message, kept: work.replace(version) });
    editor.focusAtTop();
  }

  async function openFile(files) {
    try {
      const text = await readCode(files);
      const doubt = text.includes("\uFFFD") ? " Characters that were not UTF-8 show as \uFFFD." : "";
      replaceWork({ ...work.fresh(), text }, `Opened ${files[0].name}.${doubt}`);
    } catch (error) {
      output.say(`${error.message} Your code is as it was.`, "unsure");
    }
    output.reveal();
  }

  function setBusy(value) {
    busy = value;
    // A button that is really disabled would drop the keyboard's focus.
    for (const name of Object.keys(ACTIONS)) part(name).setAttribute("aria-disabled", busy);
    part("stop").setAttribute("aria-disabled", !busy);
  }

  async function ask(action) {
    if (busy) return output.reveal();
    setBusy(true);
    output.clear();
    askedAbout = work.text;
    const timeLimitS = Number(root.dataset.timeLimitS);
    const extensions = part("extensions")?.checked ?? false;
    const answer = python.ask(
      { action, code: work.text, extensions, timeLimitS },
      { onStep: (step) => output.say(step), onPrint: (text) => output.print(text) },
    );
    output.reveal();
    const result = await answer;
    setBusy(false);
    if (result.dropped) return;
    const isWatching = output.isInView; // A reader who went on reading is left in peace.
    const retry = () => (part(action).focus(), ask(action));
    const shown = [output.results, result, { ...settings, timeLimitS, retry }];
    output.say(...(showTrouble(...shown) ?? ACTIONS[action](...shown)));
    if (isWatching) output.reveal();
  }

  for (const name of Object.keys(ACTIONS)) part(name).addEventListener("click", () => ask(name));
  part("stop").addEventListener("click", () => busy && python.stop());
  part("reset").addEventListener("click", () => replaceWork(work.fresh(), "This is the starter."));
  part("download").addEventListener("click", () => download("starter.py", work.text));
  part("open-file").addEventListener("click", () => part("chooser").click());
  watchForFiles(root, part("chooser"), openFile);
  addEventListener("storage", () => {
    if (work.followOtherTab()) codeChanged({ message: "The code was changed in another tab." });
    else showWork();
  });
  addEventListener("beforeunload", (event) => work.isAtRisk && event.preventDefault());

  part("invitation").hidden = true;
  part("bench").hidden = false;
  root.nextElementSibling?.removeAttribute("open"); // The starter's listing, now in the editor.
  work.followOtherTab(); // It may have saved while the editor was loading.
  showWork();
  editor.focusAtTop();
}
