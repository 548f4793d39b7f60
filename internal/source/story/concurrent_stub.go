package story

import "fmt"

// A stub that goroutines may call has a mutex. It can also be slow, which shows how many calls are
// under way at once, and lets a deadline pass.

const (
	stubDelay = "delay"
	slowCall  = "{{time}}.Second"
)

// guardFields returns those that such a stub has besides, given whether it has any to guard.
func (w stubWriter) guardFields(hasState bool) (fields []string) {
	if !w.isGuarded {
		return nil
	}
	if w.tag != "" {
		fields = append(fields, "lastCaller uint64")
	} else if hasState {
		fields = append(fields, w.imports.Expand("mu {{sync}}.Mutex"))
	}
	if w.uses(stubDelay) {
		fields = append(fields, w.imports.Expand(stubDelay+" {{time}}.Duration"))
	}
	return fields
}

// guarded returns the body of one of its methods. In a player the goroutines take turns, so it needs no lock.
func (w stubWriter) guarded(body string, isScript bool) string {
	switch {
	case !w.isGuarded:
		return body
	case w.tag == "" && body != "":
		body = "\ns.mu.Lock()\ndefer s.mu.Unlock()" + body
	case w.tag != "" && !isScript:
		body = fmt.Sprintf("\n%sCallerNatively(&s.lastCaller)", w.players) + body
	}
	if !isScript && w.uses(stubDelay) {
		body = w.imports.Expand("\n{{time}}.Sleep(s."+stubDelay+")") + body
	}
	if body != "" && body[len(body)-1] != '\n' {
		body += "\n"
	}
	return body
}
