package gpu

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/tinytile/tinytile/payload"
)

// Printed returns the format of a gpu.printf with each conversion replaced, and with percent for each %%.
// flags is what stands between the % and the length. It is an error unless each operand has one conversion, of its kind.
func Printed(op *payload.Op, convert func(flags, verb string, operand *payload.Value) string, percent string) (text string, err error) {
	conversion := regexp.MustCompile(`%([-+ #0]*\d*(?:\.\d+)?)[hlz]*(.?)`)
	operands := op.Operands()
	text = conversion.ReplaceAllStringFunc(op.Text("format"), func(written string) string {
		if written == "%%" {
			return percent
		}
		parts := conversion.FindStringSubmatch(written)
		verbs := "diuxXoc"
		if len(operands) > 0 && operands[0].Type().IsFloat() {
			verbs = "eEfgG"
		}
		if len(operands) == 0 || parts[2] == "" || !strings.Contains(verbs, parts[2]) {
			err = fmt.Errorf("no operand fits the conversion %q of its format", written)
			return ""
		}
		operand := operands[0]
		operands = operands[1:]
		return convert(parts[1], parts[2], operand)
	})
	if err == nil && len(operands) > 0 {
		err = fmt.Errorf("its format leaves out %d of its operands", len(operands))
	}
	return text, err
}
