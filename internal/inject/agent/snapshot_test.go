package agent

import (
	"bytes"
	"container/list"
	"reflect"
	"regexp"
	"sync"
	"sync/atomic"
	"testing"
)

type node struct {
	mu     sync.Mutex
	count  int
	next   *node
	items  []int
	index  map[string]*node
	boxed  any
	shared sync.Map
	latest atomic.Pointer[node]
	value  atomic.Value
	buffer bytes.Buffer
	list   list.List
	pool   sync.Pool
	match  *regexp.Regexp
}

func init() { unwatched = []string{"regexp.*", "sync.*"} }

func sample() *node {
	n := &node{items: make([]int, 1, 2), index: map[string]*node{"a": {}}, boxed: struct{ p *int }{new(int)}, match: regexp.MustCompile("a+")}
	n.next = &node{next: n}
	n.shared.Store("a", &node{})
	n.latest.Store(&node{})
	n.value.Store(&node{})
	n.list.PushBack(1)
	return n
}

func TestSnapshotNoticesEveryChange(t *testing.T) {
	for name, change := range map[string]func(*node){
		"a field beside a lock": func(n *node) { n.count++ },
		"through a cycle":       func(n *node) { n.next.count++ },
		"an element":            func(n *node) { n.items[0]++ },
		"spare capacity":        func(n *node) { _ = append(n.items, 1) },
		"a new entry":           func(n *node) { n.index["b"] = nil },
		"a replaced entry":      func(n *node) { n.index["a"] = nil },
		"inside an entry":       func(n *node) { n.index["a"].count++ },
		"inside an interface":   func(n *node) { *n.boxed.(struct{ p *int }).p++ },
		"a sync.Map":            func(n *node) { n.shared.Delete("a") },
		"inside a sync.Map":     func(n *node) { entry, _ := n.shared.Load("a"); entry.(*node).count++ },
		"an atomic pointer":     func(n *node) { n.latest.Load().count++ },
		"an atomic value":       func(n *node) { n.value.Load().(*node).count++ },
		"a buffer":              func(n *node) { n.buffer.WriteByte(1) },
		"a list":                func(n *node) { n.list.Front().Value = 2 },
	} {
		n := sample()
		saved := save(reflect.ValueOf(&n), map[place]bool{})
		n.mu.Lock()
		n.pool.Put(new(int))
		n.match.MatchString("aa")
		n.next.shared.Load("a")
		if !saved.holds() {
			t.Fatal("mere use counts as a change")
		}
		if change(n); saved.holds() {
			t.Errorf("%s: the change is not noticed", name)
		}
	}
}
