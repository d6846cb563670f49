package compat

import "testing"

func TestHeadersThatCallThemselvesPrivate(t *testing.T) {
	for file, want := range map[string]bool{
		"/src/net_internal.h": true, "internal.h": true, "include/net/detail/pool.hpp": true, "qwidget_p.h": true, "net-private.h": true,
		"/private/tmp/net/net.h": false, "simple.h": false, "privilege.h": false, "implicit.h": false, "include/ip.h": false,
	} {
		if got := privateHeader.MatchString(file); got != want {
			t.Errorf("%s: got %v", file, got)
		}
	}
}
