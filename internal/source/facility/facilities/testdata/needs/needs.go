// Package needs has functions that call for facilities.
package needs

import (
	"crypto/rand"
	"net/http"
	"os"
	"os/user"
	"time"
)

func Computes(n int) int { return n }

func Expired(at int64) bool { return time.Now().Unix() > at }

func IsNight() bool { return time.Now().Hour() < 6 }

func HourOf(t time.Time) int { return t.Hour() }

func Port() string { return setting("PORT") }

func setting(name string) string { return os.Getenv(name) }

func Computed(name string) string { return os.Getenv("APP_" + name) }

func Token() string { return rand.Text() }

func Fetch() error {
	_, err := http.Get("http://example.com")
	return err
}

func Serve(w http.ResponseWriter, r *http.Request) {
	if r.FormValue("page") == "" {
		w.WriteHeader(http.StatusBadRequest)
	}
}

func Expire() error {
	if time.Now().Unix() > 0 {
		return os.Remove("a")
	}
	return nil
}

func IsRoot() bool {
	_, err := user.Lookup("root")
	return err == nil
}
