package html

import (
	"fmt"
	"math"

	"github.com/fencepost-go/fencepost/internal/report"
)

const slackMiddle, slackReach = 200.0, 150.0

// slackBar shows how far a limit can move each way, with the limit at slackMiddle.
type slackBar struct {
	From, Width float64
	Down, Up    slackEnd
	Text        string
}

type slackEnd struct {
	At    float64
	Label string
	// Tested says that a test would notice there.
	Tested bool
}

func drawSlack(s *report.Slack) *slackBar {
	if s == nil {
		return nil
	}
	widest := math.SmallestNonzeroFloat64
	for _, e := range []report.Extent{s.Down, s.Up} {
		if e.By != nil {
			widest = max(widest, *e.By)
		}
	}
	end := func(e report.Extent, way float64) slackEnd {
		if e.By == nil {
			return slackEnd{slackMiddle + way*(slackReach+20), "no test", false}
		}
		label := e.To
		if label == "" {
			label = fmt.Sprintf("%+g", way**e.By)
		}
		return slackEnd{tenths(slackMiddle + way*slackReach*(*e.By/widest)), label, e.Bound == "exact"}
	}
	down, up := end(s.Down, -1), end(s.Up, 1)
	return &slackBar{down.At, tenths(up.At - down.At), down, up, s.Text + ", and the tests would pass"}
}
