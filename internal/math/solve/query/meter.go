package query

// Meter counts work in steps of roughly 10 to 20 nanoseconds, and tells a
// method when its share is used up.
type Meter struct {
	spent, limit int64
	done         <-chan struct{}
	nextPoll     int64
}

const pollInterval = 1 << 16

// Spent returns all the steps counted so far.
func (m *Meter) Spent() int64 { return m.spent }

// Spend counts steps.
func (m *Meter) Spend(steps int) { m.spent += int64(steps) }

// Allow starts a new share of steps, which ends early if done is closed.
func (m *Meter) Allow(steps int64, done <-chan struct{}) {
	m.limit, m.done = m.spent+steps, done
}

// Left returns what remains of the share.
func (m *Meter) Left() int64 { return m.limit - m.spent }

// Exhausted reports whether the share is used up.
func (m *Meter) Exhausted() bool {
	if m.spent >= m.nextPoll {
		m.nextPoll = m.spent + pollInterval
		select {
		case <-m.done:
			m.limit = m.spent
		default:
		}
	}
	return m.spent >= m.limit
}

// Limit shortens the share to at most steps.
func (m *Meter) Limit(steps int64) { m.limit = min(m.limit, m.spent+steps) }
