package forge

import (
	"context"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"git-discern/lib/pullrequest"
)

type github struct {
	repository Address
	tool       tool
}

// githubBatch keeps a query well within the ten seconds that GitHub allows it.
const githubBatch = 25

const githubFields = `id number url title state isDraft reviewDecision headRefOid baseRefName
 headRepository{nameWithOwner} commits(last:1){nodes{commit{statusCheckRollup{state}}}}`

var (
	githubStates = map[string]pullrequest.State{
		"OPEN": pullrequest.Open, "MERGED": pullrequest.Merged, "CLOSED": pullrequest.Closed,
	}
	githubReviews = map[string]pullrequest.Review{
		"APPROVED":          pullrequest.Approved,
		"CHANGES_REQUESTED": pullrequest.ChangesRequested,
		"REVIEW_REQUIRED":   pullrequest.ReviewRequired,
	}
	githubChecks = map[string]pullrequest.Checks{
		"SUCCESS": pullrequest.ChecksPassed,
		"FAILURE": pullrequest.ChecksFailed, "ERROR": pullrequest.ChecksFailed,
		"PENDING": pullrequest.ChecksRunning, "EXPECTED": pullrequest.ChecksRunning,
	}
)

func (g github) Find(ctx context.Context, questions ...Question) (Answers, error) {
	return findInBatches(questions, githubBatch, func(batch []Question, answers Answers) error {
		query, variables := g.query(batch, len(questions) == 1)
		reply, err := g.tool.graphql(ctx, query, variables)
		if !reply.Get("data.repository").IsObject() {
			if err == nil {
				return g.tool.fail(Failed, "%s does not show the repository %s", g.tool.host, g.repository.Path)
			}
			return err
		}
		if unanswered := readGitHubAnswers(reply, batch, answers); unanswered > 0 {
			return g.tool.fail(Partial, "%s answered only in part: %s", g.tool.host, complaint(reply.Raw))
		}
		return nil
	})
}

func (g github) variables() map[string]string {
	owner, name, _ := strings.Cut(g.repository.Path, "/")
	return map[string]string{"owner": owner, "name": name}
}

// query has an alias for each question. Forks share branch names, so a branch may have many pull requests.
func (g github) query(questions []Question, withBody bool) (string, map[string]string) {
	variables := g.variables()
	var parameters, lines strings.Builder
	for i, question := range questions {
		alias := "q" + strconv.Itoa(i)
		if question.Number != 0 {
			fmt.Fprintf(&lines, " %s:pullRequest(number:%d){...P}\n", alias, question.Number)
			continue
		}
		variables[alias] = question.Branch
		fmt.Fprintf(&parameters, ",$%s:String!", alias)
		fmt.Fprintf(&lines, " %[1]s:pullRequests(headRefName:$%[1]s,first:10,"+
			"orderBy:{field:CREATED_AT,direction:DESC}){nodes{...P}}\n", alias)
	}
	fields := githubFields
	if withBody {
		fields += " body"
	}
	const outline = "query($owner:String!,$name:String!%s){repository(owner:$owner,name:$name){\n" +
		"%s}}\nfragment P on PullRequest{%s}"
	return fmt.Sprintf(outline, &parameters, &lines, fields), variables
}

// readGitHubAnswers takes no answer with an error anywhere in it, since a null there would read as "no checks".
func readGitHubAnswers(reply gjson.Result, questions []Question, answers Answers) (unanswered int) {
	spoiled := map[string]bool{}
	for _, alias := range reply.Get("errors.#.path.1").Array() {
		spoiled[alias.Str] = true
	}
	repository := reply.Get("data.repository")
	for i, question := range questions {
		alias := "q" + strconv.Itoa(i)
		answer := repository.Get(alias)
		if spoiled[alias] || !answer.IsObject() {
			unanswered++
			continue
		}
		nodes := []gjson.Result{answer}
		if question.Number == 0 {
			nodes = answer.Get("nodes").Array()
		}
		answers[question] = nil
		for _, node := range nodes {
			answers[question] = append(answers[question], readGitHubNode(node))
		}
	}
	return unanswered
}

