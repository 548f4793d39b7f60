package files

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/source/facility"
	"github.com/fencepost-go/fencepost/internal/source/library"
	"github.com/fencepost-go/fencepost/internal/source/needs"
	"github.com/fencepost-go/fencepost/internal/source/seeds"
)

// maxNames bounds the constant names, and the patterns, that seeds and samples are made of.
const maxNames = 3

// names are those that a person would give the files of some code.
type names struct {
	// usual is for a file whose path is passed, and constants are those that the code spells.
	usual     string
	constants []string
	// listed has three for each pattern, if the code lists a folder.
	listed [][3]string
}

func namesOf(n *needs.Needs, pkg string) (all names) {
	patterns := slices.DeleteFunc(n.Names(library.Pattern), func(p string) bool { return p == anyName || p == temporary })
	stem, ext := "data", ".txt"
	switch {
	case len(n.Documents) > 0:
		ext = ".json"
	case strings.Contains(pkg, "log"):
		stem, ext = "app", ".log"
	}
	if strings.Contains(pkg, "conf") {
		stem = "config"
	}
	all.usual = stem + ext
	all.constants = slices.DeleteFunc(n.Names(library.Path), func(name string) bool { return !isLocal(name) || name == root })
	all.constants = all.constants[:min(len(all.constants), maxNames)]
	if !lists(n) {
		return all
	}
	for _, p := range append(patterns[:min(len(patterns), maxNames)], ext) {
		words := [3]string{"1", "2", "3"}
		if !strings.Contains(p, anyName) {
			p = anyName + p
		}
		if strings.HasPrefix(path.Base(p), anyName) {
			words = [3]string{"a", "b", "c"}
		}
		for i, word := range words {
			words[i] = strings.Replace(p, anyName, word, 1)
		}
		if !slices.Contains(all.listed, words) {
			all.listed = append(all.listed, words)
		}
	}
	return all
}

func lists(n *needs.Needs) bool {
	return slices.Contains(n.Names(library.Pattern), anyName) || n.Invoked["ReadDir"]
}

// samples returns them all, the most usual first.
func (all names) samples() []string {
	samples := append([]string{all.usual}, all.constants...)
	for _, three := range all.listed {
		samples = append(samples, three[:]...)
	}
	return samples
}

// root is the name of the folder itself.
const root = "."

func isLocal(name string) bool { return fs.ValidPath(name) }

var (
	folderWords = strings.Fields("dir directory folder root dirname dirpath")
	fileWords   = strings.Fields("path file filename fname filepath src dst dest")
)

// Names goes by what a call does with a parameter, where it passes that straight on, and otherwise
// by the parameter's name. It only suggests, since a story is tried before it is written with paths.
func (s *scene) Names(n *needs.Needs, params []string) []facility.Name {
	all := make([]facility.Name, len(params))
	var folders, files []int
	for i, param := range params {
		switch word := seeds.LastWord(param); {
		case passes(n, library.Folder, param), slices.Contains(folderWords, word):
			folders = append(folders, i)
		case passes(n, library.Path, param), slices.Contains(fileWords, word):
			files = append(files, i)
		}
	}
	s.takesFolder = s.takesFolder || len(folders) > 0
	for _, i := range folders {
		if all[i] = (facility.Name{Samples: []string{root}, IsLocated: true}); len(folders) > 1 {
			all[i].Samples[0] = stemOf(params[i])
		}
	}
	for _, i := range files {
		all[i] = facility.Name{Samples: []string{s.usual}, IsLocated: passes(n, library.Path, params[i]) || !s.takesFolder}
		if len(files) > 1 {
			all[i].Samples[0] = stemOf(params[i]) + path.Ext(s.usual)
		} else if len(s.listed) > 0 && seeds.LastWord(params[i]) == "path" && !s.takesFolder {
			all[i].Samples = append(all[i].Samples, root)
		}
		s.passed = append(s.passed, all[i].Samples[0])
	}
	return all
}

func passes(n *needs.Needs, kind library.Key, param string) bool {
	return slices.Contains(n.Passed, needs.Key{Kind: kind, Name: param})
}

// stemOf names a file after one of several parameters: src for srcPath.
func stemOf(param string) string {
	lower := strings.ToLower(param)
	return cmp.Or(strings.Trim(strings.TrimSuffix(lower, seeds.LastWord(param)), "_"), lower)
}
