//go:build broken

package hits

// A Counter counts the requests that a server has had.
type Counter struct{ n int64 }

func (c *Counter) Add()         { c.n++ }
func (c *Counter) Total() int64 { return c.n }
