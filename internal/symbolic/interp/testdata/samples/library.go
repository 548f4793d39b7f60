package samples

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"log/slog"
	"math/big"
	"net/netip"
	"net/url"
	"os"
	"strings"
	"sync"
	"time"
)

type grade int

func (g grade) String() string {
	if g > 2 {
		return "high"
	}
	return "low"
}

type label string

type ticket struct {
	ID     int8
	Grade  grade
	hidden grade
	Tags   []label
	Seats  map[string]int
	Next   *ticket
	Note   any
	Raw    [2]byte
}

type padded int

func (p padded) Format(state fmt.State, verb rune) {
	width, _ := state.Width()
	fmt.Fprintf(state, "%c%d/%d/%v", verb, int(p), width, state.Flag('+'))
}

type complaint struct{ code int }

func (c *complaint) Error() string { return fmt.Sprint("code ", c.code) }

func PrintsParts(id int8, g uint8, tag string, f float32) []string {
	t := ticket{ID: id, Grade: grade(g), hidden: grade(g), Tags: []label{label(tag)}, Seats: map[string]int{"z": 1, "b": int(id)}, Raw: [2]byte{g, 1}}
	if id > 1 {
		t.Note = f
	}
	var none *complaint
	return []string{
		fmt.Sprintf("%v %+v %3v", t, &t, t.Tags),
		fmt.Sprintf("%x %q %v %d", t.Raw, t.Tags, map[int16]grade{2 * int16(id): 1, 3: 4}, []grade{grade(g)}),
		fmt.Sprintf("%T %T %5d %s 100%%Tp", t, &t, id, tag),
		fmt.Sprint(label(tag), id, grade(g), tag, none, nil, complex(f, 1)),
		fmt.Sprintf("%v %#v", []error{&complaint{int(id)}, nil}, tag),
	}
}

func FormatsItself(n int, own bool) string {
	if own {
		return fmt.Sprintf("%+4d %v", padded(n), []padded{1})
	}
	return ""
}

func Wraps(code, other int) (bool, error) {
	err := fmt.Errorf("%T %d: %w", code, other, &complaint{code})
	var c *complaint
	return errors.As(err, &c) && c.code > 2, err
}

func Scans(a, b uint8, text string, flag bool) (n, x int, y int8, word string, err error) {
	if flag {
		return 0, 0, 0, "", nil
	}
	n, err = fmt.Sscanf(fmt.Sprintf("%d:%d ", a, b%100)+text, "%d:%d %s", &x, &y, &word)
	return n, x, y, word, err
}

var (
	plainLog      = log.New(os.Stderr, "sample: ", log.LstdFlags)
	structuredLog = slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelError})).With("app", "sample")
)

type counter struct{ printed int }

func (t *counter) String() string {
	t.printed++
	return "counter"
}

func Logs(n int, name string) (int, int) {
	counted := &counter{}
	structuredLog.Info("start", "n", n, slog.String("name", name))
	slog.Debug("quiet", slog.Int("n", n))
	if n == 3 {
		plainLog.Printf("%v", counted)
		fmt.Fprintln(os.Stderr, counted)
		size, _ := os.Stdout.WriteString("\n")
		more, _ := fmt.Printf("%d\n", 1234)
		return counted.printed, size + more
	}
	if n == 2 {
		log.Panicf("bad %s", name)
	}
	return n, 0
}

var (
	guard       sync.RWMutex
	lazySquares = sync.OnceValue(func() []int { return []int{0, 1, 4} })
)

func Synchronises(a, b uint8) (sum int, free, swapped bool) {
	var m sync.Map
	m.Store(a%2, 1)
	old, loaded := m.LoadOrStore(b%2, 2)
	if swapped = m.CompareAndSwap(uint8(0), 1, 5); !loaded {
		m.Delete(a % 2)
	}
	m.Range(func(_, v any) bool {
		sum += v.(int)
		return true
	})
	guard.RLock()
	if a > 2 {
		guard.RUnlock()
	} else {
		defer guard.RUnlock()
	}
	if free = guard.TryLock(); free {
		guard.Unlock()
	}
	var once sync.Once
	for range 2 {
		once.Do(func() { sum += lazySquares()[b%3] })
	}
	return sum + old.(int), free, swapped
}

func Big(a, b int64, small bool) (int, string) {
	if small {
		return big.NewInt(a).Cmp(big.NewInt(100)), ""
	}
	x := new(big.Int).Mul(big.NewInt(a), big.NewInt(b))
	x.Lsh(x, 70).Add(x, big.NewInt(a)).Quo(x, new(big.Int).Lsh(big.NewInt(7), 64))
	return x.Sign(), fmt.Sprintf("%5d", x)
}

func Dates(seconds int32, day uint8, parse bool) (string, int, error) {
	if parse {
		t, err := time.Parse(time.RFC3339, "2024-02-"+string([]byte{'0' + day%4, '0' + day%10})+"T10:00:00Z")
		return "", t.YearDay(), err
	}
	t := time.Unix(int64(seconds), 0).In(time.FixedZone("", 3600)).AddDate(0, 1, int(day))
	return t.Format(time.RFC1123Z), int(t.Weekday()), nil
}

func Addresses(host, query string, bracket bool) (string, int, bool) {
	if bracket {
		host = "[::" + host + "]"
	}
	u, err := url.Parse("http://" + host + ":80/?" + strings.ReplaceAll(query, "-", "&"))
	if err != nil {
		return "", 0, false
	}
	address, err := netip.ParseAddr(u.Hostname() + "%zone")
	return u.Port(), len(u.Query()), err == nil && address.WithZone("zone") == address
}

func Doubles(x *big.Int, keep bool) *big.Int {
	if keep {
		return x
	}
	return x.Add(x, x)
}

func WritesFormatted(s string, n int8) (string, int) {
	var b strings.Builder
	if n%2 == 0 {
		b.WriteString(fmt.Sprint(s))
	}
	return b.String(), int(n)
}

type contextKey struct{}

func Cancels(parent context.Context, n uint8, early bool) (int, error) {
	ctx, cancel := context.WithCancel(context.WithValue(parent, contextKey{}, int(n)))
	defer cancel()
	if early {
		cancel()
	}
	select {
	case _, open := <-ctx.Done():
		return len(fmt.Sprint(open)), ctx.Err()
	default:
		return ctx.Value(contextKey{}).(int) + cap(make(chan int, n%4)), nil
	}
}

func Sentinels(missing, empty bool) (bool, error) {
	err := fmt.Errorf("row: %w", sql.ErrNoRows)
	if missing {
		err = os.ErrNotExist
	}
	return empty || errors.Is(err, fs.ErrNotExist), err
}
