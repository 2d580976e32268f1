// A track draws one run on a canvas. Go has done the layout: see runData in run.go.

const [FETCH, PARSE, SAVE] = [0, 1, 2];
const PAINTS = ["fetch", "pause", "failed", "repeat", "save", "parse"]; // the later cover the earlier

const color = name => getComputedStyle(document.documentElement).getPropertyValue("--" + name);
const darkTheme = matchMedia("(prefers-color-scheme: dark)");

// eachBar calls f with the paint, lane, start and end of everything that a run's lanes show.
function eachBar(run, f) {
  run.steps.forEach(({ lane, start, took }, step) => lane.forEach((l, page) => {
    if (l < 0) return;
    const paint = step === PARSE ? "parse" : step === SAVE ? "save" : run.repeat[page] ? "repeat" : run.failed[page] ? "failed" : "fetch";
    let from = start[page];
    for (const [pause, resume] of step === FETCH ? run.pauses[page] ?? [] : []) {
      f(paint, l, from, pause);
      f("pause", l, pause, resume);
      from = resume;
    }
    f(paint, l, from, start[page] + took[page]);
  }));
}

// A track has two canvases. The lower holds the bars, which may be many, and is
// drawn only on a zoom. The upper holds what moves: the replay and the pointer.
class Track {
  // A compact track has only lanes. With no run, it is only an axis.
  constructor(run, view, compact) {
    Object.assign(this, { run, view, compact, bands: [], plots: [], stalls: [], page: -1 });
    this.layOut();
    this.canvases = [el("canvas"), el("canvas")];
    this.element = el("div", { className: "track", role: "img", ariaLabel: run?.bound ?? "time axis" }, ...this.canvases);
    for (const canvas of this.canvases) canvas.style.height = this.height + "px";

    view.listen(zoomed => zoomed ? this.draw() : this.drawOver());
    new ResizeObserver(() => this.draw()).observe(this.element);
    darkTheme.addEventListener("change", () => this.draw()); // a canvas keeps its old colours
    followPointer(this);
  }

  layOut() {
    let y = this.top = this.run && this.compact ? 0 : 24;
    for (const band of this.run?.bands ?? []) {
      const fetches = band.role !== "parser" && band.role !== "saver";
      const [pitch, most] = this.compact ? [this.run.row.length > 1 ? 8 : 24, fetches ? 40 : 10] : [20, band.perPage ? 320 : 260];
      const height = Math.min(band.lanes * pitch, most);
      this.bands.push({ ...band, y, height, pitch: height / band.lanes });
      y += height + (this.compact ? 2 : 10);
    }
    if (!this.compact) {
      for (const [name, levels, paint] of [["in flight", this.run.inFlight, "fetch"], ["backlog", this.run.backlog, "backlog"]]) {
        this.plots.push({ name, levels, paint, y: y + 8, height: 60, peak: Math.max(1, Math.round(Math.max(...levels))) });
        y += 76;
      }
    }
    this.height = Math.max(y, 1);

    if (!this.run?.waits.length) return;
    const lastStep = this.run.row.map(() => 0);
    eachBar(this.run, (_, lane, start, end) => lastStep[lane] = Math.max(lastStep[lane], end));
    this.stalls = this.run.waits.filter(wait => wait.lane >= 0).map(wait => ({ wait, since: lastStep[wait.lane] }));
  }

  x(t) { return this.left + (t - this.view.from) / (this.view.to - this.view.from) * (this.width - this.left); }
  time(x) { return this.view.from + (x - this.left) / (this.width - this.left) * (this.view.to - this.view.from); }

  // rect returns where a stretch of a lane is drawn, as x, y, width and height.
  rect(lane, start, end) {
    const band = this.bands[this.run.band[lane]];
    return [this.x(start), band.y + this.run.row[lane] * band.pitch, this.x(end) - this.x(start), thickness(band)];
  }

  // stepRect returns the rect of a page's step, if that happened.
  stepRect(page, step) {
    const { lane, start, took } = this.run.steps[step];
    return lane[page] < 0 ? null : this.rect(lane[page], start[page], start[page] + took[page]);
  }

  stallRect({ wait, since }) { return this.rect(wait.lane, since, this.view.end); }

  // clear returns an empty canvas, as sharp as the screen.
  clear(canvas) {
    canvas.width = this.width * devicePixelRatio;
    canvas.height = this.height * devicePixelRatio;
    const g = canvas.getContext("2d");
    g.scale(devicePixelRatio, devicePixelRatio);
    g.font = (this.compact ? 14 : 12) + "px system-ui, sans-serif";
    g.textBaseline = "middle";
    return g;
  }

  clip(g) {
    g.rect(this.left, 0, this.width, this.height);
    g.clip();
  }

