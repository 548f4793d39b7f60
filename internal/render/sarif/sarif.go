// Package sarif writes a command's findings as SARIF 2.1.0, for code scanning and editors.
//
// A result's fingerprint is made of its rule, its package, the declaration that holds it
// and its own text. It therefore outlives edits elsewhere, a move to another file and
// another witness. Paths are relative to the root of the git repository, since that is
// where code scanning looks for them.
//
// The log is written with version 2 of go-sarif, since version 3 links a schema validator and
// with it an HTTP client. The tests check the result with that one.
package sarif

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/owenrumney/go-sarif/v2/sarif"

	"github.com/fencepost-go/fencepost/internal/report"
)

const (
	toolName  = "fencepost"
	gitHubKey = "primaryLocationLineHash"
	schema    = "https://raw.githubusercontent.com/oasis-tcs/sarif-spec/main/sarif-2.1/schema/sarif-schema-2.1.0.json"
)

// fingerprintKey changes if the recipe ever does, so that old and new are not compared.
const fingerprintKey = "fencepost/v1"

// Options says where a result was made.
type Options struct {
	// Dir is the absolute folder that positions are relative to.
	Dir     string
	Version string
	Warn    func(string)
}

// log is the run that is being written.
type log struct {
	*sarif.Run
	tree *tree
	// seen counts the results with each identity.
	seen   map[string]int
	warn   func(string)
	unread sync.Once
}

// Write writes a result as a log with one run.
func Write(w io.Writer, result report.Analysis, opts Options) error {
	driver := sarif.NewVersionedDriver(toolName, opts.Version).WithRules([]*sarif.ReportingDescriptor{})
	l := &log{Run: sarif.NewRun(sarif.Tool{Driver: driver}), tree: newTree(opts.Dir), warn: opts.Warn, seen: map[string]int{}}
	l.ColumnKind = "utf16CodeUnits"
	l.OriginalUriBaseIDs = map[string]*sarif.ArtifactLocation{rootName: sarif.NewSimpleArtifactLocation(fileURI(l.tree.root) + "/")}
	// Code scanning replaces one upload by the next with the same category.
	category := "fencepost/" + result.Made().Command + "/"
	if shard := result.Made().Shard; shard.Count > 0 {
		category += fmt.Sprintf("%d-of-%d/", shard.Index, shard.Count)
	}
	l.AutomationDetails = sarif.NewRunAutomationDetails().WithID(category)
	for _, f := range findingsOf(result) {
		l.add(f)
	}
	l.Invocations = []*sarif.Invocation{l.invocation(result)}
	return (&sarif.Report{Version: string(sarif.Version210), Schema: schema, Runs: []*sarif.Run{l.Run}}).PrettyWrite(w)
}

func (l *log) add(f finding) {
	location, spot := l.tree.locate(f.position)
	if f.function == "" {
		if spot.line == "" {
			l.unread.Do(func() {
				l.warn("cannot read " + f.position + " here, so its fingerprint is not the one that it has beside the source")
			})
		}
		f.function, f.text = spot.declaration, spot.line
	}
	identity := fmt.Sprintf("%q", []string{f.rule.id, f.pkg, f.function, strings.Join(strings.Fields(f.text), "")})
	l.seen[identity]++
	sum := sha256.Sum256(fmt.Append(nil, identity, l.seen[identity]))
	if f.function != "" {
		location.AddLogicalLocations(sarif.NewLogicalLocation().WithName(f.function).WithFullyQualifiedName(f.pkg + "." + f.function).WithKind("function"))
	}
	result := sarif.NewRuleResult(f.rule.id).WithLevel(f.rule.level).WithMessage(message(f.lines...))
	// GitHub reads no other key than its own, and would fill that with a hash of the lines nearby.
	result.PartialFingerprints = map[string]any{fingerprintKey: fmt.Sprintf("%x", sum[:16]), gitHubKey: fmt.Sprintf("%x:1", sum[:8])}
	result.AddLocation(location)
	l.declare(f.rule)
	l.AddResult(result)
}

// declare adds a rule to the tool's, if it is not there yet.
func (l *log) declare(r rule) {
	l.AddRule(r.id).WithDescription(r.title).WithFullDescription(sarif.NewMultiformatMessageString(r.title + ". " + r.help)).
		WithTextHelp(r.help).WithDefaultConfiguration(sarif.NewReportingConfiguration().WithLevel(r.level))
}

// invocation lists the functions that were not examined, so that no result is not taken for no fault.
// It is successful even so, since GitHub would otherwise refuse all the results. With a package
// not done or not finished that is wanted, or its alerts would be closed as mended.
func (l *log) invocation(result report.Analysis) *sarif.Invocation {
	notDone, unfinished := result.Made().NotDone, result.Made().Unfinished
	in := sarif.NewInvocation().WithExecutionSuccess(len(notDone) == 0 && unfinished == nil)
	if unfinished != nil {
		text := cmp.Or(strings.Join(unfinished.Packages, ", "), "the work") + ": " + unfinished.Text()
		in.AddTToolExecutionNotification(sarif.NewNotification().WithLevel(fault).WithMessage(message(text)))
	}
	for _, pkg := range notDone {
		text := strings.TrimSpace(pkg.Package + " " + pkg.Reason.Text() + "\n" + pkg.Message)
		in.AddTToolExecutionNotification(sarif.NewNotification().WithLevel(fault).WithMessage(message(text)))
	}
	for _, e := range result.Entries() {
		if level := map[report.Status]string{report.Skipped: note, report.Error: fault}[e.Status]; level != "" {
			location, _ := l.tree.locate(e.Position)
			in.AddTToolExecutionNotification(sarif.NewNotification().WithLevel(level).WithMessage(message(e.Name + ": " + e.Reason.Text())).WithLocations([]*sarif.Location{location}))
		}
	}
	return in
}

// message keeps users' text from being read as a link, which is written [text](target), or
// as a placeholder. Many viewers show a bracket's escape as it stands, so other text gets none.
func message(lines ...string) *sarif.Message {
	text := strings.Join(lines, "\n")
	if strings.Contains(text, "](") {
		text = strings.NewReplacer("[", `\[`, "]", `\]`).Replace(text)
	}
	return sarif.NewTextMessage(strings.NewReplacer("{", "{{", "}", "}}").Replace(text))
}
