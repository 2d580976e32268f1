package queue

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"strings"
	"time"

	"example.com/spiderlab/09_distributed/broker"
	"example.com/spiderlab/internal/cli"
)

// Options say where a crawl is kept. The zero value keeps it in memory.
type Options struct {
	Dir      string        // for a broker inside this process
	Remote   broker.Remote // or the broker outside
	Name     string        // tells crawls of one site apart
	Replicas int           // 0 is 3 in a cluster, and else 1

	AckWait time.Duration // how long a silent process keeps its tasks; 0 is 5s
	Timeout time.Duration // how long the broker may fail before the crawl does; 0 is 20s
}

func (o Options) withDefaults() Options {
	o.AckWait, o.Timeout = cmp.Or(o.AckWait, 5*time.Second), cmp.Or(o.Timeout, 20*time.Second)
	return o
}

// Flags defines the flags that fill in o.
func (o *Options) Flags() {
	flag.StringVar(&o.Dir, "state", "", "keep the crawl in this `folder`, and resume the one that is there")
	flag.StringVar(&o.Remote.URLs, "nats", "", "share the crawl through the NATS server at this `URL`; separate several with commas")
	flag.StringVar(&o.Name, "name", "", "with -nats: a `name` that sets this crawl apart from an earlier one of the same site")
	cli.Count(&o.Replicas, "replicas", 1, 5, "with -nats: keep a new crawl on `N` servers (default 3 in a cluster, else 1)")
	flag.StringVar(&o.Remote.Creds, "creds", "", "with -nats: the user's credentials `file`")
	flag.StringVar(&o.Remote.NKey, "nkey", "", "with -nats: the `file` with the user's NKey seed")
	flag.StringVar(&o.Remote.CA, "tlsca", "", "with -nats: trust the certificate authority in this `file`")
	flag.StringVar(&o.Remote.Cert, "tlscert", "", "with -nats: the client's certificate `file`")
	flag.StringVar(&o.Remote.Key, "tlskey", "", "with -nats: the `file` with that certificate's key")
}

// Check refuses flags that make no sense.
func (o *Options) Check() error {
	if cli.Given("state") && (o.Dir == "" || strings.HasPrefix(o.Dir, "-")) {
		return fmt.Errorf("-state needs a folder's name, not %q", o.Dir)
	}
	if !cli.Given("nats") {
		for _, name := range []string{"name", "replicas", "creds", "nkey", "tlsca", "tlscert", "tlskey"} {
			if cli.Given(name) {
				return fmt.Errorf("-%s needs -nats", name)
			}
		}
		return nil
	}
	if o.Dir != "" {
		return errors.New("-state does not go with -nats: the server keeps the crawl")
	}
	if (o.Remote.Cert == "") != (o.Remote.Key == "") {
		return errors.New("-tlscert and -tlskey go together")
	}
	if _, err := o.Remote.Hosts(); err != nil {
		return fmt.Errorf("-nats: %w", err)
	}
	return nil
}
