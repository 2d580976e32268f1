package browser

import "fmt"

// A Point is x and y in the window.
type Point [2]float64

// Plus returns the point that is so far to the right and down.
func (p Point) Plus(x, y float64) Point { return Point{p[0] + x, p[1] + y} }

// Find scrolls to the first visible element that fits a CSS selector and whose
// text starts with text, and returns its middle.
func (p *Page) Find(selector, text string) Point {
	p.t.Helper()
	return Eval[Point](p, fmt.Sprintf(`{
		const found = [...document.querySelectorAll(%s)].find(e => e.checkVisibility() && e.textContent.startsWith(%s));
		found.scrollIntoView({ block: "nearest" });
		const { x, y, width, height } = found.getBoundingClientRect();
		return [x + width / 2, y + height / 2];
	}`, quote(selector), quote(text)))
}

func (p *Page) mouse(kind, button string, at Point) {
	p.do("Input.dispatchMouseEvent", fmt.Sprintf(`{"type":%q,"button":%q,"clickCount":1,"x":%f,"y":%f}`, kind, button, at[0], at[1]))
}

// Hover moves the mouse.
func (p *Page) Hover(at Point) { p.mouse("mouseMoved", "none", at) }

// Click presses the mouse's button at a point, drags it along path, and releases it.
func (p *Page) Click(at Point, path ...Point) {
	p.mouse("mousePressed", "left", at)
	for _, at = range path {
		p.mouse("mouseMoved", "left", at)
	}
	p.mouse("mouseReleased", "left", at)
}

// Touch puts a finger down at a point, moves it along path, and lifts it.
func (p *Page) Touch(at Point, path ...Point) {
	kind := "touchStart"
	for _, at := range append([]Point{at}, path...) {
		p.do("Input.dispatchTouchEvent", fmt.Sprintf(`{"type":%q,"touchPoints":[{"x":%f,"y":%f}]}`, kind, at[0], at[1]))
		kind = "touchMove"
	}
	p.do("Input.dispatchTouchEvent", `{"type":"touchEnd","touchPoints":[]}`)
}

var keyCodes = map[string]int{
	"Tab": 9, "Enter": 13, "Escape": 27, " ": 32, "PageUp": 33, "PageDown": 34, "End": 35, "Home": 36,
	"ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40,
}

// Press presses keys in turn, by the names that KeyboardEvent.key gives them.
func (p *Page) Press(keys ...string) {
	for _, key := range keys {
		text := map[string]string{"Enter": "\r", " ": " "}[key]
		for _, kind := range []string{"keyDown", "keyUp"} {
			p.do("Input.dispatchKeyEvent", fmt.Sprintf(`{"type":%q,"key":%q,"windowsVirtualKeyCode":%d,"text":%s}`, kind, key, keyCodes[key], quote(text)))
		}
	}
}
