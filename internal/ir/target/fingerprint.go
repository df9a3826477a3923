package target

import (
	"bufio"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sys/cpu"
)

// Fingerprint differs between hosts that may not run each other's native code. The features that Go knows
// are not enough for that: -march=native also uses ones such as AMD's SSE4a.
func Fingerprint() string {
	return fmt.Sprint(runtime.GOOS, runtime.GOARCH, cpu.X86, cpu.ARM64, hostModel())
}

var hostModel = sync.OnceValue(readModel)

// modelIn picks, from the text of /proc/cpuinfo, what names the first processor's kind and not its state.
func modelIn(cpuinfo io.Reader) string {
	lasting := []string{"vendor_id", "cpu family", "model", "flags", "CPU implementer", "CPU part", "Features", "cpu", "isa"}
	var model []string
	for lines := bufio.NewScanner(cpuinfo); lines.Scan() && lines.Text() != ""; {
		field, _, _ := strings.Cut(lines.Text(), ":")
		if slices.Contains(lasting, strings.TrimSpace(field)) {
			model = append(model, lines.Text())
		}
	}
	return strings.Join(model, "\n")
}
