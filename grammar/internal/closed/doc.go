// Package closed is the parser that ANTLR generates from Closed.g4.
package closed
