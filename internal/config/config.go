// Package config reads .fencepost.yaml, which holds a team's choices so that a laptop and
// CI agree. It walks the YAML's nodes itself, so that each mistake gets its line.
package config

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"
	"go.yaml.in/yaml/v4"

	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/strategy"
)

const (
	// Name is that of the file, at the root of a module.
	Name    = ".fencepost.yaml"
	version = 1
	// MaxEffort bounds the effort, here and on the command line.
	MaxEffort = 10_000
)

// Config is a module's choices. Its zero value chooses nothing.
type Config struct {
	Effort   int
	Tags     string
	Strategy strategy.Name

	root             string
	include, exclude []string
	accepted         []acceptance
}

// acceptance names findings that a team has decided to live with. An empty field matches any.
type acceptance struct{ function, kind, file string }

// Load reads the file of the module that holds a folder, if there is one.
func Load(dir string) (Config, error) {
	c := Config{root: dir}
	for !exists(filepath.Join(c.root, "go.mod")) {
		if c.root == filepath.Dir(c.root) {
			return Config{}, nil
		}
		c.root = filepath.Dir(c.root)
	}
	content, err := os.ReadFile(filepath.Join(c.root, Name))
	if errors.Is(err, fs.ErrNotExist) {
		return Config{}, nil
	}
	if err != nil {
		return c, err
	}
	var document yaml.Node
	if err := yaml.Unmarshal(content, &document); err != nil {
		return c, fmt.Errorf("%s: %w\nIndent with spaces, and put quotes round a pattern that starts with *", Name, err)
	}
	if len(document.Content) == 0 {
		return c, nil
	}
	return c, c.read(document.Content[0])
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

type reader func(*yaml.Node) error

func (c *Config) read(root *yaml.Node) error {
	return mapping(map[string]reader{
		"version": func(n *yaml.Node) error {
			var format int
			if n.Decode(&format) == nil && format > version {
				return mistake(n, "version %d is newer than this fencepost reads: use a newer release", format)
			}
			return number(&format, version)(n)
		},
		"effort": number(&c.Effort, MaxEffort),
		"tags":   text(&c.Tags),
		"strategy": func(n *yaml.Node) error {
			if c.Strategy = strategy.Name(n.Value); !slices.Contains(strategy.Names, c.Strategy) {
				return mistake(n, "unknown strategy %q: use lean, path, nx1, nxn or vxv", n.Value)
			}
			return nil
		},
		"include": globs(&c.include),
		"exclude": globs(&c.exclude),
		"accept":  list(c.readAcceptance),
	})(root)
}

func (c *Config) readAcceptance(n *yaml.Node) error {
	var a acceptance
	var reason string
	err := mapping(map[string]reader{
		"function": text(&a.function), "file": text(&a.file), "reason": text(&reason),
		"kind": func(n *yaml.Node) error {
			if a.kind = n.Value; !slices.Contains(report.Kinds, a.kind) {
				return mistake(n, "unknown kind %q: %s", a.kind, suggest(a.kind, report.Kinds))
			}
			return nil
		},
	})(n)
	if c.accepted = append(c.accepted, a); err == nil && a.function == "" {
		return mistake(n, "an accepted finding needs its function, as in function: Stack.Pop")
	}
	return err
}

func mistake(n *yaml.Node, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", Name, n.Line, fmt.Sprintf(format, args...))
}

func suggest(wrong string, right []string) string {
	distance := func(word string) int { return levenshtein.ComputeDistance(strings.ToLower(wrong), word) }
	if nearest := slices.MinFunc(right, func(a, b string) int { return distance(a) - distance(b) }); 2*distance(nearest) <= len(nearest) {
		return "did you mean " + nearest + "?"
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

func globs(into *[]string) reader {
	return list(func(n *yaml.Node) error {
		var glob string
		if err := text(&glob)(n); err != nil {
			return err
		}
		if _, err := path.Match(glob, ""); err != nil || glob == "" {
			return mistake(n, "%q: want a folder or a pattern, such as internal/legacy or \"*_mock.go\"", glob)
		}
		*into = append(*into, glob)
		return nil
	})
}
