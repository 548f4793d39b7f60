package orders

import (
	"crypto/rand"
	"errors"
	"sync"
	"time"
)

const (
	idleLimit   = 30 * time.Minute
	maxFailures = 3
	lockout     = 5 * time.Minute
)

// The reasons why a login is refused.
var (
	ErrLocked   = errors.New("too many wrong passwords")
	ErrPassword = errors.New("wrong password")
)

// Logins hands out tokens that expire when they are not used.
type Logins struct {
	mu          sync.Mutex
	password    string
	lastUsed    map[string]time.Time
	failures    int
	lockedUntil time.Time
}

// NewLogins returns logins that need the password.
func NewLogins(password string) *Logins {
	return &Logins{password: password, lastUsed: map[string]time.Time{}}
}

// Login returns a new token.
func (l *Logins) Login(password string) (string, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if time.Now().Before(l.lockedUntil) {
		return "", ErrLocked
	}
	if password != l.password {
		if l.failures++; l.failures >= maxFailures {
			l.failures, l.lockedUntil = 0, time.Now().Add(lockout)
		}
		return "", ErrPassword
	}
	token := rand.Text()
	l.failures, l.lastUsed[token] = 0, time.Now()
	return token, nil
}

// Use reports whether a token is still good, and keeps it so.
func (l *Logins) Use(token string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	last, known := l.lastUsed[token]
	if !known || time.Since(last) >= idleLimit {
		delete(l.lastUsed, token)
		return false
	}
	l.lastUsed[token] = time.Now()
	return true
}
