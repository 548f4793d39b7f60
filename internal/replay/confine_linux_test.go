package replay

import (
	"net"
	"testing"

	"github.com/fencepost-go/fencepost/internal/value"
)

func TestWritingIsConfined(t *testing.T) {
	if landlockVersion() == 0 {
		t.Skip("this kernel has no Landlock")
	}
	no, yes := value.Value{}, number(1)
	equal(t, []value.Value{no, no, yes, yes, yes}, judged(t, subject(t, "Write")).Outcome.Results)
}

func TestTCPIsRefused(t *testing.T) {
	if landlockVersion() < 4 {
		t.Skip("this kernel's Landlock does not cover TCP")
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer func() { must(t, listener.Close()) }()
	equal(t, []value.Value{{}}, judged(t, subject(t, "Dial"), text(listener.Addr().String())).Outcome.Results)
}
