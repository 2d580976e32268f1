package upload

import (
	"context"
	"errors"
	"slices"
	"testing"
)

var errFull = errors.New("disk full")

// A fakeStore, like a real one, does nothing once its context is cancelled.
type fakeStore struct{ events []string }

func (s *fakeStore) Put(ctx context.Context, part string) error {
	switch part {
	case "huge":
		return errFull
	case "slow":
		<-ctx.Done()
		s.events = append(s.events, "stopped by "+context.Cause(ctx).Error())
	}
	return ctx.Err()
}

func (s *fakeStore) Commit(ctx context.Context) error { return s.note(ctx, "committed") }
func (s *fakeStore) Abort(ctx context.Context) error  { return s.note(ctx, "aborted") }

func (s *fakeStore) note(ctx context.Context, event string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	s.events = append(s.events, event)
	return nil
}

func check(ctx context.Context, t *testing.T, parts []string, wantErr error, want ...string) {
	t.Helper()
	var store fakeStore
	err := Upload(ctx, &store, parts)
	if !errors.Is(err, wantErr) || !slices.Equal(store.events, want) {
		t.Errorf("got %q and the error %q, want %q", store.events, err, want)
	}
}

func TestAllGoesWell(t *testing.T) {
	check(t.Context(), t, []string{"a", "b"}, nil, "committed")
}

func TestAPartFails(t *testing.T) {
	check(t.Context(), t, []string{"slow", "huge"}, errFull, "stopped by disk full", "aborted")
}

func TestTheCallerGivesUp(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	cancel(errors.New("the user"))
	check(ctx, t, []string{"slow"}, context.Canceled, "stopped by the user", "aborted")
}
