package polytope

import (
	"math/big"
	"slices"
)

// maxFaces bounds the faces that one measurement visits.
const maxFaces = 60_000

// flat is the solutions of some of a polytope's rows as equations. Each equation
// eliminates its first coordinate, so those that are left depend on the flat alone, and
// a face is measured by its shadow on them.
type flat struct {
	parent *flat
	dim    int
	// equation is in the parent's coordinates.
	equation row
	lead     int
	// rows holds those of the polytope that have been put in this flat's coordinates.
	rows []row
}

// row eliminates by Bareiss's method, whose exact division keeps the numbers short.
func (f *flat) row(i int) row {
	if f.rows[i] == nil {
		outer := f.parent.row(i)
		f.rows[i] = combine(f.equation[f.lead], outer, outer[f.lead], f.equation)
		if f.parent.equation != nil {
			f.rows[i].divide(f.parent.equation[f.parent.lead])
		}
	}
	return f.rows[i]
}

func (f *flat) within(i int) *flat {
	return &flat{parent: f, dim: f.dim - 1, equation: f.row(i), lead: f.row(i).lead(), rows: make([]row, len(f.rows))}
}

// hull returns the smallest flat that holds a polytope that is not empty.
func (p *Polytope) hull() *flat {
	f := &flat{dim: p.dim, rows: p.rows}
	for i := range p.rows {
		if !slices.ContainsFunc(p.spanning, func(r ray) bool { return !r.tight.has(i) }) && f.row(i).lead() >= 0 {
			f = f.within(i)
		}
	}
	return f
}

// Volume returns the volume, which is 0 for a flat set and nil for an infinite one.
func (p *Polytope) Volume() (*big.Rat, error) {
	switch {
	case p.Dimension() < p.dim:
		return new(big.Rat), nil
	case !p.IsBounded():
		return nil, nil
	}
	whole, err := p.measure(false)
	return whole.size, err
}

// Centroid returns the centre of mass of a bounded set that is not empty.
func (p *Polytope) Centroid() (Vector, error) {
	whole, err := p.measure(true)
	return whole.centre, err
}

type mass struct {
	size   *big.Rat
	centre Vector
}

// face is a set of corners, with the rows whose planes hold them all.
type face struct {
	corners []int
	tight   rowSet
}

type scales struct {
	*Polytope
	centres bool
	known   map[rowSet]mass
}

func (p *Polytope) measure(centres bool) (mass, error) {
	s := scales{p, centres, map[rowSet]mass{}}
	all := make([]int, len(p.corners))
	for i := range all {
		all[i] = i
	}
	whole := s.weigh(s.faceOf(all), p.hull())
	if len(s.known) > maxFaces {
		return mass{}, ErrTooLarge
	}
	return whole, nil
}

func (s *scales) faceOf(corners []int) face {
	f := face{corners, s.corners[corners[0]].tight}
	for _, c := range corners {
		f.tight = f.tight.and(&s.corners[c].tight)
	}
	return f
}

// weigh sums the pyramids from a face's first corner over the facets that lack it.
func (s *scales) weigh(f face, in *flat) mass {
	apex := s.corners[f.corners[0]]
	whole := mass{size: big.NewRat(1, 1)}
	if s.centres {
		whole.centre = apex.at[:s.dim].over(apex.at[s.dim])
	}
	if in.dim == 0 || len(s.known) > maxFaces {
		return whole
	}
	size, moment := new(big.Rat), Zero(len(whole.centre))
	for i, facet := range s.facets(f) {
		if facet.corners == nil || apex.tight.has(i) {
			continue
		}
		base, ok := s.known[facet.tight]
		if !ok {
			base = s.weigh(facet, in.within(i))
			s.known[facet.tight] = base
		}
		plane := in.row(i)
		height, scale := plane.dot(apex.at), new(big.Int).Mul(plane[plane.lead()], apex.at[s.dim])
		pyramid := new(big.Rat).SetFrac(height.Mul(height, base.size.Num()), scale.Mul(scale, base.size.Denom()))
		size.Add(size, pyramid.Abs(pyramid))
		moment = moment.Add(base.centre.Scale(pyramid))
	}
	if s.centres {
		whole.centre = whole.centre.Toward(moment.Scale(new(big.Rat).Inv(size)), big.NewRat(int64(in.dim), int64(in.dim+1)))
	}
	whole.size = size.Quo(size, big.NewRat(int64(in.dim), 1))
	return whole
}

// facets returns the largest faces within one, each at the index of a row that makes it.
func (s *scales) facets(f face) []face {
	faces := make([]face, len(s.rows))
	var found []int
	for i := range s.rows {
		if f.tight.has(i) {
			continue
		}
		var corners []int
		for _, c := range f.corners {
			if s.corners[c].tight.has(i) {
				corners = append(corners, c)
			}
		}
		if corners != nil {
			faces[i], found = s.faceOf(corners), append(found, i)
		}
	}
	for _, i := range found {
		if slices.ContainsFunc(found, func(j int) bool { return j != i && faces[j].corners != nil && faces[i].tight.has(j) }) {
			faces[i] = face{}
		}
	}
	return faces
}
