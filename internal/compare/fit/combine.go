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
	*workspace
	start     *edit
	questions []question
	answers   []int
	furthest  mismatch // of all that were tried
}

// combine is for a layout that only several assumptions together bring nearer,
// which repairing one mismatch at a time cannot find. It anneals, with a fixed
// seed, and then drops the assumptions that were not needed.
func (w *workspace) combine(starts []*edit) *edit {
	plain := starts[0]
	first := plain.miss
	walks := searchEffort / (stepsPerWalk * (effortPerRun + len(plain.Trial.Decl.Members)))
	// A C record has too few unknowns to hide one behind another.
	if first.isNone() || walks == 0 || plain.Trial.Decl.Language != model.CPlusPlus {
		return nil
	}
	c := combination{workspace: w, questions: w.questions(plain), furthest: first}
	random := rand.New(rand.NewPCG(0, 0))
	for n := 0; n < walks && (n < hopelessWalks || c.furthest != first); n++ {
		c.start, c.answers = plain, make([]int, len(c.questions))
		if c.walk(starts, random) {
			return c.simplest(plain)
		}
	}
	return nil
}

// walk changes one answer at a time. It keeps what does no harm, and now and
// then what does a little.
func (c *combination) walk(starts []*edit, random *rand.Rand) (matched bool) {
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
	defer c.rewind(c.mark())
	reading := c.reading()
	if reading == nil {
		return refused
	}
	if reading.miss.isNone() {
		return 0
	}
	if c.furthest.isBefore(&reading.miss) {
		c.furthest = reading.miss
	}
	return 1 + reading.disagreement()
}

func (c *combination) reading() *edit {
	e := c.edit(&c.start.Reading)
	for i, answer := range c.answers {
		if answer != 0 {
			c.questions[i][answer-1](e)
		}
	}
	if !c.run(e) {
		return nil
	}
	return e
}

// simplest takes back each answer that the match does not depend on.
func (c *combination) simplest(plain *edit) *edit {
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
