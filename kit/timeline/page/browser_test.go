//go:build slow

package page

import (
	"context"
	"encoding/json"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/spiderlab/kit/timeline"
	"example.com/spiderlab/kit/timeline/internal/plan"
)

const dark = "--blink-settings=preferredColorScheme=0"

// browse opens a page in Chromium, runs steps in it with the help of
// testdata/probe.js, and returns what they passed to see. With -artifacts, go
// test keeps the page and a screenshot.
func browse(t *testing.T, write func(io.Writer) error, steps string, flags ...string) (seen map[string][]string) {
	t.Helper()
	chromium, err := exec.LookPath("chromium")
	require.NoError(t, err, "this test needs Chromium")
	probe, err := os.ReadFile(filepath.Join("testdata", "probe.js"))
	require.NoError(t, err)

	// Without a screen to show them on, frames come by luck: let timers stand in.
	const prelude = `<script>
const errors = [];
addEventListener("error", event => errors.push(event.message));
addEventListener("securitypolicyviolation", event => errors.push("request for " + event.blockedURI));
requestAnimationFrame = f => setTimeout(f, 16);
cancelAnimationFrame = id => clearTimeout(id);
</script>`
	page := strings.Replace(written(t, write), "<style>", prelude+"<style>", 1) +
		"<script>" + string(probe) + "probe(async see => {" + steps + "});</script>"
	dir := t.ArtifactDir()
	file := filepath.Join(dir, "page.html")
	require.NoError(t, os.WriteFile(file, []byte(page), 0o666))

	flags = append(flags, "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
		"--disable-background-networking", "--disable-component-update", "--user-data-dir="+t.TempDir(),
		"--window-size=1280,1000", "--virtual-time-budget=20000", "--dump-dom", "--screenshot="+filepath.Join(dir, "page.png"))
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox")
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, chromium, append(flags, file)...)
	cmd.WaitDelay = 5 * time.Second
	dom, err := cmd.Output()
	require.NoError(t, err)

	match := regexp.MustCompile(`<body data-seen="([^"]*)"`).FindSubmatch(dom)
	require.NotNil(t, match, "the steps never ended")
	data, err := url.PathUnescape(string(match[1]))
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal([]byte(data), &seen))
	require.Empty(t, seen["errors"])
	return seen
}

func TestBrowserHoverAndHostileText(t *testing.T) {
	run := plan.Plan{Model: plan.Pipeline, Pages: 30, Parse: 5 * ms, Save: 5 * ms}.Run()
	run.Summary.Site, run.Summary.Stopped = hostile, hostile
	run.Pages[0].URL = hostile
	run.Pages[1].URL, run.Pages[1].Status, run.Pages[1].Failed = "javascript:window.broken=1\u202e", 500, true

	seen := browse(t, runPage(run), `
		see("title", [document.title, ...texts("h1")]);
		see("stages", texts("td:first-child"));
		see("start", hover(find("path")[20]));
		see("moment", hover([find("failed")[40][0], track().clientHeight - 20]));
		pointer("pointerleave", [0, 0]);
		see("left", texts("#tip:not([hidden])"));
		see("failed", hover(find("failed")[40]));
		await pause(200);
		see("harm", [window.broken, document.querySelectorAll("img, a").length]);`)

	assert.Equal(t, []string{"10_mine on " + hostile, "10_mine on " + hostile}, seen["title"])
	assert.Len(t, seen["stages"], 3)
	assert.Equal(t, []string{
		hostile, "status 200, on the critical path",
		"fetch: 50ms from 0s, by fetcher 1 (goroutine 1000000)",
		"parse: 5ms from 50ms, by parser 1 (goroutine 2000000)",
		"save: 5ms from 55ms, by saver (goroutine 3000000)",
	}, seen["start"])
	assert.Subset(t, seen["moment"], []string{"in flight: 10", "backlog: 10"})
	assert.Empty(t, seen["left"])
	assert.Subset(t, seen["failed"], []string{"javascript:window.broken=1\ufffd", "found on " + hostile})
	assert.Equal(t, []string{"undefined", "0"}, seen["harm"])
}

func TestBrowserLargeRunInBothThemes(t *testing.T) {
	run := plan.Plan{Model: plan.PerPage, Pages: 20_000, Workers: 500}.Run()
	for _, theme := range []struct{ name, flag, background string }{
		{"light", "--blink-settings=preferredColorScheme=1", "rgb(246, 248, 250)"},
		{"dark", dark, "rgb(13, 17, 23)"},
	} {
		t.Run(theme.name, func(t *testing.T) {
			seen := browse(t, runPage(run), `
				see("background", getComputedStyle(document.body).backgroundColor);
				see("small", document.querySelectorAll("*").length < 200);
				const [x, y] = find("fetch").find(([, y]) => y === 210);
				see("tip", hover([x, y])[0]);
				pointer("pointerdown", [x - 30, y]);
				pointer("pointermove", [x + 70, y]);
				pointer("pointerup", [x + 70, y]);
				const across = () => find("fetch").filter(point => point[1] === y).length;
				const zoomed = across();
				button("Zoom out").click();
				see("zoomed", zoomed > 5 * across());`, theme.flag)
			assert.Equal(t, []string{theme.background}, seen["background"])
			assert.Equal(t, []string{"true"}, seen["small"], "the page has no element for each span")
			assert.Regexp(t, `^http://paper.test/p/\d{4,5}$`, seen["tip"][0])
			assert.Equal(t, []string{"true"}, seen["zoomed"])
		})
	}
}

func TestBrowserRace(t *testing.T) {
	slow, fast := plan.Plan{Model: plan.Serial}.Run(), plan.Plan{Model: plan.Pool}.Run()
	slow.Summary.Lesson, fast.Summary.Lesson = "slow", "fast"
	empty := &timeline.Run{Summary: timeline.Summary{Lesson: "empty"}}
	write := func(w io.Writer) error { return WriteRace(w, [][]*timeline.Run{{slow, fast}, {empty}}) }

	seen := browse(t, write, `
		const scores = () => texts(".runner output").slice(0, 2);
		const reach = n => Math.max(...find("fetch", n).map(([x]) => x));
		see("ratio", Math.round(reach(1) / reach(2)));
		slide(505);
		see("half", [...scores(), Math.round(find("card", 1, 1)[0][0] / track(1).clientWidth * 10)]);
		button("Play").click();
		await pause(1000);
		button("Pause").click();
		see("paused", scores()[0]);
		button("Play").click();
		await pause(5000);
		see("end", [...scores(), texts(".play")[0]]);
		button("fast").click();
		button("empty").click();
		see("picked", texts(".bound"));`, dark)

	assert.Equal(t, []string{"9"}, seen["ratio"], "both are on one axis")
	assert.Equal(t, []string{"50 of 100 saved", "551ms: 100 pages", "5"}, seen["half"])
	assert.Regexp(t, `^6\d of 100 saved$`, seen["paused"][0])
	assert.Equal(t, []string{"5.01s: 100 pages", "551ms: 100 pages", "Replay"}, seen["end"])
	assert.Equal(t, []string{"Bound by the workers: all 10 spent 91% of the time waiting for the server.", "No page was fetched."}, seen["picked"])
}
