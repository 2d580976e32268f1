package chat

import (
	"sync"
	"testing"
)

func TestLeaveWithAFullInbox(t *testing.T) {
	var room Room
	inbox := room.Join()
	for range cap(inbox) {
		room.Say("hello")
	}
	var wg sync.WaitGroup
	wg.Go(func() { room.Say("one more") })
	room.Leave(inbox)
	wg.Wait()

	if got := <-inbox; got != "hello" {
		t.Errorf("got %q, want hello", got)
	}
	room.Say("too late")
	if len(inbox) == cap(inbox) {
		t.Error("got a message after leaving")
	}
}
