package fit

import (
	"math/rand/v2"

	"github.com/structlens/structlens/model"
)

// These were chosen on generated records that the repairs leave unexplained.
const (
	// stepsPerWalk is short, as a walk that is stuck seldom gets free.
	stepsPerWalk = 2000
	// temperature is the mean increase in distance that a step may bring.
	temperature = 0.6
	// hopelessWalks is how many may fail to mend even the first mismatch.
	hopelessWalks = 3
)

// combination is an answer to each question: an index from 1, or 0 for none.
type combination struct {
	*Solver
	start     *Reading
	questions []question
	answers   []int
	spare     edit      // holds the latest reading
	furthest  *mismatch // of all that were tried
}

// combine is for a layout that only several assumptions together bring nearer,
// which repairing one mismatch at a time cannot find. It anneals, with a fixed
// seed, and then drops the assumptions that were not needed.
func (s *Solver) combine(starts []*Reading) []*Reading {
	plain := starts[0]
	first := s.mismatch(plain)
	walks := searchEffort / (stepsPerWalk * (effortPerRun + len(plain.Trial.Decl.Members)))
	// A C record has too few unknowns to hide one behind another.
	if first == nil || walks == 0 || plain.Trial.Decl.Language != model.CPlusPlus {
		return nil
	}
	c := combination{Solver: s, questions: s.questions(plain), furthest: first}
	random := rand.New(rand.NewPCG(0, 0))
	for n := 0; n < walks && (n < hopelessWalks || c.furthest != first); n++ {
		c.start, c.answers = plain, make([]int, len(c.questions))
		if c.walk(starts, random) {
			return []*Reading{c.simplest(plain)}
		}
	}
	return nil
}

// walk changes one answer at a time. It keeps what does no harm, and now and
// then what does a little.
func (c *combination) walk(starts []*Reading, random *rand.Rand) (matched bool) {
	distance := c.distance()
	for range stepsPerWalk {
		i := random.IntN(len(c.questions))
		start, answer := c.start, c.answers[i]
		switch {
		case random.IntN(len(c.questions)) < 2:
			c.start = starts[random.IntN(len(starts))]
		case answer != 0 && random.IntN(2) == 0:
			c.answers[i] = 0
		default:
			c.answers[i] = 1 + random.IntN(len(c.questions[i]))
		}
		switch next := c.distance(); {
		case next == 0:
			return true
		case float64(next-distance) <= random.ExpFloat64()*temperature:
			distance = next
		default:
			c.start, c.answers[i] = start, answer
		}
	}
	return false
}

// distance is zero for a match.
func (c *combination) distance() int {
	const refused = 1 << 30
	reading := c.reading()
	if reading == nil {
		return refused
	}
	defer reading.Shape.Discard()
	miss := c.mismatch(reading)
	if miss == nil {
		return 0
	}
	if c.furthest.isBefore(miss) {
		c.furthest = miss
	}
	return 1 + reading.disagreement()
}

func (c *combination) reading() *Reading {
	e := c.spare.restart(c.start)
	for i, answer := range c.answers {
		if answer != 0 {
			c.questions[i][answer-1](e)
		}
	}
	return c.run(&e.Reading)
}

// simplest takes back each answer that the match does not depend on.
func (c *combination) simplest(plain *Reading) *Reading {
	for dropped := true; dropped; {
		dropped = false
		if start := c.start; start != plain {
			if c.start = plain; c.distance() != 0 {
				c.start = start
			}
		}
		for i, answer := range c.answers {
			if answer == 0 {
				continue
			}
			if c.answers[i] = 0; c.distance() == 0 {
				dropped = true
			} else {
				c.answers[i] = answer
			}
		}
	}
	return c.reading()
}
