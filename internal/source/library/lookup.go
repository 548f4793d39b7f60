package library

// Key says what the constant is for by which a call looks something up.
type Key uint8

// The kinds of key.
const (
	Variable         Key = iota + 1 // of the environment
	OptionalVariable                // one that may be unset
	Flag                            // of a command
	Query                           // the parts of a message that is received
	Header
	Cookie
	PathValue
	Credentials
	SentHeader
	Route
	// Document is no constant, but the value that a call decodes JSON into.
	Document
)

// Lookup says that a call uses one of its arguments as a key.
type Lookup struct {
	Key Key
	Arg int
	// Implied is the key itself, where the call stands for one and takes none.
	Implied string
}

// lookups gives a Lookup to a list of names.
type lookups struct {
	names string
	Lookup
}

// LookupOf returns what a function looks up, or the index of a map type, if it is a key.
func LookupOf(path, name string) (Lookup, bool) {
	for _, l := range entryOf(path).lookups {
		if listed(l.names, name) {
			return l.Lookup, true
		}
	}
	return Lookup{}, false
}
