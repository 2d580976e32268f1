// A race: every lesson's run on one axis. Last, the page: its races, or its only run.

// progress returns a function that says how far a run had got by a given time.
// A page counts as saved once, and only if it did not fail.
function progress(run) {
  const { lane, start, took } = run.steps[SAVE];
  const saved = [], failed = [], again = [];
  lane.forEach((l, page) => {
    if (l >= 0) (run.repeat[page] ? again : run.failed[page] ? failed : saved).push(start[page] + took[page]);
  });
  return now => {
    const [good, bad, extra] = [saved, failed, again].map(ends => ends.filter(t => t <= now).length);
    return `${number(good)} of ${number(run.total)} saved` + (bad ? `, ${number(bad)} failed` : "") + (extra ? `, ${number(extra)} again` : "");
  };
}

// runDialog covers the race with one run, until its button or Escape closes it.
function runDialog(run) {
  const back = el("button", { onclick: () => dialog.close() }, "← Back to the race");
  const dialog = el("dialog", { ariaLabel: run.lesson }, el("nav", {}, back), runSection(run, "h2"));
  return document.body.appendChild(dialog);
}

function runner({ lesson, result, speedUp, error, wins, wrong, run }, view) {
  const score = el("span", { className: "score" }, el("b", {}, result));
  const row = el("div", { className: "runner" + (wins ? " wins" : wrong ? " wrong" : "") });
  if (!run) {
    row.append(el("div", { className: "name" }, lesson, score), el("details", {}, el("summary", {}, "What it said"), el("pre", {}, error)));
    return row;
  }
  const reached = progress(run), final = [el("b", {}, result, speedUp && " " + speedUp), " " + reached(Infinity)];
  view.listen(() => score.replaceChildren(...view.now >= run.end ? final : [reached(view.now)]));
  let dialog;
  const open = () => (dialog ??= runDialog(run)).showModal();
  row.append(el("button", { className: "name", title: run.bound, onclick: open }, lesson, score), new Track(run, view, true).element);
  return row;
}

function raceSection({ title, about, verdict, key, rows }) {
  const runs = rows.map(row => row.run).filter(Boolean), end = Math.max(1, ...runs.map(run => run.end));
  // A run that takes far longer than most would squeeze them all into a corner,
  // so the axis starts out without its end.
  const finishes = rows.filter(row => row.run && !row.wrong).map(row => row.run.end).sort((a, b) => a - b);
  const median = finishes[Math.floor((finishes.length - 1) / 2)];
  const view = new View(end, Math.min(end, 1.02 * (finishes.findLast(t => t <= 1.8 * median) ?? end)));
  return el("section", { className: "race" },
    el("h1", {}, title, el("span", {}, ": " + about)),
    el("div", { className: "bound" }, ...verdict.map(sentence => el("p", {}, sentence))),
    controls(view),
    el("div", { className: "runner" }, el("span"), new Track(null, view, true).element),
    ...rows.map(row => runner(row, view)),
    legend(runs, false, key, "Pick a lesson for its run in detail."));
}

document.title = data.run ? `${data.run.lesson} on ${data.run.site}` : "spiderlab: the race";
document.querySelector("main").replaceChildren(...data.run ? [runSection(data.run, "h1")] : data.races.map(raceSection));
