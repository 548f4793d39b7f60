package library

import (
	"slices"
	"strings"
)

// Trait is a set of facts about a function, variable or type, besides its effect.
type Trait uint64

// traits lists the names that have each.
type traits map[Trait]string

// The traits.
const (
	// What a call gives may differ, with no promise broken:

	Zoned       Trait = 1 << iota // it may read the time zone
	Encoded                       // the bytes that an encoder writes are its own choice
	Mended                        // so is how it writes text that is not UTF-8
	Classified                    // a new edition of Unicode gives more runes a class and a case
	Unordered                     // it shows the order of a map
	Approximate                   // its last digits depend on the processor
	BySystem                      // it means something else under another GOOS
	ByProcessor                   // or under another GOARCH
	Located                       // it tells where the code and its callers lie
	ByIntSize                     // with a 32-bit int it may give other small numbers, or panic

	// Printing:

	Logs           // it only prints, or prepares to
	Console        // a writer whose output nobody reads
	PrintsToWriter // it is harmless where its first argument is such a writer
	Stopwatch      // it is harmless where its result is only printed
	Elapsed        // it makes one reading of the clock from another

	// The time zone:

	ZoneFree     // its result neither shows nor holds a zone
	ShowsOffset  // it gives the offset of a time's zone
	KeepsZone    // its result holds its argument's zone, but does not show it
	MakesLocal   // it is harmless where only ZoneFree methods get its result
	ZoneByLayout // it is harmless where its first argument is a layout with no zone
	LoadsZone    // it looks a name up in the machine's zone data
	Calendar     // it counts in the days of a zone, which are not all as long

	// State:

	Inert     // a type that behaves as a constant, whatever it changes inside
	Unwatched // a type that changes inside as it is used, and acts the same for it
	Stateful  // a type that stories build by calls, as they do the user's
	Value     // a type that a table builds by its constructors
	Stream    // a type whose methods use up or fill something
	Caches    // a method that changes its receiver in a way that no caller sees
	OnlyReads // a function with no source to read, which leaves its first argument as it is
	Fills     // it writes through an interface that it is given
	Once      // it calls its argument at most once
	Starts    // it runs its argument in a goroutine

	// HTTP:

	Respells     // it gives another spelling of a key
	Replies      // a type by which a handler answers
	HeadsMessage // a type that is the first field of each protobuf message
	HandsOn      // it calls the next handler
	Narrowed     // a type that is put in an interface only for its harmless methods
	Dials        // a type that calls the functions in its fields only to make a connection

	// Sizes:

	Allocates   // its last argument is a size
	Metered     // it may compute without end, unless the floor is there to stop it
	Appends     // it may write to the spare capacity of a slice
	Sorts       // it may reorder ties
	SortsStably // it does not
)

// Covers reports whether a name has one of the traits.
func (t Trait) Covers(path, name string) bool { return TraitsOf(path, name)&t != 0 }

// TraitsOf returns those of a name. A package whose source is not interpreted is taken to read
// the time zone, unless its entry says otherwise.
func TraitsOf(path, name string) (all Trait) {
	e := entryOf(path)
	for trait, names := range e.traits {
		if listed(names, name) {
			all |= trait
		}
	}
	if e.class != interpreted && all&ZoneFree == 0 {
		all |= Zoned
	}
	return all
}

// Names returns all that the table lists under a trait, each as path.name, in order.
func (t Trait) Names() (all []string) {
	for path, e := range table {
		for name := range strings.FieldsSeq(e.traits[t]) {
			all = append(all, path+"."+name)
		}
	}
	slices.Sort(all)
	return all
}
