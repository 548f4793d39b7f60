package report

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/fencepost-go/fencepost/internal/reason"
)

func decode(t *testing.T, text string) Analysis {
	t.Helper()
	result, err := Decode([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func encode(t *testing.T, result Analysis) string {
	t.Helper()
	var out bytes.Buffer
	if err := WriteJSON(&out, result); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// shard is the JSON of one part of a check, with a function at each line.
func shard(index, count int, lines ...int) string {
	var functions []string
	for _, line := range lines {
		functions = append(functions, fmt.Sprintf(`{"package": "p", "name": "F%d", "position": "p.go:%[1]d:6", "status": "complete"}`, line))
	}
	return fmt.Sprintf(`{"schema": 1, "command": "check", "shard": {"index": %d, "count": %d}, "functions": [%s]}`, index, count, strings.Join(functions, ","))
}

func merge(t *testing.T, texts ...string) (Analysis, error) {
	t.Helper()
	var saved []Saved
	for i, text := range texts {
		saved = append(saved, Saved{fmt.Sprint("file", i), decode(t, text)})
	}
	return Merge(saved, false)
}

func TestMergeDoesNotDependOnTheDivision(t *testing.T) {
	want := encode(t, decode(t, shard(0, 0, 9, 10, 100)))
	for _, texts := range [][]string{
		{shard(1, 2, 100, 9), shard(2, 2, 10)},
		{shard(3, 3, 100), shard(1, 3), shard(2, 3, 10, 9)},
	} {
		merged, err := merge(t, texts...)
		if err != nil {
			t.Fatal(err)
		}
		if got := encode(t, merged); got != want {
			t.Errorf("got %s\nwant %s", got, want)
		}
	}
}

func TestMergeRefusesWhatIsNotOneRun(t *testing.T) {
	for want, texts := range map[string][]string{
		"no result is given for shard 2/3": {shard(1, 3), shard(3, 3)},
		"are both shard 1/2":               {shard(1, 2), shard(1, 2)},
		"not parts of one run":             {shard(1, 2), shard(2, 3)},
		"counted twice":                    {shard(1, 2, 5), shard(2, 2, 5)},
		"each command's results apart":     {shard(0, 0), encode(t, NewGen())},
	} {
		if _, err := merge(t, texts...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestUnjudgedIsCountedWithOrWithoutCodes(t *testing.T) {
	g := NewGen()
	for _, why := range []reason.Reason{
		reason.Timeout, reason.Uninitialised.Of("panic"), reason.MemberTooLarge.Of("T.M").Because(reason.TooManyConditions.Of("500")),
		reason.None, reason.Files, reason.Initialiser.Of("v").Because(reason.Endless),
	} {
		g.Functions = append(g.Functions, Generated{Entry: Entry{Status: Partial, Reason: why}})
	}
	coded := encode(t, g)
	for _, text := range []string{coded, strings.ReplaceAll(coded, "reason_code", "ignored")} {
		if got := decode(t, text).(*Gen).Unjudged(); got != 3 {
			t.Errorf("got %d, want 3, in %s", got, text)
		}
	}
}

func TestDecodeTellsCommandsThatAreNotNamed(t *testing.T) {
	for want, result := range map[string]Analysis{
		"gen": NewGen(), "check": NewCheck(), "audit": NewAudit(), "paths": NewPaths("lean"), "diff": &Diff{Schema: Schema},
	} {
		if got := decode(t, encode(t, result)).Made().Command; got != want {
			t.Errorf("the result of %s is taken for one of %s", want, got)
		}
	}
}
