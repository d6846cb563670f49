//go:build !linux

package mapped

func dropPages([]byte) {}
