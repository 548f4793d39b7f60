package literal

import (
	"fmt"
	"go/ast"
	"go/types"
	"time"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// time writes an AsTime by the clock of its own zone, unless that shows the same twice in one night.
func (s *Scope) time(t types.Type, v value.Value) string {
	date := func(at time.Time, zone string) string {
		return fmt.Sprintf("%s(%d, %s, %d, %d, %d, %d, %d, %s)", s.Std("time", "Date"), at.Year(), s.Std("time", at.Month().String()),
			at.Day(), at.Hour(), at.Minute(), at.Second(), at.Nanosecond(), zone)
	}
	at := v.Time()
	if !v.HasSummerTime() {
		return date(at, s.zone(v.Offset()))
	}
	zone := s.Std("time", "LoadLocation") + "(" + s.plainText(value.SummerZone) + ")"
	if !s.informal {
		location := types.Unalias(t).(*types.Named).Obj().Pkg().Scope().Lookup("Location").Type()
		zone = s.must(types.NewPointer(location)) + "(" + zone + ")"
	}
	if at.Add(time.Hour).Hour() == at.Hour() || at.Add(-time.Hour).Hour() == at.Hour() {
		return date(at.UTC(), s.zone(0)) + ".In(" + zone + ")"
	}
	return date(at, zone)
}

// LinkZones has a file carry the rules of the zones if its source names one, since a machine may have none.
func (s *Scope) LinkZones(source string) {
	if s.Allows("1.15") && value.NamesZone(source) {
		s.Import("time/tzdata", "_")
	}
}

// isSummerZone reports whether an expression loads that zone, as Scope.time writes it.
func (p *Parser) isSummerZone(expr ast.Expr) bool {
	must, ok := expr.(*ast.CallExpr)
	if !ok || len(must.Args) != 1 {
		return false
	}
	name, ok := p.callOf(must.Args[0], "time.LoadLocation", 1)
	return ok && types.ExprString(name[0]) == Quote(value.SummerZone)
}
