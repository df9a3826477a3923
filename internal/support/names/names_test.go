package names

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestASetSkipsTheNamesThatAreTaken(t *testing.T) {
	var taken Set
	taken.Add("f_1")
	given := []string{taken.AddUnused("f"), taken.AddUnused("f"), taken.AddUnused("f"), taken.AddUnused("f_0")}
	assert.Equal(t, []string{"f", "f_0", "f_2", "f_0_0"}, given)
}
