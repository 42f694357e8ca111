package forge

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"git-discern/lib/pullrequest"
)

type gitlab struct {
	repository Address
	tool       tool
}

// gitlabBatch leaves room on a page of 100 for branches that have had several merge requests.
const gitlabBatch = 50

const (
	gitlabFields = `iid webUrl title state draft sourceBranch targetBranch sourceProject{fullPath}
 diffRefs{headSha} headPipeline{status}`
	// gitlabReviewFields are unknown to old servers.
	gitlabReviewFields = ` approved approvedBy(first:1){nodes{id}} detailedMergeStatus`
)

var (
	// A merge request is "locked" for the moment in which it is being merged.
	gitlabStates = map[string]pullrequest.State{
		"opened": pullrequest.Open, "locked": pullrequest.Open,
		"merged": pullrequest.Merged, "closed": pullrequest.Closed,
	}
	draftPrefix = regexp.MustCompile(`(?i)^(\[draft\]|\(draft\)|draft:)\s*`)
)

type gitlabVariables struct {
	Path     string   `json:"path"`
	Branches []string `json:"branches,omitempty"`
	Numbers  []string `json:"numbers,omitempty"`
}

func (g gitlab) Find(ctx context.Context, questions ...Question) (Answers, error) {
	fields, reviewFields := gitlabFields, gitlabReviewFields
	if len(questions) == 1 {
		fields += " description"
	}
	return findInBatches(questions, gitlabBatch, func(batch []Question, answers Answers) error {
		reply, err := g.ask(ctx, batch, fields+reviewFields)
		if reply.Get("errors.0.extensions.code").Str == "undefinedField" && reviewFields != "" {
			reviewFields = ""
			reply, err = g.ask(ctx, batch, fields)
		}
		switch {
		case reply.Get("data.project").IsObject():
		case err != nil:
			return err
		default:
			// GitLab answers so, without an error, for a project that the user may not see.
			return g.tool.fail(LoggedOut, "%s does not show %s to glab's login", g.tool.host, g.repository.Path)
		}
		if unanswered := readGitLabAnswers(reply, batch, answers); unanswered > 0 {
			said := cmp.Or(complaint(reply.Raw), "it listed only some of the merge requests")
			return g.tool.fail(Partial, "%s answered only in part: %s", g.tool.host, said)
		}
		return nil
	})
}

// ask leaves out a list for which there is no question, since an empty filter would match everything.
func (g gitlab) ask(ctx context.Context, questions []Question, fields string) (gjson.Result, error) {
	variables := gitlabVariables{Path: g.repository.Path}
	for _, question := range questions {
		if question.Number != 0 {
			variables.Numbers = append(variables.Numbers, strconv.Itoa(question.Number))
		} else {
			variables.Branches = append(variables.Branches, question.Branch)
		}
	}
	const page = ",first:100,sort:CREATED_DESC){pageInfo{hasNextPage} nodes{...M}}\n"
	var parameters, lists string
	if len(variables.Branches) > 0 {
		parameters += ",$branches:[String!]"
		lists += " byBranch:mergeRequests(sourceBranches:$branches" + page
	}
	if len(variables.Numbers) > 0 {
		parameters += ",$numbers:[String!]"
		lists += " byNumber:mergeRequests(iids:$numbers" + page
	}
	const outline = "query($path:ID!%s){project(fullPath:$path){\n%s}}\nfragment M on MergeRequest{%s}"
	return g.tool.graphql(ctx, fmt.Sprintf(outline, parameters, lists, fields), variables)
}

func readGitLabAnswers(reply gjson.Result, questions []Question, answers Answers) (unanswered int) {
	for _, question := range questions {
		alias, field, wanted := "byBranch", "sourceBranch", question.Branch
		if question.Number != 0 {
			alias, field, wanted = "byNumber", "iid", strconv.Itoa(question.Number)
		}
		list := reply.Get("data.project." + alias)
		var found []PullRequest
		spoiled := !list.IsObject()
		for i, node := range list.Get("nodes").Array() {
			// A node that is null could have been anyone's.
			if !node.IsObject() || node.Get(field).Str == wanted {
				found = append(found, readGitLabNode(node))
				spoiled = spoiled || !node.IsObject() || hasErrorAt(reply, alias, i)
			}
		}
		if spoiled || found == nil && list.Get("pageInfo.hasNextPage").Bool() {
			unanswered++
			continue
		}
		answers[question] = found
	}
	return unanswered
}

// hasErrorAt looks for a path such as project, byBranch, nodes, 3, headPipeline.
func hasErrorAt(reply gjson.Result, alias string, node int) bool {
	for _, path := range reply.Get("errors.#.path").Array() {
		if path.Get("1").Str == alias && path.Get("3").Raw == strconv.Itoa(node) {
			return true
		}
	}
	return false
}

