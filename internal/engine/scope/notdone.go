package scope

import "path/filepath"

// Folder returns a package's folder for people: relative to Dir if it lies within.
func (s *Scope) Folder(dir string) string {
	return filepath.Clean(s.Short(dir + string(filepath.Separator)))
}
