package samples

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"
	"sync"
	"time"
)

type Booking struct {
	mu   sync.Mutex
	from time.Time
	till *time.Time
}

func (b *Booking) Extend(to time.Time, hours int8) (time.Duration, bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.till == nil || b.till.Before(to) {
		to = to.Add(time.Duration(hours) * time.Hour)
		b.till = &to
	}
	return b.till.Sub(b.from), b.from.IsZero()
}

func Calendar(t time.Time, days int8) (int, time.Weekday, int, time.Time) {
	return t.Year(), t.Weekday(), t.Hour(), t.AddDate(0, 0, int(days))
}

// Apart measures the gaps at which a Duration runs out.
func Apart(t time.Time, seconds, nanoseconds int8) (time.Duration, time.Duration) {
	u := t.Add(1<<63 - 1).Add(time.Duration(seconds%3)*time.Second/2 + time.Duration(nanoseconds%4))
	return u.Sub(t), t.Sub(u)
}

type figure interface{ area() int }

type tile struct{ side int }

type tally int8

type pair struct{ left, right figure }

func (s tile) area() int { return s.side * s.side }
func (p pair) area() int { return p.left.area() + p.right.area() }

func (t *tally) area() int {
	*t++
	return int(*t)
}

func Figures(a figure, more map[bool]figure, n int8) (int, figure) {
	if b := more[true]; b != nil {
		return b.area(), pair{pair{a, b}, nil}
	}
	if n > 2 {
		return 0, struct{ figure }{a}
	}
	return a.area(), a
}

func Anything(v any, n int8) any {
	switch v := v.(type) {
	case int:
		return v > int(n)
	case []any:
		return len(v)
	case map[string]string:
		return v["a"]
	case *tile:
		v.side++
	case time.Time:
		return v.Add(time.Hour)
	case bool:
		return n
	}
	return v
}

var errBusy = errors.New("busy")

type codeError struct{ code int }

func (e *codeError) Error() string { return "coded" }

type attempt struct{ err error }

func Failures(err error, limit int8) (attempt, error) {
	var coded *codeError
	switch {
	case errors.Is(err, errBusy), err == io.EOF:
		return attempt{}, nil
	case errors.As(err, &coded) && coded.code > int(limit):
		return attempt{fmt.Errorf("past the limit")}, nil
	}
	return attempt{err}, err
}

func Callbacks(keep func(int) bool, hooks struct{ next func() (int8, error) }) (int8, error) {
	if keep(1) && hooks.next != nil {
		return hooks.next()
	}
	return 0, nil
}

func Sequences(numbers iter.Seq[int8], named iter.Seq2[string, bool], limit int8) (iter.Seq[int8], string) {
	var names string
	for name, last := range named {
		if names += name; last {
			break
		}
	}
	return func(yield func(int8) bool) {
		for n := range numbers {
			if n > limit || !yield(n) {
				return
			}
		}
	}, names
}

func Contexts(ctx context.Context, n int8) (bool, bool) {
	select {
	case <-ctx.Done():
		return ctx.Err() != nil, n > 3
	default:
		_, limited := ctx.Deadline()
		return ctx.Value("key") != nil || ctx.Err() != nil, limited
	}
}

func Readers(r io.ReadCloser, lines *bufio.Reader, runes io.RuneReader) (string, string, rune, error) {
	defer r.Close()
	all, _ := io.ReadAll(r)
	line, _ := lines.ReadString('b')
	first, _, err := runes.ReadRune()
	return string(all), line, first, err
}

func Writers(w io.Writer, b *bytes.Buffer, s *strings.Builder, text string) io.Writer {
	s.Write(b.Next(1))
	b.WriteString(text)
	if _, err := io.WriteString(w, text); err != nil || len(text) > 2 {
		return s
	}
	return w
}
