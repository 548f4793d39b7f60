package html_test

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/fencepost-go/fencepost/internal/command/paths"
	"github.com/fencepost-go/fencepost/internal/engine/partition"
	"github.com/fencepost-go/fencepost/internal/engine/scope/scopetest"
	"github.com/fencepost-go/fencepost/internal/math/strategy"
	"github.com/fencepost-go/fencepost/internal/model"
	"github.com/fencepost-go/fencepost/internal/model/modelreport"
	"github.com/fencepost-go/fencepost/internal/render/html"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// markup would show if any text were taken for HTML.
const markup = `</template></svg></script><img src=x onerror="document.title='broken'">&amp;`

type tab struct {
	*testing.T
	ctx context.Context
}

func openBrowser(t *testing.T) context.Context {
	path, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("FENCEPOST_REQUIRE_BROWSER") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip("the page is tested in a browser, and chromium is not installed")
	}
	ctx, stop := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.NoSandbox, chromedp.WindowSize(1200, 1400), chromedp.WSURLReadTimeout(time.Minute),
		chromedp.Flag("disable-component-update", true))...)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewContext(ctx)
	t.Cleanup(stop)
	return ctx
}

func (b tab) do(actions ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	if err := chromedp.Do(b.ctx, actions...); err != nil {
		b.Fatal(err)
	}
}

func (b tab) show(result report.Analysis, dir string) {
	b.Helper()
	b.load(func(w io.Writer) error { return html.Write(w, result, dir) })
}

func (b tab) load(render func(io.Writer) error) {
	b.Helper()
	var content strings.Builder
	path := filepath.Join(b.TempDir(), "page.html")
	if err := render(&content); err != nil {
		b.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content.String()), 0o600); err != nil {
		b.Fatal(err)
	}
	b.do(chromedp.Navigate("file://" + filepath.ToSlash(path)))
	b.expect(`[document.images.length, performance.getEntriesByType("resource").length].join()`, "0,0")
}

// expect checks the value of some JavaScript, in which all(selector) gives the text of each match.
func (b tab) expect(expression, want string) {
	b.Helper()
	got, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](`((all) => String(`+expression+`))((s) => [...document.querySelectorAll(s)].map((e) => e.textContent))`))
	if err != nil || got != want {
		b.Errorf("%s\n got %s (%v)\nwant %s", expression, got, err, want)
	}
}

func TestInBrowser(t *testing.T) {
	ctx := openBrowser(t)
	for name, test := range map[string]func(tab){"map": testMap, "overview": testOverview, "audit": testAudit, "diff": testDiff, "model": testModel} {
		t.Run(name, func(t *testing.T) { test(tab{t, ctx}) })
	}
}

func testMap(b tab) {
	s := scopetest.Open(b.T, "../../command/paths/testdata/regions")
	s.Func, s.Pictures = regexp.MustCompile("Block|Round"), true
	result, err := paths.Run(b.ctx, s, paths.Options{Options: partition.Options{Strategy: strategy.VxV, Distance: 1}, Rounds: 3})
	if err != nil {
		b.Fatal(err)
	}
	b.show(result, s.Dir)
	b.expect(`all("option")`, "u and v,u and w,v and w")
	b.expect(`["closed", "open"].map((kind) => [...document.querySelectorAll(".map:not([hidden]) .border." + kind)].map((e) => getComputedStyle(e).strokeDasharray != "none"))`,
		"false,false,false,false,true,true,true,true")
	b.do(chromedp.Focus(chromedp.CSS("select")), chromedp.KeyEvent(kb.ArrowDown), chromedp.KeyEvent(kb.Tab))
	b.expect(`all(".map:not([hidden]) .name")`, "u,w")
	b.expect(`all(".readout")`, "Path 1: when u >= 0 && u <= 10 && v >= 0 && v <= 10 && w >= 0 && w <= 10, gives true")
	b.do(chromedp.Click(chromedp.CSS(".source button:last-of-type")))
	b.expect(`all("details[open] summary code")`, "w <= 10")
	b.expect(`/^Block\(\d+, \d+, 10\) \/\/ true$/.test(all("details[open] .call"))`, "true")

	b.do(chromedp.Click(chromedp.CSS(`a[href$="Round"]`)), chromedp.WaitReady(chromedp.CSS(`a[href$="Round"][aria-current]`)), chromedp.Click(chromedp.CSS(".area")))
	b.expect(`all(".readout")`, "Path 1: when u*u+v*v <= 25, gives true")
	b.expect(`[all("circle.on").length, all("circle.off").length]`, "5,5")
	for scheme, paper := range map[string]string{"light": "rgb(255, 255, 255)", "dark": "rgb(20, 23, 27)"} {
		media := emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}}
		if _, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, media); err != nil {
			b.Fatal(err)
		}
		b.expect(`getComputedStyle(document.body).backgroundColor`, paper)
	}
}

