package outbox

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// retention is how long a full file of the archive is kept.
const retention = 30 * 24 * time.Hour

// Archive records the messages that were delivered, a line for each. When its file is full,
// that is set aside under the next number.
type Archive struct {
	dir         string
	size, limit int64
	file        *os.File
}

// OpenArchive carries on with the archive in a folder, whose files hold up to limit bytes each.
func OpenArchive(dir string, limit int64) (*Archive, error) {
	if limit <= 0 {
		return nil, ErrLimit
	}
	a := &Archive{dir: dir, limit: limit}
	if err := a.open(); err != nil {
		return nil, err
	}
	return a, nil
}

func (a *Archive) open() error {
	file, err := os.OpenFile(filepath.Join(a.dir, "current.log"), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	info, err := file.Stat()
	if err != nil {
		return errors.Join(err, file.Close())
	}
	a.file, a.size = file, info.Size()
	return nil
}

// Record adds the line of a message with that topic.
func (a *Archive) Record(topic string) error {
	line := topic + "\n"
	if a.size > 0 && a.size+int64(len(line)) > a.limit {
		if err := a.setAside(); err != nil {
			return err
		}
	}
	n, err := a.file.WriteString(line)
	a.size += int64(n)
	return err
}

func (a *Archive) setAside() error {
	full, err := filepath.Glob(filepath.Join(a.dir, "*.full"))
	if err != nil {
		return err
	}
	var last int
	for _, path := range full {
		_, _ = fmt.Sscanf(filepath.Base(path), "%d.full", &last) // Any other name has no number to follow.
	}
	if err := a.file.Close(); err != nil {
		return err
	}
	if err := os.Rename(a.file.Name(), filepath.Join(a.dir, fmt.Sprintf("%06d.full", last+1))); err != nil {
		return err
	}
	return a.open()
}

// Close closes the archive's file.
func (a *Archive) Close() error { return a.file.Close() }

// PruneArchive removes the full files that have been kept for long enough.
func PruneArchive(dir string) error {
	full, err := filepath.Glob(filepath.Join(dir, "*.full"))
	if err != nil {
		return err
	}
	for _, path := range full {
		info, err := os.Stat(path)
		if err == nil && time.Since(info.ModTime()) >= retention {
			err = os.Remove(path)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
