const element = id => document.getElementById(id);
const [kind, notation, text, report, download] = ["kind", "notation", "text", "report", "download"].map(element);
const PAUSE = 250; // milliseconds of no typing before a check
const PATIENCE = 8000; // for a check that a newer text is waiting on

let worker, ready, running, latex, pause, deadline;

function say(words, progress) {
  element("status").textContent = words;
  element("progress").hidden = progress === undefined;
  if (progress) element("progress").value = progress;
  else element("progress").removeAttribute("value");
}

// Storage can be full, or switched off.
function kept(key, value) {
  try {
    return value === undefined ? localStorage.getItem(`derive ${key}`) : localStorage.setItem(`derive ${key}`, value);
  } catch {
    element("status").textContent = "This browser will not keep your text: download it before you leave.";
    return null;
  }
}

const request = () => JSON.stringify([kind.value, text.value, notation.value]);

function start() {
  worker?.terminate();
  clearTimeout(deadline);
  ready = running = deadline = undefined;
  worker = new Worker("worker.js", { type: "module" });
  worker.onerror = () => say("The checker could not be loaded. Reload the page to try again.");
  worker.onmessage = ({ data }) => {
    if (data.loading) say(data.loading, data.part ?? 0);
    else if (data.notations) begin(data.notations);
    else finish(data);
  };
}

function begin(notations) {
  const chosen = kept("notation") ?? notation.value;
  notation.replaceChildren(...notations.map(name => new Option(name, name, false, name === chosen)));
  ready = true;
  check();
}

function check() {
  if (!worker) return start();
  if (!ready) return;
  if (running) {
    deadline ??= setTimeout(start, PATIENCE);
    return;
  }
  running = request();
  say("Checking…", 0);
  worker.postMessage(running);
}

function finish(answer) {
  const current = running === request();
  clearTimeout(deadline);
  running = deadline = undefined;
  if (answer.failure) {
    // Python may be gone, so the next edit starts another.
    worker.terminate();
    worker = undefined;
  }
  if (!current) return check();
  latex = answer.latex;
  report.innerHTML = answer.report ?? "";
  report.ariaBusy = false;
  download.disabled = kind.value === ".py" && !latex;
  say(answer.failure ? `The checker stopped: ${answer.failure}` : "Checked.");
}

function changed() {
  kept(kind.value, text.value);
  report.ariaBusy = true;
  download.disabled = kind.value === ".py";
  clearTimeout(pause);
  pause = setTimeout(check, PAUSE);
}

const example = async () => (await fetch(`example${kind.value}.txt`)).text();

async function open() {
  const ending = kind.value;
  text.readOnly = true;
  const opened = kept(ending) ?? (await example());
  if (kind.value !== ending) return;
  text.value = opened;
  text.readOnly = false;
  element("notation-label").hidden = ending !== ".py";
  download.textContent = ending === ".md" ? "Download .md" : "Download .tex";
  kept("kind", ending);
  changed();
}

// Python counts characters, and JavaScript counts UTF-16 units.
function offset(line, column) {
  const lines = text.value.split("\n");
  const before = lines.slice(0, line - 1).reduce((total, each) => total + each.length + 1, 0);
  return before + [...(lines[line - 1] ?? "")].slice(0, column - 1).join("").length;
}

// As typing does it, so that it can be undone.
function replace(from, to, words) {
  text.focus();
  text.setSelectionRange(from, to);
  if (!document.execCommand("insertText", false, words)) text.setRangeText(words, from, to, "end");
  changed();
}

report.onclick = ({ target }) => {
  if (report.ariaBusy === "true") return;
  if (target.dataset.span) {
    const [line, column, endLine, endColumn] = target.dataset.span.split(" ").map(Number);
    replace(offset(line, column), offset(endLine, endColumn), target.dataset.text);
  } else if (target.matches(".place")) {
    const line = Number(target.closest(".step").dataset.line);
    text.focus();
    text.setSelectionRange(offset(line, 1), offset(line, Infinity));
  }
};

download.onclick = () => {
  const proof = kind.value === ".py";
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([proof ? latex : text.value], { type: "text/plain" }));
  link.download = proof ? "handout.tex" : `notes${kind.value}`;
  link.click();
  URL.revokeObjectURL(link.href);
};

element("example").onclick = async () => {
  const words = await example();
  replace(text.value.length, text.value.length, text.value.trim() ? `\n${words}` : words);
};

text.oninput = changed;
kind.onchange = open;
notation.onchange = () => {
  kept("notation", notation.value);
  changed();
};
kind.value = kept("kind") ?? ".tex";
start();
open();
