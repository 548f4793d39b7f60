package outbox

import (
	"errors"
	"sync"
	"time"
)

const (
	// fullBatch is the number of messages that are sent without waiting for more.
	fullBatch = 10
	// minInterval keeps a relay from sending each message alone.
	minInterval = time.Second
)

// The errors of a Relay.
var (
	ErrInterval = errors.New("outbox: interval too short")
	ErrClosed   = errors.New("outbox: relay is closed")
)

// Relay hands the bodies of messages to a broker in batches, from a goroutine of its own.
type Relay struct {
	mu     sync.Mutex
	closed bool
	bodies chan string
	done   chan struct{}
}

// StartRelay returns a relay that sends a batch when it is full, and otherwise after each interval.
func StartRelay(interval time.Duration, send func(batch []string)) (*Relay, error) {
	if interval < minInterval {
		return nil, ErrInterval
	}
	r := &Relay{bodies: make(chan string), done: make(chan struct{})}
	go r.run(interval, send)
	return r, nil
}

// Publish queues a message. It waits while a batch is being sent.
func (r *Relay) Publish(body string) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed {
		return ErrClosed
	}
	r.bodies <- body
	return nil
}

// Close sends what is queued, and waits for that.
func (r *Relay) Close() {
	r.mu.Lock()
	if !r.closed {
		r.closed = true
		close(r.bodies)
	}
	r.mu.Unlock()
	<-r.done
}

func (r *Relay) run(interval time.Duration, send func([]string)) {
	defer close(r.done)
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	var batch []string
	for open := true; open; {
		select {
		case body, ok := <-r.bodies:
			if open = ok; ok {
				if batch = append(batch, body); len(batch) < fullBatch {
					continue
				}
			}
		case <-ticker.C:
		}
		if len(batch) > 0 {
			send(batch)
			batch = nil
		}
	}
}
