// What browser_test.go uses to read the canvases, and to run the replay's clock.

const track = n => [...document.querySelectorAll(".track")].filter(t => t.checkVisibility())[n];

// find returns the points of the window at which a track has a colour of the theme.
function find(paint, n = 0, layer = 0) {
  const canvas = track(n).children[layer], pen = document.createElement("canvas").getContext("2d");
  const { left, top } = canvas.getBoundingClientRect();
  pen.fillStyle = color(paint);
  pen.fillRect(0, 0, 1, 1);
  const pixels = (g, width, height) => new Uint32Array(g.getImageData(0, 0, width, height).data.buffer);
  const [want] = pixels(pen, 1, 1), points = [];
  pixels(canvas.getContext("2d"), canvas.width, canvas.height).forEach((pixel, i) => {
    if (pixel === want) points.push([left + i % canvas.width, top + Math.floor(i / canvas.width)]);
  });
  return points;
}

// inside returns a point a little way into the first bar of a colour.
const inside = (paint, n) => find(paint, n)[0].map(at => at + 2);

// written returns the texts that were last drawn on a track.
const written = (n = 0) => track(n).firstChild.written;
const { fillText, scale } = CanvasRenderingContext2D.prototype;
Object.assign(CanvasRenderingContext2D.prototype, {
  scale(...args) { this.canvas.written = []; scale.apply(this, args); },
  fillText(...args) { this.canvas.written.push(args[0]); fillText.apply(this, args); },
});

// The replay's clock moves only in tick.
let testTime = 0;
performance.now = () => testTime;
const tick = millis => { testTime += millis; return drawn().then(() => true); };
