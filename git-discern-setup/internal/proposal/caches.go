package proposal

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"git-discern/lib/git"
	"git-discern/lib/stack"
)

// buildOutput has the usual names of what builds and tests leave, each with the Node packages that make it.
// The names that a removal knows without being told, such as .next, are not here.
var buildOutput = map[string]string{
	"dist": "vite astro @angular/cli @vue/cli-service @nestjs/cli @rsbuild/core " +
		"webpack parcel rollup tsup tsdown unbuild",
	"build": "react-scripts @react-router/dev @remix-run/dev @docusaurus/core @sveltejs/kit",

	".angular":          "@angular/cli",
	".astro":            "astro",
	".contentlayer":     "contentlayer contentlayer2",
	".docusaurus":       "@docusaurus/core",
	".output":           "nuxt nitro nitropack",
	".react-router":     "@react-router/dev",
	"coverage":          "jest c8 nyc @vitest/coverage-v8 @vitest/coverage-istanbul",
	"next-env.d.ts":     "next",
	"playwright-report": "@playwright/test",
	"storybook-static":  "storybook",
	"test-results":      "@playwright/test",

	".coverage": "", "htmlcov": "", "out": "", "staticfiles": "", "target": "",
}

// findCaches lists the ignored build output of each folder. A removal deletes what is listed, and a stock
// .gitignore names much that a project never makes, so it must exist or be made by one of the dependencies.
func findCaches(client git.Client, files stack.Files, dirs []string) (caches []string, _ error) {
	var candidates []string
	for _, dir := range dirs {
		manifest := gjson.Parse(files.Text(path.Join(dir, "package.json")))
		dependencies := manifest.Get("dependencies").Map()
		maps.Copy(dependencies, manifest.Get("devDependencies").Map())
		isUsed := func(maker string) bool { return dependencies[maker].Exists() }
		for _, name := range slices.Sorted(maps.Keys(buildOutput)) {
			output := path.Join(dir, name)
			info, err := os.Lstat(filepath.Join(client.Dir, output))
			isLink := err == nil && info.Mode()&os.ModeSymlink != 0
			isMade := err == nil || slices.ContainsFunc(strings.Fields(buildOutput[name]), isUsed)
			if isMade && !isLink && len(files.In(output).Paths) == 0 && !files.Has(output) {
				// A rule that ends in a slash holds only for a folder, which a name inside it implies.
				candidates = append(candidates, "./"+output+"/file")
			}
		}
	}
	if len(candidates) == 0 {
		return nil, nil
	}
	ignored, err := client.ReadFrom(git.Terminated(candidates), "check-ignore", "-z", "--stdin")
	if err != nil && !git.AnsweredNo(err) {
		return nil, err
	}
	for _, file := range git.Records(ignored) {
		caches = append(caches, path.Dir(file))
	}
	return joinSiblings(caches), nil
}

// joinSiblings writes packages/a/dist and packages/b/dist as packages/*/dist.
func joinSiblings(paths []string) (joined []string) {
	pattern := func(p string) string { return path.Join(path.Dir(path.Dir(p)), "*", path.Base(p)) }
	counts := map[string]int{}
	for _, p := range paths {
		if strings.Count(p, "/") >= 2 {
			counts[pattern(p)]++
		}
	}
	for _, p := range paths {
		if counts[pattern(p)] > 1 {
			p = pattern(p)
		}
		if !slices.Contains(joined, p) {
			joined = append(joined, p)
		}
	}
	return joined
}
