package trace

// A splice replaces some rows by others. In a list, splices are in order and do not touch, and each
// position is one in the text before any of them.
type splice struct {
	at         int
	olds, news []*row
}

func (s splice) end() int    { return s.at + len(s.olds) }
func (s splice) growth() int { return len(s.news) - len(s.olds) }

// composeAll is the list with the effect of one or more splices that were made one after the other.
func composeAll(log []splice) []splice {
	if len(log) == 1 {
		return log
	}
	half := len(log) / 2
	return compose(composeAll(log[:half]), composeAll(log[half:]))
}

// compose is the list with the effect of first and then second. It finds the runs of splices that touch in the text
// between the two. Each row of such a run is one that first adds or that second removes, so the run can be written out.
func compose(first, second []splice) (both []splice) {
	growth := 0 // That of the splices of first which are done.
	for len(first)+len(second) > 0 {
		var start int
		if len(second) == 0 || len(first) > 0 && first[0].at+growth <= second[0].at {
			start = first[0].at + growth
		} else {
			start = second[0].at
		}
		run := splice{at: start - growth}
		var between []*row
		var undo, redo []splice // Changes to between.
		cover := func(at int, rows []*row) {
			between = append(between, rows[min(len(between)-at, len(rows)):]...)
		}
		for {
			if len(first) > 0 && first[0].at+growth-start <= len(between) {
				undo = append(undo, splice{at: first[0].at + growth - start, olds: first[0].news, news: first[0].olds})
				cover(first[0].at+growth-start, first[0].news)
				growth += first[0].growth()
				first = first[1:]
			} else if len(second) > 0 && second[0].at-start <= len(between) {
				redo = append(redo, splice{at: second[0].at - start, olds: second[0].olds, news: second[0].news})
				cover(second[0].at-start, second[0].olds)
				second = second[1:]
			} else {
				break
			}
		}
		run.olds = spliced(between, undo)
		run.news = spliced(between, redo)
		both = append(both, run)
	}
	return both
}

// spliced is rows after a list of splices.
func spliced(rows []*row, list []splice) (result []*row) {
	if len(list) == 0 {
		return rows
	}
	if len(list) == 1 && len(list[0].olds) == len(rows) {
		return list[0].news
	}
	done := 0
	for _, s := range list {
		result = append(result, rows[done:s.at]...)
		result = append(result, s.news...)
		done = s.end()
	}
	return append(result, rows[done:]...)
}