func readGitLabNode(node gjson.Result) PullRequest {
	return PullRequest{
		Number:     int(node.Get("iid").Int()),
		URL:        node.Get("webUrl").Str,
		Title:      draftPrefix.ReplaceAllString(node.Get("title").Str, ""),
		Body:       node.Get("description").Str,
		State:      gitlabStates[node.Get("state").Str],
		Draft:      node.Get("draft").Bool(),
		Review:     gitlabReview(node),
		Checks:     gitlabChecks(node.Get("headPipeline.status").Str),
		Commit:     node.Get("diffRefs.headSha").Str,
		Base:       node.Get("targetBranch").Str,
		Repository: node.Get("sourceProject.fullPath").Str,
	}
}

// gitlabReview asks who approved, because "approved" is also true where no approval is needed.
func gitlabReview(node gjson.Result) pullrequest.Review {
	switch status := node.Get("detailedMergeStatus").Str; {
	case status == "REQUESTED_CHANGES":
		return pullrequest.ChangesRequested
	case status == "NOT_APPROVED":
		return pullrequest.ReviewRequired
	case node.Get("approved").Bool() && node.Get("approvedBy.nodes.0").Exists():
		return pullrequest.Approved
	}
	return ""
}

func gitlabChecks(status string) pullrequest.Checks {
	switch status {
	case "", "SKIPPED":
		return ""
	case "SUCCESS":
		return pullrequest.ChecksPassed
	case "FAILED", "CANCELED", "CANCELING":
		return pullrequest.ChecksFailed
	}
	return pullrequest.ChecksRunning
}

// gitlabRequest is the body of a REST call that opens or edits a merge request.
// GraphQL cannot open one from a fork.
type gitlabRequest struct {
	Title           string `json:"title,omitempty"`
	Description     string `json:"description,omitempty"`
	SourceBranch    string `json:"source_branch,omitempty"`
	TargetBranch    string `json:"target_branch,omitempty"`
	TargetProjectID int64  `json:"target_project_id,omitempty"`
}

func projectEndpoint(project Address) string { return "projects/" + url.PathEscape(project.Path) }

func mergeRequests(project Address) string { return projectEndpoint(project) + "/merge_requests" }

// gitlabTitle is how GitLab is told of a draft.
func gitlabTitle(title string, draft bool) string {
	if draft && !draftPrefix.MatchString(title) {
		return "Draft: " + title
	}
	return title
}

func (g gitlab) Open(ctx context.Context, proposal Proposal) (PullRequest, error) {
	request := gitlabRequest{
		Title: gitlabTitle(proposal.Title, proposal.Draft), Description: proposal.Body,
		SourceBranch: proposal.Branch, TargetBranch: proposal.Base,
	}
	if !proposal.From.Same(g.repository) {
		target, err := g.tool.get(ctx, projectEndpoint(g.repository))
		if err != nil {
			return PullRequest{}, err
		}
		request.TargetProjectID = target.Get("id").Int()
	}
	reply, err := g.tool.api(ctx, "POST", mergeRequests(proposal.From), request)
	return PullRequest{
		Number: int(reply.Get("iid").Int()), URL: reply.Get("web_url").Str,
		State: pullrequest.Open, Draft: reply.Get("draft").Bool(), Base: proposal.Base,
	}, err
}

func (g gitlab) Edit(ctx context.Context, pr PullRequest, edit Edit) error {
	request := gitlabRequest{Description: edit.Body, TargetBranch: edit.Base}
	if edit.Title != "" || edit.Draft != nil {
		request.Title = gitlabTitle(cmp.Or(edit.Title, pr.Title), *cmp.Or(edit.Draft, &pr.Draft))
	}
	_, err := g.tool.api(ctx, "PUT", mergeRequests(g.repository)+"/"+strconv.Itoa(pr.Number), request)
	return err
}

// AutoMerge asks whether there is a merge train, because the plain merge call can bypass one.
func (g gitlab) AutoMerge(ctx context.Context, pr PullRequest) error {
	project, err := g.tool.get(ctx, projectEndpoint(g.repository))
	if err != nil {
		return err
	}
	request := struct {
		SHA       string `json:"sha"`
		AutoMerge bool   `json:"auto_merge"`
		// These are what each of the two calls named that before GitLab 17.11.
		MergeWhenPipelineSucceeds bool `json:"merge_when_pipeline_succeeds"`
		WhenPipelineSucceeds      bool `json:"when_pipeline_succeeds"`
	}{pr.Commit, true, true, true}
	method, endpoint := "PUT", fmt.Sprintf("%s/%d/merge", mergeRequests(g.repository), pr.Number)
	if project.Get("merge_trains_enabled").Bool() {
		method = "POST"
		endpoint = fmt.Sprintf("%s/merge_trains/merge_requests/%d", projectEndpoint(g.repository), pr.Number)
	}
	_, err = g.tool.api(ctx, method, endpoint, request)
	return err
}

func (g gitlab) ProposalURL(proposal Proposal) string {
	query := url.Values{
		"merge_request[source_branch]": {proposal.Branch}, "merge_request[target_branch]": {proposal.Base},
	}
	host := strings.TrimSuffix(g.repository.Host+":"+g.repository.Port, ":")
	path := proposal.From.Path + "/-/merge_requests/new"
	return (&url.URL{Scheme: "https", Host: host, Path: path, RawQuery: query.Encode()}).String()
}
