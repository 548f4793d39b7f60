package library

// Key says what the constant is for by which a call looks something up.
type Key uint8

// The kinds of key.
const (
	Variable         Key = iota + 1 // of the environment
	OptionalVariable                // one that may be unset
	Option                          // of the program, after the getter that looks it up
	OptionValue                     // a text that such a getter's result is compared with, after that getter
	Flag                            // of a command
	Query                           // the parts of a message that is received
	Header
	Cookie
	PathValue
	Credentials
	SentHeader
	Route
	Form       // a field of a posted form
	RouteValue // a PathValue that chi keeps in the context
	Repeated   // a key of another kind, all of whose values are looked at
	Part       // a field or method of a request or its framework that the code uses
	Changed    // one that it assigns to
	Statement  // something that SQL statements ask of their driver
	Path       // of a file
	Folder     // the path of one
	Pattern    // of the names in a listing
	Body       // a text that the code can decode
	Served     // a function with its route
	Classifier // the function, as path.Name, that gives the code of an error which the code makes
	// Document is no constant, but the value that a call decodes JSON into. Tagged is a struct whose
	// tags name keys, and Bound either of those.
	Document
	Tagged
	Bound
	// Carried and SentCarried are the key of a value in a context, which may have any type.
	Carried
	SentCarried
)

// Lookup says that a call uses one of its arguments as a key.
type Lookup struct {
	Key Key
	Arg int
	// Implied is the key itself, where the call stands for one and takes none.
	Implied string
	// All says that the call tells a blank value from none, or gives every value of the key.
	All bool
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
