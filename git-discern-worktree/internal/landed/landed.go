// Package landed forwards to the library's package of that name.
package landed

import "git-discern/lib/landed"

// The library documents these.
var (
	OwnCommits = landed.OwnCommits
	Missing    = landed.Missing
	HasStarted = landed.HasStarted
)
