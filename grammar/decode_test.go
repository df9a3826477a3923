package grammar_test

import (
	"encoding/binary"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/grammar"
)

func inUTF16(text string, order binary.AppendByteOrder) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func TestEveryWayOfSavingGivesTheSameModule(t *testing.T) {
	clean := forms(t)
	commented := "// Größe → 大きさ 🙂\n" + clean
	windows := strings.ReplaceAll(commented, "\n", "\r\n")
	for name, data := range map[string]string{
		"CRLF":             windows,
		"CR":               strings.ReplaceAll(commented, "\n", "\r"),
		"byte-order mark":  "\uFEFF" + commented,
		"PowerShell":       inUTF16("\uFEFF"+windows, binary.LittleEndian),
		"big-endian":       inUTF16("\uFEFF"+commented, binary.BigEndian),
		"unmarked UTF-16":  inUTF16(commented, binary.LittleEndian),
		"Latin-1 comment":  "// Gr\xF6\xDFe\n" + clean,
		"tabs":             strings.ReplaceAll(clean, "\n  ", "\n\t"),
		"no final newline": strings.TrimSpace(clean) + " // end",
	} {
		source, err := grammar.Decode("in.mlir", data)
		require.NoError(t, err, name)
		assert.Equal(t, clean, grammar.Text(mustRead(t, source.Text()), grammar.PrintOptions{}), name)
	}
}

func TestWhatIsNotTextIsNamed(t *testing.T) {
	for data, want := range map[string]string{
		"ML\xEFR\x0D":             "in.mlir is MLIR bytecode",
		"\x1F\x8B\x08":            "in.mlir is compressed",
		"\xFF\xFE\x00\x00m\x00":   "in.mlir is saved as UTF-32",
		"\x7FELF\x02\x00\x00\x03": "in.mlir is a binary file",
	} {
		_, err := grammar.Decode("in.mlir", data)
		assert.ErrorContains(t, err, want)
	}
}
