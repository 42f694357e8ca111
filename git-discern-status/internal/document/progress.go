package document

import (
	"time"

	"git-discern/git-discern-status/internal/snapshot"
	"git-discern/lib/parent"
	"git-discern/lib/pullrequest"
)

type landedWork struct {
	By     string `json:"by"`
	Commit string `json:"commit"`
}

func landedWorkOf(c *snapshot.Checkout) *landedWork {
	switch {
	case !c.HasLanded():
		return nil
	case c.History.Copy != "":
		return &landedWork{"copy", c.History.Copy}
	}
	return &landedWork{"merge", c.TaskHead}
}

type parentTask struct {
	parent.Link
	Ahead  int `json:"ahead"`
	Behind int `json:"behind"`
}

// parentOf describes the parent that the task is still built on, or else the one that it was started from.
func parentOf(c *snapshot.Checkout) *parentTask {
	if len(c.Parents()) == 0 {
		return nil
	}
	link := c.Parents()[0]
	if live := c.LiveParent(); live != nil {
		link = *live
	}
	return &parentTask{link, c.History.Lineage.Ahead, c.History.Lineage.Behind}
}

type pullRequest struct {
	Number    int                 `json:"number"`
	URL       string              `json:"url,omitempty"`
	State     pullrequest.State   `json:"state,omitempty"`
	Draft     bool                `json:"draft,omitempty"`
	Review    pullrequest.Review  `json:"review,omitempty"`
	Checks    pullrequest.Checks  `json:"checks,omitempty"`
	Base      string              `json:"base,omitempty"`
	Commit    string              `json:"commit"`
	Current   bool                `json:"current"`
	CheckedAt time.Time           `json:"checked_at,omitzero"`
	Source    *pullrequest.Source `json:"source,omitempty"`
}

func pullRequestOf(c *snapshot.Checkout) *pullRequest {
	r := c.Records.PullRequest
	if r == nil {
		return nil
	}
	return &pullRequest{
		Number: r.Number, URL: r.URL, State: r.State, Draft: r.Draft, Review: r.Review, Checks: r.Checks, Base: r.Base,
		Commit: r.Commit, Current: c.CurrentPullRequest() != nil, CheckedAt: timestamp(r.CheckedAt), Source: r.Source,
	}
}

type devServer struct {
	Name      string    `json:"name"`
	Port      int       `json:"port,omitempty"`
	URL       string    `json:"url,omitempty"`
	StartedAt time.Time `json:"started_at"`
}

func devServersOf(c *snapshot.Checkout) (servers []devServer) {
	for _, server := range c.Records.Servers {
		servers = append(servers, devServer{server.Name, server.Port, server.URL, timestamp(server.StartedAt)})
	}
	return servers
}
