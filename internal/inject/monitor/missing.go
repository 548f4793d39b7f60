package monitor

import "slices"

// maxMissing bounds the names that are kept of one run.
const maxMissing = 8

var missing []string

// Miss notes that the run has looked for something by a name and found nothing, or has listed a place,
// whose name then ends in a slash.
func Miss(name string) {
	if meter.on && len(missing) < maxMissing && !slices.Contains(missing, name) {
		missing = append(missing, name)
	}
}
