//go:build slow

package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/spiderlab/internal/browser"
)

// openPage explores a test that fails, and opens the page of its schedule.
func openPage(t *testing.T, screen browser.Screen, c command) *browser.Page {
	c.folder, c.html = foreign+"wrong", filepath.Join(t.TempDir(), "schedule.html")
	status, out := say(t, c)
	require.Equal(t, 1, status, out)
	html, err := os.ReadFile(c.html)
	require.NoError(t, err)
	return browser.Open(t, screen, string(html), "")
}

func TestThePageByKeyboard(t *testing.T) {
	p := openPage(t, browser.Projector, command{run: "ReadTwice$"})
	assert.Contains(t, p.Texts("h1")[0], "Deadlock")
	assert.Empty(t, p.Texts(".fault"))
	assert.GreaterOrEqual(t, browser.Eval[float64](p, `parseFloat(getComputedStyle(document.querySelector(".line code")).fontSize)`), 20.0)

	p.Press("n")
	assert.Regexp(t, `^Goroutine \d goes next, at a bad moment\.$`, p.Texts(".said p")[1])
	assert.Regexp(t, `about to run, .*\d+mu.RLocker\(\).Lock\(\)`, p.Texts("ul")[0], "it holds the read lock, and wants it again")
	atMark := p.Texts(".counter")
	p.Press("ArrowRight", "PageDown")
	assert.NotEqual(t, atMark, p.Texts(".counter"))
	p.Press("ArrowLeft", "PageUp")
	assert.Equal(t, atMark, p.Texts(".counter"))

	p.Press("End")
	p.Screenshot("end")
	assert.Equal(t, []string{"Here it has gone wrong."}, p.Texts(".said .wrong"))
	assert.Contains(t, p.Texts("ul")[0], "waiting to read, behind a writer")
	assert.Subset(t, p.Texts(".line:has(.waiting) code"), []string{"\t\tmu.RLocker().Lock()", "\t\tmu.Lock()"})
	assert.True(t, browser.Eval[bool](p, `{
		const { x, y } = document.querySelector(".ran").getBoundingClientRect();
		return document.elementFromPoint(x + 5, y + 5).closest(".ran") !== null;
	}`), "the line that ran is in view")
}

func TestThePageOfAReplayByTouch(t *testing.T) {
	_, out := say(t, command{folder: foreign + "wrong", run: "Subtests$"})
	p := openPage(t, browser.Phone, command{replay: tokenIn(t, out)})
	p.Touch(p.Find("button", "Step"))
	assert.Regexp(t, "^Step 1 of", p.Texts(".counter")[0])
	for range p.Texts(".slider i") {
		p.Touch(p.Find("button", "Next mark"))
	}
	p.Screenshot("end")
	assert.Regexp(t, `^\s+close\(c\)$`, p.Texts(".ran code")[0])
	assert.Contains(t, p.Texts(".fault")[0], "close of closed channel")
}

func TestNoPage(t *testing.T) {
	file := filepath.Join(t.TempDir(), "schedule.html")
	status, out := say(t, command{folder: foreign + "right", schedules: 1, html: file})
	assert.Equal(t, 0, status, out)
	assert.NoFileExists(t, file)

	status, out = say(t, command{folder: foreign + "wrong", run: "Unlock$", html: filepath.Join(file, "in", "no", "folder")})
	assert.Equal(t, 2, status)
	assert.Regexp(t, `(?s)unlock of unlocked mutex.*-html: open `, out)
}
