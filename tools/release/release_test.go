//go:build slow

// Package release tests the module as someone without the checkout gets it.
package release

import (
	"archive/zip"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/spiderlab/tools/course"
)

const version = "v0.1.0"

var root = course.Root()

// publish puts the checkout in a file:// module proxy, and makes that and the
// modules already downloaded the go command's only sources.
func publish(t *testing.T) {
	proxy := t.TempDir()
	dir := filepath.Join(proxy, module, "@v")
	require.NoError(t, os.MkdirAll(dir, 0o777))
	archive, err := os.Create(filepath.Join(dir, version+".zip"))
	require.NoError(t, err)
	defer archive.Close()
	w := zip.NewWriter(archive)
	list := []string{"git", "ls-files"}
	for nested := range strings.Lines(run(t, root, "git", "ls-files", "*/go.mod")) { // a proxy leaves other modules out
		list = append(list, ":!"+path.Dir(nested))
	}
	for name := range strings.SplitSeq(run(t, root, list...), "\n") {
		data, err := os.ReadFile(filepath.Join(root, name))
		require.NoError(t, err)
		f, err := w.Create(module + "@" + version + "/" + name)
		require.NoError(t, err)
		_, err = f.Write(data)
		require.NoError(t, err)
		if name == "go.mod" {
			require.NoError(t, os.WriteFile(filepath.Join(dir, version+".mod"), data, 0o666))
		}
	}
	require.NoError(t, w.Close())
	require.NoError(t, os.WriteFile(filepath.Join(dir, version+".info"), []byte(`{"Version":"`+version+`"}`), 0o666))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "list"), []byte(version), 0o666))

	downloads := filepath.Join(run(t, root, "go", "env", "GOMODCACHE"), "cache", "download")
	url := func(dir string) string { return "file:///" + strings.TrimPrefix(filepath.ToSlash(dir), "/") }
	t.Setenv("GOPROXY", url(proxy)+","+url(downloads))
	t.Setenv("GOSUMDB", "off")
	t.Setenv("GOMODCACHE", t.TempDir())
	t.Setenv("GOFLAGS", "-modcacherw -mod=mod")
}

func TestThePublishedModule(t *testing.T) {
	publish(t)

	t.Run("installs programs that run from any folder", func(t *testing.T) {
		bin, elsewhere := t.TempDir(), t.TempDir()
		t.Setenv("GOBIN", bin)
		for _, name := range []string{"01_sync_blocking", "03_worker_pool", "benchmarks"} {
			run(t, elsewhere, "go", "install", module+"/"+name+"@"+version)
		}
		assert.Contains(t, run(t, elsewhere, course.Program(bin, "03_worker_pool"), "-latency", "0", "-json"), `"pages":100,"failed":0`)
		assert.Contains(t, run(t, elsewhere, course.Program(bin, "benchmarks"), "-site", "default", "-latency", "1ms"), "03_worker_pool")
	})

	t.Run("lets a lesson be copied into another module", func(t *testing.T) {
		mine := filepath.Join(t.TempDir(), "mine")
		require.NoError(t, os.CopyFS(mine, os.DirFS(filepath.Join(root, "05_task_and_data_queue"))))
		run(t, mine, "go", "mod", "init", "mine")
		run(t, mine, "go", "get", module+"@"+version)
		assert.Contains(t, run(t, mine, "go", "run", ".", "-latency", "0", "-json"), `{"lesson":"mine"`)
		assert.Contains(t, run(t, mine, "go", "test", "-v"), "--- PASS: TestCrawl")
	})
}

func TestTheCourseNeedsNoBrokerOrDatabase(t *testing.T) {
	args := []string{"go", "list", "-deps", "./benchmarks", "./exercises"}
	for _, n := range "123456" {
		args = append(args, "./0"+string(n)+"...")
	}
	deps := run(t, root, args...)
	require.Contains(t, deps, module+"/06_pipeline_channels")
	assert.NotRegexp(t, "nats-io|modernc|goquery|antchfx", deps)
}
