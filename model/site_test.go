package model

import "testing"

func TestASiteReadsTheSameWhereverItsTreeIsBuilt(t *testing.T) {
	for _, tree := range []string{"/home/me/app", "/src", "/io", "/w", "C:/w"} {
		if got := SiteOf(tree+"/inc/a.h", tree).File; got != "inc/a.h" {
			t.Errorf("built in %s: got %s", tree, got)
		}
		if got := SiteOf(tree+"/inc/a.h", tree+"/build").File; got != "../inc/a.h" {
			t.Errorf("built in %s/build: got %s", tree, got)
		}
	}
}

func TestASiteInAnotherTreeKeepsItsPath(t *testing.T) {
	for file, dir := range map[string]string{"/opt/a.h": "/w", "C:/opt/a.h": "C:/w", "/a.h": "/", "/usr/include/a.h": "/usr/src/app"} {
		if got := SiteOf(file, dir).File; got != file {
			t.Errorf("%s, built in %s: got %s", file, dir, got)
		}
	}
}
