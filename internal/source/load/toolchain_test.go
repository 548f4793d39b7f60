package load

import "testing"

func TestCompareToolchains(t *testing.T) {
	for found, refused := range map[string]bool{
		"go1.25.3": false, "go1.26.0": false, "go1.26.9": false,
		"go1.27rc1": true, "go1.27.0 X:jsonv2": true, "go1.100.0": true,
	} {
		if err := compareToolchains(found, "go1.26.2"); (err != nil) != refused {
			t.Errorf("%s gave %v", found, err)
		}
	}
}
