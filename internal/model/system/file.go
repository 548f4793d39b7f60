package system

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/fencepost-go/fencepost/internal/model"
)

const (
	// version is that of the system file's format.
	version = 1
	// maxUses also ends the reading of a list that holds itself.
	maxUses   = 1000
	maxRounds = 1_000_000
)

// Load reads a system file, or a model file as the system of that one component.
func Load(path string) (*System, error) {
	content, err := model.ReadText(path)
	if err != nil {
		return nil, err
	}
	if isModel(path, content) {
		m, err := model.Parse(path, content)
		if err != nil {
			return nil, err
		}
		name, _, _ := strings.Cut(filepath.Base(path), ".")
		return Of(&Component{Name: name, Path: path, Table: model.NewTable(m)}), nil
	}
	r := &reader{document: document{path}, System: &System{}, components: map[string]*Component{}}
	root, err := r.parse(content)
	if err != nil {
		return nil, err
	}
	return r.System, r.read(root)
}

// isModel tells the two kinds of file apart. A system may be written as JSON too.
func isModel(path string, content []byte) bool {
	var keys struct{ System, Subdomains json.RawMessage }
	if json.Unmarshal(content, &keys) == nil && (keys.System != nil || keys.Subdomains != nil) {
		return keys.System == nil
	}
	return strings.EqualFold(filepath.Ext(path), ".json")
}

type reader struct {
	document
	*System
	components map[string]*Component
}

func (r *reader) read(root *yaml.Node) error {
	keys, err := r.mapping(root, "version", "input", "components", "system", "expect", "profile")
	if err != nil {
		return err
	}
	if n := keys["version"]; n != nil && n.Value != fmt.Sprint(version) {
		return r.mistake(n, "version %s is not one that this fencepost reads: it knows version %d", n.Value, version)
	}
	for _, needed := range []string{"input", "components", "system"} {
		if keys[needed] == nil {
			return r.mistake(root, "%s is missing: a system file needs input, components and system", needed)
		}
	}
	if err = errors.Join(r.readInputs(keys["input"]), r.readComponents(keys["components"])); err != nil {
		return err
	}
	if r.Steps, err = r.readSteps(keys["system"]); err != nil {
		return err
	} else if len(r.Steps) == 0 {
		return r.mistake(keys["system"], "the system has no step")
	}
	// The first component sees the inputs as they are, so it says which are whole numbers.
	for i, from := range r.Uses[0].From {
		whole := r.Inputs[from]
		if whole.Integer = r.Uses[0].Inputs[i].Integer; whole.Integer && whole.Check() == nil {
			r.Inputs[from] = whole
		}
	}
	if n := keys["expect"]; n != nil {
		if n.Kind != yaml.ScalarNode || n.Value == "" {
			return r.mistake(n, "want one condition, as in expect: output < 90, in quotes if it starts with ! or [")
		} else if r.Expect, err = NewExpect(n.Value, r.Inputs); err != nil {
			return r.mistake(n, "%v", err)
		}
	}
	if n := keys["profile"]; n != nil {
		r.Profile, err = r.readProfile(n, r.Inputs)
	}
	return err
}

func (r *reader) readInputs(n *yaml.Node) error {
	pairs, err := r.pairs(n, "{x: [0, 100]}")
	if err != nil {
		return err
	} else if len(pairs) == 0 || len(pairs) > model.MaxInputs {
		return r.mistake(n, "a system needs from 1 to %d inputs", model.MaxInputs)
	}
	for _, pair := range pairs {
		axis := model.Axis{Name: pair.key.Value}
		if list := pair.value; list.Kind == yaml.SequenceNode && len(list.Content) == 3 && list.Content[2].Value == "int" {
			axis.Integer, pair.value = true, &yaml.Node{Kind: list.Kind, Line: list.Line, Content: list.Content[:2]}
		}
		if axis.Min, axis.Max, err = r.span(pair.value); err != nil {
			return err
		} else if err = axis.Check(); err != nil {
			return r.mistake(pair.key, "%v", err)
		}
		r.Inputs = append(r.Inputs, axis)
	}
	return nil
}

func (r *reader) readComponents(n *yaml.Node) error {
	pairs, err := r.pairs(n, "{shape: shape.json}")
	if err != nil {
		return err
	}
	for _, pair := range pairs {
		if pair.value.Kind != yaml.ScalarNode || pair.value.Value == "" {
			return r.mistake(pair.key, "want the path of the model file for %s", pair.key.Value)
		}
		path := filepath.FromSlash(pair.value.Value)
		if !filepath.IsAbs(path) {
			path = filepath.Join(filepath.Dir(r.path), path)
		}
		m, err := model.Load(path)
		if errors.Is(err, fs.ErrNotExist) {
			return r.mistake(pair.value, "there is no file %s: make it with fencepost model fit --out", path)
		} else if err != nil {
			return r.mistake(pair.value, "%v", err)
		}
		r.components[pair.key.Value] = &Component{Name: pair.key.Value, Path: path, Table: model.NewTable(m)}
	}
	return nil
}

// readSteps takes a list of steps, or one by itself.
func (r *reader) readSteps(n *yaml.Node) (steps []Step, err error) {
	if n == nil {
		return nil, nil
	}
	items := []*yaml.Node{n}
	if n.Kind == yaml.SequenceNode {
		items = n.Content
	}
	for _, item := range items {
		step, err := r.readStep(resolved(item))
		if err != nil {
			return nil, err
		}
		steps = append(steps, step)
	}
	return steps, nil
}

func (r *reader) readStep(n *yaml.Node) (step Step, err error) {
	if n.Kind != yaml.MappingNode {
		step.Use, err = r.readUse(n)
		return step, err
	}
	keys, err := r.mapping(n, "if", "then", "else", "while", "do", "rounds")
	if err != nil {
		return step, err
	}
	has := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return keys[name] != nil })
	}
	gate, body := keys["if"], keys["then"]
	switch {
	case has("if") && has("then", "else") && !has("while", "do", "rounds"):
		step.Form = If
	case has("while") && has("do") && !has("if", "then", "else"):
		step.Form, step.Rounds, gate, body = While, DefaultRounds, keys["while"], keys["do"]
	default:
		return step, r.mistake(n, "want if with then or else, or while with do")
	}
	if limit := keys["rounds"]; limit != nil && (limit.Decode(&step.Rounds) != nil || step.Rounds < 1 || step.Rounds > maxRounds) {
		return step, r.mistake(limit, "rounds must be a whole number from 1 to %d", maxRounds)
	}
	if step.Use, err = r.readUse(gate); err != nil {
		return step, err
	}
	if step.Then, err = r.readSteps(body); err != nil {
		return step, err
	}
	step.Else, err = r.readSteps(keys["else"])
	return step, err
}

func (r *reader) readUse(n *yaml.Node) (*Use, error) {
	c := r.components[n.Value]
	switch {
	case n.Kind != yaml.ScalarNode || n.Value == "":
		return nil, r.mistake(n, "want the name of a component")
	case c == nil:
		return nil, r.mistake(n, "unknown component %q: %s", n.Value, suggest(n.Value, slices.Sorted(maps.Keys(r.components))))
	case len(r.Uses) == maxUses:
		return nil, r.mistake(n, "a system may use components at most %d times", maxUses)
	}
	use, err := r.Add(c)
	if err != nil {
		return nil, r.mistake(n, "%v", err)
	}
	return use, nil
}
