package main

import (
	"git-discern/git-discern-setup/internal/releases"
	"git-discern/git-discern-setup/internal/view"
	"git-discern/lib/git"
	"git-discern/lib/release"
	"git-discern/lib/result"
	"git-discern/lib/verb"
)

// openReleases works outside a repository too, and in one whose config only a newer release can read.
func openReleases(call *verb.Call) (verb.Report, error) {
	// Reading about releases is no task's action.
	call.OnlyLooks()
	var client git.Client
	p, err := call.Open("")
	if err == nil {
		client = p.Git
	} else if failure := verb.Explain(err); failure.Slug != result.NoRepository {
		call.Warn(failure.Message)
	}
	address, err := release.Address(client)
	if err != nil {
		return verb.Report{}, err
	}
	if address == nil {
		found, err := releases.FindInstallation()
		return view.Installed(verb.Version, found), err
	}

	data := view.ReleasesData{Version: verb.Version, URL: releases.ForVersion(*address, verb.Version)}
	actions := []verb.Action{{Kind: "release", Label: "browser", Note: data.URL, Advisory: true, Do: func() error {
		err := releases.Open(data.URL)
		data.Opened = err == nil
		return err
	}}}
	if p != nil {
		// Even if no browser opens, the user has the address. Otherwise a server would remind for ever.
		actions = append(actions, verb.Action{
			Kind: "release", Label: "reminder", Note: "count the days from today", Advisory: true,
			Do: func() error { return release.NoteHandoff(p, verb.Version) },
		})
	}
	if call.DryRun() {
		return view.ReleaseNotesPreview(data, actions), nil
	}
	if err := call.Execute(call.Begin(), actions); err != nil {
		return verb.Report{}, err
	}
	return view.ReleaseNotes(data), nil
}
