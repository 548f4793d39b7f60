package cdcl

// queue orders the variables by when they were made or last in a conflict.
// Variable 0, the constant, stays the oldest.
type queue struct {
	links  []link
	newest int32
	cursor int32 // every newer variable is assigned
	clock  int64
}

type link struct {
	older, newer int32
	stamp        int64
}

func (q *queue) add() {
	v := int32(len(q.links))
	q.links = append(q.links, link{})
	q.push(v)
	q.cursor = v
}

func (q *queue) push(v int32) {
	q.clock++
	q.links[q.newest].newer = v
	q.links[v], q.newest = link{older: q.newest, stamp: q.clock}, v
}

// moveToFront takes a variable that is assigned.
func (q *queue) moveToFront(v int32) {
	if v != q.newest {
		l := q.links[v]
		q.links[l.older].newer, q.links[l.newer].older = l.newer, l.older
		q.push(v)
	}
}

// reopen notes that a variable is no longer assigned.
func (q *queue) reopen(v int32) {
	if q.links[v].stamp > q.links[q.cursor].stamp {
		q.cursor = v
	}
}
