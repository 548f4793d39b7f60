// Package model is the environment, for the interpreter.
package model

import "github.com/fencepost-go/fencepost/internal/source/facility/machine"

// State holds the variables that the test has set or unset. Any other is the machine's own.
type State struct{ variables map[string]variable }

type variable struct {
	content string
	isSet   bool
}

// Setenv is testing.T.Setenv.
func (s *State) Setenv(_ *struct{}, name, content string) {
	if s.variables == nil {
		s.variables = map[string]variable{}
	}
	s.variables[name] = variable{content, true}
}

// Unsetenv is os.Unsetenv.
func (s *State) Unsetenv(name string) error {
	s.find(name)
	s.variables[name] = variable{}
	return nil
}

// Getenv is os.Getenv.
func (s *State) Getenv(name string) string { return s.find(name).content }

// LookupEnv is os.LookupEnv.
func (s *State) LookupEnv(name string) (string, bool) {
	v := s.find(name)
	return v.content, v.isSet
}

func (s *State) find(name string) variable {
	if !machine.IsConstant(name) {
		machine.Refuse()
	}
	v, known := s.variables[name]
	if !known {
		machine.Refuse()
	}
	return v
}
