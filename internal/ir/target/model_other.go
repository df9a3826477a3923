//go:build !darwin

package target

import "os"

func readModel() string {
	cpuinfo, err := os.Open("/proc/cpuinfo")
	if err != nil {
		return ""
	}
	defer func() { _ = cpuinfo.Close() }()
	return modelIn(cpuinfo)
}
