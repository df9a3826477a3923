package spell

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestNearest(t *testing.T) {
	names := []string{
		"linalg.matmul", "linalg.add", "linalg.abs", "arith.addf", "arith.addi", "split-input-file",
		"transform.structured.tile_using_for", "transform.structured.tile_using_forall", "cpu", "x", "canonicalization",
	}
	reversed := slices.Clone(names)
	slices.Reverse(reversed)
	for word, want := range map[string]string{
		"linalg.matmull":                      "linalg.matmul",
		"linalg.mtamul":                       "linalg.matmul",
		"linlag.matmul":                       "linalg.matmul",
		"matmul":                              "linalg.matmul",
		"tensor.matmul":                       "linalg.matmul",
		"arith.add":                           "arith.addf",
		"Split_Input_File":                    "split-input-file",
		"transform.tile_using_for":            "transform.structured.tile_using_for",
		"transform.structured.tile_using_all": "transform.structured.tile_using_for",
		"canonicalize":                        "canonicalization",
		"cup":                                 "cpu",
		"linalg.foo":                          "",
		"transform.structured.vectorize":      "",
		"cpu":                                 "",
		"y":                                   "",
		"":                                    "",
	} {
		assert.Equal(t, want, Nearest(word, names), "%q", word)
		assert.Equal(t, want, Nearest(word, reversed), "%q, in another order", word)
	}
}
