package compare

import (
	"strings"

	"github.com/structlens/structlens/model"
)

// Primitive tells what threads use a type for, if they use it to keep in step.
type Primitive uint8

// The kinds of primitive.
const (
	NoPrimitive Primitive = iota
	Atomic
	Lock      // or a semaphore
	Condition // a condition variable, which is used with a lock
)

// primitives are by name, without template arguments or a library's inner namespace.
var primitives = namesByKind(map[Primitive]string{
	Atomic: `std::atomic std::atomic_flag atomic_flag boost::atomics::atomic
		atomic_t atomic64_t atomic_long_t refcount_t`,
	Lock: `pthread_mutex_t pthread_rwlock_t pthread_spinlock_t pthread_barrier_t sem_t mtx_t
		std::mutex std::recursive_mutex std::timed_mutex std::recursive_timed_mutex std::shared_mutex std::shared_timed_mutex
		std::counting_semaphore absl::Mutex boost::mutex
		spinlock_t raw_spinlock_t rwlock_t seqlock_t mutex rt_mutex rw_semaphore semaphore
		_RTL_CRITICAL_SECTION _RTL_SRWLOCK os_unfair_lock_s`,
	Condition: `pthread_cond_t cnd_t std::condition_variable _RTL_CONDITION_VARIABLE`,
})

func namesByKind(lists map[Primitive]string) map[string]Primitive {
	kinds := map[string]Primitive{}
	for kind, list := range lists {
		for name := range strings.FieldsSeq(list) {
			kinds[name] = kind
		}
	}
	return kinds
}

// primitiveOf tells whether a type, or the element of an array, is an atomic or a lock.
// Debug info marks only _Atomic, so the others are known by their names.
func primitiveOf(t *model.Type) Primitive {
	for ; t != nil && !t.Refers(); t = t.Elem {
		if t.Kind == model.KindAtomic {
			return Atomic
		}
		if t.Kind != model.KindTypedef && t.Kind != model.KindRecord {
			continue
		}
		if kind := primitiveNamed(t.Name); kind != NoPrimitive {
			return kind
		}
	}
	return NoPrimitive
}

// innerNamespaces are those in which libraries keep each of their versions.
var innerNamespaces = []struct{ library, start string }{{"std::", "__"}, {"absl::", "lts_"}, {"absl::", "debian"}}

func primitiveNamed(name string) Primitive {
	template, _, isInstance := strings.Cut(name, "<")
	if isInstance && !strings.HasSuffix(name, ">") {
		return NoPrimitive // a type within the instance
	}
	for _, versioned := range innerNamespaces {
		if rest, ok := strings.CutPrefix(template, versioned.library+versioned.start); ok {
			_, own, _ := strings.Cut(rest, "::")
			return primitives[versioned.library+own]
		}
	}
	return primitives[template]
}
