// Package secrets makes crypto/rand give the same bytes in every run of a test.
package secrets

import (
	"fmt"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/facility"
	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/source/needs"
)

// Facility is the source of random secrets. It has no model, so only native runs get past it.
var Facility = &facility.Facility{
	Sensor: needs.Sensor{
		Claims:  reason.Secrets,
		OnClaim: func(s needs.Scan, _ string) { s.Shares() },
		Shared:  value.Symbol{Package: "crypto/rand", Ident: "Reader"},
		Readers: []string{"crypto/rand", "crypto/tls"},
	},
	SetUp: facility.SetUp{
		Story: func(scope *literal.Scope) []string {
			source := literal.Imports(scope.Import).Expand(seeding)
			return strings.Split(strings.ReplaceAll(source, "MATH", scope.Import("math/rand", "mathrand")), "\n")
		},
		Player: func(p facility.Player, _ *needs.Needs) []string {
			return []string{fmt.Sprintf("defer %sSecretsNatively(%[1]sSecretsNatively(nil))", p.Prefix)}
		},
		Helpers: helpers,
	},
}

const seeding = `defer func(old {{io}}.Reader) { {{crypto/rand}}.Reader = old }({{crypto/rand}}.Reader)
{{crypto/rand}}.Reader = MATH.New(MATH.NewSource(1))`

const helpers = `
func $SecretsNatively(source {{io}}.Reader) (old {{io}}.Reader) {
	if old, {{crypto/rand}}.Reader = {{crypto/rand}}.Reader, source; source == nil {
		{{crypto/rand}}.Reader = {{math/rand}}.New({{math/rand}}.NewSource(1))
	}
	return old
}
`
