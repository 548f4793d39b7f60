// Package orders is a small web service: handlers, a store behind an interface, a payment
// client that retries, logins that expire, and limits that are configured.
package orders

import (
	"context"
	"errors"
	"time"
)

// ErrNotFound is what a Store gives for an order that it does not have.
var ErrNotFound = errors.New("no such order")

// Order is what a customer has bought.
type Order struct {
	ID       int       `json:"id"`
	Quantity int       `json:"quantity"`
	Cents    int       `json:"cents"`
	Placed   time.Time `json:"placed"`
}

// Store keeps orders.
type Store interface {
	Get(ctx context.Context, id int) (Order, error)
	List(ctx context.Context, customer string, limit int) ([]Order, error)
	CountOpen(ctx context.Context, customer string) (int, error)
	Save(ctx context.Context, order Order) error
	Delete(ctx context.Context, id int) error
}
