// Package outside waits for things that the explorer cannot control.
package outside

import (
	"net"
	"os"
	"testing"
	"time"
)

var pipe *os.File

func TestMain(m *testing.M) {
	r, w, _ := os.Pipe()
	pipe = r
	m.Run()
	w.Close()
}

func TestSocket(t *testing.T) {
	listener, _ := net.Listen("tcp", "127.0.0.1:0")
	listener.Accept()
}

func TestPipe(t *testing.T) {
	pipe.Read(make([]byte, 1))
}

// Each run leaves its mark for the next, where the explorer cannot undo it.
func TestRemembers(t *testing.T) {
	done := make(chan bool)
	go close(done)
	<-done
	if os.Getenv("BEEN_HERE") != "" {
		t.Fatal("again")
	}
	os.Setenv("BEEN_HERE", "yes")
}

func TestDate(t *testing.T) {
	if time.Now().Year() < 2020 {
		t.Fatal("too early")
	}
}
