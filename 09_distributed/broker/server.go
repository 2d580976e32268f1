// Package broker starts a NATS server inside this process, or connects to one
// outside. It knows nothing of crawling.
package broker

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"net"
	"os"

	"github.com/gofrs/flock"
	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
)

// A Server is a NATS server with JetStream, in this process.
type Server struct {
	nats *server.Server
	ctx  context.Context
	dir  string
	lock *flock.Flock // nil if dir is temporary
}

// Start starts a server that listens on addr or, if that is nil, nowhere.
//
// It stores its streams in dir, which must be new, empty, or labelled with
// holds by an earlier call. With no dir, it uses a temporary one. With neither
// addr nor dir, it is for streams in memory only.
func Start(addr *net.TCPAddr, dir, holds string) (_ *Server, err error) {
	s := &Server{dir: dir}
	if dir == "" {
		if s.dir, err = os.MkdirTemp("", "spiderlab-"); err != nil {
			return nil, err
		}
	} else if s.lock, err = claim(dir, holds); err != nil {
		return nil, fmt.Errorf("cannot use the folder %s: %w", dir, err)
	}

	options := &server.Options{
		JetStream: true, StoreDir: s.dir, NoSigs: true, DontListen: addr == nil,
		JetStreamMaxStore: math.MaxInt64 / 2, // the disk is the limit, so that the error names it
	}
	if addr != nil {
		options.Host, options.Port = addr.IP.String(), addr.Port
		if addr.Port == 0 {
			options.Port = server.RANDOM_PORT
		}
	}
	if s.nats, err = server.NewServer(options); err != nil {
		return nil, errors.Join(err, s.release())
	}
	var log errorLog
	s.ctx, log.fail = context.WithCancelCause(context.Background())
	s.nats.SetLogger(&log, false, false)
	s.nats.Start()
	if s.ctx.Err() != nil {
		return nil, fmt.Errorf("the broker did not start: %w", s.Stop(false))
	}
	if addr == nil && dir == "" {
		_ = os.RemoveAll(s.dir) // its streams are in memory; now even a kill leaves nothing
	}
	return s, nil
}

// URL returns where the server listens.
func (s *Server) URL() string { return s.nats.ClientURL() }

// Connect connects through a pipe in memory.
func (s *Server) Connect() (*nats.Conn, error) {
	return nats.Connect("", nats.InProcessServer(s.nats), quiet)
}

// Stop stops the server. It removes what is stored if that is temporary, or if
// discard is set. Its error includes the cause of [Server.Context].
func (s *Server) Stop(discard bool) error {
	s.nats.Shutdown()
	s.nats.WaitForShutdown()
	if discard && s.lock != nil {
		return errors.Join(context.Cause(s.ctx), empty(s.dir), s.release())
	}
	return errors.Join(context.Cause(s.ctx), s.release())
}

func (s *Server) release() error {
	if s.lock == nil {
		return os.RemoveAll(s.dir)
	}
	return s.lock.Unlock()
}

// Context returns a context that ends if the server cannot go on, as when its
// disk is full. Its cause says why.
func (s *Server) Context() context.Context { return s.ctx }

// An errorLog passes on the errors that stop a server, or that come from its
// disk. A server tells those only to its log.
type errorLog struct{ fail context.CancelCauseFunc }

func (l *errorLog) Fatalf(format string, args ...any) { l.fail(fmt.Errorf(format, args...)) }

func (l *errorLog) Errorf(_ string, args ...any) {
	for _, arg := range args {
		if err, ok := arg.(*fs.PathError); ok {
			l.Fatalf("the broker's disk is full or failing: %w", err)
		}
	}
}

func (*errorLog) Warnf(string, ...any)   {}
func (*errorLog) Noticef(string, ...any) {}
func (*errorLog) Debugf(string, ...any)  {}
func (*errorLog) Tracef(string, ...any)  {}
