package runner

import (
	"net"
	"testing"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

func TestSystemCallsAreRefusedWithNoFence(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer func() { must(t, listener.Close()) }()
	for name, args := range map[string][]value.Value{"Write": nil, "Dial": {text(listener.Addr().String())}} {
		s := subject(t, name)
		if end := judged(t, s, args...).Outcome.End; end != value.Stopped || s.Effect.Call == "" {
			t.Errorf("%s: got the end %v and the effect %+v", name, end, s.Effect)
		}
	}
}