  draw() {
    this.width = this.element.clientWidth;
    this.left = this.compact ? 0 : this.width < 600 ? 84 : 124;
    if (this.width <= this.left) return;
    const g = this.clear(this.canvases[0]);
    if (!this.compact) this.drawLabels(g);
    this.clip(g);
    this.drawAxis(g);
    if (this.run) {
      this.drawIdle(g);
      this.drawStalls(g);
      const length = this.x(this.run.end) - this.x(0);
      for (const band of this.bands) {
        if (band.pitch < 1 || this.run.url.length / band.lanes > length) this.drawCrowd(g, band);
        else this.drawBars(g, band);
      }
      this.drawPlots(g);
      if (!this.compact) this.drawMarks(g);
    }
    this.drawOver();
  }

  drawLabels(g) {
    const label = (text, y) => g.fillText(text, this.left - 8, y, this.left - 8);
    g.fillStyle = color("soft");
    g.textAlign = "right";
    for (const { role, name, lanes, perPage, y, pitch } of this.bands) {
      if (lanes > 1 && pitch >= 13) {
        for (let row = 0; row < lanes; row++) label(`${role} ${row + 1}`, y + (row + 0.45) * pitch);
      } else {
        label(name, y + 9);
        if (perPage) label("one per page", y + 25);
      }
    }
    for (const { name, y, peak } of this.plots) {
      label(name, y + 22);
      label("0 to " + number(peak), y + 38);
    }
  }

  drawAxis(g) {
    g.textAlign = "left";
    const labelWidth = Math.max(...this.view.ticks(10).map(t => g.measureText(duration(t, 10)).width));
    for (const t of this.view.ticks(Math.min((this.width - this.left) / (labelWidth + 16), 12))) {
      g.fillStyle = color("line");
      g.fillRect(Math.round(this.x(t)), 0, 1, this.height);
      g.fillStyle = color("soft");
      if (this.top && this.x(t) + 5 + labelWidth < this.width) g.fillText(duration(t, 10), this.x(t) + 5, 10);
    }
  }

  drawIdle(g) {
    g.fillStyle = color("idle");
    for (const band of this.bands.filter(band => !band.perPage)) {
      const [rows, height] = band.pitch >= 3 ? [band.lanes, thickness(band)] : [1, band.height];
      for (let row = 0; row < rows; row++) g.fillRect(this.x(0), band.y + row * band.pitch, this.x(this.run.end) - this.x(0), height);
    }
  }

  // drawStalls draws each waiting goroutine from its last step on, with its line.
  drawStalls(g) {
    g.textAlign = "right";
    for (const stall of this.stalls) {
      const [x, y, width, height] = this.stallRect(stall), { place, doing } = stall.wait;
      const right = Math.min(x + width, this.width) - 4;
      const label = [`${place}, ${doing}`, place].find(text => g.measureText(text).width < right - x);
      g.fillStyle = color("stalled");
      g.fillRect(x, y, width, height);
      g.fillStyle = color("ink");
      if (label && height >= 11) g.fillText(label, right, y + height / 2 + 1);
    }
  }

  eachBarIn(band, f) {
    eachBar(this.run, (paint, lane, start, end) => {
      if (this.bands[this.run.band[lane]] === band && start <= this.view.to && end >= this.view.from) f(paint, lane, start, end);
    });
  }

  // drawBars draws a band with room for each bar. A brief step is widened until it
  // shows, but never to look like much beside a fetch, or to take much of a lane.
  drawBars(g, band) {
    const { run } = this, fetching = run.steps[FETCH].took.reduce((sum, took) => sum + took, 0);
    const roomPerPage = this.x(Math.min(fetching, run.end * band.lanes) / run.url.length) - this.x(0);
    const least = Math.min(0.08 * roomPerPage, this.compact ? 0.6 : 2);
    for (const wanted of PAINTS) {
      g.fillStyle = color(wanted);
      this.eachBarIn(band, (paint, lane, start, end) => {
        if (paint !== wanted) return;
        const [x, y, width, height] = this.rect(lane, start, end), shown = Math.max(width > 8 ? width - 1 : width, least);
        g.fillRect(paint === "parse" ? x + Math.min(width - shown, 0) : x, y, shown, height);
      });
    }
  }

  // drawCrowd draws a band whose bars share pixels. Were they painted over one
  // another, the last colour would win. Here each colour gets its share of the cells.
  drawCrowd(g, band) {
    const rows = Math.min(band.lanes, band.height), columns = Math.ceil(this.width), colors = PAINTS.map(color);
    const cover = new Float32Array(rows * columns * PAINTS.length); // by row, column and paint
    this.eachBarIn(band, (paint, lane, start, end) => {
      const row = Math.floor(this.run.row[lane] * rows / band.lanes), kind = PAINTS.indexOf(paint);
      const from = Math.max(this.x(start), 0), to = Math.min(this.x(Math.max(end, start + 1)), columns);
      for (let x = Math.floor(from); x < to; x++) cover[(row * columns + x) * PAINTS.length + kind] += Math.min(x + 1, to) - Math.max(x, from);
    });
    const owed = PAINTS.map(() => 0); // cells that each paint has earned and not yet had
    for (let cell = 0; cell < rows * columns; cell++) {
      const shares = cover.subarray(cell * PAINTS.length, (cell + 1) * PAINTS.length);
      const total = shares.reduce((sum, share) => sum + share);
      if (total <= 0) continue;
      let chosen = -1;
      shares.forEach((share, kind) => {
        owed[kind] += share / total;
        if (share > 0 && (chosen < 0 || owed[kind] > owed[chosen])) chosen = kind;
      });
      owed[chosen]--;
      g.fillStyle = colors[chosen];
      g.globalAlpha = band.perPage ? clamp(total, 0.4, 1) : clamp(total * rows / band.lanes, 0.15, 1);
      g.fillRect(cell % columns, band.y + Math.floor(cell / columns) * band.height / rows, 1, thickness(band));
    }
    g.globalAlpha = 1;
  }

