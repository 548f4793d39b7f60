package unit

import (
	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/testfile"
)

// Stored is a test as it was read back.
type Stored struct {
	// Labels has one for each row in the file. Rows has as many, unless Err says why it has none.
	Labels []testfile.Label
	Rows   []StoredRow
	Err    error
	// ChecksRead says that the rows have what they expect. Otherwise only running the test tells.
	ChecksRead bool
	// Review is set where they were read only so far as to say what they look at. It is given a row's case.
	Review func(place int, c *Case) Review
	// NeedsMessage is set with it, and reports whether only the message of a panic tells a case from a rival.
	NeedsMessage func(c *Case, rival *value.Outcome) bool
}

// StoredRow is an input in a stored test, or says why it cannot be read.
type StoredRow struct {
	Args []value.Value
	Err  error
	// Expectation is set where the test's checks were read.
	Expectation
}

// Review is how the checks of a stored story compare with those that its case calls for.
type Review struct {
	// Caught are the catches that those checks would notice.
	Caught []fuzz.Catch
	// Lacks says that one is missing which every story has, and Oversteps that one might fail elsewhere.
	Lacks, Oversteps bool
	// OmitsMessage says that it expects a panic but not its message, as older stories do.
	OmitsMessage bool
}

// Expectation is what a row asserts.
type Expectation interface {
	// Holds reports whether the row would pass, given the outcome of its call.
	Holds(*value.Outcome) bool
	// Expected says what would, for people.
	Expected() string
	// ChecksText reports whether it has the message of an error.
	ChecksText() bool
}

// Failure is what the output of a failed row shows.
type Failure struct {
	// Want and Got are empty unless it names both.
	Want, Got string
	// IsAdded says that the check must be one that the user added.
	IsAdded bool
}
