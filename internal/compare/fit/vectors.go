package fit

import "github.com/structlens/structlens/model"

// lowerVectors returns a reading in which each vector has just the alignment that is
// recorded for its member, or nil if that changes nothing. A typedef such as __m256_u
// lowers it, and before DWARF 5 clang records that only on the members.
func (s *Solver) lowerVectors(plain *Reading) *Reading {
	decl := &plain.Trial.Decl
	if decl.Producer == nil || decl.Producer.Compiler != model.Clang || !decl.Producer.HidesAtomic {
		return nil
	}
	var lowered []int
	for i := range decl.Members {
		m := &decl.Members[i]
		if elem, _ := m.Type.Element(); m.Align == 0 || elem.Kind != model.KindVector {
			continue
		}
		if extent, _ := s.Engine.Measure(&plain.Trial, m.Type); m.Align < extent.Align { // it has been laid out
			lowered = append(lowered, i)
		}
	}
	if lowered == nil {
		return nil
	}
	return s.vary(plain, func(r *Reading) {
		for _, i := range lowered {
			r.members()[i].Packed = true
		}
	})
}
