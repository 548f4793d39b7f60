// Package racing starts a goroutine that reads the variables which tests would assign to.
package racing

import (
	"crypto/rand"
	"net/http"
)

func init() {
	go func() { _, _ = http.Get("http://example.com/" + rand.Text()) }()
}

func RacesForToken() string { return rand.Text() }

func RacesToFetch() error {
	_, err := http.Get("http://example.com")
	return err
}

func GivenClient(c *http.Client) error {
	_, err := c.Get("http://example.com")
	return err
}
