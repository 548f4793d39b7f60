package suite

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/fencepost-go/fencepost/internal/source/goenv"
)

// The flags of go test, by what becomes of them. A final = marks one that takes a
// value. Any other flag is the tests' own.
var (
	buildFlags = strings.Fields(`a asan asmflags= buildmode= buildvcs compiler= gccgoflags= gcflags= installsuffix=
		ldflags= linkshared mod= modcacherw modfile= msan p= pgo= pkgdir= race tags= toolexec= trimpath`)
	binaryFlags = strings.Fields(`count= cpu= fullpath parallel= run= short shuffle= skip= timeout= v`)
	// idleFlags change only what go test reports.
	idleFlags = strings.Fields(`artifacts benchmem benchtime= blockprofile= blockprofilerate= cover covermode= coverpkg=
		coverprofile= cpuprofile= failfast fuzzminimizetime= fuzztime= json memprofile= memprofilerate= mutexprofile=
		mutexprofilefraction= outputdir= trace= vet= work x`)
	refusedFlags = strings.Fields(`bench= c C= exec= fuzz= list= n o= overlay=`)
	// uncachedFlags build from files that nothing watches, or are how go test is told to run afresh.
	uncachedFlags = strings.Fields(`compiler count linkshared modfile pgo pkgdir toolexec`)
)

// testFlags are the user's flags, sorted out.
type testFlags struct {
	// build are for the go command, and binary for every run of the tests.
	build, binary []string
	run, skip     string
	tags          string
	// timeout is for an unmutated run of all the tests. 0 is no limit.
	timeout time.Duration
	// uncached says that one of uncachedFlags is there.
	uncached bool
}

// Tags checks some flags of go test, and adds their build tags to others.
func Tags(tags string, testFlags []string) (string, error) {
	flags, err := parseFlags(tags, testFlags, func(string) {})
	return flags.tags, err
}

// BuildFlags returns those of some flags, which [Tags] has accepted, that bear on the build.
func BuildFlags(tags string, testFlags []string) []string {
	flags, _ := parseFlags(tags, testFlags, func(string) {})
	return flags.build
}

// inherited returns the flags in GOFLAGS that go test would hand to the tests.
func inherited(env *goenv.Env) (args []string) {
	for _, flag := range env.Flags() {
		if slices.Contains(binaryFlags, flag.Name) || slices.Contains(binaryFlags, flag.Name+"=") {
			args = append(args, "-"+flag.Name+"="+flag.Value)
		}
	}
	return args
}

func parseFlags(tags string, args []string, warn func(string)) (testFlags, error) {
	flags := testFlags{timeout: 10 * time.Minute}
	var own []string
	for len(args) > 0 {
		arg := args[0]
		args = args[1:]
		name, value, hasValue := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		name = strings.TrimPrefix(name, "test.")
		in := func(list []string) bool { return slices.Contains(list, name) || slices.Contains(list, name+"=") }
		known := slices.Concat(buildFlags, binaryFlags, idleFlags, refusedFlags)
		switch {
		case arg == "-args" || arg == "--args":
			own, args = append(own, args...), nil
			continue
		case !strings.HasPrefix(arg, "-") && len(own) == 0:
			return flags, fmt.Errorf("%s is not a test flag: name packages before the --", arg)
		case !strings.HasPrefix(arg, "-") || !in(known):
			own = append(own, arg)
			continue
		case hasValue:
		case !slices.Contains(known, name+"="):
			value = "true"
		case len(args) == 0:
			return flags, fmt.Errorf("the test flag %s needs a value", arg)
		default:
			value, args = args[0], args[1:]
		}
		flags.uncached = flags.uncached || in(uncachedFlags)
		switch {
		case in(refusedFlags):
			return flags, fmt.Errorf("the test flag -%s cannot be used here: fencepost builds and runs the tests itself", name)
		case in(idleFlags):
			warn(fmt.Sprintf("the test flag -%s has no effect here", name))
		case name == "tags":
			tags += "," + value
		case in(buildFlags):
			flags.build = append(flags.build, "-"+name+"="+value)
		default:
			if err := flags.setForBinary(name, value); err != nil {
				return flags, fmt.Errorf("the test flag -%s: %w", name, err)
			}
		}
	}
	if flags.tags = strings.Join(strings.Fields(strings.ReplaceAll(tags, ",", " ")), ","); flags.tags != "" {
		flags.build = append(flags.build, "-tags="+flags.tags)
	}
	flags.binary = append(flags.binary, own...)
	return flags, nil
}

func (f *testFlags) setForBinary(name, value string) (err error) {
	switch {
	case name == "run":
		f.run = value
	case name == "skip":
		f.skip = value
	case name == "timeout":
		f.timeout, err = time.ParseDuration(value)
	case name == "shuffle" && value == "on":
		// Runs can be compared only if they have one order.
		f.binary = append(f.binary, "-test.shuffle=1")
	default:
		f.binary = append(f.binary, "-test."+name+"="+value)
	}
	return err
}

// selecting returns the flags that narrow the user's choice to some tests, or to
// all if only is nil, and that leave others out.
func (f *testFlags) selecting(only, others, aside []string) []string {
	run, skip := f.run, f.skip
	switch {
	case only == nil:
	case strings.Contains(run, "/"):
		// The user's pattern chooses subtests as well, so it has to stay.
		aside = slices.Concat(aside, others)
	default:
		run = exactly(only)
	}
	if len(aside) > 0 {
		skip = strings.TrimSuffix(exactly(aside)+"|"+skip, "|")
	}
	return []string{"-test.run=" + run, "-test.skip=" + skip}
}

// exactly needs no quoting, since the names are identifiers.
func exactly(names []string) string { return "^(" + strings.Join(names, "|") + ")$" }
