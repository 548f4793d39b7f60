package literal

import (
	"maps"
	"slices"
)

// Draft returns a copy of the scope, for source that may not be used. It leaves no import or name in this one.
func (s *Scope) Draft() *Scope {
	draft := *s
	draft.imports, draft.locals, draft.given, draft.renamed = maps.Clone(s.imports), maps.Clone(s.locals), maps.Clone(s.given), maps.Clone(s.renamed)
	draft.namings, draft.helpers = nil, slices.Clone(s.helpers)
	return &draft
}
