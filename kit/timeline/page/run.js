// One run in detail: its figures, its track, and lists for those who can't point.

function laneName(run, lane) {
  const band = run.bands[run.band[lane]];
  return band.lanes > 1 ? `${band.role} ${run.row[lane] + 1}` : band.role;
}

function describePage(run, page) {
  const retries = run.pauses[page]?.length;
  const facts = [
    run.status[page] ? "status " + run.status[page] : "no answer",
    retries && (retries === 1 ? "retried once" : `retried ${retries} times`),
    run.repeat[page] && "fetched before",
    run.path.includes(page) && "on the critical path",
  ];
  const steps = run.steps.map(({ lane, start, took }, step) => lane[page] >= 0 &&
    `${["fetch", "parse", "save"][step]}: ${duration(took[page])} from ${duration(start[page], 4)}, ` +
    `by ${laneName(run, lane[page])} (goroutine ${run.goroutine[lane[page]]})`);
  return [
    run.url[page], facts.filter(Boolean).join(", "), run.failed[page] && "failed: " + run.errors[page],
    ...steps, run.parent[page] >= 0 && "found on " + run.url[run.parent[page]],
  ].filter(Boolean);
}

const waiterName = (run, wait) => wait.lane >= 0 ? laneName(run, wait.lane) : "goroutine " + wait.goroutine;
const describeWait = (run, wait) => [`${waiterName(run, wait)} is ${wait.doing}`, wait.place, wait.code];

function table(head, rows) {
  const row = (tag, cells) => el("tr", {}, ...cells.map(cell => el(tag, {}, ...[cell].flat())));
  return rows.length > 0 && el("table", {}, row("th", head), ...rows.map(cells => row("td", cells)));
}

// waitTable has a row for each line on which goroutines were left waiting.
function waitTable(run) {
  const groups = Map.groupBy(run.waits, wait => wait.place + wait.doing);
  return table(["goroutines", "state", "line"], [...groups.values()].map(waits => {
    const names = waits.map(wait => waiterName(run, wait)).sort(new Intl.Collator("en", { numeric: true }).compare);
    const more = names.length > 3 ? ` and ${number(names.length - 3)} more` : "";
    return [names.slice(0, 3).join(", ") + more, waits[0].doing, [waits[0].place, el("code", {}, waits[0].code)]];
  }));
}

// list shows the first few of items, as render makes them, and more on request.
function list(title, items, render) {
  const more = el("button", {}, "Show more"), element = el("div", {}, el("h3", {}, title), more);
  let shown = 0;
  function show(count) {
    const added = items.slice(shown, shown + count).map(render);
    shown += count;
    more.before(...added);
    more.hidden = shown >= items.length;
    return added;
  }
  more.onclick = () => show(100)[0].firstChild.focus();
  return show(5).length > 0 && element;
}

function pageLists(run, track) {
  const item = ([url, ...details], note) =>
    el("details", {}, el("summary", {}, url, " ", el("span", {}, note)), ...details.map(line => el("div", {}, line)));
  const took = run.steps[FETCH].took;
  function pageItem(page) {
    const element = item(describePage(run, page), duration(took[page]));
    element.firstChild.onfocus = () => track.highlight(page);
    element.firstChild.onblur = () => track.highlight(-1);
    return element;
  }
  const missedItem = i => item([run.missed[i], "found on " + run.url[run.missedFrom[i]]]);
  const counted = (title, items, render) => list(`${title} (${number(items.length)})`, items, render);
  const pages = [...run.url.keys()];
  return el("div", { className: "lists" },
    counted("Failed", pages.filter(page => run.failed[page]), pageItem),
    counted("Fetched again", pages.filter(page => run.repeat[page]), pageItem),
    counted("Found but never fetched", [...run.missed.keys()], missedItem),
    list("Slowest", pages.toSorted((a, b) => took[b] - took[a]), pageItem));
}

function legend(runs, detailed, ...notes) {
  const key = (name, paint, style = "") => el("span", {}, el("i", { style: `background: var(--${paint});` + style }), name);
  return el("div", { className: "legend soft" },
    key("waiting", "fetch"), key("parsing", "parse"), key("saving", "save"), key("idle", "idle"),
    runs.some(run => Object.keys(run.pauses).length) && key("pause before a retry", "pause"),
    runs.some(run => run.failed.includes(true)) && key("failed", "failed"),
    runs.some(run => run.repeat.includes(true)) && key("fetched again", "repeat"),
    runs.some(run => run.waits.length) && key("stalled", "stalled"),
    detailed && key("critical path", "path", "height: 4px; vertical-align: 3px"),
    detailed && runs[0].floor && key("floor", "card", "width: 0; border-left: 1px dashed var(--ink)"),
    ...notes.map(note => el("span", {}, note)));
}

function runSection(run, heading) {
  const view = new View(run.end), track = new Track(run, view, false);
  return el("section", {},
    el(heading, {}, run.lesson, el("span", {}, " on " + run.site)),
    el("p", {}, run.outcome + (run.stopped ? ". Stopped early: " + run.stopped : "")),
    el("dl", {}, ...run.figures.map(([name, value]) => el("div", {}, el("dt", {}, name), el("dd", {}, value)))),
    el("p", { className: "bound" }, run.bound),
    waitTable(run),
    controls(view), track.element, legend([run], true, "Point or tap for details. Drag to zoom."),
    table(["stage", "goroutines", "busy", "throughput", "mean queue"], run.stages),
    pageLists(run, track));
}
