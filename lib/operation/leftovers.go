package operation

import (
	"strings"
	"sync"

	"git-discern/lib/lock"
	"git-discern/lib/project"
	"git-discern/lib/shell"
)

// EndJobs ends the jobs whose processes still hold their output, and names
// them. A recorded process group alone could by now be a stranger's.
func EndJobs(jobs []Job) (ended []string) {
	var ending sync.WaitGroup
	for _, job := range jobs {
		if job.ProcessGroup > 1 && lock.Held(job.OutputPath) {
			ended = append(ended, job.Label)
			ending.Go(func() { shell.EndGroup(job.ProcessGroup) })
		}
	}
	ending.Wait()
	return ended
}

// EndLeftovers ends what a checkout's last run left running if it was killed, and tells of it.
func EndLeftovers(p *project.Project, checkout project.Checkout, tell func(string)) {
	if last := Latest(p, checkout); last != nil && last.State == Interrupted {
		if ended := EndJobs(last.Jobs); len(ended) > 0 {
			tell("ended what an interrupted run left running: " + strings.Join(ended, ", "))
		}
	}
}
