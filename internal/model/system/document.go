package system

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"go.yaml.in/yaml/v4"

	"github.com/fencepost-go/fencepost/internal/model"
)

// document reads the nodes of a YAML file itself, so that each mistake gets its line.
type document struct{ path string }

type pair struct{ key, value *yaml.Node }

func (d document) parse(content []byte) (*yaml.Node, error) {
	var root yaml.Node
	if err := yaml.Unmarshal(content, &root); err != nil {
		return nil, fmt.Errorf("%s: %w", d.path, err)
	}
	if len(root.Content) == 0 {
		return nil, fmt.Errorf("%s:1: the file is empty", d.path)
	}
	return root.Content[0], nil
}

func (d document) mistake(n *yaml.Node, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", d.path, n.Line, fmt.Sprintf(format, args...))
}

func resolved(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

func suggest(wrong string, right []string) string {
	for _, word := range right {
		if 3*levenshtein.ComputeDistance(strings.ToLower(wrong), word) <= len(word)+1 {
			return "did you mean " + word + "?"
		}
	}
	return "use one of " + strings.Join(right, ", ")
}

func (d document) pairs(n *yaml.Node, example string) (pairs []pair, err error) {
	if n.Kind != yaml.MappingNode {
		return nil, d.mistake(n, "want names with values, such as %s", example)
	}
	for two := range slices.Chunk(n.Content, 2) {
		if slices.ContainsFunc(pairs, func(p pair) bool { return p.key.Value == two[0].Value }) {
			return nil, d.mistake(two[0], "%s is given twice: keep one", two[0].Value)
		}
		pairs = append(pairs, pair{two[0], resolved(two[1])})
	}
	return pairs, nil
}

// mapping returns the values of some known keys. A key with no value counts as absent.
func (d document) mapping(n *yaml.Node, known ...string) (map[string]*yaml.Node, error) {
	pairs, err := d.pairs(n, strings.Join(known, ", "))
	values := map[string]*yaml.Node{}
	for _, p := range pairs {
		if !slices.Contains(known, p.key.Value) {
			return nil, d.mistake(p.key, "unknown key %q: %s", p.key.Value, suggest(p.key.Value, known))
		} else if p.value.ShortTag() != "!!null" {
			values[p.key.Value] = p.value
		}
	}
	return values, err
}

func (d document) span(n *yaml.Node) (low, high float64, err error) {
	if n.Kind == yaml.SequenceNode && len(n.Content) == 2 {
		low, lowOK := model.ParseNumber(resolved(n.Content[0]).Value)
		high, highOK := model.ParseNumber(resolved(n.Content[1]).Value)
		if lowOK && highOK {
			return low, high, nil
		}
	}
	return 0, 0, d.mistake(n, "want a range of two numbers, such as [0, 100]")
}

// LoadProfile reads a file that holds just a usage profile.
func LoadProfile(path string, inputs []model.Axis) ([]Usage, error) {
	content, err := model.ReadText(path)
	if err != nil {
		return nil, err
	}
	d := document{path}
	root, err := d.parse(content)
	if err != nil {
		return nil, err
	}
	if root.Kind == yaml.MappingNode && len(root.Content) == 2 && root.Content[0].Value == "profile" {
		root = root.Content[1]
	}
	return d.readProfile(root, inputs)
}

func (d document) readProfile(n *yaml.Node, inputs []model.Axis) (profile []Usage, err error) {
	if n.Kind != yaml.SequenceNode {
		return nil, d.mistake(n, "want a list of ranges with weights, such as - {%s: [0, 10], weight: 3}", inputs[0].Name)
	}
	var total float64
	for _, item := range n.Content {
		usage, err := d.readUsage(resolved(item), inputs)
		if err != nil {
			return nil, err
		}
		profile, total = append(profile, usage), total+usage.Weight
	}
	if !(total > 0 && total < 1e300) {
		return nil, d.mistake(n, "the profile needs a weight above 0, and a sum below 1e300")
	}
	for i := range profile {
		profile[i].Weight /= total
	}
	return profile, nil
}

func (d document) readUsage(n *yaml.Node, inputs []model.Axis) (usage Usage, err error) {
	known := []string{"weight"}
	if usage.Box = model.Spans(inputs); slices.ContainsFunc(inputs, func(axis model.Axis) bool { return axis.Name == "weight" }) {
		// An input has taken the usual key.
		known = []string{"_weight"}
	}
	keys, err := d.mapping(n, append(known, strings.Split(names(inputs), ", ")...)...)
	if err != nil {
		return usage, err
	}
	ok := keys[known[0]] != nil
	if ok {
		usage.Weight, ok = model.ParseNumber(strings.TrimSuffix(keys[known[0]].Value, "%"))
	}
	if !ok || usage.Weight < 0 {
		return usage, d.mistake(n, "want a %s of 0 or more", known[0])
	}
	for i, axis := range inputs {
		if given := keys[axis.Name]; given != nil {
			low, high, err := d.span(given)
			if err != nil {
				return usage, err
			} else if low > high || low < axis.Min || high > axis.Max {
				return usage, d.mistake(given, "the range must go upwards, within that of %s: %s to %s", axis.Name, model.Exact(axis.Min), model.Exact(axis.Max))
			}
			usage.Box[i] = axis.Around(low, high)
		}
	}
	return usage, nil
}
