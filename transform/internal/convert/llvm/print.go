package llvm

import (
	"github.com/tinytile/tinytile/internal/types/llvmtype"
	"github.com/tinytile/tinytile/payload"
)

// printerOf is the function of MLIR's runtime that prints a scalar, and the type that it takes; or "".
func printerOf(t *payload.Type) (name string, param *payload.Type) {
	switch {
	case t == payload.F32:
		return "printF32", t
	case t == payload.F64:
		return "printF64", t
	case t == payload.F16:
		return "printF16", payload.I16
	case t == payload.BF16:
		return "printBF16", payload.I16
	case !t.IsIntOrIndex() || t.Width() > payload.I64.Width():
		return "", nil
	case t.IsIndex(), t.Signedness() == payload.Unsigned:
		return "printU64", payload.I64
	}
	return "printI64", payload.I64
}

func (c *converter) print(op *payload.Op) error {
	if op.HasAttr("stringLiteral") {
		return c.printText(op)
	}
	if source := op.Named("source"); source != nil {
		if err := c.printScalar(op, source); err != nil {
			return err
		}
	}
	name := map[string]string{
		"newline": "printNewline", "comma": "printComma", "open": "printOpen", "close": "printClose",
	}[op.Text("punctuation")]
	if name != "" {
		function, err := c.runtime(op, name, nil)
		if err != nil {
			return err
		}
		function.call(c.Builder)
	}
	return c.replace(op)
}

func (c *converter) printText(op *payload.Op) error {
	function, err := c.runtime(op, "printString", nil, llvmtype.Pointer(0))
	if err != nil {
		return err
	}
	function.call(c.Builder, c.cString(op, "vector_print_str", op.Text("stringLiteral")))
	return c.replace(op)
}

func (c *converter) printScalar(op *payload.Op, source value) error {
	t := source.Type()
	if t.IsVector() {
		return refuse("it prints a whole vector; convert-vector-to-scf takes that apart")
	}
	name, param := printerOf(t)
	if name == "" {
		return refuse("the runtime cannot print %v", t)
	}
	function, err := c.runtime(op, name, nil, param)
	if err != nil {
		return err
	}
	if t.IsFloat() {
		function.call(c.Builder, c.b.Cast("llvm.bitcast", c.Converted(source), param))
	} else {
		function.call(c.Builder, c.b.Resize(c.Converted(source), param, name == "printU64" || t == payload.I1))
	}
	return nil
}
