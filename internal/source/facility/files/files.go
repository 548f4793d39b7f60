// Package files gives each story a folder of its own, and an fs.FS or an *os.File to code that takes one.
//
// The search plays every story inside that folder, which package disk holds in memory. So a path is a
// plain, relative text wherever it comes from: a parameter, a field, a constant or a file. A step writes a
// file, and the fuzzer learns its name from the calls that missed it. What is left is part of the outcome.
//
// A test need not work in its folder as the search does. That is a second facility, [Current], and the
// engine tries each story without it, as it does without any other. The parameters that look like paths
// are then joined to t.TempDir(), and any other path leads outside. Only a story that this would
// change is written with t.Chdir.
package files

import (
	"go/ast"
	"go/types"
	"go/version"
	"regexp"
	"strings"

	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/facility"
	"github.com/fencepost-go/fencepost/internal/source/library"
	"github.com/fencepost-go/fencepost/internal/source/needs"
)

// Facility is the folder. It has no model, so only native runs get past it.
var Facility = &facility.Facility{
	Sensor: needs.Sensor{Claims: reason.Folder, OnClaim: noteCall, OnNode: notePattern, Ambient: true, Writes: true},
	Lacks:  lacks,
	Params: params(),
	SetUp: facility.SetUp{
		ByScene: true, Calls: strings.Fields("TempDir Chdir chdir makeDir writeFile writeFileAt writeFiles writeFilesAt openFile"),
		Helpers: helpers,
		Guard:   "HOOKSDisk, {{os}}.FencepostDisk = {{INJECT/disk}}.Disk{}, {{INJECT/disk}}.Disk{}",
	},
}

// Current is the folder as the current one.
var Current = &facility.Facility{
	Sensor: needs.Sensor{OnNode: func(s needs.Scan, _ ast.Node) { s.Uses() }, Within: &Facility.Sensor, Ambient: true},
	SetUp:  facility.SetUp{ByScene: true},
}

// The scene reads the parts of both, which would otherwise be a cycle.
func init() { Facility.Scene = newScene }

func params() []*facility.Param {
	all := []*facility.Param{{Type: "*os.File", Input: newOpenFile, IsPlaced: true, IsLastResort: true}}
	for name := range strings.FieldsSeq("FS GlobFS ReadDirFS ReadFileFS StatFS SubFS") {
		all = append(all, &facility.Param{Type: "io/fs." + name, Input: newMapFS, IsLastResort: true})
	}
	return all
}

func lacks(pkg facility.Package) string {
	if pkg.GoVersion != "" && version.Compare("go"+pkg.GoVersion, "go1.16") < 0 {
		return "With go 1.16 or later in go.mod, it would run in a folder of its own."
	}
	return ""
}

var listing = regexp.MustCompile(`(?i)readdir|walk|glob|dirfs`)

func noteCall(s needs.Scan, name string) {
	if listing.MatchString(name) {
		s.Key(library.Pattern, anyName)
	} else if strings.Contains(name, "Temp") {
		s.Key(library.Pattern, temporary)
	}
}

// anyName is the pattern of all code that lists a folder, and temporary of all that makes a temporary file.
const anyName, temporary = "*", ".tmp"

// pattern matches an extension, and a glob that has more than a star.
var pattern = regexp.MustCompile(`^(\.[a-z][a-z0-9]{0,5}|(\w+/)*[\w.-]*\*[\w-]*\.[a-z]+|[\w-]+[.-]\*)$`)

// notePattern notes the constants by which code may pick files from a listing.
func notePattern(s needs.Scan, node ast.Node) {
	var name ast.Expr
	switch node := node.(type) {
	case *ast.BasicLit:
		name = node
	case *ast.Ident:
		if _, isConstant := s.Info.Uses[node].(*types.Const); isConstant {
			name = node
		}
	}
	if name == nil {
		return
	}
	if text := s.Text(name); (strings.HasPrefix(text, ".") || strings.Contains(text, anyName)) && pattern.MatchString(text) {
		s.Key(library.Pattern, text)
	}
}

// helpers are those of a player. The interpreter has no folder, so it is stopped where one is written to.
const helpers = `
var $Disk interface {
	Mount(exists, isCurrent uint16)
	Unmount()
	Locate(name string) string
	Put(name, content string, padding int64, count int, modified {{time}}.Time)
	Left() ([]string, map[string]string)
}

func $MountNatively(exists, isCurrent uint16) { $Disk.Mount(exists, isCurrent) }
func $UnmountNatively()                       { $Disk.Unmount() }
func $LocateNatively(name *string)            { *name = $Disk.Locate(*name) }

func $LeftNatively(names *[]string, contents *map[string]string) { *names, *contents = $Disk.Left() }

func $Put(name, content string, padding int64, count int, modified {{time}}.Time) {
	_, _ = {{os}}.Stat("")
	$Disk.Put(name, content, padding, count, modified)
}

func $Open(name, content string, padding int64, modified {{time}}.Time) *{{os}}.File {
	$Put(name, content, padding, 1, modified)
	file, _ := {{os}}.OpenFile($Disk.Locate(name), {{os}}.O_RDWR, 0)
	return file
}
`
