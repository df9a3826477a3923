package grammar

import (
	"encoding/binary"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/tinytile/tinytile/internal/support/inputfile"
	"github.com/tinytile/tinytile/payload"
)

// Decode turns a file's bytes into a source, whichever way it was saved: as UTF-8 or UTF-16, with
// or without a byte-order mark, and with any line ending. An error says why it is not MLIR text.
func Decode(name, data string) (*payload.Source, error) {
	refuse := func(message, help string) (*payload.Source, error) {
		return nil, &payload.Diagnostic{Message: fmt.Sprintf("%s %s", name, message), Help: help}
	}
	has := func(prefix string) bool { return strings.HasPrefix(data, prefix) }
	var content string
	switch {
	case len(data) >= inputfile.Limit:
		return refuse("is 1 GB or more, which is beyond the limit", "split it, or pass its large constants as arguments")
	case has("ML\xEFR"):
		return refuse("is MLIR bytecode, and only text can be read",
			"with --mlir-opt=PATH, upstream's tool reads it; or convert it with `mlir-opt "+name+" -o text.mlir`")
	case has("\x1F\x8B"), has("PK\x03\x04"), has("\x28\xB5\x2F\xFD"):
		return refuse("is compressed", "unpack it first")
	case has("\xFF\xFE\x00\x00"), has("\x00\x00\xFE\xFF"):
		return refuse("is saved as UTF-32", "save it as UTF-8")
	case has("\xFF\xFE"), len(data) > 3 && data[0] != 0 && data[1] == 0 && data[2] != 0 && data[3] == 0:
		content = decodeUTF16(data, binary.LittleEndian)
	case has("\xFE\xFF"), len(data) > 3 && data[0] == 0 && data[1] != 0 && data[2] == 0 && data[3] != 0:
		content = decodeUTF16(data, binary.BigEndian)
	default:
		content = data
	}
	content = strings.TrimRight(strings.TrimLeft(content, "\uFEFF"), "\x00\x1A") // Old tools pad or mark the end so.
	if strings.IndexByte(content[:min(len(content), 1024)], 0) >= 0 {
		return refuse("is a binary file, not MLIR text", "")
	}
	if strings.IndexByte(content, '\r') >= 0 {
		content = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").Replace(content)
	}
	return payload.NewSource(name, content), nil
}

func decodeUTF16(data string, order binary.ByteOrder) string {
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = order.Uint16([]byte(data[2*i : 2*i+2]))
	}
	return string(utf16.Decode(units))
}

// lookalike names a character that editors put in place of a plain one, and says how to undo that.
func lookalike(r rune) (what, fix string) {
	switch {
	case strings.ContainsRune("“”„‟‘’«»″", r):
		return "a typographic quote", `replace it with a plain "`
	case r == '\u00A0' || r == '\u202F' || r == '\u2007':
		return "a non-breaking space", "replace it with a plain space"
	case r > unicode.MaxASCII && unicode.IsSpace(r):
		return "a typographic space", "replace it with a plain space"
	case unicode.Is(unicode.Cf, r):
		return "an invisible character", "delete it"
	case strings.ContainsRune("‐‑‒–—−", r):
		return "a typographic dash", "replace it with a plain -"
	case r == '→':
		return "an arrow", "replace it with ->"
	case r == '×':
		return "a multiplication sign", "replace it with the letter x"
	case r == '…':
		return "an ellipsis", "write out what it stands for"
	}
	return "", ""
}
