//go:build ignore

package main

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestLeases(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		queue := NewQueue(time.Minute, "job")
		_, ann, _ := queue.Take()
		time.Sleep(time.Minute - time.Nanosecond)
		if !queue.Renew(ann) {
			t.Fatal("Renew was refused, though the lease had not run out.")
		}

		time.Sleep(time.Minute)
		renewed := queue.Renew(ann) // at the last moment: either answer will do
		if !renewed {
			renewed = queue.Renew(ann) // a worker may try again
		}
		time.Sleep(time.Minute - time.Nanosecond)
		_, bob, taken := queue.Take()
		if renewed && taken {
			t.Fatal("Renew returned true, and before ttl had passed another worker took the job.")
		}
		if renewed {
			time.Sleep(time.Second)
			_, bob, taken = queue.Take()
		}
		if !taken {
			t.Fatal("The lease ran out, and the job was not offered again.")
		}
		if queue.Renew(ann) || queue.Ack(ann) {
			t.Fatal("Another worker has the job, and the old receipt was accepted.")
		}

		time.Sleep(time.Minute)
		acked := queue.Ack(bob) // at the last moment again
		time.Sleep(time.Hour)
		if _, _, again := queue.Take(); again == acked {
			t.Errorf("Ack returned %t as the lease ran out. The job was offered again: %t.", acked, again)
		}
	})
}
