package compare

import "testing"

func TestALockIsKnownInItsLibrarysInnerNamespace(t *testing.T) {
	for name, want := range map[string]Primitive{
		"std::__1::mutex":           Lock,
		"absl::Mutex":               Lock,
		"absl::lts_20230802::Mutex": Lock,
		"absl::debian3::Mutex":      Lock,
		"absl::internal::Mutex":     NoPrimitive,
		"mine::lts_1::Mutex":        NoPrimitive,
	} {
		if got := primitiveNamed(name); got != want {
			t.Errorf("%s: got %d, want %d", name, got, want)
		}
	}
}
