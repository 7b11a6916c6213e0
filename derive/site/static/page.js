const element = id => document.getElementById(id);
const [kind, notation, text, lines, report, download] = ["kind", "notation", "text", "lines", "report", "download"].map(element);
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
  drawLines([...report.querySelectorAll("[data-underline]")].map(step => numbers(step.dataset.underline)));
  download.disabled = kind.value === ".py" && !latex;
  download.title = download.disabled ? "A handout is printed once every step is proved." : "";
  say(answer.failure ? `The checker stopped: ${answer.failure}` : "Checked.");
}

const numbers = span => span.split(" ").map(Number);

// A span is a line and a column, then those just past its end.
function drawLine(words, number, spans) {
  const line = document.createElement("div"), characters = [...words];
  let done = 0;
  for (const [first, column, last, endColumn] of spans) {
    if (number < first || number > last) continue;
    const from = Math.max(done, number === first ? column - 1 : words.search(/\S/));
    const to = Math.max(from, number === last ? endColumn - 1 : characters.length);
    const underlined = document.createElement("u");
    underlined.textContent = characters.slice(from, to).join("");
    line.append(characters.slice(done, from).join(""), underlined);
    done = to;
  }
  line.append(characters.slice(done).join(""));
  return line;
}

function drawLines(spans) {
  spans.sort((one, other) => one[0] - other[0] || one[1] - other[1]);
  const drawn = new DocumentFragment();
  text.value.split("\n").forEach((words, index) => drawn.append(drawLine(words, index + 1, spans)));
  lines.replaceChildren(drawn);
}

const show = line => lines.children[line - 1]?.scrollIntoView({ block: "nearest" });

function changed() {
  kept(kind.value, text.value);
  drawLines([]);
  element("example").hidden = text.value.trim() !== "";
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
  const all = text.value.split("\n");
  const before = all.slice(0, line - 1).reduce((total, each) => total + each.length + 1, 0);
  return before + [...(all[line - 1] ?? "")].slice(0, column - 1).join("").length;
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
    const [line, column, endLine, endColumn] = numbers(target.dataset.span);
    replace(offset(line, column), offset(endLine, endColumn), target.dataset.text);
    show(line);
  } else if (target.matches(".place")) {
    const line = Number(target.closest(".step").dataset.line);
    text.focus();
    text.setSelectionRange(offset(line, 1), offset(line, Infinity));
    show(line);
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
  if (!text.value.trim()) replace(0, text.value.length, words);
};

text.oninput = changed;
// The text area scrolls to a new last line before the copy has made room for it. That scrolling is the editor's.
text.onscroll = () => {
  element("editor").scrollTop += text.scrollTop;
  text.scrollTop = 0;
};
kind.onchange = open;
notation.onchange = () => {
  kept("notation", notation.value);
  changed();
};
kind.value = kept("kind") ?? ".tex";
start();
open();
