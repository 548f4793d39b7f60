package report

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Analysis is the result of a command that analyses packages.
type Analysis interface {
	// Made says how the result came about.
	Made() *Origin
	// Found reports whether the command should exit 1.
	Found() bool
	// Entries returns what every command says of each function.
	Entries() []Entry

	// absorb adds another result of the same command, and sort puts the lists in order.
	absorb(other Analysis) error
	sort()
	// addUnstarted adds a function, if the command would have reported on it.
	addUnstarted(f Unstarted)
}

// Origin is what it takes, besides the findings, to show a saved result as its command did.
type Origin struct {
	Command string `json:"command"`
	// Shard is zero in the result of a whole run.
	Shard Shard `json:"shard,omitzero"`
	Style Style `json:"style,omitzero"`
	// NotDone lists the packages that are broken, and those that had to be left for their sake.
	NotDone []NotDone `json:"not_done,omitempty"`
	// Unfinished is nil unless the run was cut short.
	Unfinished *Unfinished `json:"unfinished,omitempty"`
}

// Style holds the flags that bear on how a result is worded.
type Style struct {
	// Detailed shows each function's paths.
	Detailed bool `json:"detailed,omitempty"`
	// Preview says that no file was touched.
	Preview bool `json:"preview,omitempty"`
	// Check says that stale tests are a failure.
	Check bool `json:"check,omitempty"`
	// Blind says that the fields of types with state were set directly.
	Blind bool `json:"blind,omitempty"`
	// Accepted says that changed behaviour was written into the tests.
	Accepted bool `json:"accepted,omitempty"`
}

// Made implements Analysis.
func (o *Origin) Made() *Origin { return o }

// Shard is one of so many parts of a run, from 1.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
}

func (s Shard) String() string { return strconv.Itoa(s.Index) + "/" + strconv.Itoa(s.Count) }

// kinds has, for each command, its result and a field that no other's has. That tells
// apart the results that were saved without the command's name.
var kinds = []struct {
	command, mark string
	blank         func() Analysis
}{
	{"gen", "without_borders", func() Analysis { return NewGen() }},
	{"check", "accepted", func() Analysis { return NewCheck() }},
	{"audit", "shifts", func() Analysis { return NewAudit() }},
	{"diff", "base", func() Analysis { return &Diff{} }},
	{"paths", "strategy", func() Analysis { return &Paths{} }},
}

// Decode is the inverse of WriteJSON.
func Decode(data []byte) (Analysis, error) {
	if strings.TrimSpace(string(data)) == "" {
		return nil, errors.New("it is empty: the run that was to write it may have failed")
	}
	var fields map[string]json.RawMessage
	var head struct {
		Schema  int
		Command string
	}
	err := json.Unmarshal(data, &fields)
	if err == nil {
		err = json.Unmarshal(data, &head)
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("it is not the output of --json: %w", err)
	case head.Schema > Schema:
		return nil, fmt.Errorf("it has schema %d, and this fencepost reads only up to %d: use a newer release", head.Schema, Schema)
	}
	for _, kind := range kinds {
		if head.Schema < 1 || fields["functions"] == nil || head.Command != kind.command && (head.Command != "" || fields[kind.mark] == nil) {
			continue
		}
		result := kind.blank()
		if err := cmp.Or(json.Unmarshal(data, result), checkAudit(result)); err != nil {
			return nil, fmt.Errorf("it is not the output of %s --json: %w", kind.command, err)
		}
		if made := result.Made(); head.Command == "" {
			made.Command = kind.command
			if gen, ok := result.(*Gen); ok {
				made.Style.Preview = gen.hasDiff()
			}
		}
		return result, nil
	}
	return nil, errors.New("it is not the --json output of gen, check, paths, diff or audit")
}

// checkAudit refuses an audit that could not be scored or worded.
func checkAudit(result Analysis) error {
	audit, _ := result.(*Audit)
	for i := 0; audit != nil && i < len(audit.Functions); i++ {
		for _, b := range audit.Functions[i].Comparisons {
			isStrange := func(s Shift) bool { return !slices.Contains([]Result{Caught, Missed, Equivalent, Unknown}, s.Result) }
			if b.Verdict == OneSided && b.Always == nil || slices.ContainsFunc(b.Shifts, isStrange) {
				return fmt.Errorf("the verdict at %s is incomplete or unknown", b.Position)
			}
		}
	}
	return nil
}
