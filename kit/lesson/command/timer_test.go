package command

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/spiderlab/kit/lesson"
)

// paced is a correct crawl that looks deadlocked for a while.
func paced(ctx context.Context, job *lesson.Job) {
	<-time.After(4 * time.Second)
	serial(ctx, job)
}

func TestAWaitForATimerGetsOneWarningAndGoesOn(t *testing.T) {
	t.Parallel()
	p := prepare(t, "paced", "-latency", "0", "-json")
	require.NoError(t, p.Start())
	said := p.expect(t, 0).stderr.String()
	assert.Equal(t, 1, strings.Count(said, "<-time.After(4 * time.Second)"), said)
	assert.Contains(t, said, "if nothing moves for 1m0s")
	assert.Equal(t, 100, summary(t, &p.stdout).Pages)
}
