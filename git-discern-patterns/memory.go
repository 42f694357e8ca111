package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// collectGarbageLate waits until memory gets tight. Most of what is parsed
// stays in use, so collecting earlier would cost time and free little.
func collectGarbageLate() {
	debug.SetGCPercent(-1)
	fitMemoryLimit(struct{}{})
}

// fitMemoryLimit runs again after each collection. A limit that did not grow with the
// memory in use would have a long logbook spend all its time on collecting.
func fitMemoryLimit(struct{}) {
	const leastLimit, headroom = 350 << 20, 1.5
	inUse := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(inUse)
	debug.SetMemoryLimit(max(leastLimit, int64(headroom*float64(inUse[0].Value.Uint64()))))
	// Nothing refers to this object, so the next collection sets off its cleanup.
	runtime.AddCleanup(new([64]byte), fitMemoryLimit, struct{}{})
}
