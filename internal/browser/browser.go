// Package browser lets a test use a web page in Chromium as a reader would, with
// a mouse, a finger and a keyboard. It speaks the DevTools protocol over a pipe.
package browser

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// A Screen is a window's size in CSS pixels, and whether it takes touches.
type Screen struct {
	Width, Height int
	Touch         bool
}

// The screens that the pages are made for.
var (
	Projector = Screen{1280, 720, false}
	Phone     = Screen{390, 844, true}
)

// A Page is an open tab. Its methods fail the test if anything goes wrong.
type Page struct {
	t       *testing.T
	in      *bufio.Reader
	out     *os.File
	session string
	lastID  int
}

// watch collects a page's errors, and its attempts to use the network.
const watch = `const errors = [];
addEventListener("error", event => errors.push(event.message));
addEventListener("securitypolicyviolation", event => errors.push("request for " + event.blockedURI));
const drawn = (frame => () => new Promise(done => frame(() => frame(done))))(requestAnimationFrame);
const texts = selector => [...document.querySelectorAll(selector)].filter(e => e.checkVisibility()).map(e => e.textContent);
`

// Open shows html in the light theme. The script probe runs before the page's
// own. At the end of the test, the page must have had no error, and must be no
// wider than the screen.
func Open(t *testing.T, screen Screen, html, probe string) *Page {
	t.Helper()
	file := filepath.Join(t.ArtifactDir(), "page.html")
	require.NoError(t, os.WriteFile(file, []byte(html), 0o666))

	p := start(t)
	target := call[struct{ TargetID string }](p, "Target.createTarget", `{"url":"about:blank"}`).TargetID
	p.session = call[struct{ SessionID string }](p, "Target.attachToTarget", fmt.Sprintf(`{"targetId":%q,"flatten":true}`, target)).SessionID
	p.do("Page.enable", `{}`)
	p.do("Emulation.setDeviceMetricsOverride",
		fmt.Sprintf(`{"width":%d,"height":%d,"deviceScaleFactor":1,"mobile":%t}`, screen.Width, screen.Height, screen.Touch))
	p.do("Emulation.setTouchEmulationEnabled", fmt.Sprintf(`{"enabled":%t}`, screen.Touch))
	p.do("Page.addScriptToEvaluateOnNewDocument", `{"source":`+quote(watch+probe)+`}`)
	p.do("Page.navigate", `{"url":`+quote("file://"+file)+`}`)
	Eval[bool](p, `new Promise(done => document.readyState === "complete" ? done(true) : onload = () => done(true))`)
	p.SetTheme("light")
	t.Cleanup(func() {
		require.Empty(t, Eval[[]string](p, `errors`))
		require.LessOrEqual(t, Eval[int](p, `document.documentElement.scrollWidth`), screen.Width, "the page's width")
	})
	return p
}

func start(t *testing.T) *Page {
	flags := []string{
		"--headless", "--remote-debugging-pipe", "--user-data-dir=" + t.TempDir(), "--disable-gpu", "--disable-quic",
		"--no-first-run", "--disable-sync", "--disable-background-networking", "--disable-component-update",
	}
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox")
	}
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute) // t.Context ends before the last checks
	t.Cleanup(cancel)
	commands, out, err := os.Pipe()
	require.NoError(t, err)
	in, answers, err := os.Pipe()
	require.NoError(t, err)
	cmd := exec.CommandContext(ctx, "chromium", flags...)
	cmd.ExtraFiles = []*os.File{commands, answers}
	require.NoError(t, cmd.Start(), "this test needs Chromium")
	commands.Close()
	answers.Close()
	t.Cleanup(func() {
		out.Close() // which tells it to exit
		_ = cmd.Wait()
		in.Close()
	})
	return &Page{t: t, in: bufio.NewReader(in), out: out}
}

// call sends a command, whose params are JSON, and waits for its result.
func call[Result any](p *Page, method, params string) Result {
	p.t.Helper()
	p.lastID++
	_, err := fmt.Fprintf(p.out, `{"id":%d,"sessionId":%q,"method":%q,"params":%s}`+"\x00", p.lastID, p.session, method, params)
	require.NoError(p.t, err)
	for {
		text, err := p.in.ReadBytes(0)
		require.NoError(p.t, err, method)
		var answer struct {
			ID     int
			Error  struct{ Message string }
			Result Result
		}
		require.NoError(p.t, json.Unmarshal(text[:len(text)-1], &answer), "%s", text)
		if answer.ID == p.lastID { // else it is an event
			require.Empty(p.t, answer.Error.Message, method)
			return answer.Result
		}
	}
}

func (p *Page) do(method, params string) { p.t.Helper(); call[struct{}](p, method, params) }

func quote(text string) string {
	quoted, _ := json.Marshal(text) // a string can't fail
	return string(quoted)
}

// Eval waits for the page to be drawn, and returns the value of a JavaScript expression.
func Eval[Value any](p *Page, expression string) Value {
	p.t.Helper()
	answer := call[struct {
		Result           struct{ Value Value }
		ExceptionDetails json.RawMessage
	}](p, "Runtime.evaluate", `{"awaitPromise":true,"returnByValue":true,"expression":`+quote("drawn().then(() => "+expression+")")+`}`)
	require.Empty(p.t, string(answer.ExceptionDetails), expression)
	return answer.Result.Value
}

// Texts returns the text of each visible element that fits a CSS selector.
func (p *Page) Texts(selector string) []string {
	p.t.Helper()
	return Eval[[]string](p, "texts("+quote(selector)+")")
}

// SetTheme sets the browser's theme to "light" or "dark".
func (p *Page) SetTheme(theme string) {
	p.do("Emulation.setEmulatedMedia", fmt.Sprintf(`{"features":[{"name":"prefers-color-scheme","value":%q}]}`, theme))
}

// Screenshot takes one in each theme, which go test keeps if given -artifacts.
func (p *Page) Screenshot(name string) {
	for _, theme := range []string{"dark", "light"} {
		p.SetTheme(theme)
		Eval[bool](p, "true")
		png := call[struct{ Data []byte }](p, "Page.captureScreenshot", `{}`).Data
		require.NoError(p.t, os.WriteFile(filepath.Join(p.t.ArtifactDir(), name+"-"+theme+".png"), png, 0o666))
	}
}
