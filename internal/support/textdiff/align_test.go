package textdiff

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestLongTextsAreAlignedInPieces(t *testing.T) {
	const blocks = 3 * mostSearched
	for name, c := range map[string]struct {
		old, new    string // One of the blocks, which # numbers.
		mostChanges int
	}{
		"between lines that stand once":     {"keep #\na\nb\nb\n", "keep #\nb\na\na\n", 4 * blocks},
		"between lines that are as common":  {"keep\na\nb\nb\n", "keep\nb\na\na\n", 4 * blocks},
		"where no line is as common as was": {"a\nb\n", "a\na\nb\nb\n", 2*blocks + blocks/100},
	} {
		var oldText, newText, oldSide, newSide strings.Builder
		for i := range blocks {
			oldText.WriteString(strings.ReplaceAll(c.old, "#", fmt.Sprint(i)))
			newText.WriteString(strings.ReplaceAll(c.new, "#", fmt.Sprint(i)))
		}
		lines := Lines(oldText.String(), newText.String(), nil)
		for _, line := range lines {
			if line.Mark != '+' {
				oldSide.WriteString(line.Text)
			}
			if line.Mark != '-' {
				newSide.WriteString(line.Text)
			}
		}
		assert.True(t, oldText.String() == oldSide.String() && newText.String() == newSide.String(), name)
		assert.LessOrEqual(t, countExcept(lines, ' '), c.mostChanges, name)
	}
}
