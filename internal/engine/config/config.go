// Package config reads .fencepost.yaml, which holds a team's choices so that a laptop and
// CI agree. It walks the YAML's nodes itself, so that each mistake gets its line.
package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"go.yaml.in/yaml/v4"

	"github.com/fencepost-go/fencepost/internal/math/strategy"
	"github.com/fencepost-go/fencepost/internal/report"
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
	include, exclude []pattern
	accepted         []acceptance
}

// acceptance names findings that a team has decided to live with. An empty field matches any.
type acceptance struct {
	function, kind, file string
	line                 int
}

// pattern fits files and folders.
type pattern struct {
	glob string
	line int
}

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
	if err := c.read(document.Content[0]); err != nil {
		return c, err
	}
	return c, c.checkFit()
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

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
	a := acceptance{line: n.Line}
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
