package database

import (
	_ "embed"
	"fmt"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/source/facility"
	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// driverSource is that of the stub. Besides its members, its parts can name what writeDriver adds.
//
//go:embed driver.go.txt
var driverSource string

// fitSource is what a player's stub has besides.
//
//go:embed fit.go.txt
var fitSource string

// thirdParty are the members that only some modules can compile.
var thirdParty = []string{"sqlx", "sqlxTx", "gorm"}

func writeDriver(f facility.StubFile) string {
	var records strings.Builder
	has := map[string]bool{"player": f.Prefix != "", "test": f.Prefix == "", "counts": false}
	for _, key := range []string{begins, prepares, lists} {
		has[key] = slices.Contains(f.Keys, key) || has["test"] && f.Uses(facility.Later)
	}
	has[begins] = has[begins] || slices.Contains(f.Keys, ".tx()") || slices.Contains(f.Keys, ".sqlxTx()") || has["test"] && f.Uses("tx")
	for _, record := range f.Records {
		has["counts"] = has["counts"] || record.Type == types.Typ[types.Int64] || record.Type == types.Typ[types.Bool]
		if named, ok := record.Type.(*types.Named); ok && f.Uses(named.Obj().Name()) {
			records.WriteString(writeRow(f, named, record.In, has))
		}
	}
	if !f.Uses(facility.Core) {
		return records.String()
	}
	if has["test"] && f.Uses(facility.Later) {
		has["names"], has["bytes"] = true, true
	}
	source, uses, returns := driverSource, f.Uses, f.Uses("returns") || has["counts"]
	has["rows"] = returns
	has["rowless"], has["unnamed"], has["names"], has["bytes"] = !returns, returns && !has["names"], returns && has["names"], returns && has["bytes"]
	has["unbegun"], has["unprepared"] = !has[begins], !has[prepares]
	if has["player"] {
		source += strings.Replace(fitSource, "ROWS", rowsByFunction(f), 1)
	}
	f.Uses = func(part string) bool {
		if is, isKnown := has[part]; isKnown {
			return is
		}
		return uses(part) && (!slices.Contains(thirdParty, part) || slices.Contains(f.Keys, "."+part+"()"))
	}
	return fill(f, f.Select(source)) + records.String()
}

// fill puts a file's names in some of the driver's source.
func fill(f facility.StubFile, source string) string {
	anything, refuse := "interface{}", ""
	if f.Prefix != "" {
		// The code has got to a part of the driver that its source did not show.
		refuse = f.Prefix + "Refusing(); "
	}
	if f.Allows("1.18") {
		anything = "any"
	}
	names := strings.NewReplacer("NEW", f.New, "NAME", f.Name, " TAG", f.Tag, "SPEND ", f.Spend, "$", f.Prefix, "ANY", anything, "REFUSE ", refuse)
	return names.Replace(f.Expand(source))
}

// rowPattern matches what writeRow gives. The code may have changed since, so any fields will do.
const rowPattern = `\s*// \S+ holds (the columns that .+ scans|columns that are scanned by name)\.\n` +
	`type \S+ struct \{\n(\t[^/\n"\x60]+(\x60[^\x60]*\x60|".*")?\n)*\}`

func wroteDriver(f facility.StubFile, declarations string) bool {
	// The module's release of Go may have changed too.
	f.Allows = func(string) bool { return true }
	pattern := regexp.MustCompile(`^\s*` + facility.Pattern(fill(f, driverSource)) + `(` + rowPattern + `)*\s*$`)
	return pattern.MatchString(strings.ReplaceAll(declarations, "interface{}", "any"))
}

// writeRow declares a type of row, and notes what the driver needs to read one.
func writeRow(f facility.StubFile, row *types.Named, scanners []string, has map[string]bool) string {
	var source strings.Builder
	fields, remark := row.Underlying().(*types.Struct), "holds the columns that "+scanners[0]+" scans"
	if fields.Tag(0) != "" {
		has["names"], remark = true, "holds columns that are scanned by name"
	}
	fmt.Fprintf(&source, "\n// %s %s.\ntype %[1]s struct {\n", row.Obj().Name(), remark)
	for i := range fields.NumFields() {
		field, tag := fields.Field(i), ""
		if fields.Tag(i) != "" {
			tag = literal.Quote(fields.Tag(i))
		}
		has["bytes"] = has["bytes"] || isBytes(field.Type())
		fmt.Fprintln(&source, field.Name(), strings.Replace(types.TypeString(field.Type(), f.Qualifier(nil)), "[]uint8", "[]byte", 1), tag)
	}
	return source.String() + "}\n"
}

// rowsByFunction writes the elements of a map that gives a row of each type which a function scans.
func rowsByFunction(f facility.StubFile) string {
	var names []string
	rows := map[string]string{}
	for _, record := range f.Records {
		for _, name := range record.In {
			if rows[name] == "" {
				names = append(names, name)
			}
			rows[name] += fmt.Sprintf("*new(%s), ", types.TypeString(record.Type, func(*types.Package) string { return "" }))
		}
	}
	var cases strings.Builder
	for _, name := range names {
		fmt.Fprintf(&cases, "case %q:\nreturn []interface{}{%s}\n", name, rows[name])
	}
	return cases.String()
}
