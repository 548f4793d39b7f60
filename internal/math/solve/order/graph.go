package order

import "github.com/fencepost-go/fencepost/internal/math/solve/query"

// graph finds strongly connected components, by Tarjan's algorithm.
type graph struct {
	leaders []int32 // by vertex, one vertex of its component

	edges    []edge
	vertices []vertex
	stack    []int32
	visits   int32
}

type edge struct{ to, next int32 }

type vertex struct {
	lastEdge      int32 // counted from 1, as is edge.next
	visit, lowest int32
	onStack       bool
}

func (g *graph) reset(size int) {
	g.edges, g.vertices, g.visits = g.edges[:0], query.Extend(g.vertices[:0], size), 0
	g.leaders = g.leaders[:0]
	for v := range int32(size) {
		g.leaders = append(g.leaders, v)
	}
}

func (g *graph) link(from, to int32) {
	g.edges = append(g.edges, edge{to, g.vertices[from].lastEdge})
	g.vertices[from].lastEdge = int32(len(g.edges))
}

func (g *graph) findComponents() {
	for _, e := range g.edges {
		if g.vertices[e.to].visit == 0 {
			g.explore(e.to)
		}
	}
}

func (g *graph) explore(at int32) {
	v, base := &g.vertices[at], len(g.stack)
	g.visits++
	v.visit, v.lowest, v.onStack = g.visits, g.visits, true
	g.stack = append(g.stack, at)
	for e := v.lastEdge; e != 0; e = g.edges[e-1].next {
		to := g.edges[e-1].to
		if g.vertices[to].visit == 0 {
			g.explore(to)
		}
		if w := &g.vertices[to]; w.onStack {
			v.lowest = min(v.lowest, w.lowest)
		}
	}
	if v.lowest == v.visit {
		for _, member := range g.stack[base:] {
			g.leaders[member], g.vertices[member].onStack = at, false
		}
		g.stack = g.stack[:base]
	}
}
