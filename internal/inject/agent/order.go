package agent

import "github.com/fencepost-go/fencepost/internal/inject/monitor"

// OrderMaps implements fuzz.Orderer.
func (*subject) OrderMaps(direction int) bool { return monitor.OrderMaps(direction) }

// OrderMaps implements fuzz.Orderer.
func (*plainRun) OrderMaps(direction int) bool { return monitor.OrderMaps(direction) }
