package audit

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/native/suite"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/instrument"
)

func (a *packageAudit) addTo(result *report.Audit) {
	for _, s := range a.subjects {
		audited := report.Audited{Entry: s.entry, Unentered: s.unentered}
		for _, site := range s.borders {
			audited.Comparisons = append(audited.Comparisons, a.judge(s, site))
		}
		result.Add(audited)
	}
	if result.Files = append(result.Files, a.files...); a.measured != nil {
		for _, test := range a.measured.Flaky {
			result.Flaky = append(result.Flaky, report.Test{Package: a.pkg.Path, Name: test})
		}
	}
}

// judge gives a border the verdict that follows from its shifts.
func (a *packageAudit) judge(s *subject, site *border.Site) report.Border {
	measured := a.measured.Sites[site.ID]
	b := report.Border{Position: a.SitePosition(site), Text: site.Text}
	var missed, touched, unknown bool
	for _, shift := range site.Shifts() {
		trial, judged := measured.Trials[shift], report.Shift{To: instrument.Describe(site, shift)}
		switch {
		case trial.Verdict == suite.Caught:
			judged.Result, judged.Test = report.Caught, trial.Test
		case a.byForm[shift] || a.proved[shift]:
			judged.Result = report.Equivalent
		case trial.Verdict == suite.Missed:
			judged.Result, judged.Call, missed, touched = report.Missed, a.missing[shift], true, touched || trial.Infected
		default:
			judged.Result, judged.Call, judged.Reason, unknown = report.Unknown, a.missing[shift], trial.Reason, true
		}
		b.Shifts = append(b.Shifts, judged)
	}
	switch reach := &measured.Reach; {
	case !missed && unknown:
		b.Verdict = report.Undecided
	case !missed:
		b.Verdict = report.Pinned
	case !reach.Took(true) && !reach.Took(false):
		b.Verdict = report.Unreached
	case touched:
		b.Verdict = report.Unasserted
	case site.HasTwoSides() && (!reach.Took(true) || !reach.Took(false)):
		b.Verdict = report.OneSided
		b.Always = new(reach.Took(true))
	default:
		b.Verdict = report.Loose
	}
	if b.ShiftError = s.errors[a.siteNames[site.ID]]; missed && measured.Slack != nil {
		b.Slack = describeSlack(site, measured.Slack)
	}
	return b
}

func describeSlack(site *border.Site, slack *suite.Slack) *report.Slack {
	described := &report.Slack{Down: describeExtent(slack.Down), Up: describeExtent(slack.Up)}
	limit, down, up := site.Right, slack.Down, slack.Up
	if site.ConstLeft {
		limit = site.Left
	}
	if strings.HasPrefix(limit, "'") && strings.HasSuffix(limit, "'") {
		down.Value, up.Value = asCharacter(down.Value), asCharacter(up.Value)
	}
	switch {
	case down.Bound == suite.Unbounded && up.Bound == suite.Unbounded:
		described.Text = limit + " could be anything"
	case !site.ConstLeft && !site.ConstRight:
		described.Text = fmt.Sprintf("%s could move %s down or %s up", limit, distance(down), distance(up))
	case down.Bound == suite.Unbounded && up.By == 0:
		described.Text = limit + " could be anything lower"
	case up.Bound == suite.Unbounded && down.By == 0:
		described.Text = limit + " could be anything higher"
	case down.Bound == suite.Unbounded:
		described.Text = fmt.Sprintf("%s could be anything up to %s", limit, end(up, "below"))
	case up.Bound == suite.Unbounded:
		described.Text = fmt.Sprintf("%s could be anything from %s up", limit, end(down, "above"))
	default:
		described.Text = fmt.Sprintf("%s could be anything from %s to %s", limit, end(down, "above"), end(up, "below"))
	}
	return described
}

// asCharacter writes a number as a rune literal, if there is one for it.
func asCharacter(number string) string {
	if n, err := strconv.ParseInt(number, 10, 32); err == nil && utf8.ValidRune(rune(n)) {
		return strconv.QuoteRuneToASCII(rune(n))
	}
	return number
}

func describeExtent(e suite.Extent) report.Extent {
	if e.Bound == suite.Unbounded {
		return report.Extent{Bound: "none"}
	}
	described := report.Extent{Bound: "exact", By: &e.By, To: e.Value, Open: e.Open}
	if e.Bound == suite.AtLeast {
		described.Bound = "at-least"
	}
	return described
}

func end(e suite.Extent, within string) string {
	if e.Open {
		return "just " + within + " " + e.Value
	}
	return e.Value
}

func distance(e suite.Extent) string {
	by := strconv.FormatFloat(e.By, 'g', 15, 64)
	switch {
	case e.Bound == suite.Unbounded:
		return "any distance"
	case e.Open:
		return "almost " + by
	}
	return by
}
