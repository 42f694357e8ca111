package stats

import "git-discern/git-discern-patterns/internal/logtest"

// These short names keep the logbooks in the test tables readable.

type lines = logtest.Lines

const dirty, person = logtest.Dirty, logtest.Person

var (
	join       = logtest.Join
	ran        = logtest.Ran
	green      = logtest.Green
	red        = logtest.Red
	start      = logtest.Start
	land       = logtest.Land
	by         = logtest.By
	on         = logtest.On
	sized      = logtest.Sized
	validated  = logtest.Validated
	measured   = logtest.Measured
	checkpoint = logtest.Checkpoint
	readings   = logtest.Readings
	wantJSON   = logtest.WantJSON
)