  drawPlots(g) {
    for (const { levels, paint, y, height, peak } of this.plots) {
      const at = i => this.x(i / levels.length * this.run.end);
      g.beginPath();
      g.moveTo(at(0), y + height);
      levels.forEach((level, i) => {
        const top = y + height * (1 - Math.min(level / peak, 1));
        g.lineTo(at(i), top);
        g.lineTo(at(i + 1), top);
      });
      g.lineTo(at(levels.length), y + height);
      g.fillStyle = g.strokeStyle = color(paint);
      g.globalAlpha = 0.3;
      g.fill();
      g.globalAlpha = 1;
      g.stroke();
    }
  }

  // drawMarks draws the critical path and the floor.
  drawMarks(g) {
    g.fillStyle = g.strokeStyle = color("path");
    g.setLineDash([2, 3]); // the links between its pages are not work
    g.beginPath();
    for (const page of this.run.path) {
      const [x, y, width, height] = this.stepRect(page, FETCH), middle = y + height / 2;
      g.fillRect(x, middle - 2, Math.max(width, 2), 4);
      g.lineTo(x, middle);
      g.lineTo(x + width, middle);
    }
    g.stroke();
    if (this.run.floor) {
      g.strokeStyle = color("ink");
      g.setLineDash([4, 4]);
      g.beginPath();
      g.moveTo(Math.round(this.x(this.run.floor)) - 0.5, this.top - 4);
      g.lineTo(Math.round(this.x(this.run.floor)) - 0.5, this.height);
      g.stroke();
    }
  }

  drawOver() {
    if (this.width <= this.left) return;
    const g = this.clear(this.canvases[1]), { now, to, selection } = this.view;
    this.clip(g);
    if (now < to) {
      g.fillStyle = color("card");
      g.fillRect(this.x(now), this.top, this.width, this.height);
      g.fillStyle = color("ink");
      g.fillRect(this.x(now), 0, 1, this.height);
    }
    g.fillStyle = g.strokeStyle = color("ink");
    if (this.compact && now >= to && this.run?.end > to) {
      g.textAlign = "right";
      g.fillText("▶", this.width - 2, this.height / 2); // it goes on past the edge
    }
    g.lineWidth = 1.5;
    for (const step of this.page >= 0 ? [FETCH, PARSE, SAVE] : []) {
      const rect = this.stepRect(this.page, step);
      if (rect) g.strokeRect(rect[0] - 1, rect[1] - 1, rect[2] + 2, rect[3] + 2);
    }
    if (selection) {
      g.globalAlpha = 0.15;
      g.fillRect(this.x(selection[0]), 0, this.x(selection[1]) - this.x(selection[0]), this.height);
    }
  }

  // highlight outlines a page's steps, or nothing for -1.
  highlight(page) {
    this.page = page;
    this.drawOver();
  }

  // pageAt returns the page with the step nearest to a point, or -1 if none is within reach.
  pageAt(x, y, reach) {
    let nearest = -1;
    for (let page = 0; page < this.run.url.length; page++) {
      for (let step = FETCH; step <= SAVE; step++) {
        const rect = this.stepRect(page, step), away = rect ? distance(rect, x, y) : reach;
        if (away < reach) [nearest, reach] = [page, away];
      }
    }
    return nearest;
  }

  waitAt(x, y) { return this.stalls.find(stall => distance(this.stallRect(stall), x, y) === 0)?.wait; }

  describeMoment(t) {
    const level = levels => levels[Math.min(Math.floor(t / this.run.end * levels.length), levels.length - 1)];
    const lines = this.plots.map(({ name, levels }) => `${name}: ${number(Math.round(level(levels)))}`);
    return this.compact ? [] : ["at " + duration(t, 4), ...lines];
  }
}

// thickness returns the height of a band's bars, which leaves a gap if there is room.
const thickness = ({ pitch }) => pitch >= 3 ? pitch - Math.ceil(pitch / 7) : Math.max(pitch, 1);

const distance = ([left, top, width, height], x, y) => Math.max(left - x, x - left - width, 0) + Math.max(top - y, y - top - height, 0);