func testOverview(b tab) {
	result := &report.Gen{}
	for i := range 2000 {
		f := report.Generated{Entry: report.Entry{Package: fmt.Sprint("p", i/100), Name: fmt.Sprint("F", i), Status: report.Complete}}
		f.SetBorders([]report.Border{{Text: "x < 1", Verdict: report.Pinned}})
		result.Functions = append(result.Functions, f)
	}
	worst := &result.Functions[1234]
	worst.Findings = []report.Finding{{Kind: "index", Message: markup, Witness: literal.Witness{Call: markup}}}
	worst.Picture = &report.Picture{Rows: []report.Row{{Name: markup, Call: report.Call{Witness: literal.Witness{Setup: []string{"r := New()", "r.Push(1)"}, Call: "r.Pop()"}}}}}
	b.show(result, b.TempDir())
	b.expect(`[all("#list a span")[0], all("main h2").length, all("details code")[1]]`, "F1234,1,"+markup)
	b.expect(`all("td pre")`, "r := New()\nr.Push(1)\nr.Pop()")
	// The driver types the slash even though the page took the key.
	b.do(chromedp.KeyEvent("/"), chromedp.KeyEvent(kb.Backspace+"p7.f77"))
	b.expect(`all("#list a:not([hidden])").length`, "10")
	b.do(chromedp.KeyEvent(kb.ArrowDown), chromedp.KeyEvent(kb.ArrowDown))
	b.expect(`[all("main h2"), location.hash]`, "F771 ✓ 1 of 1 pinned,#p7.F771")
}

func testAudit(b tab) {
	dir, result := b.TempDir(), report.NewAudit()
	source := "\ufeffpackage p\r\n\r\nfunc Adult(âge int) bool {\r\n\treturn âge >= 18 // " + markup + "\r\n}\r\n"
	if err := os.WriteFile(filepath.Join(dir, "p.go"), []byte(source), 0o600); err != nil {
		b.Fatal(err)
	}
	result.Add(report.Audited{Entry: report.Entry{Package: "p", Name: "Adult", Position: "p.go:3:6", Status: report.Complete}, Comparisons: []report.Border{{
		Position: "p.go:4:9", Text: "âge >= 18", Verdict: report.Loose,
		Shifts: []report.Shift{{To: "âge > 18", Result: report.Missed, Call: &report.Call{Witness: literal.Witness{Call: "Adult(18)"}, Outcome: "true"}}},
		Slack:  &report.Slack{Down: report.Extent{Bound: "exact", By: new(5.0), To: "13"}, Up: report.Extent{Bound: "none"}},
	}}})
	b.show(result, dir)
	b.expect(`[all(".source button"), all(".line")[1]]`, "âge >= 18,\treturn âge >= 18 // "+markup)
	b.expect(`[all(".slack .end"), all(".call"), document.querySelector(".call").dataset.label]`, "13,no test,Adult(18) // true,Missing row")
}

func testDiff(b tab) {
	layer := func(at float64) report.Layer {
		return report.Layer{Areas: []report.Area{{Shape: report.Shape{{{0, 0}, {at, 0}, {at, 1}, {0, 1}}}}}}
	}
	texts := []report.PathText{{Domain: markup, Computation: "1"}}
	picture := &report.Picture{Paths: texts, OldPaths: texts, Maps: []report.Map{{
		X: report.MapAxis{Name: markup, High: 10}, Layer: layer(5), Old: new(layer(4)), Displaced: []report.Shape{{{{5, 0}, {5, 1}}}},
	}}}
	b.show(&report.Diff{Functions: []report.Compared{{
		Entry: report.Entry{Name: "F", Status: report.Complete, Picture: picture}, Verdict: report.Different,
		Differences: []report.Difference{{Kind: report.DomainError, Change: &report.Hunk{Edit: report.Edit{Old: "x < 5", New: "x <= 5"}}}},
	}}}, b.TempDir())
	b.expect(`[all("h4"), all("path.displaced").length, all("pre.old"), all("pre.new"), all(".name")[0]]`, "Old,New,2,x < 5,x <= 5,"+markup)
}

func testModel(b tab) {
	box := func(from, to float64) model.Box { return model.Box{{From: 0, To: 10}, {From: from, To: to}} }
	line := &model.Formula{Affine: model.Affine{Slopes: []float64{1, 1}}}
	m := &model.Model{
		Tolerance: 2, Inputs: []model.Axis{{Name: "x", Max: 10}}, State: []model.Axis{{Name: "<img>&amp;", Max: 3}},
		Pieces: []model.Piece{{Box: box(0, 1), Output: line, Error: 3}, {Box: box(1, 2), Status: model.NeverArose}, {Box: box(2, 3), Output: line}},
	}
	b.load(func(w io.Writer) error { return html.WriteModel(w, modelreport.NewModel(m, "")) })
	b.expect(`all(".chart text").includes("<img>&amp;")`, "true")
	b.expect(`[1 / 4, 5 / 11, 2 / 3].map((share) => {
		const box = document.querySelector(".chart svg").getBoundingClientRect();
		return document.elementFromPoint(box.x + box.width / 2, box.y + box.height * share).tagName;
	})`, "path,svg,path")
}
