package report

import (
	"fmt"
	"strings"
)

// Saved is a result, with the name of the file that it was read from.
type Saved struct {
	Name string
	Analysis
}

// maxMissing is how many missing shards an error names.
const maxMissing = 10

// Merge joins saved results, of which there is at least one. It refuses those that do not
// add up to one run, unless partial says that shards may be missing.
func Merge(saved []Saved, partial bool) (Analysis, error) {
	first := saved[0]
	var all []Analysis
	for _, s := range saved {
		switch made, want := s.Made(), first.Made(); {
		case made.Command != want.Command:
			return nil, fmt.Errorf("%s is from %s and %s from %s: merge each command's results apart", first.Name, want.Command, s.Name, made.Command)
		case made.Shard.Count != want.Shard.Count:
			return nil, fmt.Errorf("%s is %s and %s is %s, so they are not parts of one run", first.Name, want.Shard.describe(), s.Name, made.Shard.describe())
		case made.Shard.Count > 0 && made.Style != want.Style:
			return nil, fmt.Errorf("%s and %s come from runs with different flags", first.Name, s.Name)
		}
		all = append(all, s.Analysis)
	}
	if err := checkShards(saved, partial); err != nil {
		return nil, err
	}
	if err := checkOverlap(saved); err != nil {
		return nil, err
	}
	made := first.Made()
	for _, s := range saved {
		made.Style = made.Style.or(s.Made().Style)
	}
	made.Shard = Shard{}
	return first.Analysis, Join(all[0], all[1:]...)
}

func (s Shard) describe() string {
	if s.Count == 0 {
		return "no shard"
	}
	return "shard " + s.String()
}

// or gives the style of several runs, which is the stricter where they differ.
func (s Style) or(other Style) Style {
	s.Preview, s.Check, s.Blind, s.Detailed = s.Preview || other.Preview, s.Check || other.Check, s.Blind || other.Blind, s.Detailed || other.Detailed
	s.Accepted = s.Accepted && other.Accepted
	return s
}

func checkShards(saved []Saved, partial bool) error {
	count, names := saved[0].Made().Shard.Count, map[int]string{}
	for _, s := range saved {
		shard := s.Made().Shard
		if other, known := names[shard.Index]; known && count > 0 {
			return fmt.Errorf("%s and %s are both shard %v", other, s.Name, shard)
		}
		names[shard.Index] = s.Name
	}
	var missing []string
	for index := 1; index <= count && len(missing) < maxMissing && !partial; index++ {
		if _, known := names[index]; !known {
			missing = append(missing, Shard{index, count}.String())
		}
	}
	if len(missing) > 0 {
		return fmt.Errorf("no result is given for shard %s; --partial merges the rest", strings.Join(missing, ", "))
	}
	return nil
}

func checkOverlap(saved []Saved) error {
	holders := map[[3]string]int{}
	for i, s := range saved {
		for _, e := range s.Entries() {
			key := [3]string{e.Package, e.Name, e.Position}
			if other, known := holders[key]; known && other != i {
				return fmt.Errorf("%s and %s both hold %s.%s, which would be counted twice", saved[other].Name, s.Name, e.Package, e.Name)
			}
			holders[key] = i
		}
	}
	return nil
}
