package database

import (
	"go/format"
	"go/types"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/fencepost-go/fencepost/internal/source/facility"
)

func TestWroteDriverTellsEditsFromAnyChoiceOfParts(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	row := func(name, tag string) facility.Record {
		fields := types.NewStruct([]*types.Var{types.NewField(0, nil, "Data", types.NewSlice(types.Typ[types.Byte]), false)}, []string{tag})
		return facility.Record{Type: types.NewNamed(types.NewTypeName(0, nil, name, nil), fields, nil), In: []string{"Store.Load"}}
	}
	edits := [][2]string{
		{"count: 1", "count: 0"},
		{"\tdefer s.mu.Unlock()\n", ""},
		{"\treturn &result", "\t// mine\n\treturn &result"},
		{"// newDBStub opens", "// newDBStub makes"},
		{"type loadRow", "// mine\ntype loadRow"},
		{"Data []byte\n", "Data []byte // mine\n"},
	}
	for i := range 24 {
		uses := map[string]bool{facility.Core: true, "loadRow": true}
		f := facility.StubFile{
			Imports: func(_, name string) string { return name }, Name: "dbStub", New: "newDBStub",
			Records: []facility.Record{row("loadRow", ""), row("namedRow", `db:"a/b"`), {Type: types.Typ[types.Bool]}}[:1+random.IntN(3)],
			Allows:  func(string) bool { return i%5 > 0 },
			Uses: func(member string) bool {
				if _, ok := uses[member]; !ok {
					uses[member] = random.IntN(2) == 0
				}
				return uses[member]
			},
		}
		for _, key := range []string{begins, prepares, lists, ".sqlx()", ".sqlxTx()", ".gorm()"} {
			if random.IntN(2) == 0 {
				f.Keys = append(f.Keys, key)
			}
		}
		source, err := format.Source([]byte(writeDriver(f)))
		if err != nil {
			t.Fatal(err)
		}
		if !wroteDriver(f, string(source)) {
			t.Fatalf("this is taken for edited:\n%s", source)
		}
		if edit := edits[i%len(edits)]; wroteDriver(f, strings.Replace(string(source), edit[0], edit[1], 1)) {
			t.Errorf("the change of %q to %q is missed", edit[0], edit[1])
		}
	}
}
