// The stretch of time that is in view, its replay, and their controls.

const REPLAY_MILLIS = 8000; // for the stretch in view, however long it really took
const LEAST_RANGE = 10; // microseconds

function duration(micros, digits = 3) {
  const [per, unit] = micros >= 1e6 || micros === 0 ? [1e6, "s"] : micros >= 1e3 ? [1e3, "ms"] : [1, "µs"];
  return +(micros / per).toPrecision(digits) + unit;
}

// A view shows from..to of 0..end, and at first 0..home. Its replay has got as
// far as now, which is Infinity when there is none.
class View {
  constructor(end, home = end) {
    Object.assign(this, { end, home, from: 0, to: home, now: Infinity, frame: 0, selection: null, listeners: [] });
  }

  // listen calls listener now and after each change, with whether the range has changed.
  listen(listener) {
    this.listeners.push(listener);
    listener(true);
  }

  set(changes) {
    Object.assign(this, changes);
    for (const listener of this.listeners) listener("from" in changes);
  }

  // zoom keeps a replay's place if that is in the new range. If not, one that is
  // playing starts over there, and any other ends.
  zoom(from, to) {
    if (to - from < LEAST_RANGE) return;
    const within = from < this.now && this.now < Math.min(to, this.to);
    this.set({ from, to, now: within ? this.now : this.frame ? from : Infinity });
  }

  // zoomIn halves the range, around the replay's place if there is one.
  zoomIn() {
    const half = (this.to - this.from) / 2;
    const from = this.now < this.to ? clamp(this.now - half / 2, this.from, this.to - half) : this.from;
    if (this.to > this.home && from === 0) this.zoom(0, this.home);
    else this.zoom(from, from + half);
  }

  zoomOut() { this.zoom(0, this.to - this.from < this.home ? this.home : this.end); }

  pauseAt(now) {
    cancelAnimationFrame(this.frame);
    this.set({ frame: 0, now: now < this.end ? now : Infinity });
  }

  play() {
    let last = performance.now();
    const advance = () => {
      const time = performance.now(), now = this.now + (time - last) / REPLAY_MILLIS * (this.to - this.from);
      last = time;
      if (now < this.to) this.set({ now, frame: requestAnimationFrame(advance) });
      else this.pauseAt(this.to);
    };
    this.set({ now: this.now < this.to ? this.now : this.from, frame: requestAnimationFrame(advance) });
  }

  // ticks returns round times for an axis, no more than most of them.
  ticks(most) {
    const least = Math.max((this.to - this.from) / most, 1), power = 10 ** Math.floor(Math.log10(least));
    const step = power * [1, 2, 5, 10].find(times => times * power >= least);
    const ticks = [];
    for (let t = Math.ceil(this.from / step) * step; t <= this.to; t += step) ticks.push(t);
    return ticks;
  }
}

function controls(view) {
  const play = el("button", { className: "play", onclick: () => view.frame ? view.pauseAt(view.now) : view.play() });
  const slider = el("input", { type: "range", max: 1, step: "any", ariaLabel: "time" });
  const clock = el("span", { className: "clock" });
  const zoomIn = el("button", { onclick: () => view.zoomIn() }, "Zoom in");
  const zoomOut = el("button", { onclick: () => view.zoomOut() }, "Zoom out");
  slider.oninput = () => view.pauseAt(view.to - (1 - slider.value) * (view.to - view.from));
  view.listen(() => {
    const now = Math.min(view.now, view.to);
    play.textContent = view.frame ? "Pause" : now < view.to ? "Play" : "Replay";
    slider.value = (now - view.from) / (view.to - view.from);
    clock.textContent = slider.ariaValueText = duration(now);
    zoomOut.ariaDisabled = view.from === 0 && view.to === view.end; // not disabled, which would drop the focus
  });
  return el("div", { className: "controls" }, play, slider, clock, zoomIn, zoomOut);
}