func readGitHubNode(node gjson.Result) PullRequest {
	return PullRequest{
		Number:     int(node.Get("number").Int()),
		URL:        node.Get("url").Str,
		Title:      node.Get("title").Str,
		Body:       node.Get("body").Str,
		State:      githubStates[node.Get("state").Str],
		Draft:      node.Get("isDraft").Bool(),
		Review:     githubReviews[node.Get("reviewDecision").Str],
		Checks:     githubChecks[node.Get("commits.nodes.0.commit.statusCheckRollup.state").Str],
		Commit:     node.Get("headRefOid").Str,
		Base:       node.Get("baseRefName").Str,
		Repository: node.Get("headRepository.nameWithOwner").Str,
		nodeID:     node.Get("id").Str,
	}
}

// githubPull is the body of a REST call that opens or edits a pull request.
type githubPull struct {
	Title    string `json:"title,omitempty"`
	Body     string `json:"body,omitempty"`
	Base     string `json:"base,omitempty"`
	Head     string `json:"head,omitempty"`
	HeadRepo string `json:"head_repo,omitempty"`
	Draft    bool   `json:"draft,omitempty"`
}

func (g github) pulls() string { return "repos/" + g.repository.Path + "/pulls" }

func (g github) head(proposal Proposal) string {
	if proposal.From.Same(g.repository) {
		return proposal.Branch
	}
	owner, _, _ := strings.Cut(proposal.From.Path, "/")
	return owner + ":" + proposal.Branch
}

func (g github) Open(ctx context.Context, proposal Proposal) (PullRequest, error) {
	pull := githubPull{
		Title: proposal.Title, Body: proposal.Body, Base: proposal.Base, Head: g.head(proposal), Draft: proposal.Draft,
	}
	if owner, name, _ := strings.Cut(proposal.From.Path, "/"); !proposal.From.Same(g.repository) &&
		strings.HasPrefix(g.repository.Path, owner+"/") {
		// The owner alone does not tell a fork within one organisation.
		pull.HeadRepo = name
	}
	reply, err := g.tool.api(ctx, "POST", g.pulls(), pull)
	return PullRequest{
		Number: int(reply.Get("number").Int()), URL: reply.Get("html_url").Str, nodeID: reply.Get("node_id").Str,
		State: pullrequest.Open, Draft: proposal.Draft, Base: proposal.Base,
	}, err
}

func (g github) Edit(ctx context.Context, pr PullRequest, edit Edit) error {
	if pull := (githubPull{Title: edit.Title, Body: edit.Body, Base: edit.Base}); pull != (githubPull{}) {
		if _, err := g.tool.api(ctx, "PATCH", g.pulls()+"/"+strconv.Itoa(pr.Number), pull); err != nil {
			return err
		}
	}
	if edit.Draft == nil {
		return nil
	}
	mutation := "markPullRequestReadyForReview"
	if *edit.Draft {
		mutation = "convertPullRequestToDraft"
	}
	query := "mutation($id:ID!){" + mutation + "(input:{pullRequestId:$id}){clientMutationId}}"
	_, err := g.tool.graphql(ctx, query, map[string]string{"id": pr.nodeID})
	return err
}

// AutoMerge leaves it to gh to choose between the merge queue, auto-merge and a merge at once.
// Without a terminal gh needs to be given a method, which a queue then ignores.
func (g github) AutoMerge(ctx context.Context, pr PullRequest) error {
	const query = "query($owner:String!,$name:String!){repository(owner:$owner,name:$name){viewerDefaultMergeMethod}}"
	reply, err := g.tool.graphql(ctx, query, g.variables())
	if err != nil {
		return err
	}
	method := "--merge"
	switch reply.Get("data.repository.viewerDefaultMergeMethod").Str {
	case "SQUASH":
		method = "--squash"
	case "REBASE":
		method = "--rebase"
	}
	_, err = g.tool.run(ctx, nil, "pr", "merge", strconv.Itoa(pr.Number), "--auto", method,
		"--match-head-commit", pr.Commit, "--repo", g.repository.Host+"/"+g.repository.Path)
	return err
}

func (g github) ProposalURL(proposal Proposal) string {
	path := g.repository.Path + "/compare/" + proposal.Base + "..." + g.head(proposal)
	return (&url.URL{Scheme: "https", Host: g.repository.Host, Path: path, RawQuery: "expand=1"}).String()
}
