package shadow

import "example.com/old/variant"

// row: 0
func Got(int) variant.Error {
	if variant.One {
		return nil
	}
	return errors{}
}
