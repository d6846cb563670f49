package main

import "runtime/debug"

// release is the first heading of the changelog.
const release = "0.4.1"

// version tells the release, and the commit if the build was made in a checkout.
func version() string {
	const abbreviated = 7
	info, _ := debug.ReadBuildInfo()
	if info == nil {
		return release
	}
	settings := map[string]string{}
	for _, setting := range info.Settings {
		settings[setting.Key] = setting.Value
	}
	commit := settings["vcs.revision"]
	if len(commit) < abbreviated {
		return release
	}
	commit = commit[:abbreviated]
	if settings["vcs.modified"] == "true" {
		commit += ", modified"
	}
	return release + " (" + commit + ")"
}
