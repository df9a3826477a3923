package target

import "syscall"

func readModel() string {
	brand, _ := syscall.Sysctl("machdep.cpu.brand_string")
	return brand
}
