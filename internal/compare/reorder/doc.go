// Package reorder finds the smallest order of a record's members.
//
// It cuts the members into units, which move as one, and the units into segments,
// which end at a member that must stay where it is. It orders each segment with a
// simple model of placement, and lets the engine confirm the size of the result.
// If asked, it then looks for an order of that size which moves few members.
package reorder
