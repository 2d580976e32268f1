package main

import (
	"math/rand/v2"
	"time"

	"example.com/spiderlab/topics/6_debugging/chat"
	"example.com/spiderlab/topics/6_debugging/sessions"
	"example.com/spiderlab/topics/6_debugging/thumbs"
)

// jobs holds what one client of each service does.
var jobs = map[string]func(){"chat": visitRoom, "sessions": useSession, "thumbs": getThumb}

var (
	room  chat.Room
	cache = thumbs.New(func(int) []byte {
		time.Sleep(5 * time.Millisecond) // reading a picture from a disk
		return nil
	})
)

// visitRoom says hello, listens for a moment, and leaves.
func visitRoom() {
	inbox := room.Join()
	defer room.Leave(inbox)
	go room.Say("hello")
	<-inbox
	time.Sleep(10 * time.Millisecond)
}

func useSession() {
	s := sessions.Open(time.Second, func() {})
	defer s.Close()
	time.Sleep(100 * time.Millisecond)
}

func getThumb() { cache.Get(rand.N(100_000)) }
