package broker

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nats.go"
)

// A Remote is a server or cluster outside this process, and how to get in.
type Remote struct {
	URLs                       string // separated by commas; they may hold credentials
	Creds, NKey, CA, Cert, Key string // files
}

// quiet keeps the client from printing errors. Calls return those that matter.
var quiet = nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {})

// Hosts returns what may be printed of r.URLs. Its error does not quote them.
func (r Remote) Hosts() (string, error) {
	var hosts []string
	for typed := range strings.SplitSeq(strings.Trim(r.URLs, ", "), ",") {
		if typed = strings.TrimSpace(typed); !strings.Contains(typed, "://") {
			typed = "nats://" + typed
		}
		u, err := url.Parse(typed)
		if err != nil || u.Hostname() == "" || strings.Contains(u.Path+u.RawQuery+u.Fragment, "@") {
			return "", errors.New("want a URL such as nats://user:password@host:4222, with any / ? # , or % in the password escaped")
		}
		if !slices.Contains([]string{"nats", "tls", "ws", "wss"}, u.Scheme) {
			return "", errors.New("the URL must start with nats://, tls://, ws:// or wss://")
		}
		hosts = append(hosts, u.Host)
	}
	return strings.Join(hosts, ", "), nil
}

// Connect fails at once if no server answers. Once connected, it reconnects for
// as long as the connection is open, to any server of the cluster.
func (r Remote) Connect() (*nats.Conn, error) {
	hosts, err := r.Hosts()
	if err != nil {
		return nil, err
	}
	options := []nats.Option{
		nats.Name("spiderlab"), quiet,
		nats.NoEcho(), // what a process asks of the others, it must not answer itself
		nats.MaxReconnects(-1),
		nats.ReconnectWait(250 * time.Millisecond),
		nats.PingInterval(2 * time.Second), // to notice a server that has gone silent
		nats.FlusherTimeout(5 * time.Second),
	}
	if r.Creds != "" {
		options = append(options, nats.UserCredentials(r.Creds), checkCreds)
	}
	if r.NKey != "" {
		option, err := nats.NkeyOptionFromSeed(r.NKey)
		if err != nil {
			return nil, fmt.Errorf("-nkey: %w", err)
		}
		options = append(options, option)
	}
	if r.CA != "" {
		options = append(options, nats.RootCAs(r.CA))
	}
	if r.Cert != "" {
		options = append(options, nats.ClientCert(r.Cert, r.Key))
	}
	conn, err := nats.Connect(r.URLs, options...)
	if err != nil {
		return nil, fmt.Errorf("cannot connect to the broker at %s: %w", hosts, err)
	}
	return conn, nil
}

// checkCreds refuses a file with no user's token. The client would send all of
// its text to the server instead, even a private key.
func checkCreds(o *nats.Options) error {
	token, err := o.UserJWT()
	if err != nil {
		return err
	}
	if _, err := jwt.DecodeUserClaims(token); err != nil {
		return errors.New("the file of -creds holds no user's credentials (a bare seed goes with -nkey)")
	}
	return nil
}
