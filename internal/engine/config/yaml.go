package config

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"
	"go.yaml.in/yaml/v4"
)

type reader func(*yaml.Node) error

func mistake(n *yaml.Node, format string, args ...any) error {
	return mistakeAt(n.Line, format, args...)
}

func mistakeAt(line int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", Name, line, fmt.Sprintf(format, args...))
}

// nearest returns the word that was most likely meant, or "".
func nearest(wrong string, right []string) string {
	if len(right) == 0 {
		return ""
	}
	distance := func(word string) int {
		return levenshtein.ComputeDistance(strings.ToLower(wrong), strings.ToLower(word))
	}
	if word := slices.MinFunc(right, func(a, b string) int { return distance(a) - distance(b) }); 2*distance(word) <= len(word) {
		return word
	}
	return ""
}

func suggest(wrong string, right []string) string {
	if word := nearest(wrong, right); word != "" {
		return "did you mean " + word + "?"
	}
	return "use one of " + strings.Join(right, ", ")
}

func mapping(keys map[string]reader) reader {
	return func(n *yaml.Node) error {
		names := slices.Sorted(maps.Keys(keys))
		if n.Kind != yaml.MappingNode {
			return mistake(n, "want keys with values, of %s", strings.Join(names, ", "))
		}
		var problems []error
		seen := map[string]bool{}
		for pair := range slices.Chunk(n.Content, 2) {
			switch key := pair[0]; {
			case keys[key.Value] == nil:
				problems = append(problems, mistake(key, "unknown key %q: %s", key.Value, suggest(key.Value, names)))
			case seen[key.Value]:
				problems = append(problems, mistake(key, "%s is given twice: keep one", key.Value))
			case pair[1].ShortTag() != "!!null":
				problems = append(problems, keys[key.Value](pair[1]))
			}
			seen[pair[0].Value] = true
		}
		return errors.Join(problems...)
	}
}

// list also takes one item alone.
func list(item reader) reader {
	return func(n *yaml.Node) error {
		if n.Kind != yaml.SequenceNode {
			return item(n)
		}
		var problems []error
		for _, one := range n.Content {
			problems = append(problems, item(one))
		}
		return errors.Join(problems...)
	}
}

func number(into *int, most int) reader {
	return func(n *yaml.Node) error {
		var err error
		if *into, err = strconv.Atoi(n.Value); err != nil || *into < 1 || *into > most {
			return mistake(n, "%q: want a whole number from 1 to %d", n.Value, most)
		}
		return nil
	}
}

func text(into *string) reader {
	return func(n *yaml.Node) error {
		if n.Decode(into) != nil {
			return mistake(n, "want one line of text here")
		}
		return nil
	}
}

func globs(into *[]pattern) reader {
	return list(func(n *yaml.Node) error {
		var glob string
		if err := text(&glob)(n); err != nil {
			return err
		}
		if _, err := path.Match(glob, ""); err != nil || glob == "" {
			return mistake(n, "%q: want a folder or a pattern, such as internal/legacy or \"*_mock.go\"", glob)
		}
		*into = append(*into, pattern{glob, n.Line})
		return nil
	})
}
