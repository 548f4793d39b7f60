// Package html renders any result as one HTML page that needs nothing else.
//
// A result becomes a list of items, worst first, each with the same few kinds of part. The
// parts of an item wait in a template element until it is chosen, so the page opens quickly
// however many there are. Every piece of users' text goes through html/template. Maps and charts
// are SVG on the same frame of axes, and take their colours from the style sheet.
package html

import (
	"cmp"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/model/modelreport"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/render/text"
	"github.com/fencepost-go/fencepost/internal/report"
)

var (
	//go:embed page.html
	layout string
	//go:embed page.css
	style string
	//go:embed page.js
	script string
)

// Tone ranks a verdict, and gives it a colour and a sign.
type Tone int

// The tones, from best to worst.
const (
	plain Tone = iota
	good
	unsure
	bad
)

// Class returns the name of the tone in the style sheet.
func (t Tone) Class() string { return [...]string{"plain", "good", "unsure", "bad"}[t] }

// Sign returns what shows the tone without colour.
func (t Tone) Sign() string { return [...]string{"–", "✓", "?", "✗"}[t] }

// document is what the layout is filled with.
type document struct {
	Command, Summary string
	Groups           []*group
	Style            template.CSS
	Script           template.JS
}

type group struct {
	Name  string
	Items []*item
}

// item is a function, or one view of a model.
type item struct {
	ID, Package, Name, Position string
	Tone                        Tone
	// Faults ranks items of one tone.
	Faults  int
	Verdict string
	Notes   []string

	Maps        []domainMap
	Paths       []report.PathText
	OldPaths    []report.PathText
	Source      []sourceLine
	Marks       []*mark
	Differences []report.Difference
	Rows        []report.Row
	Chart       *chart
	Text        string
}

// mark is something said of a place in the source.
type mark struct {
	Number                  int
	Position, Text, Verdict string
	Tone                    Tone
	Notes                   []string
	Calls                   []labelledCall
	Slack                   *slackBar
}

type labelledCall struct {
	Label string
	report.Call
}

// Write writes the page of a result. Source files are read from the positions in it, taken from
// a folder, and are left out where they cannot be.
func Write(w io.Writer, result report.Analysis, dir string) error {
	var asText strings.Builder
	if err := text.Write(&asText, result, text.Style{Narrow: true}); err != nil {
		return err
	}
	command, items := itemsOf(result)
	for _, pkg := range result.Made().NotDone {
		items = append(items, &item{Package: pkg.Package, Name: "(package)", Tone: bad, Verdict: "not done", Notes: []string{"It " + pkg.Reason.Text() + "."}, Text: pkg.Message})
	}
	if cut := result.Made().Unfinished; cut != nil {
		items = append(items, &item{Name: "(run)", Tone: bad, Verdict: "unfinished", Notes: []string{"It " + cut.Text() + "."}, Text: strings.Join(cut.Packages, "\n")})
	}
	return write(w, command, items, asText.String(), dir)
}

// WriteModel writes the page of a model command's result.
func WriteModel(w io.Writer, result modelreport.Result) error {
	var asText strings.Builder
	if err := text.WriteModel(&asText, result, false); err != nil {
		return err
	}
	command, items, err := modelItemsOf(result)
	if err != nil {
		return err
	}
	return write(w, command, items, asText.String(), "")
}

func write(w io.Writer, command string, items []*item, asText, dir string) error {
	d := document{Command: command, Style: template.CSS(style), Script: template.JS(script)}
	files, counts := sources{dir: dir, files: map[string]*sourceFile{}}, map[Tone]int{}
	slices.SortStableFunc(items, func(a, b *item) int { return cmp.Or(int(b.Tone-a.Tone), b.Faults-a.Faults) })
	groups, taken := map[string]*group{}, map[string]int{}
	for _, it := range items {
		if groups[it.Package] == nil {
			groups[it.Package] = &group{Name: it.Package}
			d.Groups = append(d.Groups, groups[it.Package])
		}
		groups[it.Package].Items = append(groups[it.Package].Items, it)
		it.ID = strings.TrimPrefix(it.Package+"."+it.Name, ".")
		if taken[it.ID]++; taken[it.ID] > 1 {
			it.ID += fmt.Sprint("-", taken[it.ID])
		}
		for i, m := range it.Marks {
			m.Number = i + 1
		}
		it.Source = files.of(it)
		counts[it.Tone]++
	}
	if !strings.HasPrefix(command, "model") {
		d.Summary = fmt.Sprintf("%s: %d to look at, %d unsure, %d fine", reason.Count(len(items), "function"), counts[bad], counts[unsure], counts[good]+counts[plain])
	}
	if asText != "" {
		d.Groups = append(d.Groups, &group{Name: "Report", Items: []*item{{ID: "text", Name: "As text", Text: asText}}})
	}
	page, err := template.New("page").Funcs(template.FuncMap{"inc": func(i int) int { return i + 1 }, "hue": hue}).Parse(layout)
	if err != nil {
		return err
	}
	return page.Execute(w, d)
}
