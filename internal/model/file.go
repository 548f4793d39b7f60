package model

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/robustio"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// Version is that of the file format.
	Version = 1
	// maxFile bounds a model or system file, in bytes.
	maxFile = 512 << 20
)

// Text returns a reader of UTF-8 that obeys and drops a byte-order mark.
func Text(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
}

// ReadText returns the content of a text file.
func ReadText(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	if info, err := file.Stat(); err == nil && info.Size() > maxFile {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", path, maxFile>>20)
	}
	return io.ReadAll(io.LimitReader(Text(file), maxFile))
}

// IsFile reports whether a file is meant as a model, even if it has mistakes.
func IsFile(path string) bool {
	content, err := ReadText(path)
	return err == nil && bytes.HasPrefix(bytes.TrimSpace(content), []byte("{")) && bytes.Contains(content, []byte(`"subdomains"`))
}

// Load reads a model file.
func Load(path string) (*Model, error) {
	content, err := ReadText(path)
	if err != nil {
		return nil, err
	}
	return Parse(path, content)
}

// Parse reads the content of a model file. An error gives the line and the cause.
func Parse(path string, content []byte) (*Model, error) {
	m, offset, err := decode(content)
	if err != nil {
		line := 1 + bytes.Count(content[:min(offset, len(content))], []byte("\n"))
		return nil, fmt.Errorf("%s:%d: %w", path, line, err)
	}
	if m.Source != nil && !filepath.IsAbs(m.Source.Dir) {
		m.Source.Dir, err = filepath.Abs(filepath.Join(filepath.Dir(path), filepath.FromSlash(m.Source.Dir)))
	}
	return m, err
}

func decode(content []byte) (m *Model, offset int, err error) {
	var head struct{ Version int }
	err = json.Unmarshal(content, &head)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, max(0, int(syntax.Offset)-1), fmt.Errorf("not a model file, which is JSON: %w", err)
	}
	if head.Version > Version {
		return nil, locate(content, "version", -1), fmt.Errorf("version %d is newer than this fencepost reads: use a newer release", head.Version)
	} else if head.Version < 1 {
		return nil, locate(content, "version", -1), errors.New(`not a model file: it needs "version": 1`)
	}
	decoder := json.NewDecoder(bytes.NewReader(content))
	decoder.DisallowUnknownFields()
	if err = decoder.Decode(&m); err != nil {
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			return nil, int(wrong.Offset), fmt.Errorf("%s cannot be a JSON %s", wrong.Field, wrong.Value)
		}
		name := strings.TrimPrefix(err.Error(), "json: unknown field ")
		return nil, max(0, bytes.Index(content, []byte(name))), fmt.Errorf("unknown field %s", name)
	}
	if found := m.check(); found != nil {
		return nil, locate(content, found.field, found.index), errors.New(found.cause)
	}
	return m, 0, nil
}

// locate returns the offset of a top-level field, or of one of its elements.
func locate(content []byte, field string, index int) int {
	decoder := json.NewDecoder(bytes.NewReader(content))
	var value json.RawMessage
	if _, err := decoder.Token(); err != nil {
		return 0
	}
	for decoder.More() {
		if key, _ := decoder.Token(); key != field {
			if decoder.Decode(&value) != nil {
				break
			}
			continue
		}
		if index < 0 {
			return int(decoder.InputOffset())
		}
		_, _ = decoder.Token()
		for range index + 1 {
			_ = decoder.Decode(&value)
		}
		return max(0, int(decoder.InputOffset())-len(value))
	}
	return 0
}

// Save writes a model file, whole or not at all.
func (m *Model) Save(path string) error {
	saved := *m
	saved.Version = Version
	if m.Source != nil {
		source := *m.Source
		home, err := filepath.Abs(filepath.Dir(path))
		if err != nil {
			return err
		}
		if relative, err := filepath.Rel(home, source.Dir); err == nil {
			source.Dir = filepath.ToSlash(relative)
		}
		saved.Source = &source
	}
	var compact bytes.Buffer
	encoder := json.NewEncoder(&compact)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(saved); err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	content, err := layOut(&compact)
	if err != nil {
		return err
	}
	// Renaming would replace a link or a device, where writing goes through it.
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return os.WriteFile(path, content, 0o666)
	}
	partial := path + "." + strconv.Itoa(os.Getpid()) + ".tmp"
	if err := os.WriteFile(partial, content, 0o666); err != nil {
		return err
	}
	return robustio.Rename(partial, path)
}

// layOut gives each field a line, and each element of a list, so that a file diffs well.
func layOut(compact io.Reader) ([]byte, error) {
	decoder := json.NewDecoder(compact)
	if _, err := decoder.Token(); err != nil {
		return nil, err
	}
	var out []byte
	for lead := "{"; decoder.More(); lead = "," {
		key, err := decoder.Token()
		var value json.RawMessage
		if err = errors.Join(err, decoder.Decode(&value)); err != nil {
			return nil, err
		}
		out = fmt.Appendf(out, "%s\n  %q: ", lead, key)
		var elements []json.RawMessage
		if json.Unmarshal(value, &elements) != nil || len(elements) == 0 {
			out = append(out, value...)
			continue
		}
		lead = "["
		for _, element := range elements {
			out, lead = fmt.Appendf(out, "%s\n    %s", lead, element), ","
		}
		out = append(out, "\n  ]"...)
	}
	return append(out, "\n}\n"...), nil
}
