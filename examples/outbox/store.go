// Package outbox keeps messages in a database until a worker has delivered them.
package outbox

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
)

const (
	// maxBody is the size of the column, in bytes.
	maxBody = 256
	// maxPage bounds the messages of one call of Due.
	maxPage = 100
	// maxAttempts is the number of failures at which a message is given up.
	maxAttempts = 5
)

// The errors of a Store, besides those of its database.
var (
	ErrTooLarge = errors.New("outbox: message too large")
	ErrLimit    = errors.New("outbox: limit out of range")
	ErrNotFound = errors.New("outbox: no such message")
)

// Message is one that waits to be delivered.
type Message struct {
	ID          int64
	Topic, Body string
	Attempts    int
}

// Store keeps messages.
type Store struct{ db *sql.DB }

// NewStore returns a store in a database that has the table messages.
func NewStore(db *sql.DB) *Store { return &Store{db: db} }

// Add saves a new message.
func (s *Store) Add(ctx context.Context, topic, body string) error {
	if len(body) > maxBody {
		return ErrTooLarge
	}
	_, err := s.db.ExecContext(ctx, `INSERT INTO messages (topic, body) VALUES ($1, $2)`, topic, body)
	return err
}

// Due returns the oldest messages, up to a limit, and reports whether more are waiting.
func (s *Store) Due(ctx context.Context, limit int) (due []Message, more bool, err error) {
	if limit < 1 || limit > maxPage {
		return nil, false, ErrLimit
	}
	// The extra row shows whether there are more.
	rows, err := s.db.QueryContext(ctx, `SELECT id, topic, body, attempts FROM messages WHERE NOT dead ORDER BY id LIMIT $1`, limit+1)
	if err != nil {
		return nil, false, err
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		var m Message
		if err := rows.Scan(&m.ID, &m.Topic, &m.Body, &m.Attempts); err != nil {
			return nil, false, err
		}
		due = append(due, m)
	}
	if len(due) > limit {
		return due[:limit], true, rows.Err()
	}
	return due, false, rows.Err()
}

// Done removes a message that was delivered.
func (s *Store) Done(ctx context.Context, id int64) error {
	result, err := s.db.ExecContext(ctx, `DELETE FROM messages WHERE id = $1`, id)
	if err != nil {
		return err
	}
	count, err := result.RowsAffected()
	if err == nil && count == 0 {
		return ErrNotFound
	}
	return err
}

// Retry counts a failure to deliver a message, and gives it up after too many.
func (s *Store) Retry(ctx context.Context, id int64) error {
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	var attempts int
	err = tx.QueryRowContext(ctx, `SELECT attempts FROM messages WHERE id = $1 FOR UPDATE`, id).Scan(&attempts)
	if errors.Is(err, sql.ErrNoRows) {
		return ErrNotFound
	} else if err != nil {
		return fmt.Errorf("outbox: reading message %d: %w", id, err)
	}
	attempts++
	if _, err := tx.ExecContext(ctx, `UPDATE messages SET attempts = $1, dead = $2 WHERE id = $3`, attempts, attempts >= maxAttempts, id); err != nil {
		return err
	}
	return tx.Commit()
}
