// Package pump has control limits in two numbers, to show paths and its map:
//
//	fencepost paths --strategy vxv --distance 0.6 --html pump.html
package pump

// Mode returns what a pump does at a flow in litres a second and a pressure in bar.
func Mode(flow, pressure float64) string {
	switch {
	case flow < 2 || pressure < 1:
		return "idle"
	case flow+pressure > 14:
		return "trip"
	case 2*pressure <= flow+7:
		return "run"
	}
	return "throttle"
}
