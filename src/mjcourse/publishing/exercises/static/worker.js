// Pyodide, with the grader and one unit. The first message has settings, and the rest requests.
import { watchDownloads } from "./downloads.js";

const SITE_PACKAGES = "import site; site.getsitepackages()[0]";
const SIGINT = 2;
const MOST_PRINTED = 20_000;

let exercise;
let timeLimitS;
let deadline = Infinity;
let printedLength = 0;

onmessage = async ({ data: { settings, request } }) => {
  try {
    if (settings) exercise = await start(settings);
    postMessage(request ? { result: answer(request) } : { ready: true });
  } catch (error) {
    postMessage({ breakdown: String(error.message || error).trim().split("\n").at(-1) });
  }
};

async function start({ runtime, library, archive, folder }) {
  let downloadedBytes = 0;
  const stopWatching = watchDownloads(
    (count) => postMessage({ downloadedBytes: (downloadedBytes += count) }),
    (breakdown) => postMessage({ breakdown }),
  );
  const download = async (address) => (await fetch(address)).arrayBuffer();
  const [pyodide, packages, tools, unit] = await Promise.all([
    import(`${runtime}pyodide.mjs`).then((module) => module.loadPyodide({ indexURL: runtime })),
    ...[`${runtime}packages.zip`, library, archive].map(download),
  ]);
  stopWatching();
  postMessage({ downloadedBytes }); // A sign of life, before the slow imports.
  for (const code of [packages, tools]) {
    pyodide.unpackArchive(code, "zip", { extractDir: pyodide.runPython(SITE_PACKAGES) });
  }
  pyodide.unpackArchive(unit, "zip", { extractDir: "/course" });
  pyodide.setStdin({ error: true });
  pyodide.setStdout(printer());
  pyodide.setStderr(printer());
  // Python polls this for signals. Shared memory would need special headers, and a clock does not.
  pyodide.setInterruptBuffer({
    get 0() {
      if (Date.now() < deadline) return 0;
      deadline = Infinity;
      return SIGINT;
    },
    set 0(cleared) {},
  });
  const { Exercise } = pyodide.pyimport("mjcourse.publishing.exercises.browser_runner");
  return Exercise(`/course/${folder}`, beginStep);
}

function beginStep(step) {
  deadline = Date.now() + 1000 * timeLimitS;
  postMessage({ step });
}

function answer(request) {
  const { action, code, extensions } = request;
  timeLimitS = request.timeLimitS;
  printedLength = 0;
  try {
    return JSON.parse(exercise.answer(action, code.toWellFormed?.() ?? code, extensions));
  } finally {
    deadline = Infinity;
  }
}

/** A stream that passes on the start of what is printed, so that a flood cannot hang the page. */
function printer() {
  const decoder = new TextDecoder();
  return {
    write(bytes) {
      if (printedLength <= MOST_PRINTED) {
        const text = decoder.decode(bytes, { stream: true });
        const shown = text.slice(0, MOST_PRINTED - printedLength);
        printedLength += text.length;
        postMessage({ printed: shown === text ? text : `${shown}\n… and more, not shown.` });
      }
      return bytes.length;
    },
  };
}
