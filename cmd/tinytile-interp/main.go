// Command tinytile-interp applies, checks, runs, tunes and tests MLIR Transform-dialect schedules.
package main

import "github.com/tinytile/tinytile/interp/cli"

func main() { cli.Main() }
