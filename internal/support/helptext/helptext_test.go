package helptext

import (
	"strings"
	"testing"

	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"
)

func TestFlags(t *testing.T) {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SortFlags = false
	flags.StringP("output", "o", "", "write to `FILE`")
	flags.Int("trials", 8, "how many")
	flags.Bool("long", false, strings.Repeat("word ", 18))
	assert.Equal(t, `  -o, --output=FILE  write to FILE
  --trials=N         how many (default: 8)
  --long             word word word word word word word word word word word word word word word word
                     word word
`, Flags(flags))
}

func TestLongTermStandsAlone(t *testing.T) {
	long := strings.Repeat("x", widestTerm+1)
	assert.Equal(t, "  a  one\n  "+long+"\n     two\n", Table([][2]string{{"a", "one"}, {long, "two"}}))
}
