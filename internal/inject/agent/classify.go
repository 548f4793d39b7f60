package agent

import (
	"errors"
	"reflect"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// classifier holds a signature's sentinels and error types, in its order.
type classifier struct {
	sentinels []sentinel
	types     []errorType
}

type sentinel struct {
	name string
	err  error
	// comparable says that == on it cannot panic.
	comparable bool
}

type errorType struct {
	name string
	// target points to a variable of the type, for errors.As.
	target reflect.Value
}

func newClassifier(pkg Package, signature *value.Signature) classifier {
	var c classifier
	for _, symbol := range signature.Sentinels {
		if err := pkg.Sentinels[symbol.Name()]; err != nil {
			c.sentinels = append(c.sentinels, sentinel{symbol.Name(), err, reflect.ValueOf(err).Comparable()})
		}
	}
	for _, symbol := range signature.ErrorTypes {
		c.types = append(c.types, errorType{symbol.Name(), reflect.New(pkg.typeOf(symbol))})
	}
	return c
}

func (c *classifier) classify(err error) *value.ErrorClass {
	var class value.ErrorClass
	var exact []string
	for _, s := range c.sentinels {
		switch {
		case s.comparable && err == s.err: //nolint:errorlint // Identity is what is asked.
			exact = append(exact, s.name)
		case errors.Is(err, s.err):
			class.Is = append(class.Is, s.name)
		}
	}
	class.Is = append(exact, class.Is...)
	for _, t := range c.types {
		switch {
		case reflect.TypeOf(err) == t.target.Type().Elem():
			class.As = slices.Insert(class.As, 0, t.name)
		case errors.As(err, t.target.Interface()):
			class.As = append(class.As, t.name)
		}
	}
	return &class
}
