package engine

import "math"

// depths holds back the requests that are too far from the start.
//
// Pages answer in any order, so the first path to a page need not be the
// shortest, and a shorter one may turn up after the page was fetched. So depths
// keeps the graph of links. When a page moves closer, so does all that it leads
// to, and what comes within the limit is released. Nothing is fetched again.
type depths[Item any] struct {
	limit   int
	nodes   map[string]*node[Item] // by key, so it is the seen set too
	release func(*task[Item])
	held    int
}

type node[Item any] struct {
	depth int         // by the shortest path so far
	task  *task[Item] // until it is released
	links []link[Item]
}

type link[Item any] struct {
	to     *node[Item]
	length int
}

// add notes that from leads to t, and reports whether t is new.
func (d *depths[Item]) add(from, t *task[Item]) (fresh bool) {
	key := t.key()
	n := d.nodes[key]
	unseen := n == nil
	fresh = unseen || t.Repeat
	if fresh {
		n = &node[Item]{depth: math.MaxInt, task: t}
		d.held++
		if unseen && t.marksSeen() {
			d.nodes[key] = n
		}
	}
	depth := 0
	if from != nil {
		l := link[Item]{n, 1}
		if t.SameDepth {
			l.length = 0
		}
		from.node.links = append(from.node.links, l)
		depth = from.node.depth + l.length
	}
	if depth < n.depth {
		if n.task != nil {
			n.task = t // the nearer page's callback and data
		}
		d.lower(n, depth)
	}
	return fresh
}

// lower moves a node closer to the start, and with it the nodes that it leads to.
func (d *depths[Item]) lower(first *node[Item], depth int) {
	first.depth = depth
	for moved := []*node[Item]{first}; len(moved) > 0; moved = moved[1:] {
		n := moved[0]
		if t := n.task; t != nil && n.depth <= d.limit {
			t.node, n.task = n, nil
			d.held--
			d.release(t)
		}
		for _, l := range n.links {
			if n.depth+l.length < l.to.depth {
				l.to.depth = n.depth + l.length
				moved = append(moved, l.to)
			}
		}
	}
}
