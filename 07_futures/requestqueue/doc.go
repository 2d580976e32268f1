// Package requestqueue makes HTTP requests a few at a time, and hands back
// typed results through futures, through callbacks, or in the order added.
//
//	queue := requestqueue.New[string](ctx, requestqueue.Options{})
//	defer queue.Cancel()
//	future := queue.Add(requestqueue.Request[string]{
//		URL:   "go.dev/doc",
//		Parse: func(resp *web.Response) (string, error) { return web.Parse(resp).Title, nil },
//	})
//	result := future.Wait()
//	fmt.Println(result.Value, result.Err)
//
// # What runs where
//
// Workers fetch and parse, so parse steps run concurrently. One further
// goroutine runs the callbacks, one at a time, in the order in which their
// requests ended: what only callbacks touch needs no lock. While callbacks are
// behind, the workers pause, unless someone waits for a future.
//
// A callback may add requests, wait for any future, and cancel the queue. It
// cannot wait for the queue, which is waiting for it, and a parse step cannot
// wait for the queue or its futures, which may need that very worker. Those
// calls panic rather than hang.
//
// A panic or [runtime.Goexit] in a parse step becomes that request's error, and
// one in a callback becomes the error of [Queue.Wait]. The rest carry on.
//
// # Fetching
//
// By default a request obeys robots.txt, follows redirects as a browser does,
// keeps cookies and reads a body of any type, up to 32 MiB. Each attempt gets
// 30 seconds, and a temporary failure is tried twice more (a POST or PATCH
// only if the server said that it was too busy). See [Options] to change that.
//
// # Importing
//
// The module's path cannot be downloaded, so point your own module at a
// checkout of spiderlab, write your program, and let Go find the rest:
//
//	go mod edit -replace example.com/spiderlab=../spiderlab
//	go mod tidy
//
// The imports are example.com/spiderlab/07_futures/requestqueue and
// example.com/spiderlab/kit/web.
//
// To read the source, start with queue.go, which holds the whole model.
package requestqueue
