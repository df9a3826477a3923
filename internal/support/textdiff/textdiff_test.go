package textdiff

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func lines(words string) string { return strings.ReplaceAll(words, " ", "\n") + "\n" }

func TestUnified(t *testing.T) {
	assert.Empty(t, Unified("a\n", "a\n", Options{OldName: "old"}))
	assert.Equal(t, "@@ -0,0 +1 @@\n+a\n", Unified("", "a\n", Options{}))
	assert.Equal(t, "@@ -1 +1 @@\n-a\n+a\n\\ No newline at end of file\n", Unified("a\n", "a", Options{}))
	assert.Equal(t,
		"--- old\n+++ new\n@@ -1,4 +1,3 @@\n-x\n 1\n 2\n 3\n@@ -6,4 +5,4 @@\n 5\n 6\n 7\n-y\n+z\n",
		Unified(lines("x 1 2 3 4 5 6 7 y"), lines("1 2 3 4 5 6 7 z"), Options{OldName: "old", NewName: "new"}))
	assert.Equal(t,
		"@@ -1,8 +1,6 @@\n-x\n 1\n 2\n 3\n 4\n 5\n 6\n-y\n",
		Unified(lines("x 1 2 3 4 5 6 y"), lines("1 2 3 4 5 6"), Options{}), "hunks that touch are one")
	assert.Equal(t, "@@ -1,2 +1,2 @@\n A\n-b\n+c\n", Unified(lines("a b"), lines("A c"), Options{Key: strings.ToLower}))
}

func TestLinesHoldBothTexts(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	text := func() string {
		var b strings.Builder
		for range random.IntN(30) {
			fmt.Fprintln(&b, random.IntN(9))
		}
		return b.String()
	}
	for range 500 {
		oldText := text()
		newText := text()
		var gotOld, gotNew string
		for _, line := range Lines(oldText, newText, nil) {
			if line.Mark != '+' {
				gotOld += line.Text
			}
			if line.Mark != '-' {
				gotNew += line.Text
			}
		}
		require.Equal(t, oldText, gotOld)
		require.Equal(t, newText, gotNew)
	}
}

func TestMoreDistinctLinesThanSixteenBitsHold(t *testing.T) {
	var b strings.Builder
	for i := range 70000 {
		fmt.Fprintln(&b, i)
	}
	assert.Equal(t, "@@ -69998,3 +69998,4 @@\n 69997\n 69998\n 69999\n+end\n", Unified(b.String(), b.String()+"end\n", Options{}))
}
