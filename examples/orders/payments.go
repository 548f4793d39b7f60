package orders

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"
)

const (
	maxAttempts = 5
	firstWait   = 200 * time.Millisecond
	longestWait = time.Second
	maxRisk     = 75
)

// The reasons why a payment fails.
var (
	ErrDeclined    = errors.New("the payment was declined")
	ErrRisky       = errors.New("the payment is too risky")
	ErrUnavailable = errors.New("the payment service is unavailable")
)

// Payments is a client of the payment service.
type Payments struct {
	URL    string
	Client *http.Client
}

// Charge takes a payment. It tries again, ever more slowly, while the service is down.
func (p *Payments) Charge(ctx context.Context, cents int) error {
	wait := firstWait
	for attempt := 1; ; attempt++ {
		retryAfter, err := p.try(ctx, cents)
		if !errors.Is(err, ErrUnavailable) || attempt >= maxAttempts {
			return err
		}
		if retryAfter > 30 {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(wait + time.Duration(retryAfter)*time.Second):
		}
		wait = min(2*wait, longestWait)
	}
}

func (p *Payments) try(ctx context.Context, cents int) (retryAfter int, err error) {
	body, err := json.Marshal(map[string]int{"cents": cents})
	if err != nil {
		return 0, err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, p.URL+"/charges", bytes.NewReader(body))
	if err != nil {
		return 0, err
	}
	resp, err := p.Client.Do(req)
	if err != nil {
		return 0, fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	defer func() { _ = resp.Body.Close() }()
	switch {
	case resp.StatusCode >= 500 || resp.StatusCode == http.StatusTooManyRequests:
		retryAfter, _ = strconv.Atoi(resp.Header.Get("Retry-After"))
		return retryAfter, ErrUnavailable
	case resp.StatusCode >= 400:
		return 0, ErrDeclined
	}
	var receipt struct {
		Risk int `json:"risk"`
	}
	if err := json.NewDecoder(resp.Body).Decode(&receipt); err != nil {
		return 0, err
	}
	if receipt.Risk > maxRisk {
		return 0, ErrRisky
	}
	return 0, nil
}
