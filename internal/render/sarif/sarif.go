// Package sarif writes a command's findings as SARIF 2.1.0, for code scanning and editors.
//
// A result's fingerprint is made of its rule, its package, the declaration that holds it
// and its own text. It therefore outlives edits elsewhere, a move to another file and
// another witness. Paths are relative to the root of the git repository, since that is
// where code scanning looks for them.
package sarif

import (
	"crypto/sha256"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"github.com/fencepost-go/fencepost/internal/report"
)

const (
	toolName  = "fencepost"
	gitHubKey = "primaryLocationLineHash"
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
	l := &log{Run: sarif.NewRun(), tree: newTree(opts.Dir), warn: opts.Warn, seen: map[string]int{}}
	l.Tool = sarif.NewTool().WithDriver(sarif.NewToolComponent().WithName(toolName).WithVersion(opts.Version))
	l.ColumnKind = new("utf16CodeUnits")
	l.OriginalUriBaseIds = map[string]sarif.ArtifactLocation{rootName: *sarif.NewSimpleArtifactLocation(fileURI(l.tree.root) + "/")}
	// Code scanning replaces one upload by the next with the same category.
	category := "fencepost/" + result.Made().Command + "/"
	if shard := result.Made().Shard; shard.Count > 0 {
		category += fmt.Sprintf("%d-of-%d/", shard.Index, shard.Count)
	}
	l.AutomationDetails = sarif.NewRunAutomationDetails().WithID(category)
	for _, f := range findingsOf(result) {
		l.add(f)
	}
	l.Invocations = []*sarif.Invocation{l.invocation(result.Entries())}
	return sarif.NewReport().AddRun(l.Run).PrettyWrite(w)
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
		location.AddLogicalLocation(sarif.NewLogicalLocation().WithName(f.function).WithFullyQualifiedName(f.pkg + "." + f.function).WithKind("function"))
	}
	result := sarif.NewRuleResult(f.rule.id).WithRuleIndex(l.index(f.rule)).WithLevel(f.rule.level).WithMessage(message(f.lines...))
	// GitHub reads no other key than its own, and would fill that with a hash of the lines nearby.
	result.PartialFingerprints = map[string]string{fingerprintKey: fmt.Sprintf("%x", sum[:16]), gitHubKey: fmt.Sprintf("%x:1", sum[:8])}
	l.Results = append(l.Results, result.AddLocation(location))
}

// index returns the place of a rule among the tool's, to which it is added on first use.
func (l *log) index(r rule) int {
	if l.GetRuleIndex(r.id) < 0 {
		text := func(text string) *sarif.MultiformatMessageString {
			return sarif.NewMultiformatMessageString().WithText(text)
		}
		l.AddRule(r.id).WithShortDescription(text(r.title)).WithFullDescription(text(r.title + ". " + r.help)).WithHelp(text(r.help)).
			WithDefaultConfiguration(sarif.NewReportingConfiguration().WithLevel(r.level))
	}
	return l.GetRuleIndex(r.id)
}

// invocation lists the functions that were not examined, so that no result is not taken for no fault.
// It is successful even so, since GitHub would otherwise refuse all the results.
func (l *log) invocation(entries []report.Entry) *sarif.Invocation {
	in := sarif.NewInvocation().WithExecutionSuccessful(true)
	for _, e := range entries {
		if level := map[report.Status]string{report.Skipped: note, report.Error: fault}[e.Status]; level != "" {
			location, _ := l.tree.locate(e.Position)
			in.AddToolExecutionNotification(sarif.NewNotification().WithLevel(level).WithMessage(message(e.Name + ": " + e.Reason)).AddLocation(location))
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
