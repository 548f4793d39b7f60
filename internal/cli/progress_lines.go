package cli

import (
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/fencepost-go/fencepost/internal/command/batch"
	"github.com/fencepost-go/fencepost/internal/reason"
)

const defaultProgressPeriod = 10 * time.Second

// progressPeriod returns the time between lines of progress, or 0 for none.
func progressPeriod() (time.Duration, error) {
	text := os.Getenv("FENCEPOST_PROGRESS")
	switch period, err := time.ParseDuration(text); {
	case text == "":
		return defaultProgressPeriod, nil
	case text == "off":
		return 0, nil
	case err != nil || period <= 0:
		return 0, fmt.Errorf("FENCEPOST_PROGRESS=%s: must be off, or a duration such as 30s", text)
	default:
		return period, nil
	}
}

// printEvery prints a plain line now and then, where there can be no bar, until it is stopped.
func (p *progress) printEvery(period time.Duration, results *batch.Results) (stop func()) {
	if period == 0 || p.isOnTerminal() {
		return func() {}
	}
	start, ticker, stopped := time.Now(), time.NewTicker(period), make(chan struct{})
	var printing sync.WaitGroup
	printing.Go(func() {
		defer ticker.Stop()
		for {
			select {
			case <-stopped:
				return
			case <-ticker.C:
				p.Warn(fmt.Sprintf("%v: %s", time.Since(start).Round(time.Second), p.describe(results)))
			}
		}
	})
	return func() { close(stopped); printing.Wait() }
}

func (p *progress) describe(results *batch.Results) string {
	done, all := results.Count()
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.started == 0 {
		return "loading the packages"
	}
	return fmt.Sprintf("%d of %s done, and %s", done, reason.Count(all, "package"), reason.Count(p.done, "function"))
}
