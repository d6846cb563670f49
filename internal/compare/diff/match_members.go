package diff

import (
	"slices"

	"github.com/structlens/structlens/model"
)

// noPartner stands in a list of partners for a member that is new.
const noPartner = -1

// pairMembers returns, for each new member, the index of its old self: the one with
// its name or, failing that, the one that had its place.
func (c *comparison) pairMembers(older, newer []leaf) []int {
	partners := pairByPath(older, newer)
	// What holds a member may have gained or lost a name.
	pairByPlace(older, newer, partners, func(a, b *leaf) bool { return a.Name == b.Name })
	pairByPlace(older, newer, partners, func(a, b *leaf) bool { return a.Size == b.Size && a.opened == b.opened && c.staysTheSame(a, b) })
	for i, partner := range partners {
		if partner != noPartner && older[partner].path != newer[i].path {
			c.renamed = true
			c.detail(MemberRenamed{older[partner].path, newer[i].path})
		}
	}
	return partners
}

func pairByPath(older, newer []leaf) []int {
	byPath := make(map[string][]int, len(older))
	for i := range older {
		byPath[older[i].path] = append(byPath[older[i].path], i)
	}
	partners := make([]int, len(newer))
	for i := range newer {
		partners[i] = noPartner
		if same := byPath[newer[i].path]; len(same) > 0 {
			partners[i], byPath[newer[i].path] = same[0], same[1:]
		}
	}
	return partners
}

// pairByPlace finds partners at the same offset for the members that have none.
func pairByPlace(older, newer []leaf, partners []int, belong func(a, b *leaf) bool) {
	if !slices.Contains(partners, noPartner) {
		return
	}
	byPlace := map[model.Bits][]int{}
	for i, isTaken := range havePartners(len(older), partners) {
		if !isTaken {
			byPlace[older[i].Offset] = append(byPlace[older[i].Offset], i)
		}
	}
	for i := range newer {
		b := &newer[i]
		if partners[i] != noPartner {
			continue
		}
		there := byPlace[b.Offset]
		at := slices.IndexFunc(nearest(there), func(j int) bool { return belong(&older[j], b) })
		if at >= 0 {
			partners[i] = there[at]
			byPlace[b.Offset] = slices.Delete(there, at, at+1)
		}
	}
}

// havePartners tells for each of the old members whether it is among the partners.
func havePartners(count int, partners []int) []bool {
	has := make([]bool, count)
	for _, partner := range partners {
		if partner != noPartner {
			has[partner] = true
		}
	}
	return has
}
