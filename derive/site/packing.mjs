// Compiles the packages with Pyodide's own Python, so that a visitor does not wait for that, and archives them.
import { pathToFileURL } from "node:url";

const scratch = process.argv[2];
const { loadPyodide } = await import(pathToFileURL(`${scratch}/site/pyodide/pyodide.mjs`));
const pyodide = await loadPyodide();
pyodide.mountNodeFS("/scratch", scratch);
pyodide.runPython(`
import sys
sys.path += ["/scratch/checker", "/scratch/sympy"]
from derive.site.packing import pack
pack("/scratch")
`);
