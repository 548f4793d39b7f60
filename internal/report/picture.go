package report

// Picture is what a page shows of a function, besides its verdicts.
type Picture struct {
	// Paths are what the areas of the Maps refer to, and OldPaths those of their Old areas.
	Paths    []PathText `json:"paths,omitempty"`
	OldPaths []PathText `json:"old_paths,omitempty"`
	Maps     []Map      `json:"maps,omitempty"`
	// Rows are those of its test.
	Rows []Row `json:"rows,omitempty"`
}

// PathText is a path's condition and computation.
type PathText struct {
	Domain      string `json:"domain"`
	Computation string `json:"computation"`
}

// Row is one call of a test, or one sequence of calls.
type Row struct {
	Name string `json:"name"`
	Call
}

// Map is a section of a function's inputs, over one or two of them.
type Map struct {
	X MapAxis `json:"x"`
	// Y is nil on a number line, whose areas then reach from 0 to 1.
	Y *MapAxis `json:"y,omitempty"`
	// Fixed gives the other inputs that matter.
	Fixed string `json:"fixed,omitempty"`
	Layer
	// Old and Displaced are set by diff.
	Old       *Layer  `json:"old,omitempty"`
	Displaced []Shape `json:"displaced,omitempty"`
}

// MapAxis is an input, and the range of it that is shown.
type MapAxis struct {
	Name  string  `json:"name"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
	Whole bool    `json:"whole,omitempty"`
}

// Layer is one version of a function on a map.
type Layer struct {
	Areas []Area `json:"areas"`
	Lines []Line `json:"lines,omitempty"`
	// Bands are where a border could move to unnoticed, without turning.
	Bands []Shape `json:"bands,omitempty"`
	Dots  []Dot   `json:"dots,omitempty"`
}

// Shape is the rings of a polygon, filled by the even-odd rule. A ring may be a line or a point.
type Shape [][][2]float64

// Area is where a path is taken. Label is a point well within it.
type Area struct {
	Path  int        `json:"path"`
	Shape Shape      `json:"shape"`
	Label [2]float64 `json:"label"`
}

// Line is a border of an area, which lies on its left.
type Line struct {
	Text   string       `json:"text"`
	Closed bool         `json:"closed"`
	Points [][2]float64 `json:"points"`
}

// DotKind says what a test point is to the borders.
type DotKind string

// The kinds of dot.
const (
	OnDot    DotKind = "on"
	OffDot   DotKind = "off"
	OtherDot DotKind = "other"
)

// Dot is a test point.
type Dot struct {
	At   [2]float64 `json:"at"`
	Kind DotKind    `json:"kind"`
	Text string     `json:"text"`
}
