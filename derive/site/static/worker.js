import { loadPyodide } from "./pyodide/pyodide.mjs";

const PACKAGES = "/packages";
let sympy;

async function fetched(name, words) {
  const response = await fetch(name);
  if (!response.ok) throw new Error(`${name} could not be fetched`);
  const total = Number(response.headers.get("Content-Length")), reader = response.body.getReader(), chunks = [];
  for (let size = 0, read; !(read = await reader.read()).done; ) {
    chunks.push(read.value);
    size += read.value.length;
    postMessage({ loading: words, part: total ? Math.min(size / total, 1) : 0 });
  }
  return new Blob(chunks).arrayBuffer();
}

async function load() {
  postMessage({ loading: "Loading Python…" });
  const [pyodide, archive] = await Promise.all([loadPyodide(), fetched("checker.zip", "Loading Python and the checker…")]);
  postMessage({ loading: "Starting the checker…" });
  pyodide.unpackArchive(archive, "zip", { extractDir: PACKAGES });
  const browser = pyodide.runPython(`
import sys
sys.path.append("${PACKAGES}")
from derive.site.browser import Browser
Browser()`);
  postMessage({ notations: JSON.parse(browser.notations()) });
  return [pyodide, browser];
}

const loading = load();
loading.catch(reportError);

onmessage = async ({ data }) => {
  const [ending, text, notation] = JSON.parse(data);
  const [pyodide, browser] = await loading;
  try {
    if (!sympy && ending === ".py" && /sympy|LinearModel|derive\.models/.test(text)) {
      sympy = await fetched("sympy.zip", "Loading SymPy…");
      pyodide.unpackArchive(sympy, "zip", { extractDir: PACKAGES });
      pyodide.runPython("import importlib; importlib.invalidate_caches()");
    }
    postMessage(JSON.parse(browser.check(ending, text, notation)));
  } catch (problem) {
    postMessage({ failure: String(problem.message).trim().split("\n").at(-1) });
  }
};
