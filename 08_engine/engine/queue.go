package engine

import "container/heap"

// A queue is a priority queue: the least element comes first.
type queue[E any] struct {
	elements []E
	compare  func(a, b E) int
	moved    func(e E, index int) // if set, is told e's new index, or -1 when e is removed
}

func (q *queue[E]) first() E           { return q.elements[0] }
func (q *queue[E]) push(e E)           { heap.Push(q, e) }
func (q *queue[E]) remove(index int) E { return heap.Remove(q, index).(E) }

func (q *queue[E]) notify(e E, index int) {
	if q.moved != nil {
		q.moved(e, index)
	}
}

// The rest is for container/heap.

func (q *queue[E]) Len() int           { return len(q.elements) }
func (q *queue[E]) Less(i, j int) bool { return q.compare(q.elements[i], q.elements[j]) < 0 }

func (q *queue[E]) Swap(i, j int) {
	q.elements[i], q.elements[j] = q.elements[j], q.elements[i]
	q.notify(q.elements[i], i)
	q.notify(q.elements[j], j)
}

func (q *queue[E]) Push(e any) {
	q.notify(e.(E), len(q.elements))
	q.elements = append(q.elements, e.(E))
}

func (q *queue[E]) Pop() any {
	last := len(q.elements) - 1
	e := q.elements[last]
	clear(q.elements[last:])
	q.elements = q.elements[:last]
	q.notify(e, -1)
	return e
}
