package scenarios

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

func (s *standIn) answerAsGitHub(route string, body gjson.Result) any {
	var pull *standInPull
	switch number, edits := strings.CutPrefix(route, "PATCH /repos/acme/shop/pulls/"); {
	case route == "POST /graphql":
		return s.githubGraphQL(body.Get("query").Str, body.Get("variables"))
	case route == "POST /repos/acme/shop/pulls":
		pull = s.add(standInPull{Repository: "acme/shop", Branch: body.Get("head").Str, Draft: body.Get("draft").Bool()})
		if owner, branch, fromFork := strings.Cut(pull.Branch, ":"); fromFork {
			pull.Repository, pull.Branch = owner+"/shop", branch
		}
	case edits:
		pull = s.pull(number)
	default:
		return nil
	}
	take(body, map[string]*string{"title": &pull.Title, "body": &pull.Body, "base": &pull.Base})
	return object{"number": pull.Number, "node_id": strconv.Itoa(pull.Number), "html_url": githubURL(pull)}
}

func githubURL(pull *standInPull) string {
	return fmt.Sprintf("http://github.localhost/acme/shop/pull/%d", pull.Number)
}

var githubQuestion = regexp.MustCompile(`(?:(\w+):)?(pullRequests?)\((?:number|headRefName): ?(\$?)(\w+)`)

func (s *standIn) githubGraphQL(query string, variables gjson.Result) any {
	switch input := variables.Get("input"); {
	case strings.Contains(query, "enablePullRequestAutoMerge"):
		s.pull(input.Get("pullRequestId").Str).Merge = input.Get("mergeMethod").Str + " " + input.Get("expectedHeadOid").Str
		return object{"data": object{}}
	case strings.Contains(query, "__type"):
		// With this, gh finds out what the server can do.
		return object{"data": object{}}
	case strings.HasPrefix(query, "mutation"):
		s.pull(variables.Get("id").Str).Draft = strings.Contains(query, "convertPullRequestToDraft")
		return object{"data": object{}}
	}
	repository := asked(query, object{"viewerDefaultMergeMethod": "SQUASH"})
	reply := object{"data": object{"repository": repository}}
	for _, match := range githubQuestion.FindAllStringSubmatch(query, -1) {
		alias, wanted := cmp.Or(match[1], match[2]), match[4]
		if match[3] == "$" {
			wanted = variables.Get(wanted).String()
		}
		if match[2] == "pullRequest" {
			repository[alias] = s.githubNode(query, s.pull(wanted))
			continue
		}
		nodes := []object{}
		for _, pull := range slices.Backward(s.pulls) {
			if pull.Branch != wanted {
				continue
			}
			nodes = append(nodes, s.githubNode(query, pull))
			if s.trouble == "partial" && pull.Number == 1 {
				nodes[len(nodes)-1]["commits"] = nil
				path := []any{"repository", alias, "nodes", 0, "commits"}
				reply["errors"] = []object{{"message": "Something went wrong", "path": path}}
			}
		}
		repository[alias] = object{"nodes": nodes}
	}
	return reply
}

func (s *standIn) githubNode(query string, pull *standInPull) object {
	commit := object{"oid": s.head(pull), "statusCheckRollup": object{"state": pull.Checks}}
	return asked(query, object{
		"id": strconv.Itoa(pull.Number), "number": pull.Number, "url": githubURL(pull), "title": pull.Title,
		"body": pull.Body, "state": cmp.Or(pull.State, "OPEN"), "isDraft": pull.Draft, "reviewDecision": pull.Review,
		"headRefOid": commit["oid"], "baseRefName": pull.Base, "mergeStateStatus": "BLOCKED",
		"headRepository": object{"nameWithOwner": pull.Repository},
		"commits":        object{"nodes": []object{{"commit": asked(query, commit)}}},
	})
}

var gitlabRoute = regexp.MustCompile(`^(\w+) /api/v4/projects/(\w+)%2Fshop(\D*)(\d*)(.*)$`)

func (s *standIn) answerAsGitLab(route string, body gjson.Result) any {
	if strings.TrimSuffix(route, "/") == "POST /api/graphql" {
		return s.gitlabGraphQL(body.Get("query").Str, body.Get("variables"))
	}
	match := gitlabRoute.FindStringSubmatch(route)
	if match == nil {
		return nil
	}
	var pull *standInPull
	switch owner, number, call := match[2], match[4], match[1]+" "+match[3]+match[5]; call {
	case "GET ":
		return object{"id": 77, "merge_trains_enabled": s.trouble == "train"}
	case "POST /merge_requests":
		if owner != "acme" && body.Get("target_project_id").Int() != 77 {
			return nil
		}
		pull = s.add(standInPull{Repository: owner + "/shop"})
	case "PUT /merge_requests/":
		pull = s.pull(number)
	case "PUT /merge_requests//merge", "POST /merge_trains/merge_requests/":
		pull = s.pull(number)
		pull.Merge = fmt.Sprint(match[3], " ", body.Get("auto_merge").Bool(), " ", body.Get("sha").Str)
	default:
		return nil
	}
	take(body, map[string]*string{
		"title": &pull.Title, "description": &pull.Body, "source_branch": &pull.Branch, "target_branch": &pull.Base,
	})
	pull.Draft = strings.HasPrefix(pull.Title, "Draft:")
	return object{"iid": pull.Number, "web_url": gitlabURL(pull), "draft": pull.Draft}
}

func gitlabURL(pull *standInPull) string {
	return fmt.Sprintf("http://gitlab.localhost/acme/shop/-/merge_requests/%d", pull.Number)
}

func (s *standIn) gitlabGraphQL(query string, variables gjson.Result) any {
	if s.trouble == "old" && strings.Contains(query, "approved") {
		return object{"errors": []object{{"message": "no such field", "extensions": object{"code": "undefinedField"}}}}
	}
	if variables.Get("path").Str != "acme/shop" {
		return object{"data": object{"project": nil}}
	}
	project := object{}
	reply := object{"data": object{"project": project}}
	for alias, filter := range map[string]string{"byBranch": "branches", "byNumber": "numbers"} {
		nodes := []object{}
		for _, pull := range slices.Backward(s.pulls) {
			fits := func(value gjson.Result) bool {
				return value.Str == pull.Branch || value.Str == strconv.Itoa(pull.Number)
			}
			if !slices.ContainsFunc(variables.Get(filter).Array(), fits) {
				continue
			}
			if s.trouble == "partial" && pull.Number == 1 {
				path := []any{"project", alias, "nodes", len(nodes), "headPipeline"}
				reply["errors"] = []object{{"message": "Something went wrong", "path": path}}
			}
			nodes = append(nodes, s.gitlabNode(query, pull))
		}
		project[alias] = object{"nodes": nodes, "pageInfo": object{"hasNextPage": false}}
	}
	return reply
}

func (s *standIn) gitlabNode(query string, pull *standInPull) object {
	approvers := []object{}
	if pull.Review == "MERGEABLE" {
		approvers = append(approvers, object{"id": "1"})
	}
	return asked(query, object{
		"iid": strconv.Itoa(pull.Number), "webUrl": gitlabURL(pull), "title": pull.Title, "description": pull.Body,
		"state": cmp.Or(pull.State, "opened"), "draft": pull.Draft, "sourceBranch": pull.Branch,
		"targetBranch": pull.Base, "sourceProject": object{"fullPath": pull.Repository},
		"diffRefs": object{"headSha": s.head(pull)}, "headPipeline": object{"status": pull.Checks},
		"approved": true, "approvedBy": object{"nodes": approvers}, "detailedMergeStatus": pull.Review,
	})
}
