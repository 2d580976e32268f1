// What browser_test.go uses to work the page as a reader would.

const track = (n = 0) => document.querySelectorAll(".track")[n];
const texts = selector => [...document.querySelectorAll(selector)].map(element => element.textContent);
const button = text => [...document.querySelectorAll("button")].find(b => b.textContent.startsWith(text));
const pause = millis => new Promise(resolve => setTimeout(resolve, millis));

// find returns the points of a track's canvas that have a colour of the theme.
function find(paint, n = 0, layer = 0) {
  const canvas = track(n).children[layer], pen = document.createElement("canvas").getContext("2d");
  pen.fillStyle = color(paint);
  pen.fillRect(0, 0, 1, 1);
  const pixels = (g, width, height) => new Uint32Array(g.getImageData(0, 0, width, height).data.buffer);
  const [want] = pixels(pen, 1, 1), points = [];
  pixels(canvas.getContext("2d"), canvas.width, canvas.height).forEach((pixel, i) => {
    if (pixel === want) points.push([i % canvas.width, Math.floor(i / canvas.width)]);
  });
  return points;
}

function pointer(type, [x, y], n = 0) {
  const { left, top } = track(n).getBoundingClientRect();
  track(n).dispatchEvent(new PointerEvent(type, { clientX: left + x, clientY: top + y }));
}

function hover(point, n = 0) {
  pointer("pointermove", point, n);
  return texts("#tip:not([hidden]) div");
}

function slide(value) {
  const slider = document.querySelector("input");
  slider.value = value;
  slider.dispatchEvent(new Event("input"));
}

// probe runs steps once the page is drawn, and leaves what they saw for --dump-dom.
async function probe(steps) {
  const seen = {}, see = (name, values) => seen[name] = [values].flat().map(String);
  try {
    await pause(200);
    await steps(see);
  } catch (error) {
    errors.push(String(error.stack));
  }
  see("errors", errors);
  document.body.dataset.seen = encodeURIComponent(JSON.stringify(seen));
}
