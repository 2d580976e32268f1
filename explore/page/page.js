// Steps through a schedule. Frame n is the program after n steps: see schedule in page.go.

const { frames, files } = data, last = frames.length - 1;
const marked = [...frames.keys()].filter(n => frames[n].mark);
for (const frame of frames) frame.goroutines = frame.states.map(i => data.states[i]);
let current = 0;

const badge = (number, waiting) =>
  el("b", { className: "badge" + (waiting ? " waiting" : ""), style: `--hue: ${(number * 137 + 75) % 360}` }, String(number));
const markClass = n => n === last ? "wrong" : "switch";
const where = ({ file, line }) => !line ? "a library" : Object.keys(files).length > 1 ? `${file}:${line}` : "line " + line;

// narration says what the latest step did.
function narration({ who, place, event, notes, mark }, n) {
  const did = who ? [badge(who), " ran ", where(place)] : [event || "Before the first step"];
  return [
    el("p", {}, ...did, notes.length > 0 && ": " + notes.join(", ")),
    el("p", { className: markClass(n) }, mark),
  ];
}

// listing returns a file's lines, each with a place for the goroutines that stand before it.
const listing = lines => lines.map((code, i) =>
  el("div", { className: "line" }, el("span", { className: "badges" }), el("span", { className: "number" }, String(i + 1)), el("code", {}, code)));
const listings = new Map(Object.entries(files).map(([name, lines]) => [name, listing(lines)]));

// focusOf returns the line that frame n is about: the latest that a goroutine ran.
function focusOf(n) {
  const places = [...frames.slice(0, n + 1).reverse(), ...frames[n].goroutines, ...frames].map(({ place }) => place);
  return places.find(place => place.line) ?? {};
}

function showSource(frame, { file, line }) {
  const lines = listings.get(file) ?? [];
  if (fileName.textContent !== file) source.replaceChildren(...lines);
  fileName.textContent = file;
  const standing = Map.groupBy(frame.goroutines.filter(g => g.place.file === file), g => g.place.line);
  lines.forEach((element, i) => {
    const here = standing.get(i + 1) ?? [], shown = here.length > 3 ? 2 : 3;
    element.firstChild.replaceChildren(...here.slice(0, shown).map(g => badge(g.number, g.waiting)), here.length > 3 ? "+" + (here.length - 2) : "");
    element.classList.toggle("ran", file === frame.place.file && i + 1 === frame.place.line);
  });
  // Scroll only near an edge: text that stands still is easier to follow.
  const target = lines[line - 1];
  if (target && Math.abs(target.offsetTop - source.scrollTop - source.clientHeight / 2) > source.clientHeight * 0.35) {
    source.scrollTop = target.offsetTop - source.clientHeight / 2;
  }
}

// whoWaits has an item for each group of goroutines that do the same on the same line.
// Pressing it shows that line.
function whoWaits(frame) {
  return [...Map.groupBy(frame.goroutines, g => where(g.place) + g.doing).values()].map(group => {
    const [{ place, doing }] = group;
    return el("li", {}, el("button", { onclick: () => showSource(frame, place.line ? place : focusOf(current)) },
      ...group.slice(0, 8).map(g => badge(g.number, g.waiting)), group.length > 8 && `+${group.length - 8}`,
      ` ${doing}, ${where(place)}`, el("code", {}, place.code)));
  });
}

function go(n) {
  current = clamp(n, 0, last);
  const frame = frames[current];
  slider.value = current;
  counter.textContent = slider.ariaValueText = `Step ${number(current)} of ${number(last)}`;
  said.replaceChildren(...narration(frame, current));
  goroutines.replaceChildren(...whoWaits(frame));
  fault.hidden = current < last;
  document.body.classList.toggle("over", current === last);
  showSource(frame, focusOf(current));
}

const back = () => go(current - 1), forward = () => go(current + 1);
const previousMark = () => go(marked.findLast(n => n < current) ?? 0);
const nextMark = () => go(marked.find(n => n > current) ?? last);
const keys = {
  ArrowLeft: back, ArrowRight: forward, PageUp: back, PageDown: forward, // a presenter's remote sends the last two
  p: previousMark, n: nextMark, Home: () => go(0), End: () => go(last),
};
addEventListener("keydown", event => {
  const action = keys[event.key] ?? keys[event.key.toLowerCase()];
  if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  action();
});

const slider = el("input", { type: "range", max: last, ariaLabel: "step", oninput: () => go(slider.valueAsNumber) });
const marks = marked.map(n => el("i", { className: markClass(n), style: `left: ${100 * n / (last || 1)}%` }));
const counter = el("span", { className: "counter" });
const said = el("div", { className: "said", ariaLive: "polite" });
const fileName = el("h2");
const source = el("div", { className: "source", tabIndex: 0, role: "region", ariaLabel: "source" });
const goroutines = el("ul");
const fault = el("div", { className: "fault" }, ...data.fault.map(text => el("p", {}, text)));

document.title = data.title;
document.querySelector("main").replaceChildren(
  el("h1", { title: data.title }, data.title),
  el("div", { className: "controls" },
    el("button", { onclick: back }, "← Back"), el("button", { onclick: forward }, "Step →"), el("button", { onclick: nextMark }, "Next mark"),
    el("div", { className: "slider" }, slider, el("div", {}, ...marks)), counter),
  said,
  el("section", {}, fileName, source),
  el("aside", {}, fault, el("h2", {}, "Goroutines"), goroutines),
  el("footer", {}, badge(1), " can run its line next  ", badge(2, true), " waits there  ", el("span", {}, "Keys: ← → step, N P next and previous mark, Home End")));
go(0);
