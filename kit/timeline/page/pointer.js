// What a mouse or a finger does on a track: point or tap for details, drag to zoom.

function followPointer(track) {
  const { element, view } = track;
  const tip = el("div", { className: "tip", hidden: true });
  element.append(tip);
  let pressed = null; // the event that began a drag or a tap

  function locate(event) {
    const { left, top } = element.getBoundingClientRect();
    return [clamp(event.clientX - left, track.left, track.width), event.clientY - top];
  }

  // dragged returns the times from the press to event, or null if that is no
  // sideways drag. A finger must go further, as it wavers in a tap or a scroll.
  function dragged(event) {
    const [across, down] = [event.clientX - pressed.clientX, event.clientY - pressed.clientY].map(Math.abs);
    if (across < (event.pointerType === "touch" ? Math.max(24, 2 * down) : 5)) return null;
    return [pressed, event].map(end => track.time(locate(end)[0])).sort((a, b) => a - b);
  }

  function showTip(event) {
    const [x, y] = locate(event), t = track.time(x);
    if (!track.run || t > view.now) return hideTip();
    const page = track.pageAt(x, y, event.pointerType === "touch" ? 16 : 4);
    const wait = track.waitAt(x, y);
    const lines = wait ? describeWait(track.run, wait) : page >= 0 ? describePage(track.run, page) : track.describeMoment(t);
    track.highlight(wait ? -1 : page);
    tip.replaceChildren(...lines.map(line => el("div", {}, line)));
    tip.hidden = lines.length === 0;
    tip.style.left = clamp(event.clientX + 14, 4, document.documentElement.clientWidth - tip.offsetWidth - 4) + "px";
    const below = event.clientY + 18;
    tip.style.top = (below + tip.offsetHeight < innerHeight ? below : event.clientY - 12 - tip.offsetHeight) + "px";
  }

  function hideTip() {
    if (tip.hidden) return;
    tip.hidden = true;
    track.highlight(-1);
  }

  function endDrag() {
    pressed = null;
    view.set({ selection: null });
  }

  element.onpointerdown = event => {
    if (event.button !== 0 || !event.isPrimary) return;
    pressed = event;
    element.setPointerCapture(event.pointerId); // so that the drag goes on outside the track
  };
  element.onpointermove = event => {
    if (!pressed) return showTip(event);
    hideTip();
    view.set({ selection: dragged(event) });
  };
  element.onpointerup = event => {
    if (!pressed) return;
    const range = dragged(event);
    endDrag();
    if (range) view.zoom(...range);
    else showTip(event);
  };
  element.onpointercancel = endDrag; // the browser has taken it for a scroll
  element.onpointerleave = event => {
    if (event.pointerType !== "touch") hideTip(); // a tap's details stay
  };
  element.ondblclick = () => view.zoomOut();
  for (const type of ["pointerdown", "scroll"]) addEventListener(type, hideTip, true);
}
