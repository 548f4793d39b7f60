package reads

import (
	"os"
	"path/filepath"
	"strings"
)

// maxLinks is where the kernel gives up on a path.
const maxLinks = 40

// outside returns the paths beyond the scratch folder on which a path's meaning depends: the
// originals of what it names in a copy, and the place to which a link or a .. takes it out.
//
// No path is cleaned, since that would take .. the wrong way past a link.
func (l *Log) outside(path string, in Copy) (paths []string) {
	for range maxLinks {
		at, rest, isWithin := l.cutScratch(path)
		if !isWithin {
			return append(paths, path)
		}
		target := ""
		for rest != "" && target == "" && isWithin {
			var name string
			name, rest, _ = strings.Cut(rest, "/")
			at = filepath.Join(at, name)
			if _, _, isWithin = l.cutScratch(at); isWithin {
				target, _ = os.Readlink(at)
			}
		}
		if original, isCopied := l.original(at, in); isCopied {
			paths = append(paths, original)
		}
		switch {
		case !isWithin:
			path = at
		case target == "":
			return paths
		case filepath.IsAbs(target):
			path = target
		default:
			path = filepath.Dir(at) + "/" + target
		}
		if rest != "" {
			path += "/" + rest
		}
	}
	return paths
}

// cutScratch parts a path into the scratch folder and the rest.
func (l *Log) cutScratch(path string) (scratch, rest string, isWithin bool) {
	for _, scratch := range l.scratch {
		if rest, found := cutFolder(path, scratch); found {
			return scratch, rest, true
		}
	}
	return "", "", false
}

func (l *Log) original(path string, in Copy) (original string, isCopied bool) {
	_, root, hasRoot := l.cutScratch(in.Root)
	_, path, isWithin := l.cutScratch(path)
	rest, isCopied := cutFolder(path, root)
	return filepath.Join(in.Origin, rest), hasRoot && isWithin && isCopied
}

func cutFolder(path, folder string) (rest string, found bool) {
	if path == folder {
		return "", true
	}
	return strings.CutPrefix(path, folder+"/")
}
