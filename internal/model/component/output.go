package component

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/fencepost-go/fencepost/internal/model"
)

// maxText bounds a state file, and how much of the end of an output is kept.
const maxText = 4096

func (c *Command) readOutput(lines []string, result *Result) (fault string) {
	if len(lines) == 0 {
		return "prints nothing"
	}
	last := lines[len(lines)-1]
	output, ok := model.ParseNumber(last)
	switch {
	case strings.EqualFold(last, "true"):
		output = 1
	case strings.EqualFold(last, "false"):
	case isNotFinite(last):
		return "prints " + last
	case !ok:
		return fmt.Sprintf("prints %.60q, which is no number", last)
	case math.Abs(output) > 1e150:
		return "prints a number beyond ±1e150"
	}
	if result.Output = output; c.SelfTimed && len(lines) > 1 {
		result.Seconds, _ = strconv.ParseFloat(lines[len(lines)-2], 64)
	}
	return ""
}

func readState(file string) (state State, fault string) {
	content, err := os.ReadFile(file)
	switch {
	case errors.Is(err, fs.ErrNotExist) || err == nil && strings.TrimSpace(string(content)) == "":
		return "", ""
	case err != nil:
		return "", "leaves a state file that cannot be read"
	case len(content) > maxText:
		return "", fmt.Sprintf("stores more than %d bytes of state", maxText)
	}
	state = State(content)
	switch numbers := state.Numbers(); {
	case slices.ContainsFunc(word.FindAllString(string(content), -1), isNotFinite) ||
		slices.ContainsFunc(numbers, func(x float64) bool { return math.Abs(x) > 1e150 }):
		return "", "stores NaN, an infinity or a number beyond ±1e150 as its state"
	case len(numbers) == 0:
		return "", fmt.Sprintf("stores %.60q as its state, which holds no number", content)
	case len(numbers) > model.MaxState:
		return "", fmt.Sprintf("stores more than %d numbers as its state", model.MaxState)
	}
	return state, ""
}

// complaint picks from standard error the line most likely to give the cause.
func complaint(lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	line := lines[len(lines)-1]
	if at := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, "panic: ") }); at >= 0 {
		line = lines[at]
	}
	return fmt.Sprintf(": %.200s", strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, line))
}

// tail keeps the end of a stream.
type tail struct{ kept []byte }

func (t *tail) Write(p []byte) (int, error) {
	if t.kept = append(t.kept, p...); len(t.kept) > 2*maxText {
		t.kept = append(t.kept[:0], t.kept[len(t.kept)-maxText:]...)
	}
	return len(p), nil
}

// lines returns those that are not blank.
func (t *tail) lines() (lines []string) {
	for line := range strings.Lines(strings.TrimPrefix(string(t.kept), "\ufeff")) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}
