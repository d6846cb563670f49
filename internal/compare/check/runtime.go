package check

import "github.com/structlens/structlens/model"

// isRuntimeOnly reports whether only the toolchain's own code uses a record.
func isRuntimeOnly(r *model.Record) bool {
	return r.Units.First() != nil && !r.Units.Any(func(u *model.Unit) bool { return !u.IsRuntime() })
}
