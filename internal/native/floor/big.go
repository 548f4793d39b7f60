package floor

import (
	"os"
	"path/filepath"
	"regexp"
)

// inBig is added to math/big. One call there can outlast any search, so each method whose result
// may be far longer than its operands first tells what it will cost, in products of two words.
const inBig = `package big

import "syscall"

func fencepostComputes(bits, otherBits float64) {
	if syscall.` + Computes + ` != nil {
		syscall.` + Computes + `((1 + bits/64) * (1 + otherBits/64))
	}
}

func (z *Int) Mul(x, y *Int) *Int {
	fencepostComputes(float64(x.BitLen()), float64(y.BitLen()))
	return z.fencepostMul(x, y)
}

func (z *Int) Exp(x, y, m *Int) *Int {
	if m != nil && m.Sign() != 0 {
		fencepostComputes(float64(m.BitLen())*float64(y.BitLen()), float64(m.BitLen()))
	} else if x.BitLen() > 1 && y.Sign() > 0 {
		bits := float64(x.BitLen()) * (1 << 63)
		if y.IsInt64() {
			bits = float64(x.BitLen()) * float64(y.Int64())
		}
		fencepostComputes(bits, bits)
	}
	return z.fencepostExp(x, y, m)
}

func (z *Int) Lsh(x *Int, n uint) *Int {
	fencepostComputes(float64(n), float64(n))
	return z.fencepostLsh(x, n)
}

func (z *Int) SetBit(x *Int, i int, b uint) *Int {
	if i > 0 {
		fencepostComputes(float64(i), float64(i))
	}
	return z.fencepostSetBit(x, i, b)
}
`

// metered matches the declarations of the methods that inBig has.
var metered = regexp.MustCompile(`(?m)^(func \(\w+ \*Int\) )(Mul|Exp|Lsh|SetBit)\(`)

// meterBig adds inBig, and renames the methods that it stands before.
func (t Target) meterBig(files map[string][]byte) error {
	dir := filepath.Join("src", "math", "big")
	path := filepath.Join(dir, "int.go")
	source, err := os.ReadFile(filepath.Join(t.Root, path))
	if err != nil {
		return err
	}
	if len(metered.FindAll(source, -1)) != len(metered.FindAllString(inBig, -1)) {
		return t.unknown(path)
	}
	files[path], files[filepath.Join(dir, addedFile)] = metered.ReplaceAll(source, []byte("${1}fencepost$2(")), []byte(inBig)
	return nil
}
