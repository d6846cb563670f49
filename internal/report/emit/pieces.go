package emit

import (
	"io"
	"slices"

	"github.com/structlens/structlens/internal/parallel"
	"github.com/structlens/structlens/model"
)

// piece writes a part of a file, and depends on no other.
type piece func(*writer)

func verbatim(text string) []piece {
	return []piece{func(w *writer) { w.text = append(w.text, text...) }}
}

func inChunks(steps []step, write func(*writer, []step)) (pieces []piece) {
	const stepsInPiece = 256
	for chunk := range slices.Chunk(steps, stepsInPiece) {
		pieces = append(pieces, func(w *writer) { write(w, chunk) })
	}
	return pieces
}

// writePieces spells a few pieces at a time on all cores, and reuses their memory for the next.
func writePieces(out io.Writer, target *model.Target, pieces []piece) error {
	const atOnce = 16
	var texts [atOnce][]byte
	for wave := range slices.Chunk(pieces, atOnce) {
		parallel.For(len(wave), 1, func(i int) {
			w := writer{target: target, text: texts[i][:0]}
			wave[i](&w)
			texts[i] = w.text
		})
		for _, text := range texts[:len(wave)] {
			if _, err := out.Write(text); err != nil {
				return err
			}
		}
	}
	return nil
}
