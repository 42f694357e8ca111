package verb

import (
	"slices"
	"sync"
	"sync/atomic"
)

// Together runs functions at once and waits for them. Use it in place of a go
// statement: it hands a panic to the caller, so that a crash is still reported.
func Together(functions ...func()) {
	var running sync.WaitGroup
	panics := make(chan caught, len(functions))
	for _, function := range functions {
		running.Go(func() {
			defer func() {
				if value := recover(); value != nil {
					panics <- catch(value)
				}
			}()
			function()
		})
	}
	running.Wait()
	if len(panics) > 0 {
		panic(<-panics)
	}
}

// Each calls do for 0 to n-1, with at most that many workers at once.
func Each(n, workers int, do func(i int)) {
	var taken atomic.Int64
	work := func() {
		for i := int(taken.Add(1)); i <= n; i = int(taken.Add(1)) {
			do(i - 1)
		}
	}
	Together(slices.Repeat([]func(){work}, workers)...)
}
