package reason

import (
	"bytes"
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// table returns every reason, by the name of its variable.
func table(t *testing.T) map[string]Reason {
	t.Helper()
	file, err := parser.ParseFile(token.NewFileSet(), "table.go", nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	all := map[string]Reason{}
	for node := range ast.Preorder(file) {
		// One that is made from another has that one's code.
		if spec, ok := node.(*ast.ValueSpec); ok && len(spec.Values[0].(*ast.CallExpr).Args) == 2 {
			args := spec.Values[0].(*ast.CallExpr).Args
			code, _ := strconv.Unquote(args[0].(*ast.BasicLit).Value)
			wording, _ := strconv.Unquote(args[1].(*ast.BasicLit).Value)
			all[spec.Names[0].Name] = define(Code(code), wording)
		}
	}
	return all
}

func TestEachCodeHasOneWording(t *testing.T) {
	wellFormed, owners := regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`), map[Code]string{}
	for name, r := range table(t) {
		if !wellFormed.MatchString(string(r.Code)) || owners[r.Code] != "" {
			t.Errorf("%s: the code %q is malformed, or is also that of %q", name, r.Code, owners[r.Code])
		}
		owners[r.Code] = name
		if text := r.Of("a", "b", "c").At("here").Because(Files).Text(); text == "" || regexp.MustCompile(`[{}]`).MatchString(text) {
			t.Errorf("%s is worded %q", name, text)
		}
	}
}

// Too few subjects would leave a gap in a sentence that may seldom be shown.
func TestEachUseGivesItsSubjects(t *testing.T) {
	all, files, uses := table(t), token.NewFileSet(), 0
	err := filepath.WalkDir("..", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" || strings.Contains(path, "testdata") {
			return err
		}
		source, err := os.ReadFile(path)
		if err != nil || !bytes.Contains(source, []byte(".Of(")) {
			return err
		}
		file, err := parser.ParseFile(files, path, source, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			call, ok := node.(*ast.CallExpr)
			if !ok {
				continue
			}
			if parts := strings.Split(types.ExprString(call.Fun), "."); len(parts) == 3 && parts[0] == "reason" && parts[2] == "Of" {
				wording := all[parts[1]].Message.wording
				want := strings.Count(wording, "{") - strings.Count(wording, "{cause}") - strings.Count(wording, "{position}")
				if uses++; len(call.Args) != want {
					t.Errorf("%v: %d subjects for %q", files.Position(call.Pos()), len(call.Args), wording)
				}
			}
		}
		return nil
	})
	if err != nil || uses == 0 {
		t.Fatalf("found %d uses: %v", uses, err)
	}
}

func TestText(t *testing.T) {
	for want, r := range map[string]Reason{
		"": None,
		"reads a variable, {path}, whose initialiser calls into package os":             Initialiser.Of("{path}").Because(UnknownPackage.Of("os")),
		"has the method M from A, and had it from B":                                    MethodPromoted.Of("M", "A", "B"),
		"has a limit near 9 in only one version, here, and the proof stops short of it": FarLimitMoved.Of("9").At("here"),
	} {
		if got := r.Text(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestCausesCompareByValue(t *testing.T) {
	blamed := func(path string) Reason { return Initialiser.Of("v").Because(UnknownPackage.Of(path)) }
	r, same, other := blamed("os"), blamed("os"), blamed("net")
	if r != same || r == other {
		t.Error("reasons do not compare by their causes")
	}
	if !r.Is(Files, Initialiser) || r.Is(UnknownPackage) || r.Root() != UnknownPackage.Of("os") {
		t.Errorf("%v has another code or root", r)
	}
}

func TestJSON(t *testing.T) {
	type result struct {
		Name string `json:"name"`
		Reason
	}
	for want, r := range map[string]Reason{
		`{"name":"F"}`: None,
		`{"name":"F","reason":"needs a value of type struct{a}","reason_code":"needs-value"}`: NeedsValue.Of("struct{a}"),
	} {
		var back result
		if err := json.Unmarshal([]byte(want), &back); err != nil || !back.Is(r) || (back.Reason == None) != (r == None) {
			t.Errorf("%s is read as %v, %v", want, back, err)
		}
		for _, written := range []result{{"F", r}, back} {
			if got, err := json.Marshal(written); err != nil || string(got) != want {
				t.Errorf("got %s, %v; want %s", got, err, want)
			}
		}
	}
}

func TestRecognise(t *testing.T) {
	for words, want := range map[string]Reason{
		Timeout.Text():                          Timeout,
		TooManyConditions.Of("500").Text():      TooManyConditions,
		Uninitialised.Of("panic:\nboom").Text(): Uninitialised,
		"it " + Timeout.Text():                  None,
	} {
		var r Reason
		if err := r.Message.UnmarshalText([]byte(words)); err != nil {
			t.Fatal(err)
		}
		if got := r.Recognise(Timeout, TooManyConditions, Uninitialised); !got.Is(want) || got.Text() != words {
			t.Errorf("%q is taken for %v", words, got)
		}
	}
}
