// Server runs a NATS server with JetStream, for lesson 09's processes to share.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"net"
	"os"
	"os/signal"
	"syscall"

	"example.com/spiderlab/09_distributed/broker"
	"example.com/spiderlab/internal/cli"
)

func main() {
	log.SetFlags(0)
	listen := flag.String("addr", "127.0.0.1:4222", "listen on this `host:port`; port 0 picks a free one")
	dir := flag.String("state", "", "keep the crawls in this `folder`, not in a temporary one")
	cli.Parse("Runs a NATS server with JetStream until Ctrl-C, and prints its URL.\nIt asks for no password.")
	addr, err := net.ResolveTCPAddr("tcp", *listen)
	if err != nil {
		cli.Refuse(fmt.Errorf("-addr: %w", err))
	}
	if addr.IP == nil {
		addr.IP = net.IPv4(127, 0, 0, 1)
	}

	ctx, cancel := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer cancel()
	server, err := broker.Start(addr, *dir, "a server's crawls")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(server.URL())
	log.Print("Give that URL to each crawler as -nats. Ctrl-C stops the server.")
	select {
	case <-ctx.Done():
	case <-server.Context().Done(): // Stop says why
	}
	if err := server.Stop(false); err != nil {
		log.Fatal(err)
	}
}
