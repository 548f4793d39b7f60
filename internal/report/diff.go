package report

import (
	"encoding/json"
	"math"
	"slices"
	"strconv"

	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// Diff is the result of the diff command.
type Diff struct {
	Schema int `json:"schema"`
	Origin
	// Base is the revision, the folder or the reference that the code was compared with.
	Base string `json:"base"`
	// Reference says that Base is a function, whose outcome is a difference's Old.
	Reference bool       `json:"reference,omitempty"`
	Functions []Compared `json:"functions"`
	// Hunks is set by --by-hunk, and Files by --write.
	Hunks []HunkVerdict `json:"hunks,omitempty"`
	Files []File        `json:"files,omitempty"`
	// Unasked counts what the change reaches but --func, or the naming of files, passes over.
	Unasked int `json:"unasked,omitempty"`
}

// DiffVerdict says what has become of a function, or what one hunk does.
type DiffVerdict string

// The verdicts of diff. The last two are never a hunk's.
const (
	Same      DiffVerdict = "same"
	Different DiffVerdict = "different"
	Unproved  DiffVerdict = "unknown"
	OnlyNew   DiffVerdict = "added"
	OnlyOld   DiffVerdict = "removed"
)

// Kind says what an entry of diff is about. It is empty for a function or a method.
type Kind string

// The kinds of entry.
const (
	ConstantEntry Kind = "constant"
	VariableEntry Kind = "variable"
	TypeEntry     Kind = "type"
	// ModuleEntry is a dependency or a git submodule, and SettingEntry a line of go.mod or a //go:debug directive.
	ModuleEntry  Kind = "module"
	SettingEntry Kind = "setting"
	// FileEntry is one that this build leaves out, or that is not Go.
	FileEntry Kind = "file"
)

// IsDeclared reports whether an entry's name is one that its package declares.
func (k Kind) IsDeclared() bool { return k != ModuleEntry && k != SettingEntry && k != FileEntry }

// Compared is the result of diff for one function, or for another thing that has changed.
type Compared struct {
	Entry
	Kind Kind `json:"kind,omitempty"`
	// LeftOut marks one that is not examined since it is generated, ignored or excluded.
	LeftOut bool        `json:"left_out,omitempty"`
	Verdict DiffVerdict `json:"verdict"`
	// Proof says how it is known to be the same, and Bounds for which inputs, if not for all.
	Proof  string   `json:"proof,omitempty"`
	Bounds []string `json:"bounds,omitempty"`
	// Tried says what was done for a verdict that is unknown, and Suspect is a call that is
	// worth a look all the same.
	Tried   []string  `json:"tried,omitempty"`
	Suspect *Contrast `json:"suspect,omitempty"`
	// Signature is set where that has changed.
	Signature   *Edit        `json:"signature,omitempty"`
	Differences []Difference `json:"differences"`
}

// Edit is some source as it was and as it is.
type Edit struct {
	Old string `json:"old"`
	New string `json:"new"`
}

// Contrast is a call, and how it ends in each version.
type Contrast struct {
	Witness literal.Witness `json:"witness"`
	// Arguments has numbers, booleans and text as themselves, and the rest as Go source. It is
	// absent for a sequence of calls.
	Arguments map[string]json.RawMessage `json:"arguments,omitempty"`
	Old       string                     `json:"old"`
	New       string                     `json:"new"`
	Stubs     []Stub                     `json:"stubs,omitempty"`
}

// Stub is a type in a witness that the user's code does not declare.
type Stub struct {
	Name string `json:"name"`
	// For is the interface or function that it stands in for.
	For string `json:"for"`
}

// ErrorKind is the class of a difference.
type ErrorKind string

// The kinds of error.
const (
	ComputationError ErrorKind = "computation" // the same domain has another result
	DomainError      ErrorKind = "domain"      // a border has moved
	SubcaseError     ErrorKind = "subcase"     // a case was added or lost
	MixedError       ErrorKind = "mixed"
)

// PathTesting says whether one test for each path is sure to catch a difference.
type PathTesting string

// The verdicts on path testing.
const (
	Reliable       PathTesting = "reliable"
	AlmostReliable PathTesting = "almost-reliable"
	Unreliable     PathTesting = "unreliable"
	TestingUnknown PathTesting = "unknown"
)

// The grounds for a verdict on path testing.
const (
	ByProof    = "proved"
	BySampling = "sampled"
)

// Difference is one cause of changed behaviour, with a witness.
type Difference struct {
	Kind ErrorKind `json:"kind"`
	// Position is that of the cause, in the new version.
	Position string `json:"position"`
	Contrast
	PathTesting PathTesting `json:"path_testing"`
	Basis       string      `json:"path_testing_basis,omitempty"`
	// Change is the likeliest cause, and Others are the other hunks that the witness runs through.
	Change *Hunk  `json:"change,omitempty"`
	Others []Hunk `json:"other_changes,omitempty"`
	Region
}

// Hunk is a run of changed lines.
type Hunk struct {
	// Position is where they are, or would be, in the new version.
	Position string `json:"position"`
	Edit
}

// Region describes the inputs that a difference affects.
type Region struct {
	// Condition is a Go expression over the parameters, and Exact says that no other input is affected.
	Condition string `json:"condition,omitempty"`
	Exact     bool   `json:"condition_exact,omitempty"`
	// Count is how many values of the integers in Over meet it. Volume is for other numbers,
	// and for integers that are too many to count.
	Over   []string    `json:"over,omitempty"`
	Count  json.Number `json:"count,omitempty"`
	Volume *Size       `json:"volume,omitempty"`
	// Distance is the most by which a border has moved.
	Distance *Size `json:"distance,omitempty"`
}

// Size is a size, which in JSON is a number or "infinite".
type Size float64

func (e Size) String() string {
	if math.IsInf(float64(e), 0) {
		return "infinite"
	}
	return strconv.FormatFloat(float64(e), 'g', 10, 64)
}

// MarshalJSON implements json.Marshaler.
func (e Size) MarshalJSON() ([]byte, error) {
	if math.IsInf(float64(e), 0) {
		return json.Marshal(e.String())
	}
	return json.Marshal(float64(e))
}

// UnmarshalJSON implements json.Unmarshaler.
func (e *Size) UnmarshalJSON(data []byte) error {
	if string(data) == `"infinite"` {
		*e = Size(math.Inf(1))
		return nil
	}
	return json.Unmarshal(data, (*float64)(e))
}

// HunkVerdict says what one hunk does when it is the only change.
type HunkVerdict struct {
	Package string `json:"package"`
	Hunk
	Verdict DiffVerdict `json:"verdict"`
	// Reason says why the verdict is unknown, and Bounds for which inputs it is same.
	reason.Reason
	Bounds []string `json:"bounds,omitempty"`
	// Function is one whose behaviour it alters, and Alone shows that.
	Function string    `json:"function,omitempty"`
	Alone    *Contrast `json:"alone,omitempty"`
	// Independent is true where the rest of the change is proved to hide none of its effect,
	// false where Hidden shows that it does, and null otherwise.
	Independent *bool `json:"independent"`
	// Hidden is a call that the hunk alone alters but the whole change does not. HiddenBy has
	// the positions of the other hunks that this call runs through.
	Hidden   *Contrast `json:"hidden,omitempty"`
	HiddenBy []string  `json:"hidden_by,omitempty"`
}

// Found reports whether anything behaves differently.
func (d *Diff) Found() bool {
	return slices.ContainsFunc(d.Functions, func(f Compared) bool { return f.Verdict == Different })
}
