// Code generated from Closed.g4 by ANTLR 4.13.2. DO NOT EDIT.

package closed // Closed
import (
	"fmt"
	"strconv"
	"sync"

	"github.com/antlr4-go/antlr/v4"
)

// Suppress unused import errors
var _ = fmt.Printf
var _ = strconv.Itoa
var _ = sync.Once{}

type Closed struct {
	*antlr.BaseParser
}

var ClosedParserStaticData struct {
	once                   sync.Once
	serializedATN          []int32
	LiteralNames           []string
	SymbolicNames          []string
	RuleNames              []string
	PredictionContextCache *antlr.PredictionContextCache
	atn                    *antlr.ATN
	decisionToDFA          []*antlr.DFA
}

func closedParserInit() {
	staticData := &ClosedParserStaticData
	staticData.SymbolicNames = []string{
		"", "WORD", "MOD", "FLOORDIV", "CEILDIV", "TO", "INTEGER", "FLOAT",
		"STRING", "VALUE", "SYMBOL", "TYPE_NAME", "ATTR_ALIAS", "ATTR_NAME",
		"SHAPE", "ELEMENTS", "COMPLEX", "TUPLE", "ARRAY", "STRIDED", "RESOURCE",
		"AFFINE_MAP", "AFFINE_SET", "DISTINCT", "LOC", "CALLSITE", "SYMBOL_OF",
		"FUSED", "LPAREN", "RPAREN", "LSQUARE", "RSQUARE", "LBRACE", "RBRACE",
		"LESS", "GREATER", "COMMA", "COLON", "SCOPE", "ARROW", "EQUAL", "PLUS",
		"MINUS", "STAR", "QUESTION", "OTHER",
	}
	staticData.RuleNames = []string{
		"anyType", "functionType", "typeList", "plainType", "attribute", "name",
		"entry", "number", "scalar", "size", "affineInputs", "constraint", "sum",
		"product", "factor", "location", "lineSpan",
	}
	staticData.PredictionContextCache = antlr.NewPredictionContextCache()
	staticData.serializedATN = []int32{
		4, 1, 45, 357, 2, 0, 7, 0, 2, 1, 7, 1, 2, 2, 7, 2, 2, 3, 7, 3, 2, 4, 7,
		4, 2, 5, 7, 5, 2, 6, 7, 6, 2, 7, 7, 7, 2, 8, 7, 8, 2, 9, 7, 9, 2, 10, 7,
		10, 2, 11, 7, 11, 2, 12, 7, 12, 2, 13, 7, 13, 2, 14, 7, 14, 2, 15, 7, 15,
		2, 16, 7, 16, 1, 0, 1, 0, 3, 0, 37, 8, 0, 1, 1, 1, 1, 1, 1, 1, 1, 3, 1,
		43, 8, 1, 1, 2, 1, 2, 1, 2, 1, 2, 5, 2, 49, 8, 2, 10, 2, 12, 2, 52, 9,
		2, 3, 2, 54, 8, 2, 1, 2, 1, 2, 1, 3, 1, 3, 1, 3, 1, 3, 1, 3, 5, 3, 63,
		8, 3, 10, 3, 12, 3, 66, 9, 3, 1, 3, 1, 3, 1, 3, 1, 3, 1, 3, 1, 3, 1, 3,
		1, 3, 1, 3, 1, 3, 5, 3, 78, 8, 3, 10, 3, 12, 3, 81, 9, 3, 3, 3, 83, 8,
		3, 1, 3, 3, 3, 86, 8, 3, 1, 4, 1, 4, 1, 4, 3, 4, 91, 8, 4, 1, 4, 1, 4,
		3, 4, 95, 8, 4, 1, 4, 1, 4, 1, 4, 1, 4, 1, 4, 1, 4, 1, 4, 1, 4, 1, 4, 1,
		4, 1, 4, 1, 4, 1, 4, 5, 4, 110, 8, 4, 10, 4, 12, 4, 113, 9, 4, 1, 4, 1,
		4, 1, 4, 1, 4, 5, 4, 119, 8, 4, 10, 4, 12, 4, 122, 9, 4, 3, 4, 124, 8,
		4, 1, 4, 1, 4, 1, 4, 1, 4, 1, 4, 5, 4, 131, 8, 4, 10, 4, 12, 4, 134, 9,
		4, 3, 4, 136, 8, 4, 1, 4, 1, 4, 1, 4, 1, 4, 1, 4, 1, 4, 1, 4, 5, 4, 145,
		8, 4, 10, 4, 12, 4, 148, 9, 4, 3, 4, 150, 8, 4, 1, 4, 1, 4, 1, 4, 1, 4,
		1, 4, 1, 4, 1, 4, 5, 4, 159, 8, 4, 10, 4, 12, 4, 162, 9, 4, 3, 4, 164,
		8, 4, 1, 4, 1, 4, 1, 4, 1, 4, 1, 4, 3, 4, 171, 8, 4, 1, 4, 1, 4, 1, 4,
		1, 4, 1, 4, 1, 4, 3, 4, 179, 8, 4, 1, 4, 1, 4, 1, 4, 1, 4, 1, 4, 1, 4,
		1, 4, 1, 4, 5, 4, 189, 8, 4, 10, 4, 12, 4, 192, 9, 4, 3, 4, 194, 8, 4,
		1, 4, 1, 4, 1, 4, 1, 4, 1, 4, 1, 4, 1, 4, 1, 4, 1, 4, 1, 4, 5, 4, 206,
		8, 4, 10, 4, 12, 4, 209, 9, 4, 3, 4, 211, 8, 4, 1, 4, 1, 4, 1, 4, 1, 4,
		1, 4, 1, 4, 1, 4, 3, 4, 220, 8, 4, 1, 5, 1, 5, 1, 6, 1, 6, 1, 6, 3, 6,
		227, 8, 6, 1, 7, 3, 7, 230, 8, 7, 1, 7, 1, 7, 1, 8, 1, 8, 3, 8, 236, 8,
		8, 1, 9, 1, 9, 3, 9, 240, 8, 9, 1, 10, 1, 10, 1, 10, 1, 10, 5, 10, 246,
		8, 10, 10, 10, 12, 10, 249, 9, 10, 3, 10, 251, 8, 10, 1, 10, 1, 10, 1,
		10, 1, 10, 1, 10, 5, 10, 258, 8, 10, 10, 10, 12, 10, 261, 9, 10, 3, 10,
		263, 8, 10, 1, 10, 3, 10, 266, 8, 10, 1, 11, 1, 11, 1, 11, 1, 11, 1, 11,
		1, 12, 1, 12, 1, 12, 5, 12, 276, 8, 12, 10, 12, 12, 12, 279, 9, 12, 1,
		13, 1, 13, 1, 13, 5, 13, 284, 8, 13, 10, 13, 12, 13, 287, 9, 13, 1, 14,
		5, 14, 290, 8, 14, 10, 14, 12, 14, 293, 9, 14, 1, 14, 1, 14, 1, 14, 1,
		14, 1, 14, 1, 14, 1, 14, 1, 14, 3, 14, 303, 8, 14, 1, 15, 1, 15, 1, 15,
		1, 15, 3, 15, 309, 8, 15, 1, 15, 1, 15, 1, 15, 1, 15, 3, 15, 315, 8, 15,
		1, 15, 1, 15, 1, 15, 1, 15, 1, 15, 1, 15, 1, 15, 1, 15, 1, 15, 1, 15, 1,
		15, 3, 15, 328, 8, 15, 1, 15, 1, 15, 1, 15, 1, 15, 5, 15, 334, 8, 15, 10,
		15, 12, 15, 337, 9, 15, 3, 15, 339, 8, 15, 1, 15, 3, 15, 342, 8, 15, 1,
		16, 1, 16, 1, 16, 1, 16, 1, 16, 3, 16, 349, 8, 16, 1, 16, 1, 16, 3, 16,
		353, 8, 16, 3, 16, 355, 8, 16, 1, 16, 0, 0, 17, 0, 2, 4, 6, 8, 10, 12,
		14, 16, 18, 20, 22, 24, 26, 28, 30, 32, 0, 9, 2, 0, 1, 1, 11, 11, 2, 0,
		8, 8, 13, 13, 2, 0, 1, 5, 8, 8, 1, 0, 6, 7, 2, 0, 34, 35, 40, 40, 1, 0,
		41, 42, 2, 0, 2, 4, 43, 43, 2, 0, 1, 6, 9, 9, 2, 0, 1, 1, 12, 12, 404,
		0, 36, 1, 0, 0, 0, 2, 38, 1, 0, 0, 0, 4, 44, 1, 0, 0, 0, 6, 85, 1, 0, 0,
		0, 8, 219, 1, 0, 0, 0, 10, 221, 1, 0, 0, 0, 12, 223, 1, 0, 0, 0, 14, 229,
		1, 0, 0, 0, 16, 235, 1, 0, 0, 0, 18, 239, 1, 0, 0, 0, 20, 241, 1, 0, 0,
		0, 22, 267, 1, 0, 0, 0, 24, 272, 1, 0, 0, 0, 26, 280, 1, 0, 0, 0, 28, 291,
		1, 0, 0, 0, 30, 341, 1, 0, 0, 0, 32, 343, 1, 0, 0, 0, 34, 37, 3, 2, 1,
		0, 35, 37, 3, 6, 3, 0, 36, 34, 1, 0, 0, 0, 36, 35, 1, 0, 0, 0, 37, 1, 1,
		0, 0, 0, 38, 39, 3, 4, 2, 0, 39, 42, 5, 39, 0, 0, 40, 43, 3, 4, 2, 0, 41,
		43, 3, 6, 3, 0, 42, 40, 1, 0, 0, 0, 42, 41, 1, 0, 0, 0, 43, 3, 1, 0, 0,
		0, 44, 53, 5, 28, 0, 0, 45, 50, 3, 0, 0, 0, 46, 47, 5, 36, 0, 0, 47, 49,
		3, 0, 0, 0, 48, 46, 1, 0, 0, 0, 49, 52, 1, 0, 0, 0, 50, 48, 1, 0, 0, 0,
		50, 51, 1, 0, 0, 0, 51, 54, 1, 0, 0, 0, 52, 50, 1, 0, 0, 0, 53, 45, 1,
		0, 0, 0, 53, 54, 1, 0, 0, 0, 54, 55, 1, 0, 0, 0, 55, 56, 5, 29, 0, 0, 56,
		5, 1, 0, 0, 0, 57, 86, 7, 0, 0, 0, 58, 59, 5, 14, 0, 0, 59, 64, 3, 0, 0,
		0, 60, 61, 5, 36, 0, 0, 61, 63, 3, 8, 4, 0, 62, 60, 1, 0, 0, 0, 63, 66,
		1, 0, 0, 0, 64, 62, 1, 0, 0, 0, 64, 65, 1, 0, 0, 0, 65, 67, 1, 0, 0, 0,
		66, 64, 1, 0, 0, 0, 67, 68, 5, 35, 0, 0, 68, 86, 1, 0, 0, 0, 69, 70, 5,
		16, 0, 0, 70, 71, 3, 0, 0, 0, 71, 72, 5, 35, 0, 0, 72, 86, 1, 0, 0, 0,
		73, 82, 5, 17, 0, 0, 74, 79, 3, 0, 0, 0, 75, 76, 5, 36, 0, 0, 76, 78, 3,
		0, 0, 0, 77, 75, 1, 0, 0, 0, 78, 81, 1, 0, 0, 0, 79, 77, 1, 0, 0, 0, 79,
		80, 1, 0, 0, 0, 80, 83, 1, 0, 0, 0, 81, 79, 1, 0, 0, 0, 82, 74, 1, 0, 0,
		0, 82, 83, 1, 0, 0, 0, 83, 84, 1, 0, 0, 0, 84, 86, 5, 35, 0, 0, 85, 57,
		1, 0, 0, 0, 85, 58, 1, 0, 0, 0, 85, 69, 1, 0, 0, 0, 85, 73, 1, 0, 0, 0,
		86, 7, 1, 0, 0, 0, 87, 220, 3, 0, 0, 0, 88, 91, 3, 14, 7, 0, 89, 91, 7,
		1, 0, 0, 90, 88, 1, 0, 0, 0, 90, 89, 1, 0, 0, 0, 91, 94, 1, 0, 0, 0, 92,
		93, 5, 37, 0, 0, 93, 95, 3, 0, 0, 0, 94, 92, 1, 0, 0, 0, 94, 95, 1, 0,
		0, 0, 95, 220, 1, 0, 0, 0, 96, 220, 5, 12, 0, 0, 97, 98, 5, 15, 0, 0, 98,
		99, 5, 37, 0, 0, 99, 220, 3, 0, 0, 0, 100, 101, 5, 20, 0, 0, 101, 102,
		3, 10, 5, 0, 102, 103, 5, 35, 0, 0, 103, 104, 5, 37, 0, 0, 104, 105, 3,
		0, 0, 0, 105, 220, 1, 0, 0, 0, 106, 111, 5, 10, 0, 0, 107, 108, 5, 38,
		0, 0, 108, 110, 5, 10, 0, 0, 109, 107, 1, 0, 0, 0, 110, 113, 1, 0, 0, 0,
		111, 109, 1, 0, 0, 0, 111, 112, 1, 0, 0, 0, 112, 220, 1, 0, 0, 0, 113,
		111, 1, 0, 0, 0, 114, 123, 5, 30, 0, 0, 115, 120, 3, 8, 4, 0, 116, 117,
		5, 36, 0, 0, 117, 119, 3, 8, 4, 0, 118, 116, 1, 0, 0, 0, 119, 122, 1, 0,
		0, 0, 120, 118, 1, 0, 0, 0, 120, 121, 1, 0, 0, 0, 121, 124, 1, 0, 0, 0,
		122, 120, 1, 0, 0, 0, 123, 115, 1, 0, 0, 0, 123, 124, 1, 0, 0, 0, 124,
		125, 1, 0, 0, 0, 125, 220, 5, 31, 0, 0, 126, 135, 5, 32, 0, 0, 127, 132,
		3, 12, 6, 0, 128, 129, 5, 36, 0, 0, 129, 131, 3, 12, 6, 0, 130, 128, 1,
		0, 0, 0, 131, 134, 1, 0, 0, 0, 132, 130, 1, 0, 0, 0, 132, 133, 1, 0, 0,
		0, 133, 136, 1, 0, 0, 0, 134, 132, 1, 0, 0, 0, 135, 127, 1, 0, 0, 0, 135,
		136, 1, 0, 0, 0, 136, 137, 1, 0, 0, 0, 137, 220, 5, 33, 0, 0, 138, 139,
		5, 18, 0, 0, 139, 149, 3, 0, 0, 0, 140, 141, 5, 37, 0, 0, 141, 146, 3,
		16, 8, 0, 142, 143, 5, 36, 0, 0, 143, 145, 3, 16, 8, 0, 144, 142, 1, 0,
		0, 0, 145, 148, 1, 0, 0, 0, 146, 144, 1, 0, 0, 0, 146, 147, 1, 0, 0, 0,
		147, 150, 1, 0, 0, 0, 148, 146, 1, 0, 0, 0, 149, 140, 1, 0, 0, 0, 149,
		150, 1, 0, 0, 0, 150, 151, 1, 0, 0, 0, 151, 152, 5, 35, 0, 0, 152, 220,
		1, 0, 0, 0, 153, 154, 5, 19, 0, 0, 154, 163, 5, 30, 0, 0, 155, 160, 3,
		18, 9, 0, 156, 157, 5, 36, 0, 0, 157, 159, 3, 18, 9, 0, 158, 156, 1, 0,
		0, 0, 159, 162, 1, 0, 0, 0, 160, 158, 1, 0, 0, 0, 160, 161, 1, 0, 0, 0,
		161, 164, 1, 0, 0, 0, 162, 160, 1, 0, 0, 0, 163, 155, 1, 0, 0, 0, 163,
		164, 1, 0, 0, 0, 164, 165, 1, 0, 0, 0, 165, 170, 5, 31, 0, 0, 166, 167,
		5, 36, 0, 0, 167, 168, 5, 1, 0, 0, 168, 169, 5, 37, 0, 0, 169, 171, 3,
		18, 9, 0, 170, 166, 1, 0, 0, 0, 170, 171, 1, 0, 0, 0, 171, 172, 1, 0, 0,
		0, 172, 220, 5, 35, 0, 0, 173, 174, 5, 23, 0, 0, 174, 175, 5, 6, 0, 0,
		175, 176, 5, 31, 0, 0, 176, 178, 5, 34, 0, 0, 177, 179, 3, 8, 4, 0, 178,
		177, 1, 0, 0, 0, 178, 179, 1, 0, 0, 0, 179, 180, 1, 0, 0, 0, 180, 220,
		5, 35, 0, 0, 181, 182, 5, 21, 0, 0, 182, 183, 3, 20, 10, 0, 183, 184, 5,
		39, 0, 0, 184, 193, 5, 28, 0, 0, 185, 190, 3, 24, 12, 0, 186, 187, 5, 36,
		0, 0, 187, 189, 3, 24, 12, 0, 188, 186, 1, 0, 0, 0, 189, 192, 1, 0, 0,
		0, 190, 188, 1, 0, 0, 0, 190, 191, 1, 0, 0, 0, 191, 194, 1, 0, 0, 0, 192,
		190, 1, 0, 0, 0, 193, 185, 1, 0, 0, 0, 193, 194, 1, 0, 0, 0, 194, 195,
		1, 0, 0, 0, 195, 196, 5, 29, 0, 0, 196, 197, 5, 35, 0, 0, 197, 220, 1,
		0, 0, 0, 198, 199, 5, 22, 0, 0, 199, 200, 3, 20, 10, 0, 200, 201, 5, 37,
		0, 0, 201, 210, 5, 28, 0, 0, 202, 207, 3, 22, 11, 0, 203, 204, 5, 36, 0,
		0, 204, 206, 3, 22, 11, 0, 205, 203, 1, 0, 0, 0, 206, 209, 1, 0, 0, 0,
		207, 205, 1, 0, 0, 0, 207, 208, 1, 0, 0, 0, 208, 211, 1, 0, 0, 0, 209,
		207, 1, 0, 0, 0, 210, 202, 1, 0, 0, 0, 210, 211, 1, 0, 0, 0, 211, 212,
		1, 0, 0, 0, 212, 213, 5, 29, 0, 0, 213, 214, 5, 35, 0, 0, 214, 220, 1,
		0, 0, 0, 215, 216, 5, 24, 0, 0, 216, 217, 3, 30, 15, 0, 217, 218, 5, 29,
		0, 0, 218, 220, 1, 0, 0, 0, 219, 87, 1, 0, 0, 0, 219, 90, 1, 0, 0, 0, 219,
		96, 1, 0, 0, 0, 219, 97, 1, 0, 0, 0, 219, 100, 1, 0, 0, 0, 219, 106, 1,
		0, 0, 0, 219, 114, 1, 0, 0, 0, 219, 126, 1, 0, 0, 0, 219, 138, 1, 0, 0,
		0, 219, 153, 1, 0, 0, 0, 219, 173, 1, 0, 0, 0, 219, 181, 1, 0, 0, 0, 219,
		198, 1, 0, 0, 0, 219, 215, 1, 0, 0, 0, 220, 9, 1, 0, 0, 0, 221, 222, 7,
		2, 0, 0, 222, 11, 1, 0, 0, 0, 223, 226, 3, 10, 5, 0, 224, 225, 5, 40, 0,
		0, 225, 227, 3, 8, 4, 0, 226, 224, 1, 0, 0, 0, 226, 227, 1, 0, 0, 0, 227,
		13, 1, 0, 0, 0, 228, 230, 5, 42, 0, 0, 229, 228, 1, 0, 0, 0, 229, 230,
		1, 0, 0, 0, 230, 231, 1, 0, 0, 0, 231, 232, 7, 3, 0, 0, 232, 15, 1, 0,
		0, 0, 233, 236, 3, 14, 7, 0, 234, 236, 5, 1, 0, 0, 235, 233, 1, 0, 0, 0,
		235, 234, 1, 0, 0, 0, 236, 17, 1, 0, 0, 0, 237, 240, 3, 14, 7, 0, 238,
		240, 5, 44, 0, 0, 239, 237, 1, 0, 0, 0, 239, 238, 1, 0, 0, 0, 240, 19,
		1, 0, 0, 0, 241, 250, 5, 28, 0, 0, 242, 247, 3, 10, 5, 0, 243, 244, 5,
		36, 0, 0, 244, 246, 3, 10, 5, 0, 245, 243, 1, 0, 0, 0, 246, 249, 1, 0,
		0, 0, 247, 245, 1, 0, 0, 0, 247, 248, 1, 0, 0, 0, 248, 251, 1, 0, 0, 0,
		249, 247, 1, 0, 0, 0, 250, 242, 1, 0, 0, 0, 250, 251, 1, 0, 0, 0, 251,
		252, 1, 0, 0, 0, 252, 265, 5, 29, 0, 0, 253, 262, 5, 30, 0, 0, 254, 259,
		3, 10, 5, 0, 255, 256, 5, 36, 0, 0, 256, 258, 3, 10, 5, 0, 257, 255, 1,
		0, 0, 0, 258, 261, 1, 0, 0, 0, 259, 257, 1, 0, 0, 0, 259, 260, 1, 0, 0,
		0, 260, 263, 1, 0, 0, 0, 261, 259, 1, 0, 0, 0, 262, 254, 1, 0, 0, 0, 262,
		263, 1, 0, 0, 0, 263, 264, 1, 0, 0, 0, 264, 266, 5, 31, 0, 0, 265, 253,
		1, 0, 0, 0, 265, 266, 1, 0, 0, 0, 266, 21, 1, 0, 0, 0, 267, 268, 3, 24,
		12, 0, 268, 269, 7, 4, 0, 0, 269, 270, 5, 40, 0, 0, 270, 271, 3, 24, 12,
		0, 271, 23, 1, 0, 0, 0, 272, 277, 3, 26, 13, 0, 273, 274, 7, 5, 0, 0, 274,
		276, 3, 26, 13, 0, 275, 273, 1, 0, 0, 0, 276, 279, 1, 0, 0, 0, 277, 275,
		1, 0, 0, 0, 277, 278, 1, 0, 0, 0, 278, 25, 1, 0, 0, 0, 279, 277, 1, 0,
		0, 0, 280, 285, 3, 28, 14, 0, 281, 282, 7, 6, 0, 0, 282, 284, 3, 28, 14,
		0, 283, 281, 1, 0, 0, 0, 284, 287, 1, 0, 0, 0, 285, 283, 1, 0, 0, 0, 285,
		286, 1, 0, 0, 0, 286, 27, 1, 0, 0, 0, 287, 285, 1, 0, 0, 0, 288, 290, 5,
		42, 0, 0, 289, 288, 1, 0, 0, 0, 290, 293, 1, 0, 0, 0, 291, 289, 1, 0, 0,
		0, 291, 292, 1, 0, 0, 0, 292, 302, 1, 0, 0, 0, 293, 291, 1, 0, 0, 0, 294,
		303, 7, 7, 0, 0, 295, 296, 5, 26, 0, 0, 296, 297, 5, 9, 0, 0, 297, 303,
		5, 29, 0, 0, 298, 299, 5, 28, 0, 0, 299, 300, 3, 24, 12, 0, 300, 301, 5,
		29, 0, 0, 301, 303, 1, 0, 0, 0, 302, 294, 1, 0, 0, 0, 302, 295, 1, 0, 0,
		0, 302, 298, 1, 0, 0, 0, 303, 29, 1, 0, 0, 0, 304, 342, 7, 8, 0, 0, 305,
		308, 5, 8, 0, 0, 306, 307, 5, 37, 0, 0, 307, 309, 3, 32, 16, 0, 308, 306,
		1, 0, 0, 0, 308, 309, 1, 0, 0, 0, 309, 314, 1, 0, 0, 0, 310, 311, 5, 28,
		0, 0, 311, 312, 3, 30, 15, 0, 312, 313, 5, 29, 0, 0, 313, 315, 1, 0, 0,
		0, 314, 310, 1, 0, 0, 0, 314, 315, 1, 0, 0, 0, 315, 342, 1, 0, 0, 0, 316,
		317, 5, 25, 0, 0, 317, 318, 3, 30, 15, 0, 318, 319, 5, 1, 0, 0, 319, 320,
		3, 30, 15, 0, 320, 321, 5, 29, 0, 0, 321, 342, 1, 0, 0, 0, 322, 327, 5,
		27, 0, 0, 323, 324, 5, 34, 0, 0, 324, 325, 3, 8, 4, 0, 325, 326, 5, 35,
		0, 0, 326, 328, 1, 0, 0, 0, 327, 323, 1, 0, 0, 0, 327, 328, 1, 0, 0, 0,
		328, 329, 1, 0, 0, 0, 329, 338, 5, 30, 0, 0, 330, 335, 3, 30, 15, 0, 331,
		332, 5, 36, 0, 0, 332, 334, 3, 30, 15, 0, 333, 331, 1, 0, 0, 0, 334, 337,
		1, 0, 0, 0, 335, 333, 1, 0, 0, 0, 335, 336, 1, 0, 0, 0, 336, 339, 1, 0,
		0, 0, 337, 335, 1, 0, 0, 0, 338, 330, 1, 0, 0, 0, 338, 339, 1, 0, 0, 0,
		339, 340, 1, 0, 0, 0, 340, 342, 5, 31, 0, 0, 341, 304, 1, 0, 0, 0, 341,
		305, 1, 0, 0, 0, 341, 316, 1, 0, 0, 0, 341, 322, 1, 0, 0, 0, 342, 31, 1,
		0, 0, 0, 343, 354, 5, 6, 0, 0, 344, 345, 5, 37, 0, 0, 345, 352, 5, 6, 0,
		0, 346, 348, 5, 5, 0, 0, 347, 349, 5, 6, 0, 0, 348, 347, 1, 0, 0, 0, 348,
		349, 1, 0, 0, 0, 349, 350, 1, 0, 0, 0, 350, 351, 5, 37, 0, 0, 351, 353,
		5, 6, 0, 0, 352, 346, 1, 0, 0, 0, 352, 353, 1, 0, 0, 0, 353, 355, 1, 0,
		0, 0, 354, 344, 1, 0, 0, 0, 354, 355, 1, 0, 0, 0, 355, 33, 1, 0, 0, 0,
		48, 36, 42, 50, 53, 64, 79, 82, 85, 90, 94, 111, 120, 123, 132, 135, 146,
		149, 160, 163, 170, 178, 190, 193, 207, 210, 219, 226, 229, 235, 239, 247,
		250, 259, 262, 265, 277, 285, 291, 302, 308, 314, 327, 335, 338, 341, 348,
		352, 354,
	}
	deserializer := antlr.NewATNDeserializer(nil)
	staticData.atn = deserializer.Deserialize(staticData.serializedATN)
	atn := staticData.atn
	staticData.decisionToDFA = make([]*antlr.DFA, len(atn.DecisionToState))
	decisionToDFA := staticData.decisionToDFA
	for index, state := range atn.DecisionToState {
		decisionToDFA[index] = antlr.NewDFA(state, index)
	}
}

// ClosedInit initializes any static state used to implement Closed. By default the
// static state used to implement the parser is lazily initialized during the first call to
// NewClosed(). You can call this function if you wish to initialize the static state ahead
// of time.
func ClosedInit() {
	staticData := &ClosedParserStaticData
	staticData.once.Do(closedParserInit)
}

// NewClosed produces a new parser instance for the optional input antlr.TokenStream.
func NewClosed(input antlr.TokenStream) *Closed {
	ClosedInit()
	this := new(Closed)
	this.BaseParser = antlr.NewBaseParser(input)
	staticData := &ClosedParserStaticData
	this.Interpreter = antlr.NewParserATNSimulator(this, staticData.atn, staticData.decisionToDFA, staticData.PredictionContextCache)
	this.RuleNames = staticData.RuleNames
	this.LiteralNames = staticData.LiteralNames
	this.SymbolicNames = staticData.SymbolicNames
	this.GrammarFileName = "Closed.g4"

	return this
}

// Closed tokens.
const (
	ClosedEOF        = antlr.TokenEOF
	ClosedWORD       = 1
	ClosedMOD        = 2
	ClosedFLOORDIV   = 3
	ClosedCEILDIV    = 4
	ClosedTO         = 5
	ClosedINTEGER    = 6
	ClosedFLOAT      = 7
	ClosedSTRING     = 8
	ClosedVALUE      = 9
	ClosedSYMBOL     = 10
	ClosedTYPE_NAME  = 11
	ClosedATTR_ALIAS = 12
	ClosedATTR_NAME  = 13
	ClosedSHAPE      = 14
	ClosedELEMENTS   = 15
	ClosedCOMPLEX    = 16
	ClosedTUPLE      = 17
	ClosedARRAY      = 18
	ClosedSTRIDED    = 19
	ClosedRESOURCE   = 20
	ClosedAFFINE_MAP = 21
	ClosedAFFINE_SET = 22
	ClosedDISTINCT   = 23
	ClosedLOC        = 24
	ClosedCALLSITE   = 25
	ClosedSYMBOL_OF  = 26
	ClosedFUSED      = 27
	ClosedLPAREN     = 28
	ClosedRPAREN     = 29
	ClosedLSQUARE    = 30
	ClosedRSQUARE    = 31
	ClosedLBRACE     = 32
	ClosedRBRACE     = 33
	ClosedLESS       = 34
	ClosedGREATER    = 35
	ClosedCOMMA      = 36
	ClosedCOLON      = 37
	ClosedSCOPE      = 38
	ClosedARROW      = 39
	ClosedEQUAL      = 40
	ClosedPLUS       = 41
	ClosedMINUS      = 42
	ClosedSTAR       = 43
	ClosedQUESTION   = 44
	ClosedOTHER      = 45
)

// Closed rules.
const (
	ClosedRULE_anyType      = 0
	ClosedRULE_functionType = 1
	ClosedRULE_typeList     = 2
	ClosedRULE_plainType    = 3
	ClosedRULE_attribute    = 4
	ClosedRULE_name         = 5
	ClosedRULE_entry        = 6
	ClosedRULE_number       = 7
	ClosedRULE_scalar       = 8
	ClosedRULE_size         = 9
	ClosedRULE_affineInputs = 10
	ClosedRULE_constraint   = 11
	ClosedRULE_sum          = 12
	ClosedRULE_product      = 13
	ClosedRULE_factor       = 14
	ClosedRULE_location     = 15
	ClosedRULE_lineSpan     = 16
)

// IAnyTypeContext is an interface to support dynamic dispatch.
type IAnyTypeContext interface {
	antlr.ParserRuleContext

	// GetParser returns the parser.
	GetParser() antlr.Parser

	// GetFunction returns the function rule contexts.
	GetFunction() IFunctionTypeContext

	// GetPlain returns the plain rule contexts.
	GetPlain() IPlainTypeContext

	// SetFunction sets the function rule contexts.
	SetFunction(IFunctionTypeContext)

	// SetPlain sets the plain rule contexts.
	SetPlain(IPlainTypeContext)

	// Getter signatures
	FunctionType() IFunctionTypeContext
	PlainType() IPlainTypeContext

	// IsAnyTypeContext differentiates from other interfaces.
	IsAnyTypeContext()
}

type AnyTypeContext struct {
	antlr.BaseParserRuleContext
	parser   antlr.Parser
	function IFunctionTypeContext
	plain    IPlainTypeContext
}

func NewEmptyAnyTypeContext() *AnyTypeContext {
	var p = new(AnyTypeContext)
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ClosedRULE_anyType
	return p
}

func InitEmptyAnyTypeContext(p *AnyTypeContext) {
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ClosedRULE_anyType
}

func (*AnyTypeContext) IsAnyTypeContext() {}

func NewAnyTypeContext(parser antlr.Parser, parent antlr.ParserRuleContext, invokingState int) *AnyTypeContext {
	var p = new(AnyTypeContext)

	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, parent, invokingState)

	p.parser = parser
	p.RuleIndex = ClosedRULE_anyType

	return p
}

func (s *AnyTypeContext) GetParser() antlr.Parser { return s.parser }

func (s *AnyTypeContext) GetFunction() IFunctionTypeContext { return s.function }

func (s *AnyTypeContext) GetPlain() IPlainTypeContext { return s.plain }

func (s *AnyTypeContext) SetFunction(v IFunctionTypeContext) { s.function = v }

func (s *AnyTypeContext) SetPlain(v IPlainTypeContext) { s.plain = v }

func (s *AnyTypeContext) FunctionType() IFunctionTypeContext {
	var t antlr.RuleContext
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(IFunctionTypeContext); ok {
			t = ctx.(antlr.RuleContext)
			break
		}
	}

	if t == nil {
		return nil
	}

	return t.(IFunctionTypeContext)
}

func (s *AnyTypeContext) PlainType() IPlainTypeContext {
	var t antlr.RuleContext
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(IPlainTypeContext); ok {
			t = ctx.(antlr.RuleContext)
			break
		}
	}

	if t == nil {
		return nil
	}

	return t.(IPlainTypeContext)
}

func (s *AnyTypeContext) GetRuleContext() antlr.RuleContext {
	return s
}

func (s *AnyTypeContext) ToStringTree(ruleNames []string, recog antlr.Recognizer) string {
	return antlr.TreesStringTree(s, ruleNames, recog)
}

func (p *Closed) AnyType() (localctx IAnyTypeContext) {
	localctx = NewAnyTypeContext(p, p.GetParserRuleContext(), p.GetState())
	p.EnterRule(localctx, 0, ClosedRULE_anyType)
	p.SetState(36)
	p.GetErrorHandler().Sync(p)
	if p.HasError() {
		goto errorExit
	}

	switch p.GetTokenStream().LA(1) {
	case ClosedLPAREN:
		p.EnterOuterAlt(localctx, 1)
		{
			p.SetState(34)

			var _x = p.FunctionType()

			localctx.(*AnyTypeContext).function = _x
		}

	case ClosedWORD, ClosedTYPE_NAME, ClosedSHAPE, ClosedCOMPLEX, ClosedTUPLE:
		p.EnterOuterAlt(localctx, 2)
		{
			p.SetState(35)

			var _x = p.PlainType()

			localctx.(*AnyTypeContext).plain = _x
		}

	default:
		p.SetError(antlr.NewNoViableAltException(p, nil, nil, nil, nil, nil))
		goto errorExit
	}

errorExit:
	if p.HasError() {
		v := p.GetError()
		localctx.SetException(v)
		p.GetErrorHandler().ReportError(p, v)
		p.GetErrorHandler().Recover(p, v)
		p.SetError(nil)
	}
	p.ExitRule()
	return localctx
}

// IFunctionTypeContext is an interface to support dynamic dispatch.
type IFunctionTypeContext interface {
	antlr.ParserRuleContext

	// GetParser returns the parser.
	GetParser() antlr.Parser

	// GetInputs returns the inputs rule contexts.
	GetInputs() ITypeListContext

	// GetResults returns the results rule contexts.
	GetResults() ITypeListContext

	// GetResult returns the result rule contexts.
	GetResult() IPlainTypeContext

	// SetInputs sets the inputs rule contexts.
	SetInputs(ITypeListContext)

	// SetResults sets the results rule contexts.
	SetResults(ITypeListContext)

	// SetResult sets the result rule contexts.
	SetResult(IPlainTypeContext)

	// Getter signatures
	ARROW() antlr.TerminalNode
	AllTypeList() []ITypeListContext
	TypeList(i int) ITypeListContext
	PlainType() IPlainTypeContext

	// IsFunctionTypeContext differentiates from other interfaces.
	IsFunctionTypeContext()
}

type FunctionTypeContext struct {
	antlr.BaseParserRuleContext
	parser  antlr.Parser
	inputs  ITypeListContext
	results ITypeListContext
	result  IPlainTypeContext
}

func NewEmptyFunctionTypeContext() *FunctionTypeContext {
	var p = new(FunctionTypeContext)
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ClosedRULE_functionType
	return p
}

func InitEmptyFunctionTypeContext(p *FunctionTypeContext) {
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ClosedRULE_functionType
}

func (*FunctionTypeContext) IsFunctionTypeContext() {}

func NewFunctionTypeContext(parser antlr.Parser, parent antlr.ParserRuleContext, invokingState int) *FunctionTypeContext {
	var p = new(FunctionTypeContext)

	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, parent, invokingState)

	p.parser = parser
	p.RuleIndex = ClosedRULE_functionType

	return p
}

func (s *FunctionTypeContext) GetParser() antlr.Parser { return s.parser }

func (s *FunctionTypeContext) GetInputs() ITypeListContext { return s.inputs }

func (s *FunctionTypeContext) GetResults() ITypeListContext { return s.results }

func (s *FunctionTypeContext) GetResult() IPlainTypeContext { return s.result }

func (s *FunctionTypeContext) SetInputs(v ITypeListContext) { s.inputs = v }

func (s *FunctionTypeContext) SetResults(v ITypeListContext) { s.results = v }

func (s *FunctionTypeContext) SetResult(v IPlainTypeContext) { s.result = v }

func (s *FunctionTypeContext) ARROW() antlr.TerminalNode {
	return s.GetToken(ClosedARROW, 0)
}

func (s *FunctionTypeContext) AllTypeList() []ITypeListContext {
	children := s.GetChildren()
	len := 0
	for _, ctx := range children {
		if _, ok := ctx.(ITypeListContext); ok {
			len++
		}
	}

	tst := make([]ITypeListContext, len)
	i := 0
	for _, ctx := range children {
		if t, ok := ctx.(ITypeListContext); ok {
			tst[i] = t.(ITypeListContext)
			i++
		}
	}

	return tst
}

func (s *FunctionTypeContext) TypeList(i int) ITypeListContext {
	var t antlr.RuleContext
	j := 0
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(ITypeListContext); ok {
			if j == i {
				t = ctx.(antlr.RuleContext)
				break
			}
			j++
		}
	}

	if t == nil {
		return nil
	}

	return t.(ITypeListContext)
}

func (s *FunctionTypeContext) PlainType() IPlainTypeContext {
	var t antlr.RuleContext
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(IPlainTypeContext); ok {
			t = ctx.(antlr.RuleContext)
			break
		}
	}

	if t == nil {
		return nil
	}

	return t.(IPlainTypeContext)
}

func (s *FunctionTypeContext) GetRuleContext() antlr.RuleContext {
	return s
}

func (s *FunctionTypeContext) ToStringTree(ruleNames []string, recog antlr.Recognizer) string {
	return antlr.TreesStringTree(s, ruleNames, recog)
}

func (p *Closed) FunctionType() (localctx IFunctionTypeContext) {
	localctx = NewFunctionTypeContext(p, p.GetParserRuleContext(), p.GetState())
	p.EnterRule(localctx, 2, ClosedRULE_functionType)
	p.EnterOuterAlt(localctx, 1)
	{
		p.SetState(38)

		var _x = p.TypeList()

		localctx.(*FunctionTypeContext).inputs = _x
	}
	{
		p.SetState(39)
		p.Match(ClosedARROW)
		if p.HasError() {
			// Recognition error - abort rule
			goto errorExit
		}
	}
	p.SetState(42)
	p.GetErrorHandler().Sync(p)
	if p.HasError() {
		goto errorExit
	}

	switch p.GetTokenStream().LA(1) {
	case ClosedLPAREN:
		{
			p.SetState(40)

			var _x = p.TypeList()

			localctx.(*FunctionTypeContext).results = _x
		}

	case ClosedWORD, ClosedTYPE_NAME, ClosedSHAPE, ClosedCOMPLEX, ClosedTUPLE:
		{
			p.SetState(41)

			var _x = p.PlainType()

			localctx.(*FunctionTypeContext).result = _x
		}

	default:
		p.SetError(antlr.NewNoViableAltException(p, nil, nil, nil, nil, nil))
		goto errorExit
	}

errorExit:
	if p.HasError() {
		v := p.GetError()
		localctx.SetException(v)
		p.GetErrorHandler().ReportError(p, v)
		p.GetErrorHandler().Recover(p, v)
		p.SetError(nil)
	}
	p.ExitRule()
	return localctx
}

// ITypeListContext is an interface to support dynamic dispatch.
type ITypeListContext interface {
	antlr.ParserRuleContext

	// GetParser returns the parser.
	GetParser() antlr.Parser

	// Get_anyType returns the _anyType rule contexts.
	Get_anyType() IAnyTypeContext

	// Set_anyType sets the _anyType rule contexts.
	Set_anyType(IAnyTypeContext)

	// GetMembers returns the members rule context list.
	GetMembers() []IAnyTypeContext

	// SetMembers sets the members rule context list.
	SetMembers([]IAnyTypeContext)

	// Getter signatures
	LPAREN() antlr.TerminalNode
	RPAREN() antlr.TerminalNode
	AllAnyType() []IAnyTypeContext
	AnyType(i int) IAnyTypeContext
	AllCOMMA() []antlr.TerminalNode
	COMMA(i int) antlr.TerminalNode

	// IsTypeListContext differentiates from other interfaces.
	IsTypeListContext()
}

type TypeListContext struct {
	antlr.BaseParserRuleContext
	parser   antlr.Parser
	_anyType IAnyTypeContext
	members  []IAnyTypeContext
}

func NewEmptyTypeListContext() *TypeListContext {
	var p = new(TypeListContext)
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ClosedRULE_typeList
	return p
}

func InitEmptyTypeListContext(p *TypeListContext) {
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ClosedRULE_typeList
}

func (*TypeListContext) IsTypeListContext() {}

func NewTypeListContext(parser antlr.Parser, parent antlr.ParserRuleContext, invokingState int) *TypeListContext {
	var p = new(TypeListContext)

	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, parent, invokingState)

	p.parser = parser
	p.RuleIndex = ClosedRULE_typeList

	return p
}

func (s *TypeListContext) GetParser() antlr.Parser { return s.parser }

func (s *TypeListContext) Get_anyType() IAnyTypeContext { return s._anyType }

func (s *TypeListContext) Set_anyType(v IAnyTypeContext) { s._anyType = v }

func (s *TypeListContext) GetMembers() []IAnyTypeContext { return s.members }

func (s *TypeListContext) SetMembers(v []IAnyTypeContext) { s.members = v }

func (s *TypeListContext) LPAREN() antlr.TerminalNode {
	return s.GetToken(ClosedLPAREN, 0)
}

func (s *TypeListContext) RPAREN() antlr.TerminalNode {
	return s.GetToken(ClosedRPAREN, 0)
}

func (s *TypeListContext) AllAnyType() []IAnyTypeContext {
	children := s.GetChildren()
	len := 0
	for _, ctx := range children {
		if _, ok := ctx.(IAnyTypeContext); ok {
			len++
		}
	}

	tst := make([]IAnyTypeContext, len)
	i := 0
	for _, ctx := range children {
		if t, ok := ctx.(IAnyTypeContext); ok {
			tst[i] = t.(IAnyTypeContext)
			i++
		}
	}

	return tst
}

func (s *TypeListContext) AnyType(i int) IAnyTypeContext {
	var t antlr.RuleContext
	j := 0
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(IAnyTypeContext); ok {
			if j == i {
				t = ctx.(antlr.RuleContext)
				break
			}
			j++
		}
	}

	if t == nil {
		return nil
	}

	return t.(IAnyTypeContext)
}

func (s *TypeListContext) AllCOMMA() []antlr.TerminalNode {
	return s.GetTokens(ClosedCOMMA)
}

func (s *TypeListContext) COMMA(i int) antlr.TerminalNode {
	return s.GetToken(ClosedCOMMA, i)
}

func (s *TypeListContext) GetRuleContext() antlr.RuleContext {
	return s
}

func (s *TypeListContext) ToStringTree(ruleNames []string, recog antlr.Recognizer) string {
	return antlr.TreesStringTree(s, ruleNames, recog)
}

func (p *Closed) TypeList() (localctx ITypeListContext) {
	localctx = NewTypeListContext(p, p.GetParserRuleContext(), p.GetState())
	p.EnterRule(localctx, 4, ClosedRULE_typeList)
	var _la int

	p.EnterOuterAlt(localctx, 1)
	{
		p.SetState(44)
		p.Match(ClosedLPAREN)
		if p.HasError() {
			// Recognition error - abort rule
			goto errorExit
		}
	}
	p.SetState(53)
	p.GetErrorHandler().Sync(p)
	if p.HasError() {
		goto errorExit
	}
	_la = p.GetTokenStream().LA(1)

	if (int64(_la) & ^0x3f) == 0 && ((int64(1)<<_la)&268650498) != 0 {
		{
			p.SetState(45)

			var _x = p.AnyType()

			localctx.(*TypeListContext)._anyType = _x
		}
		localctx.(*TypeListContext).members = append(localctx.(*TypeListContext).members, localctx.(*TypeListContext)._anyType)
		p.SetState(50)
		p.GetErrorHandler().Sync(p)
		if p.HasError() {
			goto errorExit
		}
		_la = p.GetTokenStream().LA(1)

		for _la == ClosedCOMMA {
			{
				p.SetState(46)
				p.Match(ClosedCOMMA)
				if p.HasError() {
					// Recognition error - abort rule
					goto errorExit
				}
			}
			{
				p.SetState(47)

				var _x = p.AnyType()

				localctx.(*TypeListContext)._anyType = _x
			}
			localctx.(*TypeListContext).members = append(localctx.(*TypeListContext).members, localctx.(*TypeListContext)._anyType)

			p.SetState(52)
			p.GetErrorHandler().Sync(p)
			if p.HasError() {
				goto errorExit
			}
			_la = p.GetTokenStream().LA(1)
		}

	}
	{
		p.SetState(55)
		p.Match(ClosedRPAREN)
		if p.HasError() {
			// Recognition error - abort rule
			goto errorExit
		}
	}

errorExit:
	if p.HasError() {
		v := p.GetError()
		localctx.SetException(v)
		p.GetErrorHandler().ReportError(p, v)
		p.GetErrorHandler().Recover(p, v)
		p.SetError(nil)
	}
	p.ExitRule()
	return localctx
}

// IPlainTypeContext is an interface to support dynamic dispatch.
type IPlainTypeContext interface {
	antlr.ParserRuleContext

	// GetParser returns the parser.
	GetParser() antlr.Parser

	// GetHead returns the head token.
	GetHead() antlr.Token

	// SetHead sets the head token.
	SetHead(antlr.Token)

	// Get_anyType returns the _anyType rule contexts.
	Get_anyType() IAnyTypeContext

	// Get_attribute returns the _attribute rule contexts.
	Get_attribute() IAttributeContext

	// Set_anyType sets the _anyType rule contexts.
	Set_anyType(IAnyTypeContext)

	// Set_attribute sets the _attribute rule contexts.
	Set_attribute(IAttributeContext)

	// GetMembers returns the members rule context list.
	GetMembers() []IAnyTypeContext

	// GetExtras returns the extras rule context list.
	GetExtras() []IAttributeContext

	// SetMembers sets the members rule context list.
	SetMembers([]IAnyTypeContext)

	// SetExtras sets the extras rule context list.
	SetExtras([]IAttributeContext)

	// Getter signatures
	WORD() antlr.TerminalNode
	TYPE_NAME() antlr.TerminalNode
	GREATER() antlr.TerminalNode
	SHAPE() antlr.TerminalNode
	AllAnyType() []IAnyTypeContext
	AnyType(i int) IAnyTypeContext
	AllCOMMA() []antlr.TerminalNode
	COMMA(i int) antlr.TerminalNode
	AllAttribute() []IAttributeContext
	Attribute(i int) IAttributeContext
	COMPLEX() antlr.TerminalNode
	TUPLE() antlr.TerminalNode

	// IsPlainTypeContext differentiates from other interfaces.
	IsPlainTypeContext()
}

type PlainTypeContext struct {
	antlr.BaseParserRuleContext
	parser     antlr.Parser
	head       antlr.Token
	_anyType   IAnyTypeContext
	members    []IAnyTypeContext
	_attribute IAttributeContext
	extras     []IAttributeContext
}

func NewEmptyPlainTypeContext() *PlainTypeContext {
	var p = new(PlainTypeContext)
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ClosedRULE_plainType
	return p
}

func InitEmptyPlainTypeContext(p *PlainTypeContext) {
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ClosedRULE_plainType
}

func (*PlainTypeContext) IsPlainTypeContext() {}

func NewPlainTypeContext(parser antlr.Parser, parent antlr.ParserRuleContext, invokingState int) *PlainTypeContext {
	var p = new(PlainTypeContext)

	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, parent, invokingState)

	p.parser = parser
	p.RuleIndex = ClosedRULE_plainType

	return p
}

func (s *PlainTypeContext) GetParser() antlr.Parser { return s.parser }

func (s *PlainTypeContext) GetHead() antlr.Token { return s.head }

func (s *PlainTypeContext) SetHead(v antlr.Token) { s.head = v }

func (s *PlainTypeContext) Get_anyType() IAnyTypeContext { return s._anyType }

func (s *PlainTypeContext) Get_attribute() IAttributeContext { return s._attribute }

func (s *PlainTypeContext) Set_anyType(v IAnyTypeContext) { s._anyType = v }

func (s *PlainTypeContext) Set_attribute(v IAttributeContext) { s._attribute = v }

func (s *PlainTypeContext) GetMembers() []IAnyTypeContext { return s.members }

func (s *PlainTypeContext) GetExtras() []IAttributeContext { return s.extras }

func (s *PlainTypeContext) SetMembers(v []IAnyTypeContext) { s.members = v }

func (s *PlainTypeContext) SetExtras(v []IAttributeContext) { s.extras = v }

func (s *PlainTypeContext) WORD() antlr.TerminalNode {
	return s.GetToken(ClosedWORD, 0)
}

func (s *PlainTypeContext) TYPE_NAME() antlr.TerminalNode {
	return s.GetToken(ClosedTYPE_NAME, 0)
}

func (s *PlainTypeContext) GREATER() antlr.TerminalNode {
	return s.GetToken(ClosedGREATER, 0)
}

func (s *PlainTypeContext) SHAPE() antlr.TerminalNode {
	return s.GetToken(ClosedSHAPE, 0)
}

func (s *PlainTypeContext) AllAnyType() []IAnyTypeContext {
	children := s.GetChildren()
	len := 0
	for _, ctx := range children {
		if _, ok := ctx.(IAnyTypeContext); ok {
			len++
		}
	}

	tst := make([]IAnyTypeContext, len)
	i := 0
	for _, ctx := range children {
		if t, ok := ctx.(IAnyTypeContext); ok {
			tst[i] = t.(IAnyTypeContext)
			i++
		}
	}

	return tst
}

func (s *PlainTypeContext) AnyType(i int) IAnyTypeContext {
	var t antlr.RuleContext
	j := 0
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(IAnyTypeContext); ok {
			if j == i {
				t = ctx.(antlr.RuleContext)
				break
			}
			j++
		}
	}

	if t == nil {
		return nil
	}

	return t.(IAnyTypeContext)
}

func (s *PlainTypeContext) AllCOMMA() []antlr.TerminalNode {
	return s.GetTokens(ClosedCOMMA)
}

func (s *PlainTypeContext) COMMA(i int) antlr.TerminalNode {
	return s.GetToken(ClosedCOMMA, i)
}

func (s *PlainTypeContext) AllAttribute() []IAttributeContext {
	children := s.GetChildren()
	len := 0
	for _, ctx := range children {
		if _, ok := ctx.(IAttributeContext); ok {
			len++
		}
	}

	tst := make([]IAttributeContext, len)
	i := 0
	for _, ctx := range children {
		if t, ok := ctx.(IAttributeContext); ok {
			tst[i] = t.(IAttributeContext)
			i++
		}
	}

	return tst
}

func (s *PlainTypeContext) Attribute(i int) IAttributeContext {
	var t antlr.RuleContext
	j := 0
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(IAttributeContext); ok {
			if j == i {
				t = ctx.(antlr.RuleContext)
				break
			}
			j++
		}
	}

	if t == nil {
		return nil
	}

	return t.(IAttributeContext)
}

func (s *PlainTypeContext) COMPLEX() antlr.TerminalNode {
	return s.GetToken(ClosedCOMPLEX, 0)
}

func (s *PlainTypeContext) TUPLE() antlr.TerminalNode {
	return s.GetToken(ClosedTUPLE, 0)
}

func (s *PlainTypeContext) GetRuleContext() antlr.RuleContext {
	return s
}

func (s *PlainTypeContext) ToStringTree(ruleNames []string, recog antlr.Recognizer) string {
	return antlr.TreesStringTree(s, ruleNames, recog)
}

func (p *Closed) PlainType() (localctx IPlainTypeContext) {
	localctx = NewPlainTypeContext(p, p.GetParserRuleContext(), p.GetState())
	p.EnterRule(localctx, 6, ClosedRULE_plainType)
	var _la int

	p.SetState(85)
	p.GetErrorHandler().Sync(p)
	if p.HasError() {
		goto errorExit
	}

	switch p.GetTokenStream().LA(1) {
	case ClosedWORD, ClosedTYPE_NAME:
		p.EnterOuterAlt(localctx, 1)
		{
			p.SetState(57)

			var _lt = p.GetTokenStream().LT(1)

			localctx.(*PlainTypeContext).head = _lt

			_la = p.GetTokenStream().LA(1)

			if !(_la == ClosedWORD || _la == ClosedTYPE_NAME) {
				var _ri = p.GetErrorHandler().RecoverInline(p)

				localctx.(*PlainTypeContext).head = _ri
			} else {
				p.GetErrorHandler().ReportMatch(p)
				p.Consume()
			}
		}

	case ClosedSHAPE:
		p.EnterOuterAlt(localctx, 2)
		{
			p.SetState(58)

			var _m = p.Match(ClosedSHAPE)

			localctx.(*PlainTypeContext).head = _m
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}
		{
			p.SetState(59)

			var _x = p.AnyType()

			localctx.(*PlainTypeContext)._anyType = _x
		}
		localctx.(*PlainTypeContext).members = append(localctx.(*PlainTypeContext).members, localctx.(*PlainTypeContext)._anyType)
		p.SetState(64)
		p.GetErrorHandler().Sync(p)
		if p.HasError() {
			goto errorExit
		}
		_la = p.GetTokenStream().LA(1)

		for _la == ClosedCOMMA {
			{
				p.SetState(60)
				p.Match(ClosedCOMMA)
				if p.HasError() {
					// Recognition error - abort rule
					goto errorExit
				}
			}
			{
				p.SetState(61)

				var _x = p.Attribute()

				localctx.(*PlainTypeContext)._attribute = _x
			}
			localctx.(*PlainTypeContext).extras = append(localctx.(*PlainTypeContext).extras, localctx.(*PlainTypeContext)._attribute)

			p.SetState(66)
			p.GetErrorHandler().Sync(p)
			if p.HasError() {
				goto errorExit
			}
			_la = p.GetTokenStream().LA(1)
		}
		{
			p.SetState(67)
			p.Match(ClosedGREATER)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}

	case ClosedCOMPLEX:
		p.EnterOuterAlt(localctx, 3)
		{
			p.SetState(69)

			var _m = p.Match(ClosedCOMPLEX)

			localctx.(*PlainTypeContext).head = _m
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}
		{
			p.SetState(70)

			var _x = p.AnyType()

			localctx.(*PlainTypeContext)._anyType = _x
		}
		localctx.(*PlainTypeContext).members = append(localctx.(*PlainTypeContext).members, localctx.(*PlainTypeContext)._anyType)
		{
			p.SetState(71)
			p.Match(ClosedGREATER)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}

	case ClosedTUPLE:
		p.EnterOuterAlt(localctx, 4)
		{
			p.SetState(73)

			var _m = p.Match(ClosedTUPLE)

			localctx.(*PlainTypeContext).head = _m
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}
		p.SetState(82)
		p.GetErrorHandler().Sync(p)
		if p.HasError() {
			goto errorExit
		}
		_la = p.GetTokenStream().LA(1)

		if (int64(_la) & ^0x3f) == 0 && ((int64(1)<<_la)&268650498) != 0 {
			{
				p.SetState(74)

				var _x = p.AnyType()

				localctx.(*PlainTypeContext)._anyType = _x
			}
			localctx.(*PlainTypeContext).members = append(localctx.(*PlainTypeContext).members, localctx.(*PlainTypeContext)._anyType)
			p.SetState(79)
			p.GetErrorHandler().Sync(p)
			if p.HasError() {
				goto errorExit
			}
			_la = p.GetTokenStream().LA(1)

			for _la == ClosedCOMMA {
				{
					p.SetState(75)
					p.Match(ClosedCOMMA)
					if p.HasError() {
						// Recognition error - abort rule
						goto errorExit
					}
				}
				{
					p.SetState(76)

					var _x = p.AnyType()

					localctx.(*PlainTypeContext)._anyType = _x
				}
				localctx.(*PlainTypeContext).members = append(localctx.(*PlainTypeContext).members, localctx.(*PlainTypeContext)._anyType)

				p.SetState(81)
				p.GetErrorHandler().Sync(p)
				if p.HasError() {
					goto errorExit
				}
				_la = p.GetTokenStream().LA(1)
			}

		}
		{
			p.SetState(84)
			p.Match(ClosedGREATER)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}

	default:
		p.SetError(antlr.NewNoViableAltException(p, nil, nil, nil, nil, nil))
		goto errorExit
	}

errorExit:
	if p.HasError() {
		v := p.GetError()
		localctx.SetException(v)
		p.GetErrorHandler().ReportError(p, v)
		p.GetErrorHandler().Recover(p, v)
		p.SetError(nil)
	}
	p.ExitRule()
	return localctx
}

// IAttributeContext is an interface to support dynamic dispatch.
type IAttributeContext interface {
	antlr.ParserRuleContext

	// GetParser returns the parser.
	GetParser() antlr.Parser

	// GetHead returns the head token.
	GetHead() antlr.Token

	// Get_SYMBOL returns the _SYMBOL token.
	Get_SYMBOL() antlr.Token

	// GetLabel returns the label token.
	GetLabel() antlr.Token

	// SetHead sets the head token.
	SetHead(antlr.Token)

	// Set_SYMBOL sets the _SYMBOL token.
	Set_SYMBOL(antlr.Token)

	// SetLabel sets the label token.
	SetLabel(antlr.Token)

	// GetNested returns the nested token list.
	GetNested() []antlr.Token

	// SetNested sets the nested token list.
	SetNested([]antlr.Token)

	// GetAsType returns the asType rule contexts.
	GetAsType() IAnyTypeContext

	// GetValue returns the value rule contexts.
	GetValue() INumberContext

	// GetOf returns the of rule contexts.
	GetOf() IAnyTypeContext

	// GetKey returns the key rule contexts.
	GetKey() INameContext

	// Get_attribute returns the _attribute rule contexts.
	Get_attribute() IAttributeContext

	// Get_entry returns the _entry rule contexts.
	Get_entry() IEntryContext

	// Get_scalar returns the _scalar rule contexts.
	Get_scalar() IScalarContext

	// Get_size returns the _size rule contexts.
	Get_size() ISizeContext

	// GetOffset returns the offset rule contexts.
	GetOffset() ISizeContext

	// GetInputs returns the inputs rule contexts.
	GetInputs() IAffineInputsContext

	// Get_sum returns the _sum rule contexts.
	Get_sum() ISumContext

	// Get_constraint returns the _constraint rule contexts.
	Get_constraint() IConstraintContext

	// GetPlace returns the place rule contexts.
	GetPlace() ILocationContext

	// SetAsType sets the asType rule contexts.
	SetAsType(IAnyTypeContext)

	// SetValue sets the value rule contexts.
	SetValue(INumberContext)

	// SetOf sets the of rule contexts.
	SetOf(IAnyTypeContext)

	// SetKey sets the key rule contexts.
	SetKey(INameContext)

	// Set_attribute sets the _attribute rule contexts.
	Set_attribute(IAttributeContext)

	// Set_entry sets the _entry rule contexts.
	Set_entry(IEntryContext)

	// Set_scalar sets the _scalar rule contexts.
	Set_scalar(IScalarContext)

	// Set_size sets the _size rule contexts.
	Set_size(ISizeContext)

	// SetOffset sets the offset rule contexts.
	SetOffset(ISizeContext)

	// SetInputs sets the inputs rule contexts.
	SetInputs(IAffineInputsContext)

	// Set_sum sets the _sum rule contexts.
	Set_sum(ISumContext)

	// Set_constraint sets the _constraint rule contexts.
	Set_constraint(IConstraintContext)

	// SetPlace sets the place rule contexts.
	SetPlace(ILocationContext)

	// GetMembers returns the members rule context list.
	GetMembers() []IAttributeContext

	// GetEntries returns the entries rule context list.
	GetEntries() []IEntryContext

	// GetScalars returns the scalars rule context list.
	GetScalars() []IScalarContext

	// GetSizes returns the sizes rule context list.
	GetSizes() []ISizeContext

	// GetResults returns the results rule context list.
	GetResults() []ISumContext

	// GetTests returns the tests rule context list.
	GetTests() []IConstraintContext

	// SetMembers sets the members rule context list.
	SetMembers([]IAttributeContext)

	// SetEntries sets the entries rule context list.
	SetEntries([]IEntryContext)

	// SetScalars sets the scalars rule context list.
	SetScalars([]IScalarContext)

	// SetSizes sets the sizes rule context list.
	SetSizes([]ISizeContext)

	// SetResults sets the results rule context list.
	SetResults([]ISumContext)

	// SetTests sets the tests rule context list.
	SetTests([]IConstraintContext)

	// Getter signatures
	AnyType() IAnyTypeContext
	Number() INumberContext
	COLON() antlr.TerminalNode
	STRING() antlr.TerminalNode
	ATTR_NAME() antlr.TerminalNode
	ATTR_ALIAS() antlr.TerminalNode
	ELEMENTS() antlr.TerminalNode
	GREATER() antlr.TerminalNode
	RESOURCE() antlr.TerminalNode
	Name() INameContext
	AllSYMBOL() []antlr.TerminalNode
	SYMBOL(i int) antlr.TerminalNode
	AllSCOPE() []antlr.TerminalNode
	SCOPE(i int) antlr.TerminalNode
	RSQUARE() antlr.TerminalNode
	LSQUARE() antlr.TerminalNode
	AllAttribute() []IAttributeContext
	Attribute(i int) IAttributeContext
	AllCOMMA() []antlr.TerminalNode
	COMMA(i int) antlr.TerminalNode
	RBRACE() antlr.TerminalNode
	LBRACE() antlr.TerminalNode
	AllEntry() []IEntryContext
	Entry(i int) IEntryContext
	ARRAY() antlr.TerminalNode
	AllScalar() []IScalarContext
	Scalar(i int) IScalarContext
	STRIDED() antlr.TerminalNode
	AllSize() []ISizeContext
	Size(i int) ISizeContext
	WORD() antlr.TerminalNode
	LESS() antlr.TerminalNode
	DISTINCT() antlr.TerminalNode
	INTEGER() antlr.TerminalNode
	ARROW() antlr.TerminalNode
	LPAREN() antlr.TerminalNode
	RPAREN() antlr.TerminalNode
	AFFINE_MAP() antlr.TerminalNode
	AffineInputs() IAffineInputsContext
	AllSum() []ISumContext
	Sum(i int) ISumContext
	AFFINE_SET() antlr.TerminalNode
	AllConstraint() []IConstraintContext
	Constraint(i int) IConstraintContext
	LOC() antlr.TerminalNode
	Location() ILocationContext

	// IsAttributeContext differentiates from other interfaces.
	IsAttributeContext()
}

type AttributeContext struct {
	antlr.BaseParserRuleContext
	parser      antlr.Parser
	asType      IAnyTypeContext
	value       INumberContext
	head        antlr.Token
	of          IAnyTypeContext
	key         INameContext
	_SYMBOL     antlr.Token
	nested      []antlr.Token
	_attribute  IAttributeContext
	members     []IAttributeContext
	_entry      IEntryContext
	entries     []IEntryContext
	_scalar     IScalarContext
	scalars     []IScalarContext
	_size       ISizeContext
	sizes       []ISizeContext
	label       antlr.Token
	offset      ISizeContext
	inputs      IAffineInputsContext
	_sum        ISumContext
	results     []ISumContext
	_constraint IConstraintContext
	tests       []IConstraintContext
	place       ILocationContext
}

func NewEmptyAttributeContext() *AttributeContext {
	var p = new(AttributeContext)
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ClosedRULE_attribute
	return p
}

func InitEmptyAttributeContext(p *AttributeContext) {
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ClosedRULE_attribute
}

func (*AttributeContext) IsAttributeContext() {}

func NewAttributeContext(parser antlr.Parser, parent antlr.ParserRuleContext, invokingState int) *AttributeContext {
	var p = new(AttributeContext)

	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, parent, invokingState)

	p.parser = parser
	p.RuleIndex = ClosedRULE_attribute

	return p
}

func (s *AttributeContext) GetParser() antlr.Parser { return s.parser }

func (s *AttributeContext) GetHead() antlr.Token { return s.head }

func (s *AttributeContext) Get_SYMBOL() antlr.Token { return s._SYMBOL }

func (s *AttributeContext) GetLabel() antlr.Token { return s.label }

func (s *AttributeContext) SetHead(v antlr.Token) { s.head = v }

func (s *AttributeContext) Set_SYMBOL(v antlr.Token) { s._SYMBOL = v }

func (s *AttributeContext) SetLabel(v antlr.Token) { s.label = v }

func (s *AttributeContext) GetNested() []antlr.Token { return s.nested }

func (s *AttributeContext) SetNested(v []antlr.Token) { s.nested = v }

func (s *AttributeContext) GetAsType() IAnyTypeContext { return s.asType }

func (s *AttributeContext) GetValue() INumberContext { return s.value }

func (s *AttributeContext) GetOf() IAnyTypeContext { return s.of }

func (s *AttributeContext) GetKey() INameContext { return s.key }

func (s *AttributeContext) Get_attribute() IAttributeContext { return s._attribute }

func (s *AttributeContext) Get_entry() IEntryContext { return s._entry }

func (s *AttributeContext) Get_scalar() IScalarContext { return s._scalar }

func (s *AttributeContext) Get_size() ISizeContext { return s._size }

func (s *AttributeContext) GetOffset() ISizeContext { return s.offset }

func (s *AttributeContext) GetInputs() IAffineInputsContext { return s.inputs }

func (s *AttributeContext) Get_sum() ISumContext { return s._sum }

func (s *AttributeContext) Get_constraint() IConstraintContext { return s._constraint }

func (s *AttributeContext) GetPlace() ILocationContext { return s.place }

func (s *AttributeContext) SetAsType(v IAnyTypeContext) { s.asType = v }

func (s *AttributeContext) SetValue(v INumberContext) { s.value = v }

func (s *AttributeContext) SetOf(v IAnyTypeContext) { s.of = v }

func (s *AttributeContext) SetKey(v INameContext) { s.key = v }

func (s *AttributeContext) Set_attribute(v IAttributeContext) { s._attribute = v }

func (s *AttributeContext) Set_entry(v IEntryContext) { s._entry = v }

func (s *AttributeContext) Set_scalar(v IScalarContext) { s._scalar = v }

func (s *AttributeContext) Set_size(v ISizeContext) { s._size = v }

func (s *AttributeContext) SetOffset(v ISizeContext) { s.offset = v }

func (s *AttributeContext) SetInputs(v IAffineInputsContext) { s.inputs = v }

func (s *AttributeContext) Set_sum(v ISumContext) { s._sum = v }

func (s *AttributeContext) Set_constraint(v IConstraintContext) { s._constraint = v }

func (s *AttributeContext) SetPlace(v ILocationContext) { s.place = v }

func (s *AttributeContext) GetMembers() []IAttributeContext { return s.members }

func (s *AttributeContext) GetEntries() []IEntryContext { return s.entries }

func (s *AttributeContext) GetScalars() []IScalarContext { return s.scalars }

func (s *AttributeContext) GetSizes() []ISizeContext { return s.sizes }

func (s *AttributeContext) GetResults() []ISumContext { return s.results }

func (s *AttributeContext) GetTests() []IConstraintContext { return s.tests }

func (s *AttributeContext) SetMembers(v []IAttributeContext) { s.members = v }

func (s *AttributeContext) SetEntries(v []IEntryContext) { s.entries = v }

func (s *AttributeContext) SetScalars(v []IScalarContext) { s.scalars = v }

func (s *AttributeContext) SetSizes(v []ISizeContext) { s.sizes = v }

func (s *AttributeContext) SetResults(v []ISumContext) { s.results = v }

func (s *AttributeContext) SetTests(v []IConstraintContext) { s.tests = v }

func (s *AttributeContext) AnyType() IAnyTypeContext {
	var t antlr.RuleContext
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(IAnyTypeContext); ok {
			t = ctx.(antlr.RuleContext)
			break
		}
	}

	if t == nil {
		return nil
	}

	return t.(IAnyTypeContext)
}

func (s *AttributeContext) Number() INumberContext {
	var t antlr.RuleContext
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(INumberContext); ok {
			t = ctx.(antlr.RuleContext)
			break
		}
	}

	if t == nil {
		return nil
	}

	return t.(INumberContext)
}

func (s *AttributeContext) COLON() antlr.TerminalNode {
	return s.GetToken(ClosedCOLON, 0)
}

func (s *AttributeContext) STRING() antlr.TerminalNode {
	return s.GetToken(ClosedSTRING, 0)
}

func (s *AttributeContext) ATTR_NAME() antlr.TerminalNode {
	return s.GetToken(ClosedATTR_NAME, 0)
}

func (s *AttributeContext) ATTR_ALIAS() antlr.TerminalNode {
	return s.GetToken(ClosedATTR_ALIAS, 0)
}

func (s *AttributeContext) ELEMENTS() antlr.TerminalNode {
	return s.GetToken(ClosedELEMENTS, 0)
}

func (s *AttributeContext) GREATER() antlr.TerminalNode {
	return s.GetToken(ClosedGREATER, 0)
}

func (s *AttributeContext) RESOURCE() antlr.TerminalNode {
	return s.GetToken(ClosedRESOURCE, 0)
}

func (s *AttributeContext) Name() INameContext {
	var t antlr.RuleContext
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(INameContext); ok {
			t = ctx.(antlr.RuleContext)
			break
		}
	}

	if t == nil {
		return nil
	}

	return t.(INameContext)
}

func (s *AttributeContext) AllSYMBOL() []antlr.TerminalNode {
	return s.GetTokens(ClosedSYMBOL)
}

func (s *AttributeContext) SYMBOL(i int) antlr.TerminalNode {
	return s.GetToken(ClosedSYMBOL, i)
}

func (s *AttributeContext) AllSCOPE() []antlr.TerminalNode {
	return s.GetTokens(ClosedSCOPE)
}

func (s *AttributeContext) SCOPE(i int) antlr.TerminalNode {
	return s.GetToken(ClosedSCOPE, i)
}

func (s *AttributeContext) RSQUARE() antlr.TerminalNode {
	return s.GetToken(ClosedRSQUARE, 0)
}

func (s *AttributeContext) LSQUARE() antlr.TerminalNode {
	return s.GetToken(ClosedLSQUARE, 0)
}

func (s *AttributeContext) AllAttribute() []IAttributeContext {
	children := s.GetChildren()
	len := 0
	for _, ctx := range children {
		if _, ok := ctx.(IAttributeContext); ok {
			len++
		}
	}

	tst := make([]IAttributeContext, len)
	i := 0
	for _, ctx := range children {
		if t, ok := ctx.(IAttributeContext); ok {
			tst[i] = t.(IAttributeContext)
			i++
		}
	}

	return tst
}

func (s *AttributeContext) Attribute(i int) IAttributeContext {
	var t antlr.RuleContext
	j := 0
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(IAttributeContext); ok {
			if j == i {
				t = ctx.(antlr.RuleContext)
				break
			}
			j++
		}
	}

	if t == nil {
		return nil
	}

	return t.(IAttributeContext)
}

func (s *AttributeContext) AllCOMMA() []antlr.TerminalNode {
	return s.GetTokens(ClosedCOMMA)
}

func (s *AttributeContext) COMMA(i int) antlr.TerminalNode {
	return s.GetToken(ClosedCOMMA, i)
}

func (s *AttributeContext) RBRACE() antlr.TerminalNode {
	return s.GetToken(ClosedRBRACE, 0)
}

func (s *AttributeContext) LBRACE() antlr.TerminalNode {
	return s.GetToken(ClosedLBRACE, 0)
}

func (s *AttributeContext) AllEntry() []IEntryContext {
	children := s.GetChildren()
	len := 0
	for _, ctx := range children {
		if _, ok := ctx.(IEntryContext); ok {
			len++
		}
	}

	tst := make([]IEntryContext, len)
	i := 0
	for _, ctx := range children {
		if t, ok := ctx.(IEntryContext); ok {
			tst[i] = t.(IEntryContext)
			i++
		}
	}

	return tst
}

func (s *AttributeContext) Entry(i int) IEntryContext {
	var t antlr.RuleContext
	j := 0
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(IEntryContext); ok {
			if j == i {
				t = ctx.(antlr.RuleContext)
				break
			}
			j++
		}
	}

	if t == nil {
		return nil
	}

	return t.(IEntryContext)
}

func (s *AttributeContext) ARRAY() antlr.TerminalNode {
	return s.GetToken(ClosedARRAY, 0)
}

func (s *AttributeContext) AllScalar() []IScalarContext {
	children := s.GetChildren()
	len := 0
	for _, ctx := range children {
		if _, ok := ctx.(IScalarContext); ok {
			len++
		}
	}

	tst := make([]IScalarContext, len)
	i := 0
	for _, ctx := range children {
		if t, ok := ctx.(IScalarContext); ok {
			tst[i] = t.(IScalarContext)
			i++
		}
	}

	return tst
}

func (s *AttributeContext) Scalar(i int) IScalarContext {
	var t antlr.RuleContext
	j := 0
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(IScalarContext); ok {
			if j == i {
				t = ctx.(antlr.RuleContext)
				break
			}
			j++
		}
	}

	if t == nil {
		return nil
	}

	return t.(IScalarContext)
}

func (s *AttributeContext) STRIDED() antlr.TerminalNode {
	return s.GetToken(ClosedSTRIDED, 0)
}

func (s *AttributeContext) AllSize() []ISizeContext {
	children := s.GetChildren()
	len := 0
	for _, ctx := range children {
		if _, ok := ctx.(ISizeContext); ok {
			len++
		}
	}

	tst := make([]ISizeContext, len)
	i := 0
	for _, ctx := range children {
		if t, ok := ctx.(ISizeContext); ok {
			tst[i] = t.(ISizeContext)
			i++
		}
	}

	return tst
}

func (s *AttributeContext) Size(i int) ISizeContext {
	var t antlr.RuleContext
	j := 0
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(ISizeContext); ok {
			if j == i {
				t = ctx.(antlr.RuleContext)
				break
			}
			j++
		}
	}

	if t == nil {
		return nil
	}

	return t.(ISizeContext)
}

func (s *AttributeContext) WORD() antlr.TerminalNode {
	return s.GetToken(ClosedWORD, 0)
}

func (s *AttributeContext) LESS() antlr.TerminalNode {
	return s.GetToken(ClosedLESS, 0)
}

func (s *AttributeContext) DISTINCT() antlr.TerminalNode {
	return s.GetToken(ClosedDISTINCT, 0)
}

func (s *AttributeContext) INTEGER() antlr.TerminalNode {
	return s.GetToken(ClosedINTEGER, 0)
}

func (s *AttributeContext) ARROW() antlr.TerminalNode {
	return s.GetToken(ClosedARROW, 0)
}

func (s *AttributeContext) LPAREN() antlr.TerminalNode {
	return s.GetToken(ClosedLPAREN, 0)
}

func (s *AttributeContext) RPAREN() antlr.TerminalNode {
	return s.GetToken(ClosedRPAREN, 0)
}

func (s *AttributeContext) AFFINE_MAP() antlr.TerminalNode {
	return s.GetToken(ClosedAFFINE_MAP, 0)
}

func (s *AttributeContext) AffineInputs() IAffineInputsContext {
	var t antlr.RuleContext
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(IAffineInputsContext); ok {
			t = ctx.(antlr.RuleContext)
			break
		}
	}

	if t == nil {
		return nil
	}

	return t.(IAffineInputsContext)
}

func (s *AttributeContext) AllSum() []ISumContext {
	children := s.GetChildren()
	len := 0
	for _, ctx := range children {
		if _, ok := ctx.(ISumContext); ok {
			len++
		}
	}

	tst := make([]ISumContext, len)
	i := 0
	for _, ctx := range children {
		if t, ok := ctx.(ISumContext); ok {
			tst[i] = t.(ISumContext)
			i++
		}
	}

	return tst
}

func (s *AttributeContext) Sum(i int) ISumContext {
	var t antlr.RuleContext
	j := 0
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(ISumContext); ok {
			if j == i {
				t = ctx.(antlr.RuleContext)
				break
			}
			j++
		}
	}

	if t == nil {
		return nil
	}

	return t.(ISumContext)
}

func (s *AttributeContext) AFFINE_SET() antlr.TerminalNode {
	return s.GetToken(ClosedAFFINE_SET, 0)
}

func (s *AttributeContext) AllConstraint() []IConstraintContext {
	children := s.GetChildren()
	len := 0
	for _, ctx := range children {
		if _, ok := ctx.(IConstraintContext); ok {
			len++
		}
	}

	tst := make([]IConstraintContext, len)
	i := 0
	for _, ctx := range children {
		if t, ok := ctx.(IConstraintContext); ok {
			tst[i] = t.(IConstraintContext)
			i++
		}
	}

	return tst
}

func (s *AttributeContext) Constraint(i int) IConstraintContext {
	var t antlr.RuleContext
	j := 0
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(IConstraintContext); ok {
			if j == i {
				t = ctx.(antlr.RuleContext)
				break
			}
			j++
		}
	}

	if t == nil {
		return nil
	}

	return t.(IConstraintContext)
}

func (s *AttributeContext) LOC() antlr.TerminalNode {
	return s.GetToken(ClosedLOC, 0)
}

func (s *AttributeContext) Location() ILocationContext {
	var t antlr.RuleContext
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(ILocationContext); ok {
			t = ctx.(antlr.RuleContext)
			break
		}
	}

	if t == nil {
		return nil
	}

	return t.(ILocationContext)
}

func (s *AttributeContext) GetRuleContext() antlr.RuleContext {
	return s
}

func (s *AttributeContext) ToStringTree(ruleNames []string, recog antlr.Recognizer) string {
	return antlr.TreesStringTree(s, ruleNames, recog)
}

func (p *Closed) Attribute() (localctx IAttributeContext) {
	localctx = NewAttributeContext(p, p.GetParserRuleContext(), p.GetState())
	p.EnterRule(localctx, 8, ClosedRULE_attribute)
	var _la int

	p.SetState(219)
	p.GetErrorHandler().Sync(p)
	if p.HasError() {
		goto errorExit
	}

	switch p.GetTokenStream().LA(1) {
	case ClosedWORD, ClosedTYPE_NAME, ClosedSHAPE, ClosedCOMPLEX, ClosedTUPLE, ClosedLPAREN:
		p.EnterOuterAlt(localctx, 1)
		{
			p.SetState(87)

			var _x = p.AnyType()

			localctx.(*AttributeContext).asType = _x
		}

	case ClosedINTEGER, ClosedFLOAT, ClosedSTRING, ClosedATTR_NAME, ClosedMINUS:
		p.EnterOuterAlt(localctx, 2)
		p.SetState(90)
		p.GetErrorHandler().Sync(p)
		if p.HasError() {
			goto errorExit
		}

		switch p.GetTokenStream().LA(1) {
		case ClosedINTEGER, ClosedFLOAT, ClosedMINUS:
			{
				p.SetState(88)

				var _x = p.Number()

				localctx.(*AttributeContext).value = _x
			}

		case ClosedSTRING, ClosedATTR_NAME:
			{
				p.SetState(89)

				var _lt = p.GetTokenStream().LT(1)

				localctx.(*AttributeContext).head = _lt

				_la = p.GetTokenStream().LA(1)

				if !(_la == ClosedSTRING || _la == ClosedATTR_NAME) {
					var _ri = p.GetErrorHandler().RecoverInline(p)

					localctx.(*AttributeContext).head = _ri
				} else {
					p.GetErrorHandler().ReportMatch(p)
					p.Consume()
				}
			}

		default:
			p.SetError(antlr.NewNoViableAltException(p, nil, nil, nil, nil, nil))
			goto errorExit
		}
		p.SetState(94)
		p.GetErrorHandler().Sync(p)
		if p.HasError() {
			goto errorExit
		}
		_la = p.GetTokenStream().LA(1)

		if _la == ClosedCOLON {
			{
				p.SetState(92)
				p.Match(ClosedCOLON)
				if p.HasError() {
					// Recognition error - abort rule
					goto errorExit
				}
			}
			{
				p.SetState(93)

				var _x = p.AnyType()

				localctx.(*AttributeContext).of = _x
			}

		}

	case ClosedATTR_ALIAS:
		p.EnterOuterAlt(localctx, 3)
		{
			p.SetState(96)

			var _m = p.Match(ClosedATTR_ALIAS)

			localctx.(*AttributeContext).head = _m
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}

	case ClosedELEMENTS:
		p.EnterOuterAlt(localctx, 4)
		{
			p.SetState(97)

			var _m = p.Match(ClosedELEMENTS)

			localctx.(*AttributeContext).head = _m
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}
		{
			p.SetState(98)
			p.Match(ClosedCOLON)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}
		{
			p.SetState(99)

			var _x = p.AnyType()

			localctx.(*AttributeContext).of = _x
		}

	case ClosedRESOURCE:
		p.EnterOuterAlt(localctx, 5)
		{
			p.SetState(100)

			var _m = p.Match(ClosedRESOURCE)

			localctx.(*AttributeContext).head = _m
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}
		{
			p.SetState(101)

			var _x = p.Name()

			localctx.(*AttributeContext).key = _x
		}
		{
			p.SetState(102)
			p.Match(ClosedGREATER)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}
		{
			p.SetState(103)
			p.Match(ClosedCOLON)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}
		{
			p.SetState(104)

			var _x = p.AnyType()

			localctx.(*AttributeContext).of = _x
		}

	case ClosedSYMBOL:
		p.EnterOuterAlt(localctx, 6)
		{
			p.SetState(106)

			var _m = p.Match(ClosedSYMBOL)

			localctx.(*AttributeContext).head = _m
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}
		p.SetState(111)
		p.GetErrorHandler().Sync(p)
		if p.HasError() {
			goto errorExit
		}
		_la = p.GetTokenStream().LA(1)

		for _la == ClosedSCOPE {
			{
				p.SetState(107)
				p.Match(ClosedSCOPE)
				if p.HasError() {
					// Recognition error - abort rule
					goto errorExit
				}
			}
			{
				p.SetState(108)

				var _m = p.Match(ClosedSYMBOL)

				localctx.(*AttributeContext)._SYMBOL = _m
				if p.HasError() {
					// Recognition error - abort rule
					goto errorExit
				}
			}
			localctx.(*AttributeContext).nested = append(localctx.(*AttributeContext).nested, localctx.(*AttributeContext)._SYMBOL)

			p.SetState(113)
			p.GetErrorHandler().Sync(p)
			if p.HasError() {
				goto errorExit
			}
			_la = p.GetTokenStream().LA(1)
		}

	case ClosedLSQUARE:
		p.EnterOuterAlt(localctx, 7)
		{
			p.SetState(114)

			var _m = p.Match(ClosedLSQUARE)

			localctx.(*AttributeContext).head = _m
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}
		p.SetState(123)
		p.GetErrorHandler().Sync(p)
		if p.HasError() {
			goto errorExit
		}
		_la = p.GetTokenStream().LA(1)

		if (int64(_la) & ^0x3f) == 0 && ((int64(1)<<_la)&4403717209538) != 0 {
			{
				p.SetState(115)

				var _x = p.Attribute()

				localctx.(*AttributeContext)._attribute = _x
			}
			localctx.(*AttributeContext).members = append(localctx.(*AttributeContext).members, localctx.(*AttributeContext)._attribute)
			p.SetState(120)
			p.GetErrorHandler().Sync(p)
			if p.HasError() {
				goto errorExit
			}
			_la = p.GetTokenStream().LA(1)

			for _la == ClosedCOMMA {
				{
					p.SetState(116)
					p.Match(ClosedCOMMA)
					if p.HasError() {
						// Recognition error - abort rule
						goto errorExit
					}
				}
				{
					p.SetState(117)

					var _x = p.Attribute()

					localctx.(*AttributeContext)._attribute = _x
				}
				localctx.(*AttributeContext).members = append(localctx.(*AttributeContext).members, localctx.(*AttributeContext)._attribute)

				p.SetState(122)
				p.GetErrorHandler().Sync(p)
				if p.HasError() {
					goto errorExit
				}
				_la = p.GetTokenStream().LA(1)
			}

		}
		{
			p.SetState(125)
			p.Match(ClosedRSQUARE)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}

	case ClosedLBRACE:
		p.EnterOuterAlt(localctx, 8)
		{
			p.SetState(126)

			var _m = p.Match(ClosedLBRACE)

			localctx.(*AttributeContext).head = _m
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}
		p.SetState(135)
		p.GetErrorHandler().Sync(p)
		if p.HasError() {
			goto errorExit
		}
		_la = p.GetTokenStream().LA(1)

		if (int64(_la) & ^0x3f) == 0 && ((int64(1)<<_la)&318) != 0 {
			{
				p.SetState(127)

				var _x = p.Entry()

				localctx.(*AttributeContext)._entry = _x
			}
			localctx.(*AttributeContext).entries = append(localctx.(*AttributeContext).entries, localctx.(*AttributeContext)._entry)
			p.SetState(132)
			p.GetErrorHandler().Sync(p)
			if p.HasError() {
				goto errorExit
			}
			_la = p.GetTokenStream().LA(1)

			for _la == ClosedCOMMA {
				{
					p.SetState(128)
					p.Match(ClosedCOMMA)
					if p.HasError() {
						// Recognition error - abort rule
						goto errorExit
					}
				}
				{
					p.SetState(129)

					var _x = p.Entry()

					localctx.(*AttributeContext)._entry = _x
				}
				localctx.(*AttributeContext).entries = append(localctx.(*AttributeContext).entries, localctx.(*AttributeContext)._entry)

				p.SetState(134)
				p.GetErrorHandler().Sync(p)
				if p.HasError() {
					goto errorExit
				}
				_la = p.GetTokenStream().LA(1)
			}

		}
		{
			p.SetState(137)
			p.Match(ClosedRBRACE)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}

	case ClosedARRAY:
		p.EnterOuterAlt(localctx, 9)
		{
			p.SetState(138)

			var _m = p.Match(ClosedARRAY)

			localctx.(*AttributeContext).head = _m
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}
		{
			p.SetState(139)

			var _x = p.AnyType()

			localctx.(*AttributeContext).of = _x
		}
		p.SetState(149)
		p.GetErrorHandler().Sync(p)
		if p.HasError() {
			goto errorExit
		}
		_la = p.GetTokenStream().LA(1)

		if _la == ClosedCOLON {
			{
				p.SetState(140)
				p.Match(ClosedCOLON)
				if p.HasError() {
					// Recognition error - abort rule
					goto errorExit
				}
			}
			{
				p.SetState(141)

				var _x = p.Scalar()

				localctx.(*AttributeContext)._scalar = _x
			}
			localctx.(*AttributeContext).scalars = append(localctx.(*AttributeContext).scalars, localctx.(*AttributeContext)._scalar)
			p.SetState(146)
			p.GetErrorHandler().Sync(p)
			if p.HasError() {
				goto errorExit
			}
			_la = p.GetTokenStream().LA(1)

			for _la == ClosedCOMMA {
				{
					p.SetState(142)
					p.Match(ClosedCOMMA)
					if p.HasError() {
						// Recognition error - abort rule
						goto errorExit
					}
				}
				{
					p.SetState(143)

					var _x = p.Scalar()

					localctx.(*AttributeContext)._scalar = _x
				}
				localctx.(*AttributeContext).scalars = append(localctx.(*AttributeContext).scalars, localctx.(*AttributeContext)._scalar)

				p.SetState(148)
				p.GetErrorHandler().Sync(p)
				if p.HasError() {
					goto errorExit
				}
				_la = p.GetTokenStream().LA(1)
			}

		}
		{
			p.SetState(151)
			p.Match(ClosedGREATER)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}

	case ClosedSTRIDED:
		p.EnterOuterAlt(localctx, 10)
		{
			p.SetState(153)

			var _m = p.Match(ClosedSTRIDED)

			localctx.(*AttributeContext).head = _m
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}
		{
			p.SetState(154)
			p.Match(ClosedLSQUARE)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}
		p.SetState(163)
		p.GetErrorHandler().Sync(p)
		if p.HasError() {
			goto errorExit
		}
		_la = p.GetTokenStream().LA(1)

		if (int64(_la) & ^0x3f) == 0 && ((int64(1)<<_la)&21990232555712) != 0 {
			{
				p.SetState(155)

				var _x = p.Size()

				localctx.(*AttributeContext)._size = _x
			}
			localctx.(*AttributeContext).sizes = append(localctx.(*AttributeContext).sizes, localctx.(*AttributeContext)._size)
			p.SetState(160)
			p.GetErrorHandler().Sync(p)
			if p.HasError() {
				goto errorExit
			}
			_la = p.GetTokenStream().LA(1)

			for _la == ClosedCOMMA {
				{
					p.SetState(156)
					p.Match(ClosedCOMMA)
					if p.HasError() {
						// Recognition error - abort rule
						goto errorExit
					}
				}
				{
					p.SetState(157)

					var _x = p.Size()

					localctx.(*AttributeContext)._size = _x
				}
				localctx.(*AttributeContext).sizes = append(localctx.(*AttributeContext).sizes, localctx.(*AttributeContext)._size)

				p.SetState(162)
				p.GetErrorHandler().Sync(p)
				if p.HasError() {
					goto errorExit
				}
				_la = p.GetTokenStream().LA(1)
			}

		}
		{
			p.SetState(165)
			p.Match(ClosedRSQUARE)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}
		p.SetState(170)
		p.GetErrorHandler().Sync(p)
		if p.HasError() {
			goto errorExit
		}
		_la = p.GetTokenStream().LA(1)

		if _la == ClosedCOMMA {
			{
				p.SetState(166)
				p.Match(ClosedCOMMA)
				if p.HasError() {
					// Recognition error - abort rule
					goto errorExit
				}
			}
			{
				p.SetState(167)

				var _m = p.Match(ClosedWORD)

				localctx.(*AttributeContext).label = _m
				if p.HasError() {
					// Recognition error - abort rule
					goto errorExit
				}
			}
			{
				p.SetState(168)
				p.Match(ClosedCOLON)
				if p.HasError() {
					// Recognition error - abort rule
					goto errorExit
				}
			}
			{
				p.SetState(169)

				var _x = p.Size()

				localctx.(*AttributeContext).offset = _x
			}

		}
		{
			p.SetState(172)
			p.Match(ClosedGREATER)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}

	case ClosedDISTINCT:
		p.EnterOuterAlt(localctx, 11)
		{
			p.SetState(173)

			var _m = p.Match(ClosedDISTINCT)

			localctx.(*AttributeContext).head = _m
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}
		{
			p.SetState(174)

			var _m = p.Match(ClosedINTEGER)

			localctx.(*AttributeContext).label = _m
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}
		{
			p.SetState(175)
			p.Match(ClosedRSQUARE)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}
		{
			p.SetState(176)
			p.Match(ClosedLESS)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}
		p.SetState(178)
		p.GetErrorHandler().Sync(p)
		if p.HasError() {
			goto errorExit
		}
		_la = p.GetTokenStream().LA(1)

		if (int64(_la) & ^0x3f) == 0 && ((int64(1)<<_la)&4403717209538) != 0 {
			{
				p.SetState(177)

				var _x = p.Attribute()

				localctx.(*AttributeContext)._attribute = _x
			}
			localctx.(*AttributeContext).members = append(localctx.(*AttributeContext).members, localctx.(*AttributeContext)._attribute)

		}
		{
			p.SetState(180)
			p.Match(ClosedGREATER)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}

	case ClosedAFFINE_MAP:
		p.EnterOuterAlt(localctx, 12)
		{
			p.SetState(181)

			var _m = p.Match(ClosedAFFINE_MAP)

			localctx.(*AttributeContext).head = _m
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}
		{
			p.SetState(182)

			var _x = p.AffineInputs()

			localctx.(*AttributeContext).inputs = _x
		}
		{
			p.SetState(183)
			p.Match(ClosedARROW)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}
		{
			p.SetState(184)
			p.Match(ClosedLPAREN)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}
		p.SetState(193)
		p.GetErrorHandler().Sync(p)
		if p.HasError() {
			goto errorExit
		}
		_la = p.GetTokenStream().LA(1)

		if (int64(_la) & ^0x3f) == 0 && ((int64(1)<<_la)&4398382056062) != 0 {
			{
				p.SetState(185)

				var _x = p.Sum()

				localctx.(*AttributeContext)._sum = _x
			}
			localctx.(*AttributeContext).results = append(localctx.(*AttributeContext).results, localctx.(*AttributeContext)._sum)
			p.SetState(190)
			p.GetErrorHandler().Sync(p)
			if p.HasError() {
				goto errorExit
			}
			_la = p.GetTokenStream().LA(1)

			for _la == ClosedCOMMA {
				{
					p.SetState(186)
					p.Match(ClosedCOMMA)
					if p.HasError() {
						// Recognition error - abort rule
						goto errorExit
					}
				}
				{
					p.SetState(187)

					var _x = p.Sum()

					localctx.(*AttributeContext)._sum = _x
				}
				localctx.(*AttributeContext).results = append(localctx.(*AttributeContext).results, localctx.(*AttributeContext)._sum)

				p.SetState(192)
				p.GetErrorHandler().Sync(p)
				if p.HasError() {
					goto errorExit
				}
				_la = p.GetTokenStream().LA(1)
			}

		}
		{
			p.SetState(195)
			p.Match(ClosedRPAREN)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}
		{
			p.SetState(196)
			p.Match(ClosedGREATER)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}

	case ClosedAFFINE_SET:
		p.EnterOuterAlt(localctx, 13)
		{
			p.SetState(198)

			var _m = p.Match(ClosedAFFINE_SET)

			localctx.(*AttributeContext).head = _m
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}
		{
			p.SetState(199)

			var _x = p.AffineInputs()

			localctx.(*AttributeContext).inputs = _x
		}
		{
			p.SetState(200)
			p.Match(ClosedCOLON)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}
		{
			p.SetState(201)
			p.Match(ClosedLPAREN)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}
		p.SetState(210)
		p.GetErrorHandler().Sync(p)
		if p.HasError() {
			goto errorExit
		}
		_la = p.GetTokenStream().LA(1)

		if (int64(_la) & ^0x3f) == 0 && ((int64(1)<<_la)&4398382056062) != 0 {
			{
				p.SetState(202)

				var _x = p.Constraint()

				localctx.(*AttributeContext)._constraint = _x
			}
			localctx.(*AttributeContext).tests = append(localctx.(*AttributeContext).tests, localctx.(*AttributeContext)._constraint)
			p.SetState(207)
			p.GetErrorHandler().Sync(p)
			if p.HasError() {
				goto errorExit
			}
			_la = p.GetTokenStream().LA(1)

			for _la == ClosedCOMMA {
				{
					p.SetState(203)
					p.Match(ClosedCOMMA)
					if p.HasError() {
						// Recognition error - abort rule
						goto errorExit
					}
				}
				{
					p.SetState(204)

					var _x = p.Constraint()

					localctx.(*AttributeContext)._constraint = _x
				}
				localctx.(*AttributeContext).tests = append(localctx.(*AttributeContext).tests, localctx.(*AttributeContext)._constraint)

				p.SetState(209)
				p.GetErrorHandler().Sync(p)
				if p.HasError() {
					goto errorExit
				}
				_la = p.GetTokenStream().LA(1)
			}

		}
		{
			p.SetState(212)
			p.Match(ClosedRPAREN)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}
		{
			p.SetState(213)
			p.Match(ClosedGREATER)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}

	case ClosedLOC:
		p.EnterOuterAlt(localctx, 14)
		{
			p.SetState(215)

			var _m = p.Match(ClosedLOC)

			localctx.(*AttributeContext).head = _m
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}
		{
			p.SetState(216)

			var _x = p.Location()

			localctx.(*AttributeContext).place = _x
		}
		{
			p.SetState(217)
			p.Match(ClosedRPAREN)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}

	default:
		p.SetError(antlr.NewNoViableAltException(p, nil, nil, nil, nil, nil))
		goto errorExit
	}

errorExit:
	if p.HasError() {
		v := p.GetError()
		localctx.SetException(v)
		p.GetErrorHandler().ReportError(p, v)
		p.GetErrorHandler().Recover(p, v)
		p.SetError(nil)
	}
	p.ExitRule()
	return localctx
}

// INameContext is an interface to support dynamic dispatch.
type INameContext interface {
	antlr.ParserRuleContext

	// GetParser returns the parser.
	GetParser() antlr.Parser

	// GetWord returns the word token.
	GetWord() antlr.Token

	// SetWord sets the word token.
	SetWord(antlr.Token)

	// Getter signatures
	WORD() antlr.TerminalNode
	MOD() antlr.TerminalNode
	FLOORDIV() antlr.TerminalNode
	CEILDIV() antlr.TerminalNode
	TO() antlr.TerminalNode
	STRING() antlr.TerminalNode

	// IsNameContext differentiates from other interfaces.
	IsNameContext()
}

type NameContext struct {
	antlr.BaseParserRuleContext
	parser antlr.Parser
	word   antlr.Token
}

func NewEmptyNameContext() *NameContext {
	var p = new(NameContext)
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ClosedRULE_name
	return p
}

func InitEmptyNameContext(p *NameContext) {
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ClosedRULE_name
}

func (*NameContext) IsNameContext() {}

func NewNameContext(parser antlr.Parser, parent antlr.ParserRuleContext, invokingState int) *NameContext {
	var p = new(NameContext)

	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, parent, invokingState)

	p.parser = parser
	p.RuleIndex = ClosedRULE_name

	return p
}

func (s *NameContext) GetParser() antlr.Parser { return s.parser }

func (s *NameContext) GetWord() antlr.Token { return s.word }

func (s *NameContext) SetWord(v antlr.Token) { s.word = v }

func (s *NameContext) WORD() antlr.TerminalNode {
	return s.GetToken(ClosedWORD, 0)
}

func (s *NameContext) MOD() antlr.TerminalNode {
	return s.GetToken(ClosedMOD, 0)
}

func (s *NameContext) FLOORDIV() antlr.TerminalNode {
	return s.GetToken(ClosedFLOORDIV, 0)
}

func (s *NameContext) CEILDIV() antlr.TerminalNode {
	return s.GetToken(ClosedCEILDIV, 0)
}

func (s *NameContext) TO() antlr.TerminalNode {
	return s.GetToken(ClosedTO, 0)
}

func (s *NameContext) STRING() antlr.TerminalNode {
	return s.GetToken(ClosedSTRING, 0)
}

func (s *NameContext) GetRuleContext() antlr.RuleContext {
	return s
}

func (s *NameContext) ToStringTree(ruleNames []string, recog antlr.Recognizer) string {
	return antlr.TreesStringTree(s, ruleNames, recog)
}

func (p *Closed) Name() (localctx INameContext) {
	localctx = NewNameContext(p, p.GetParserRuleContext(), p.GetState())
	p.EnterRule(localctx, 10, ClosedRULE_name)
	var _la int

	p.EnterOuterAlt(localctx, 1)
	{
		p.SetState(221)

		var _lt = p.GetTokenStream().LT(1)

		localctx.(*NameContext).word = _lt

		_la = p.GetTokenStream().LA(1)

		if !((int64(_la) & ^0x3f) == 0 && ((int64(1)<<_la)&318) != 0) {
			var _ri = p.GetErrorHandler().RecoverInline(p)

			localctx.(*NameContext).word = _ri
		} else {
			p.GetErrorHandler().ReportMatch(p)
			p.Consume()
		}
	}

	if p.HasError() {
		v := p.GetError()
		localctx.SetException(v)
		p.GetErrorHandler().ReportError(p, v)
		p.GetErrorHandler().Recover(p, v)
		p.SetError(nil)
	}
	p.ExitRule()
	return localctx
}

// IEntryContext is an interface to support dynamic dispatch.
type IEntryContext interface {
	antlr.ParserRuleContext

	// GetParser returns the parser.
	GetParser() antlr.Parser

	// GetKey returns the key rule contexts.
	GetKey() INameContext

	// GetValue returns the value rule contexts.
	GetValue() IAttributeContext

	// SetKey sets the key rule contexts.
	SetKey(INameContext)

	// SetValue sets the value rule contexts.
	SetValue(IAttributeContext)

	// Getter signatures
	Name() INameContext
	EQUAL() antlr.TerminalNode
	Attribute() IAttributeContext

	// IsEntryContext differentiates from other interfaces.
	IsEntryContext()
}

type EntryContext struct {
	antlr.BaseParserRuleContext
	parser antlr.Parser
	key    INameContext
	value  IAttributeContext
}

func NewEmptyEntryContext() *EntryContext {
	var p = new(EntryContext)
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ClosedRULE_entry
	return p
}

func InitEmptyEntryContext(p *EntryContext) {
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ClosedRULE_entry
}

func (*EntryContext) IsEntryContext() {}

func NewEntryContext(parser antlr.Parser, parent antlr.ParserRuleContext, invokingState int) *EntryContext {
	var p = new(EntryContext)

	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, parent, invokingState)

	p.parser = parser
	p.RuleIndex = ClosedRULE_entry

	return p
}

func (s *EntryContext) GetParser() antlr.Parser { return s.parser }

func (s *EntryContext) GetKey() INameContext { return s.key }

func (s *EntryContext) GetValue() IAttributeContext { return s.value }

func (s *EntryContext) SetKey(v INameContext) { s.key = v }

func (s *EntryContext) SetValue(v IAttributeContext) { s.value = v }

func (s *EntryContext) Name() INameContext {
	var t antlr.RuleContext
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(INameContext); ok {
			t = ctx.(antlr.RuleContext)
			break
		}
	}

	if t == nil {
		return nil
	}

	return t.(INameContext)
}

func (s *EntryContext) EQUAL() antlr.TerminalNode {
	return s.GetToken(ClosedEQUAL, 0)
}

func (s *EntryContext) Attribute() IAttributeContext {
	var t antlr.RuleContext
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(IAttributeContext); ok {
			t = ctx.(antlr.RuleContext)
			break
		}
	}

	if t == nil {
		return nil
	}

	return t.(IAttributeContext)
}

func (s *EntryContext) GetRuleContext() antlr.RuleContext {
	return s
}

func (s *EntryContext) ToStringTree(ruleNames []string, recog antlr.Recognizer) string {
	return antlr.TreesStringTree(s, ruleNames, recog)
}

func (p *Closed) Entry() (localctx IEntryContext) {
	localctx = NewEntryContext(p, p.GetParserRuleContext(), p.GetState())
	p.EnterRule(localctx, 12, ClosedRULE_entry)
	var _la int

	p.EnterOuterAlt(localctx, 1)
	{
		p.SetState(223)

		var _x = p.Name()

		localctx.(*EntryContext).key = _x
	}
	p.SetState(226)
	p.GetErrorHandler().Sync(p)
	if p.HasError() {
		goto errorExit
	}
	_la = p.GetTokenStream().LA(1)

	if _la == ClosedEQUAL {
		{
			p.SetState(224)
			p.Match(ClosedEQUAL)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}
		{
			p.SetState(225)

			var _x = p.Attribute()

			localctx.(*EntryContext).value = _x
		}

	}

errorExit:
	if p.HasError() {
		v := p.GetError()
		localctx.SetException(v)
		p.GetErrorHandler().ReportError(p, v)
		p.GetErrorHandler().Recover(p, v)
		p.SetError(nil)
	}
	p.ExitRule()
	return localctx
}

// INumberContext is an interface to support dynamic dispatch.
type INumberContext interface {
	antlr.ParserRuleContext

	// GetParser returns the parser.
	GetParser() antlr.Parser

	// GetSign returns the sign token.
	GetSign() antlr.Token

	// GetDigits returns the digits token.
	GetDigits() antlr.Token

	// SetSign sets the sign token.
	SetSign(antlr.Token)

	// SetDigits sets the digits token.
	SetDigits(antlr.Token)

	// Getter signatures
	INTEGER() antlr.TerminalNode
	FLOAT() antlr.TerminalNode
	MINUS() antlr.TerminalNode

	// IsNumberContext differentiates from other interfaces.
	IsNumberContext()
}

type NumberContext struct {
	antlr.BaseParserRuleContext
	parser antlr.Parser
	sign   antlr.Token
	digits antlr.Token
}

func NewEmptyNumberContext() *NumberContext {
	var p = new(NumberContext)
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ClosedRULE_number
	return p
}

func InitEmptyNumberContext(p *NumberContext) {
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ClosedRULE_number
}

func (*NumberContext) IsNumberContext() {}

func NewNumberContext(parser antlr.Parser, parent antlr.ParserRuleContext, invokingState int) *NumberContext {
	var p = new(NumberContext)

	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, parent, invokingState)

	p.parser = parser
	p.RuleIndex = ClosedRULE_number

	return p
}

func (s *NumberContext) GetParser() antlr.Parser { return s.parser }

func (s *NumberContext) GetSign() antlr.Token { return s.sign }

func (s *NumberContext) GetDigits() antlr.Token { return s.digits }

func (s *NumberContext) SetSign(v antlr.Token) { s.sign = v }

func (s *NumberContext) SetDigits(v antlr.Token) { s.digits = v }

func (s *NumberContext) INTEGER() antlr.TerminalNode {
	return s.GetToken(ClosedINTEGER, 0)
}

func (s *NumberContext) FLOAT() antlr.TerminalNode {
	return s.GetToken(ClosedFLOAT, 0)
}

func (s *NumberContext) MINUS() antlr.TerminalNode {
	return s.GetToken(ClosedMINUS, 0)
}

func (s *NumberContext) GetRuleContext() antlr.RuleContext {
	return s
}

func (s *NumberContext) ToStringTree(ruleNames []string, recog antlr.Recognizer) string {
	return antlr.TreesStringTree(s, ruleNames, recog)
}

func (p *Closed) Number() (localctx INumberContext) {
	localctx = NewNumberContext(p, p.GetParserRuleContext(), p.GetState())
	p.EnterRule(localctx, 14, ClosedRULE_number)
	var _la int

	p.EnterOuterAlt(localctx, 1)
	p.SetState(229)
	p.GetErrorHandler().Sync(p)
	if p.HasError() {
		goto errorExit
	}
	_la = p.GetTokenStream().LA(1)

	if _la == ClosedMINUS {
		{
			p.SetState(228)

			var _m = p.Match(ClosedMINUS)

			localctx.(*NumberContext).sign = _m
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}

	}
	{
		p.SetState(231)

		var _lt = p.GetTokenStream().LT(1)

		localctx.(*NumberContext).digits = _lt

		_la = p.GetTokenStream().LA(1)

		if !(_la == ClosedINTEGER || _la == ClosedFLOAT) {
			var _ri = p.GetErrorHandler().RecoverInline(p)

			localctx.(*NumberContext).digits = _ri
		} else {
			p.GetErrorHandler().ReportMatch(p)
			p.Consume()
		}
	}

errorExit:
	if p.HasError() {
		v := p.GetError()
		localctx.SetException(v)
		p.GetErrorHandler().ReportError(p, v)
		p.GetErrorHandler().Recover(p, v)
		p.SetError(nil)
	}
	p.ExitRule()
	return localctx
}

// IScalarContext is an interface to support dynamic dispatch.
type IScalarContext interface {
	antlr.ParserRuleContext

	// GetParser returns the parser.
	GetParser() antlr.Parser

	// GetWord returns the word token.
	GetWord() antlr.Token

	// SetWord sets the word token.
	SetWord(antlr.Token)

	// GetValue returns the value rule contexts.
	GetValue() INumberContext

	// SetValue sets the value rule contexts.
	SetValue(INumberContext)

	// Getter signatures
	Number() INumberContext
	WORD() antlr.TerminalNode

	// IsScalarContext differentiates from other interfaces.
	IsScalarContext()
}

type ScalarContext struct {
	antlr.BaseParserRuleContext
	parser antlr.Parser
	value  INumberContext
	word   antlr.Token
}

func NewEmptyScalarContext() *ScalarContext {
	var p = new(ScalarContext)
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ClosedRULE_scalar
	return p
}

func InitEmptyScalarContext(p *ScalarContext) {
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ClosedRULE_scalar
}

func (*ScalarContext) IsScalarContext() {}

func NewScalarContext(parser antlr.Parser, parent antlr.ParserRuleContext, invokingState int) *ScalarContext {
	var p = new(ScalarContext)

	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, parent, invokingState)

	p.parser = parser
	p.RuleIndex = ClosedRULE_scalar

	return p
}

func (s *ScalarContext) GetParser() antlr.Parser { return s.parser }

func (s *ScalarContext) GetWord() antlr.Token { return s.word }

func (s *ScalarContext) SetWord(v antlr.Token) { s.word = v }

func (s *ScalarContext) GetValue() INumberContext { return s.value }

func (s *ScalarContext) SetValue(v INumberContext) { s.value = v }

func (s *ScalarContext) Number() INumberContext {
	var t antlr.RuleContext
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(INumberContext); ok {
			t = ctx.(antlr.RuleContext)
			break
		}
	}

	if t == nil {
		return nil
	}

	return t.(INumberContext)
}

func (s *ScalarContext) WORD() antlr.TerminalNode {
	return s.GetToken(ClosedWORD, 0)
}

func (s *ScalarContext) GetRuleContext() antlr.RuleContext {
	return s
}

func (s *ScalarContext) ToStringTree(ruleNames []string, recog antlr.Recognizer) string {
	return antlr.TreesStringTree(s, ruleNames, recog)
}

func (p *Closed) Scalar() (localctx IScalarContext) {
	localctx = NewScalarContext(p, p.GetParserRuleContext(), p.GetState())
	p.EnterRule(localctx, 16, ClosedRULE_scalar)
	p.SetState(235)
	p.GetErrorHandler().Sync(p)
	if p.HasError() {
		goto errorExit
	}

	switch p.GetTokenStream().LA(1) {
	case ClosedINTEGER, ClosedFLOAT, ClosedMINUS:
		p.EnterOuterAlt(localctx, 1)
		{
			p.SetState(233)

			var _x = p.Number()

			localctx.(*ScalarContext).value = _x
		}

	case ClosedWORD:
		p.EnterOuterAlt(localctx, 2)
		{
			p.SetState(234)

			var _m = p.Match(ClosedWORD)

			localctx.(*ScalarContext).word = _m
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}

	default:
		p.SetError(antlr.NewNoViableAltException(p, nil, nil, nil, nil, nil))
		goto errorExit
	}

errorExit:
	if p.HasError() {
		v := p.GetError()
		localctx.SetException(v)
		p.GetErrorHandler().ReportError(p, v)
		p.GetErrorHandler().Recover(p, v)
		p.SetError(nil)
	}
	p.ExitRule()
	return localctx
}

// ISizeContext is an interface to support dynamic dispatch.
type ISizeContext interface {
	antlr.ParserRuleContext

	// GetParser returns the parser.
	GetParser() antlr.Parser

	// GetValue returns the value rule contexts.
	GetValue() INumberContext

	// SetValue sets the value rule contexts.
	SetValue(INumberContext)

	// Getter signatures
	Number() INumberContext
	QUESTION() antlr.TerminalNode

	// IsSizeContext differentiates from other interfaces.
	IsSizeContext()
}

type SizeContext struct {
	antlr.BaseParserRuleContext
	parser antlr.Parser
	value  INumberContext
}

func NewEmptySizeContext() *SizeContext {
	var p = new(SizeContext)
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ClosedRULE_size
	return p
}

func InitEmptySizeContext(p *SizeContext) {
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ClosedRULE_size
}

func (*SizeContext) IsSizeContext() {}

func NewSizeContext(parser antlr.Parser, parent antlr.ParserRuleContext, invokingState int) *SizeContext {
	var p = new(SizeContext)

	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, parent, invokingState)

	p.parser = parser
	p.RuleIndex = ClosedRULE_size

	return p
}

func (s *SizeContext) GetParser() antlr.Parser { return s.parser }

func (s *SizeContext) GetValue() INumberContext { return s.value }

func (s *SizeContext) SetValue(v INumberContext) { s.value = v }

func (s *SizeContext) Number() INumberContext {
	var t antlr.RuleContext
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(INumberContext); ok {
			t = ctx.(antlr.RuleContext)
			break
		}
	}

	if t == nil {
		return nil
	}

	return t.(INumberContext)
}

func (s *SizeContext) QUESTION() antlr.TerminalNode {
	return s.GetToken(ClosedQUESTION, 0)
}

func (s *SizeContext) GetRuleContext() antlr.RuleContext {
	return s
}

func (s *SizeContext) ToStringTree(ruleNames []string, recog antlr.Recognizer) string {
	return antlr.TreesStringTree(s, ruleNames, recog)
}

func (p *Closed) Size() (localctx ISizeContext) {
	localctx = NewSizeContext(p, p.GetParserRuleContext(), p.GetState())
	p.EnterRule(localctx, 18, ClosedRULE_size)
	p.SetState(239)
	p.GetErrorHandler().Sync(p)
	if p.HasError() {
		goto errorExit
	}

	switch p.GetTokenStream().LA(1) {
	case ClosedINTEGER, ClosedFLOAT, ClosedMINUS:
		p.EnterOuterAlt(localctx, 1)
		{
			p.SetState(237)

			var _x = p.Number()

			localctx.(*SizeContext).value = _x
		}

	case ClosedQUESTION:
		p.EnterOuterAlt(localctx, 2)
		{
			p.SetState(238)
			p.Match(ClosedQUESTION)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}

	default:
		p.SetError(antlr.NewNoViableAltException(p, nil, nil, nil, nil, nil))
		goto errorExit
	}

errorExit:
	if p.HasError() {
		v := p.GetError()
		localctx.SetException(v)
		p.GetErrorHandler().ReportError(p, v)
		p.GetErrorHandler().Recover(p, v)
		p.SetError(nil)
	}
	p.ExitRule()
	return localctx
}

// IAffineInputsContext is an interface to support dynamic dispatch.
type IAffineInputsContext interface {
	antlr.ParserRuleContext

	// GetParser returns the parser.
	GetParser() antlr.Parser

	// Get_name returns the _name rule contexts.
	Get_name() INameContext

	// Set_name sets the _name rule contexts.
	Set_name(INameContext)

	// GetDims returns the dims rule context list.
	GetDims() []INameContext

	// GetSymbols returns the symbols rule context list.
	GetSymbols() []INameContext

	// SetDims sets the dims rule context list.
	SetDims([]INameContext)

	// SetSymbols sets the symbols rule context list.
	SetSymbols([]INameContext)

	// Getter signatures
	LPAREN() antlr.TerminalNode
	RPAREN() antlr.TerminalNode
	LSQUARE() antlr.TerminalNode
	RSQUARE() antlr.TerminalNode
	AllName() []INameContext
	Name(i int) INameContext
	AllCOMMA() []antlr.TerminalNode
	COMMA(i int) antlr.TerminalNode

	// IsAffineInputsContext differentiates from other interfaces.
	IsAffineInputsContext()
}

type AffineInputsContext struct {
	antlr.BaseParserRuleContext
	parser  antlr.Parser
	_name   INameContext
	dims    []INameContext
	symbols []INameContext
}

func NewEmptyAffineInputsContext() *AffineInputsContext {
	var p = new(AffineInputsContext)
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ClosedRULE_affineInputs
	return p
}

func InitEmptyAffineInputsContext(p *AffineInputsContext) {
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ClosedRULE_affineInputs
}

func (*AffineInputsContext) IsAffineInputsContext() {}

func NewAffineInputsContext(parser antlr.Parser, parent antlr.ParserRuleContext, invokingState int) *AffineInputsContext {
	var p = new(AffineInputsContext)

	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, parent, invokingState)

	p.parser = parser
	p.RuleIndex = ClosedRULE_affineInputs

	return p
}

func (s *AffineInputsContext) GetParser() antlr.Parser { return s.parser }

func (s *AffineInputsContext) Get_name() INameContext { return s._name }

func (s *AffineInputsContext) Set_name(v INameContext) { s._name = v }

func (s *AffineInputsContext) GetDims() []INameContext { return s.dims }

func (s *AffineInputsContext) GetSymbols() []INameContext { return s.symbols }

func (s *AffineInputsContext) SetDims(v []INameContext) { s.dims = v }

func (s *AffineInputsContext) SetSymbols(v []INameContext) { s.symbols = v }

func (s *AffineInputsContext) LPAREN() antlr.TerminalNode {
	return s.GetToken(ClosedLPAREN, 0)
}

func (s *AffineInputsContext) RPAREN() antlr.TerminalNode {
	return s.GetToken(ClosedRPAREN, 0)
}

func (s *AffineInputsContext) LSQUARE() antlr.TerminalNode {
	return s.GetToken(ClosedLSQUARE, 0)
}

func (s *AffineInputsContext) RSQUARE() antlr.TerminalNode {
	return s.GetToken(ClosedRSQUARE, 0)
}

func (s *AffineInputsContext) AllName() []INameContext {
	children := s.GetChildren()
	len := 0
	for _, ctx := range children {
		if _, ok := ctx.(INameContext); ok {
			len++
		}
	}

	tst := make([]INameContext, len)
	i := 0
	for _, ctx := range children {
		if t, ok := ctx.(INameContext); ok {
			tst[i] = t.(INameContext)
			i++
		}
	}

	return tst
}

func (s *AffineInputsContext) Name(i int) INameContext {
	var t antlr.RuleContext
	j := 0
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(INameContext); ok {
			if j == i {
				t = ctx.(antlr.RuleContext)
				break
			}
			j++
		}
	}

	if t == nil {
		return nil
	}

	return t.(INameContext)
}

func (s *AffineInputsContext) AllCOMMA() []antlr.TerminalNode {
	return s.GetTokens(ClosedCOMMA)
}

func (s *AffineInputsContext) COMMA(i int) antlr.TerminalNode {
	return s.GetToken(ClosedCOMMA, i)
}

func (s *AffineInputsContext) GetRuleContext() antlr.RuleContext {
	return s
}

func (s *AffineInputsContext) ToStringTree(ruleNames []string, recog antlr.Recognizer) string {
	return antlr.TreesStringTree(s, ruleNames, recog)
}

func (p *Closed) AffineInputs() (localctx IAffineInputsContext) {
	localctx = NewAffineInputsContext(p, p.GetParserRuleContext(), p.GetState())
	p.EnterRule(localctx, 20, ClosedRULE_affineInputs)
	var _la int

	p.EnterOuterAlt(localctx, 1)
	{
		p.SetState(241)
		p.Match(ClosedLPAREN)
		if p.HasError() {
			// Recognition error - abort rule
			goto errorExit
		}
	}
	p.SetState(250)
	p.GetErrorHandler().Sync(p)
	if p.HasError() {
		goto errorExit
	}
	_la = p.GetTokenStream().LA(1)

	if (int64(_la) & ^0x3f) == 0 && ((int64(1)<<_la)&318) != 0 {
		{
			p.SetState(242)

			var _x = p.Name()

			localctx.(*AffineInputsContext)._name = _x
		}
		localctx.(*AffineInputsContext).dims = append(localctx.(*AffineInputsContext).dims, localctx.(*AffineInputsContext)._name)
		p.SetState(247)
		p.GetErrorHandler().Sync(p)
		if p.HasError() {
			goto errorExit
		}
		_la = p.GetTokenStream().LA(1)

		for _la == ClosedCOMMA {
			{
				p.SetState(243)
				p.Match(ClosedCOMMA)
				if p.HasError() {
					// Recognition error - abort rule
					goto errorExit
				}
			}
			{
				p.SetState(244)

				var _x = p.Name()

				localctx.(*AffineInputsContext)._name = _x
			}
			localctx.(*AffineInputsContext).dims = append(localctx.(*AffineInputsContext).dims, localctx.(*AffineInputsContext)._name)

			p.SetState(249)
			p.GetErrorHandler().Sync(p)
			if p.HasError() {
				goto errorExit
			}
			_la = p.GetTokenStream().LA(1)
		}

	}
	{
		p.SetState(252)
		p.Match(ClosedRPAREN)
		if p.HasError() {
			// Recognition error - abort rule
			goto errorExit
		}
	}
	p.SetState(265)
	p.GetErrorHandler().Sync(p)
	if p.HasError() {
		goto errorExit
	}
	_la = p.GetTokenStream().LA(1)

	if _la == ClosedLSQUARE {
		{
			p.SetState(253)
			p.Match(ClosedLSQUARE)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}
		p.SetState(262)
		p.GetErrorHandler().Sync(p)
		if p.HasError() {
			goto errorExit
		}
		_la = p.GetTokenStream().LA(1)

		if (int64(_la) & ^0x3f) == 0 && ((int64(1)<<_la)&318) != 0 {
			{
				p.SetState(254)

				var _x = p.Name()

				localctx.(*AffineInputsContext)._name = _x
			}
			localctx.(*AffineInputsContext).symbols = append(localctx.(*AffineInputsContext).symbols, localctx.(*AffineInputsContext)._name)
			p.SetState(259)
			p.GetErrorHandler().Sync(p)
			if p.HasError() {
				goto errorExit
			}
			_la = p.GetTokenStream().LA(1)

			for _la == ClosedCOMMA {
				{
					p.SetState(255)
					p.Match(ClosedCOMMA)
					if p.HasError() {
						// Recognition error - abort rule
						goto errorExit
					}
				}
				{
					p.SetState(256)

					var _x = p.Name()

					localctx.(*AffineInputsContext)._name = _x
				}
				localctx.(*AffineInputsContext).symbols = append(localctx.(*AffineInputsContext).symbols, localctx.(*AffineInputsContext)._name)

				p.SetState(261)
				p.GetErrorHandler().Sync(p)
				if p.HasError() {
					goto errorExit
				}
				_la = p.GetTokenStream().LA(1)
			}

		}
		{
			p.SetState(264)
			p.Match(ClosedRSQUARE)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}

	}

errorExit:
	if p.HasError() {
		v := p.GetError()
		localctx.SetException(v)
		p.GetErrorHandler().ReportError(p, v)
		p.GetErrorHandler().Recover(p, v)
		p.SetError(nil)
	}
	p.ExitRule()
	return localctx
}

// IConstraintContext is an interface to support dynamic dispatch.
type IConstraintContext interface {
	antlr.ParserRuleContext

	// GetParser returns the parser.
	GetParser() antlr.Parser

	// GetRelation returns the relation token.
	GetRelation() antlr.Token

	// SetRelation sets the relation token.
	SetRelation(antlr.Token)

	// GetLeft returns the left rule contexts.
	GetLeft() ISumContext

	// GetRight returns the right rule contexts.
	GetRight() ISumContext

	// SetLeft sets the left rule contexts.
	SetLeft(ISumContext)

	// SetRight sets the right rule contexts.
	SetRight(ISumContext)

	// Getter signatures
	AllEQUAL() []antlr.TerminalNode
	EQUAL(i int) antlr.TerminalNode
	AllSum() []ISumContext
	Sum(i int) ISumContext
	GREATER() antlr.TerminalNode
	LESS() antlr.TerminalNode

	// IsConstraintContext differentiates from other interfaces.
	IsConstraintContext()
}

type ConstraintContext struct {
	antlr.BaseParserRuleContext
	parser   antlr.Parser
	left     ISumContext
	relation antlr.Token
	right    ISumContext
}

func NewEmptyConstraintContext() *ConstraintContext {
	var p = new(ConstraintContext)
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ClosedRULE_constraint
	return p
}

func InitEmptyConstraintContext(p *ConstraintContext) {
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ClosedRULE_constraint
}

func (*ConstraintContext) IsConstraintContext() {}

func NewConstraintContext(parser antlr.Parser, parent antlr.ParserRuleContext, invokingState int) *ConstraintContext {
	var p = new(ConstraintContext)

	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, parent, invokingState)

	p.parser = parser
	p.RuleIndex = ClosedRULE_constraint

	return p
}

func (s *ConstraintContext) GetParser() antlr.Parser { return s.parser }

func (s *ConstraintContext) GetRelation() antlr.Token { return s.relation }

func (s *ConstraintContext) SetRelation(v antlr.Token) { s.relation = v }

func (s *ConstraintContext) GetLeft() ISumContext { return s.left }

func (s *ConstraintContext) GetRight() ISumContext { return s.right }

func (s *ConstraintContext) SetLeft(v ISumContext) { s.left = v }

func (s *ConstraintContext) SetRight(v ISumContext) { s.right = v }

func (s *ConstraintContext) AllEQUAL() []antlr.TerminalNode {
	return s.GetTokens(ClosedEQUAL)
}

func (s *ConstraintContext) EQUAL(i int) antlr.TerminalNode {
	return s.GetToken(ClosedEQUAL, i)
}

func (s *ConstraintContext) AllSum() []ISumContext {
	children := s.GetChildren()
	len := 0
	for _, ctx := range children {
		if _, ok := ctx.(ISumContext); ok {
			len++
		}
	}

	tst := make([]ISumContext, len)
	i := 0
	for _, ctx := range children {
		if t, ok := ctx.(ISumContext); ok {
			tst[i] = t.(ISumContext)
			i++
		}
	}

	return tst
}

func (s *ConstraintContext) Sum(i int) ISumContext {
	var t antlr.RuleContext
	j := 0
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(ISumContext); ok {
			if j == i {
				t = ctx.(antlr.RuleContext)
				break
			}
			j++
		}
	}

	if t == nil {
		return nil
	}

	return t.(ISumContext)
}

func (s *ConstraintContext) GREATER() antlr.TerminalNode {
	return s.GetToken(ClosedGREATER, 0)
}

func (s *ConstraintContext) LESS() antlr.TerminalNode {
	return s.GetToken(ClosedLESS, 0)
}

func (s *ConstraintContext) GetRuleContext() antlr.RuleContext {
	return s
}

func (s *ConstraintContext) ToStringTree(ruleNames []string, recog antlr.Recognizer) string {
	return antlr.TreesStringTree(s, ruleNames, recog)
}

func (p *Closed) Constraint() (localctx IConstraintContext) {
	localctx = NewConstraintContext(p, p.GetParserRuleContext(), p.GetState())
	p.EnterRule(localctx, 22, ClosedRULE_constraint)
	var _la int

	p.EnterOuterAlt(localctx, 1)
	{
		p.SetState(267)

		var _x = p.Sum()

		localctx.(*ConstraintContext).left = _x
	}
	{
		p.SetState(268)

		var _lt = p.GetTokenStream().LT(1)

		localctx.(*ConstraintContext).relation = _lt

		_la = p.GetTokenStream().LA(1)

		if !((int64(_la) & ^0x3f) == 0 && ((int64(1)<<_la)&1151051235328) != 0) {
			var _ri = p.GetErrorHandler().RecoverInline(p)

			localctx.(*ConstraintContext).relation = _ri
		} else {
			p.GetErrorHandler().ReportMatch(p)
			p.Consume()
		}
	}
	{
		p.SetState(269)
		p.Match(ClosedEQUAL)
		if p.HasError() {
			// Recognition error - abort rule
			goto errorExit
		}
	}
	{
		p.SetState(270)

		var _x = p.Sum()

		localctx.(*ConstraintContext).right = _x
	}

errorExit:
	if p.HasError() {
		v := p.GetError()
		localctx.SetException(v)
		p.GetErrorHandler().ReportError(p, v)
		p.GetErrorHandler().Recover(p, v)
		p.SetError(nil)
	}
	p.ExitRule()
	return localctx
}

// ISumContext is an interface to support dynamic dispatch.
type ISumContext interface {
	antlr.ParserRuleContext

	// GetParser returns the parser.
	GetParser() antlr.Parser

	// Get_PLUS returns the _PLUS token.
	Get_PLUS() antlr.Token

	// Get_MINUS returns the _MINUS token.
	Get_MINUS() antlr.Token

	// Get_tset820 returns the _tset820 token.
	Get_tset820() antlr.Token

	// Set_PLUS sets the _PLUS token.
	Set_PLUS(antlr.Token)

	// Set_MINUS sets the _MINUS token.
	Set_MINUS(antlr.Token)

	// Set_tset820 sets the _tset820 token.
	Set_tset820(antlr.Token)

	// GetOperators returns the operators token list.
	GetOperators() []antlr.Token

	// SetOperators sets the operators token list.
	SetOperators([]antlr.Token)

	// Get_product returns the _product rule contexts.
	Get_product() IProductContext

	// Set_product sets the _product rule contexts.
	Set_product(IProductContext)

	// GetTerms returns the terms rule context list.
	GetTerms() []IProductContext

	// SetTerms sets the terms rule context list.
	SetTerms([]IProductContext)

	// Getter signatures
	AllProduct() []IProductContext
	Product(i int) IProductContext
	AllPLUS() []antlr.TerminalNode
	PLUS(i int) antlr.TerminalNode
	AllMINUS() []antlr.TerminalNode
	MINUS(i int) antlr.TerminalNode

	// IsSumContext differentiates from other interfaces.
	IsSumContext()
}

type SumContext struct {
	antlr.BaseParserRuleContext
	parser    antlr.Parser
	_product  IProductContext
	terms     []IProductContext
	_PLUS     antlr.Token
	operators []antlr.Token
	_MINUS    antlr.Token
	_tset820  antlr.Token
}

func NewEmptySumContext() *SumContext {
	var p = new(SumContext)
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ClosedRULE_sum
	return p
}

func InitEmptySumContext(p *SumContext) {
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ClosedRULE_sum
}

func (*SumContext) IsSumContext() {}

func NewSumContext(parser antlr.Parser, parent antlr.ParserRuleContext, invokingState int) *SumContext {
	var p = new(SumContext)

	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, parent, invokingState)

	p.parser = parser
	p.RuleIndex = ClosedRULE_sum

	return p
}

func (s *SumContext) GetParser() antlr.Parser { return s.parser }

func (s *SumContext) Get_PLUS() antlr.Token { return s._PLUS }

func (s *SumContext) Get_MINUS() antlr.Token { return s._MINUS }

func (s *SumContext) Get_tset820() antlr.Token { return s._tset820 }

func (s *SumContext) Set_PLUS(v antlr.Token) { s._PLUS = v }

func (s *SumContext) Set_MINUS(v antlr.Token) { s._MINUS = v }

func (s *SumContext) Set_tset820(v antlr.Token) { s._tset820 = v }

func (s *SumContext) GetOperators() []antlr.Token { return s.operators }

func (s *SumContext) SetOperators(v []antlr.Token) { s.operators = v }

func (s *SumContext) Get_product() IProductContext { return s._product }

func (s *SumContext) Set_product(v IProductContext) { s._product = v }

func (s *SumContext) GetTerms() []IProductContext { return s.terms }

func (s *SumContext) SetTerms(v []IProductContext) { s.terms = v }

func (s *SumContext) AllProduct() []IProductContext {
	children := s.GetChildren()
	len := 0
	for _, ctx := range children {
		if _, ok := ctx.(IProductContext); ok {
			len++
		}
	}

	tst := make([]IProductContext, len)
	i := 0
	for _, ctx := range children {
		if t, ok := ctx.(IProductContext); ok {
			tst[i] = t.(IProductContext)
			i++
		}
	}

	return tst
}

func (s *SumContext) Product(i int) IProductContext {
	var t antlr.RuleContext
	j := 0
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(IProductContext); ok {
			if j == i {
				t = ctx.(antlr.RuleContext)
				break
			}
			j++
		}
	}

	if t == nil {
		return nil
	}

	return t.(IProductContext)
}

func (s *SumContext) AllPLUS() []antlr.TerminalNode {
	return s.GetTokens(ClosedPLUS)
}

func (s *SumContext) PLUS(i int) antlr.TerminalNode {
	return s.GetToken(ClosedPLUS, i)
}

func (s *SumContext) AllMINUS() []antlr.TerminalNode {
	return s.GetTokens(ClosedMINUS)
}

func (s *SumContext) MINUS(i int) antlr.TerminalNode {
	return s.GetToken(ClosedMINUS, i)
}

func (s *SumContext) GetRuleContext() antlr.RuleContext {
	return s
}

func (s *SumContext) ToStringTree(ruleNames []string, recog antlr.Recognizer) string {
	return antlr.TreesStringTree(s, ruleNames, recog)
}

func (p *Closed) Sum() (localctx ISumContext) {
	localctx = NewSumContext(p, p.GetParserRuleContext(), p.GetState())
	p.EnterRule(localctx, 24, ClosedRULE_sum)
	var _la int

	p.EnterOuterAlt(localctx, 1)
	{
		p.SetState(272)

		var _x = p.Product()

		localctx.(*SumContext)._product = _x
	}
	localctx.(*SumContext).terms = append(localctx.(*SumContext).terms, localctx.(*SumContext)._product)
	p.SetState(277)
	p.GetErrorHandler().Sync(p)
	if p.HasError() {
		goto errorExit
	}
	_la = p.GetTokenStream().LA(1)

	for _la == ClosedPLUS || _la == ClosedMINUS {
		{
			p.SetState(273)

			var _lt = p.GetTokenStream().LT(1)

			localctx.(*SumContext)._tset820 = _lt

			_la = p.GetTokenStream().LA(1)

			if !(_la == ClosedPLUS || _la == ClosedMINUS) {
				var _ri = p.GetErrorHandler().RecoverInline(p)

				localctx.(*SumContext)._tset820 = _ri
			} else {
				p.GetErrorHandler().ReportMatch(p)
				p.Consume()
			}
		}
		localctx.(*SumContext).operators = append(localctx.(*SumContext).operators, localctx.(*SumContext)._tset820)
		{
			p.SetState(274)

			var _x = p.Product()

			localctx.(*SumContext)._product = _x
		}
		localctx.(*SumContext).terms = append(localctx.(*SumContext).terms, localctx.(*SumContext)._product)

		p.SetState(279)
		p.GetErrorHandler().Sync(p)
		if p.HasError() {
			goto errorExit
		}
		_la = p.GetTokenStream().LA(1)
	}

errorExit:
	if p.HasError() {
		v := p.GetError()
		localctx.SetException(v)
		p.GetErrorHandler().ReportError(p, v)
		p.GetErrorHandler().Recover(p, v)
		p.SetError(nil)
	}
	p.ExitRule()
	return localctx
}

// IProductContext is an interface to support dynamic dispatch.
type IProductContext interface {
	antlr.ParserRuleContext

	// GetParser returns the parser.
	GetParser() antlr.Parser

	// Get_STAR returns the _STAR token.
	Get_STAR() antlr.Token

	// Get_MOD returns the _MOD token.
	Get_MOD() antlr.Token

	// Get_FLOORDIV returns the _FLOORDIV token.
	Get_FLOORDIV() antlr.Token

	// Get_CEILDIV returns the _CEILDIV token.
	Get_CEILDIV() antlr.Token

	// Get_tset847 returns the _tset847 token.
	Get_tset847() antlr.Token

	// Set_STAR sets the _STAR token.
	Set_STAR(antlr.Token)

	// Set_MOD sets the _MOD token.
	Set_MOD(antlr.Token)

	// Set_FLOORDIV sets the _FLOORDIV token.
	Set_FLOORDIV(antlr.Token)

	// Set_CEILDIV sets the _CEILDIV token.
	Set_CEILDIV(antlr.Token)

	// Set_tset847 sets the _tset847 token.
	Set_tset847(antlr.Token)

	// GetOperators returns the operators token list.
	GetOperators() []antlr.Token

	// SetOperators sets the operators token list.
	SetOperators([]antlr.Token)

	// Get_factor returns the _factor rule contexts.
	Get_factor() IFactorContext

	// Set_factor sets the _factor rule contexts.
	Set_factor(IFactorContext)

	// GetFactors returns the factors rule context list.
	GetFactors() []IFactorContext

	// SetFactors sets the factors rule context list.
	SetFactors([]IFactorContext)

	// Getter signatures
	AllFactor() []IFactorContext
	Factor(i int) IFactorContext
	AllSTAR() []antlr.TerminalNode
	STAR(i int) antlr.TerminalNode
	AllMOD() []antlr.TerminalNode
	MOD(i int) antlr.TerminalNode
	AllFLOORDIV() []antlr.TerminalNode
	FLOORDIV(i int) antlr.TerminalNode
	AllCEILDIV() []antlr.TerminalNode
	CEILDIV(i int) antlr.TerminalNode

	// IsProductContext differentiates from other interfaces.
	IsProductContext()
}

type ProductContext struct {
	antlr.BaseParserRuleContext
	parser    antlr.Parser
	_factor   IFactorContext
	factors   []IFactorContext
	_STAR     antlr.Token
	operators []antlr.Token
	_MOD      antlr.Token
	_FLOORDIV antlr.Token
	_CEILDIV  antlr.Token
	_tset847  antlr.Token
}

func NewEmptyProductContext() *ProductContext {
	var p = new(ProductContext)
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ClosedRULE_product
	return p
}

func InitEmptyProductContext(p *ProductContext) {
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ClosedRULE_product
}

func (*ProductContext) IsProductContext() {}

func NewProductContext(parser antlr.Parser, parent antlr.ParserRuleContext, invokingState int) *ProductContext {
	var p = new(ProductContext)

	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, parent, invokingState)

	p.parser = parser
	p.RuleIndex = ClosedRULE_product

	return p
}

func (s *ProductContext) GetParser() antlr.Parser { return s.parser }

func (s *ProductContext) Get_STAR() antlr.Token { return s._STAR }

func (s *ProductContext) Get_MOD() antlr.Token { return s._MOD }

func (s *ProductContext) Get_FLOORDIV() antlr.Token { return s._FLOORDIV }

func (s *ProductContext) Get_CEILDIV() antlr.Token { return s._CEILDIV }

func (s *ProductContext) Get_tset847() antlr.Token { return s._tset847 }

func (s *ProductContext) Set_STAR(v antlr.Token) { s._STAR = v }

func (s *ProductContext) Set_MOD(v antlr.Token) { s._MOD = v }

func (s *ProductContext) Set_FLOORDIV(v antlr.Token) { s._FLOORDIV = v }

func (s *ProductContext) Set_CEILDIV(v antlr.Token) { s._CEILDIV = v }

func (s *ProductContext) Set_tset847(v antlr.Token) { s._tset847 = v }

func (s *ProductContext) GetOperators() []antlr.Token { return s.operators }

func (s *ProductContext) SetOperators(v []antlr.Token) { s.operators = v }

func (s *ProductContext) Get_factor() IFactorContext { return s._factor }

func (s *ProductContext) Set_factor(v IFactorContext) { s._factor = v }

func (s *ProductContext) GetFactors() []IFactorContext { return s.factors }

func (s *ProductContext) SetFactors(v []IFactorContext) { s.factors = v }

func (s *ProductContext) AllFactor() []IFactorContext {
	children := s.GetChildren()
	len := 0
	for _, ctx := range children {
		if _, ok := ctx.(IFactorContext); ok {
			len++
		}
	}

	tst := make([]IFactorContext, len)
	i := 0
	for _, ctx := range children {
		if t, ok := ctx.(IFactorContext); ok {
			tst[i] = t.(IFactorContext)
			i++
		}
	}

	return tst
}

func (s *ProductContext) Factor(i int) IFactorContext {
	var t antlr.RuleContext
	j := 0
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(IFactorContext); ok {
			if j == i {
				t = ctx.(antlr.RuleContext)
				break
			}
			j++
		}
	}

	if t == nil {
		return nil
	}

	return t.(IFactorContext)
}

func (s *ProductContext) AllSTAR() []antlr.TerminalNode {
	return s.GetTokens(ClosedSTAR)
}

func (s *ProductContext) STAR(i int) antlr.TerminalNode {
	return s.GetToken(ClosedSTAR, i)
}

func (s *ProductContext) AllMOD() []antlr.TerminalNode {
	return s.GetTokens(ClosedMOD)
}

func (s *ProductContext) MOD(i int) antlr.TerminalNode {
	return s.GetToken(ClosedMOD, i)
}

func (s *ProductContext) AllFLOORDIV() []antlr.TerminalNode {
	return s.GetTokens(ClosedFLOORDIV)
}

func (s *ProductContext) FLOORDIV(i int) antlr.TerminalNode {
	return s.GetToken(ClosedFLOORDIV, i)
}

func (s *ProductContext) AllCEILDIV() []antlr.TerminalNode {
	return s.GetTokens(ClosedCEILDIV)
}

func (s *ProductContext) CEILDIV(i int) antlr.TerminalNode {
	return s.GetToken(ClosedCEILDIV, i)
}

func (s *ProductContext) GetRuleContext() antlr.RuleContext {
	return s
}

func (s *ProductContext) ToStringTree(ruleNames []string, recog antlr.Recognizer) string {
	return antlr.TreesStringTree(s, ruleNames, recog)
}

func (p *Closed) Product() (localctx IProductContext) {
	localctx = NewProductContext(p, p.GetParserRuleContext(), p.GetState())
	p.EnterRule(localctx, 26, ClosedRULE_product)
	var _la int

	p.EnterOuterAlt(localctx, 1)
	{
		p.SetState(280)

		var _x = p.Factor()

		localctx.(*ProductContext)._factor = _x
	}
	localctx.(*ProductContext).factors = append(localctx.(*ProductContext).factors, localctx.(*ProductContext)._factor)
	p.SetState(285)
	p.GetErrorHandler().Sync(p)
	if p.HasError() {
		goto errorExit
	}
	_la = p.GetTokenStream().LA(1)

	for (int64(_la) & ^0x3f) == 0 && ((int64(1)<<_la)&8796093022236) != 0 {
		{
			p.SetState(281)

			var _lt = p.GetTokenStream().LT(1)

			localctx.(*ProductContext)._tset847 = _lt

			_la = p.GetTokenStream().LA(1)

			if !((int64(_la) & ^0x3f) == 0 && ((int64(1)<<_la)&8796093022236) != 0) {
				var _ri = p.GetErrorHandler().RecoverInline(p)

				localctx.(*ProductContext)._tset847 = _ri
			} else {
				p.GetErrorHandler().ReportMatch(p)
				p.Consume()
			}
		}
		localctx.(*ProductContext).operators = append(localctx.(*ProductContext).operators, localctx.(*ProductContext)._tset847)
		{
			p.SetState(282)

			var _x = p.Factor()

			localctx.(*ProductContext)._factor = _x
		}
		localctx.(*ProductContext).factors = append(localctx.(*ProductContext).factors, localctx.(*ProductContext)._factor)

		p.SetState(287)
		p.GetErrorHandler().Sync(p)
		if p.HasError() {
			goto errorExit
		}
		_la = p.GetTokenStream().LA(1)
	}

errorExit:
	if p.HasError() {
		v := p.GetError()
		localctx.SetException(v)
		p.GetErrorHandler().ReportError(p, v)
		p.GetErrorHandler().Recover(p, v)
		p.SetError(nil)
	}
	p.ExitRule()
	return localctx
}

// IFactorContext is an interface to support dynamic dispatch.
type IFactorContext interface {
	antlr.ParserRuleContext

	// GetParser returns the parser.
	GetParser() antlr.Parser

	// Get_MINUS returns the _MINUS token.
	Get_MINUS() antlr.Token

	// GetLeaf returns the leaf token.
	GetLeaf() antlr.Token

	// GetSymbol returns the symbol token.
	GetSymbol() antlr.Token

	// Set_MINUS sets the _MINUS token.
	Set_MINUS(antlr.Token)

	// SetLeaf sets the leaf token.
	SetLeaf(antlr.Token)

	// SetSymbol sets the symbol token.
	SetSymbol(antlr.Token)

	// GetSigns returns the signs token list.
	GetSigns() []antlr.Token

	// SetSigns sets the signs token list.
	SetSigns([]antlr.Token)

	// GetInner returns the inner rule contexts.
	GetInner() ISumContext

	// SetInner sets the inner rule contexts.
	SetInner(ISumContext)

	// Getter signatures
	SYMBOL_OF() antlr.TerminalNode
	RPAREN() antlr.TerminalNode
	LPAREN() antlr.TerminalNode
	VALUE() antlr.TerminalNode
	Sum() ISumContext
	AllMINUS() []antlr.TerminalNode
	MINUS(i int) antlr.TerminalNode
	WORD() antlr.TerminalNode
	MOD() antlr.TerminalNode
	FLOORDIV() antlr.TerminalNode
	CEILDIV() antlr.TerminalNode
	TO() antlr.TerminalNode
	INTEGER() antlr.TerminalNode

	// IsFactorContext differentiates from other interfaces.
	IsFactorContext()
}

type FactorContext struct {
	antlr.BaseParserRuleContext
	parser antlr.Parser
	_MINUS antlr.Token
	signs  []antlr.Token
	leaf   antlr.Token
	symbol antlr.Token
	inner  ISumContext
}

func NewEmptyFactorContext() *FactorContext {
	var p = new(FactorContext)
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ClosedRULE_factor
	return p
}

func InitEmptyFactorContext(p *FactorContext) {
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ClosedRULE_factor
}

func (*FactorContext) IsFactorContext() {}

func NewFactorContext(parser antlr.Parser, parent antlr.ParserRuleContext, invokingState int) *FactorContext {
	var p = new(FactorContext)

	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, parent, invokingState)

	p.parser = parser
	p.RuleIndex = ClosedRULE_factor

	return p
}

func (s *FactorContext) GetParser() antlr.Parser { return s.parser }

func (s *FactorContext) Get_MINUS() antlr.Token { return s._MINUS }

func (s *FactorContext) GetLeaf() antlr.Token { return s.leaf }

func (s *FactorContext) GetSymbol() antlr.Token { return s.symbol }

func (s *FactorContext) Set_MINUS(v antlr.Token) { s._MINUS = v }

func (s *FactorContext) SetLeaf(v antlr.Token) { s.leaf = v }

func (s *FactorContext) SetSymbol(v antlr.Token) { s.symbol = v }

func (s *FactorContext) GetSigns() []antlr.Token { return s.signs }

func (s *FactorContext) SetSigns(v []antlr.Token) { s.signs = v }

func (s *FactorContext) GetInner() ISumContext { return s.inner }

func (s *FactorContext) SetInner(v ISumContext) { s.inner = v }

func (s *FactorContext) SYMBOL_OF() antlr.TerminalNode {
	return s.GetToken(ClosedSYMBOL_OF, 0)
}

func (s *FactorContext) RPAREN() antlr.TerminalNode {
	return s.GetToken(ClosedRPAREN, 0)
}

func (s *FactorContext) LPAREN() antlr.TerminalNode {
	return s.GetToken(ClosedLPAREN, 0)
}

func (s *FactorContext) VALUE() antlr.TerminalNode {
	return s.GetToken(ClosedVALUE, 0)
}

func (s *FactorContext) Sum() ISumContext {
	var t antlr.RuleContext
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(ISumContext); ok {
			t = ctx.(antlr.RuleContext)
			break
		}
	}

	if t == nil {
		return nil
	}

	return t.(ISumContext)
}

func (s *FactorContext) AllMINUS() []antlr.TerminalNode {
	return s.GetTokens(ClosedMINUS)
}

func (s *FactorContext) MINUS(i int) antlr.TerminalNode {
	return s.GetToken(ClosedMINUS, i)
}

func (s *FactorContext) WORD() antlr.TerminalNode {
	return s.GetToken(ClosedWORD, 0)
}

func (s *FactorContext) MOD() antlr.TerminalNode {
	return s.GetToken(ClosedMOD, 0)
}

func (s *FactorContext) FLOORDIV() antlr.TerminalNode {
	return s.GetToken(ClosedFLOORDIV, 0)
}

func (s *FactorContext) CEILDIV() antlr.TerminalNode {
	return s.GetToken(ClosedCEILDIV, 0)
}

func (s *FactorContext) TO() antlr.TerminalNode {
	return s.GetToken(ClosedTO, 0)
}

func (s *FactorContext) INTEGER() antlr.TerminalNode {
	return s.GetToken(ClosedINTEGER, 0)
}

func (s *FactorContext) GetRuleContext() antlr.RuleContext {
	return s
}

func (s *FactorContext) ToStringTree(ruleNames []string, recog antlr.Recognizer) string {
	return antlr.TreesStringTree(s, ruleNames, recog)
}

func (p *Closed) Factor() (localctx IFactorContext) {
	localctx = NewFactorContext(p, p.GetParserRuleContext(), p.GetState())
	p.EnterRule(localctx, 28, ClosedRULE_factor)
	var _la int

	p.EnterOuterAlt(localctx, 1)
	p.SetState(291)
	p.GetErrorHandler().Sync(p)
	if p.HasError() {
		goto errorExit
	}
	_la = p.GetTokenStream().LA(1)

	for _la == ClosedMINUS {
		{
			p.SetState(288)

			var _m = p.Match(ClosedMINUS)

			localctx.(*FactorContext)._MINUS = _m
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}
		localctx.(*FactorContext).signs = append(localctx.(*FactorContext).signs, localctx.(*FactorContext)._MINUS)

		p.SetState(293)
		p.GetErrorHandler().Sync(p)
		if p.HasError() {
			goto errorExit
		}
		_la = p.GetTokenStream().LA(1)
	}
	p.SetState(302)
	p.GetErrorHandler().Sync(p)
	if p.HasError() {
		goto errorExit
	}

	switch p.GetTokenStream().LA(1) {
	case ClosedWORD, ClosedMOD, ClosedFLOORDIV, ClosedCEILDIV, ClosedTO, ClosedINTEGER, ClosedVALUE:
		{
			p.SetState(294)

			var _lt = p.GetTokenStream().LT(1)

			localctx.(*FactorContext).leaf = _lt

			_la = p.GetTokenStream().LA(1)

			if !((int64(_la) & ^0x3f) == 0 && ((int64(1)<<_la)&638) != 0) {
				var _ri = p.GetErrorHandler().RecoverInline(p)

				localctx.(*FactorContext).leaf = _ri
			} else {
				p.GetErrorHandler().ReportMatch(p)
				p.Consume()
			}
		}

	case ClosedSYMBOL_OF:
		{
			p.SetState(295)
			p.Match(ClosedSYMBOL_OF)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}
		{
			p.SetState(296)

			var _m = p.Match(ClosedVALUE)

			localctx.(*FactorContext).symbol = _m
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}
		{
			p.SetState(297)
			p.Match(ClosedRPAREN)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}

	case ClosedLPAREN:
		{
			p.SetState(298)
			p.Match(ClosedLPAREN)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}
		{
			p.SetState(299)

			var _x = p.Sum()

			localctx.(*FactorContext).inner = _x
		}
		{
			p.SetState(300)
			p.Match(ClosedRPAREN)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}

	default:
		p.SetError(antlr.NewNoViableAltException(p, nil, nil, nil, nil, nil))
		goto errorExit
	}

errorExit:
	if p.HasError() {
		v := p.GetError()
		localctx.SetException(v)
		p.GetErrorHandler().ReportError(p, v)
		p.GetErrorHandler().Recover(p, v)
		p.SetError(nil)
	}
	p.ExitRule()
	return localctx
}

// ILocationContext is an interface to support dynamic dispatch.
type ILocationContext interface {
	antlr.ParserRuleContext

	// GetParser returns the parser.
	GetParser() antlr.Parser

	// GetHead returns the head token.
	GetHead() antlr.Token

	// GetAt returns the at token.
	GetAt() antlr.Token

	// SetHead sets the head token.
	SetHead(antlr.Token)

	// SetAt sets the at token.
	SetAt(antlr.Token)

	// GetSpan returns the span rule contexts.
	GetSpan() ILineSpanContext

	// Get_location returns the _location rule contexts.
	Get_location() ILocationContext

	// GetMetadata returns the metadata rule contexts.
	GetMetadata() IAttributeContext

	// SetSpan sets the span rule contexts.
	SetSpan(ILineSpanContext)

	// Set_location sets the _location rule contexts.
	Set_location(ILocationContext)

	// SetMetadata sets the metadata rule contexts.
	SetMetadata(IAttributeContext)

	// GetParts returns the parts rule context list.
	GetParts() []ILocationContext

	// SetParts sets the parts rule context list.
	SetParts([]ILocationContext)

	// Getter signatures
	WORD() antlr.TerminalNode
	ATTR_ALIAS() antlr.TerminalNode
	STRING() antlr.TerminalNode
	COLON() antlr.TerminalNode
	LPAREN() antlr.TerminalNode
	RPAREN() antlr.TerminalNode
	LineSpan() ILineSpanContext
	AllLocation() []ILocationContext
	Location(i int) ILocationContext
	CALLSITE() antlr.TerminalNode
	LSQUARE() antlr.TerminalNode
	RSQUARE() antlr.TerminalNode
	FUSED() antlr.TerminalNode
	LESS() antlr.TerminalNode
	GREATER() antlr.TerminalNode
	Attribute() IAttributeContext
	AllCOMMA() []antlr.TerminalNode
	COMMA(i int) antlr.TerminalNode

	// IsLocationContext differentiates from other interfaces.
	IsLocationContext()
}

type LocationContext struct {
	antlr.BaseParserRuleContext
	parser    antlr.Parser
	head      antlr.Token
	span      ILineSpanContext
	_location ILocationContext
	parts     []ILocationContext
	at        antlr.Token
	metadata  IAttributeContext
}

func NewEmptyLocationContext() *LocationContext {
	var p = new(LocationContext)
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ClosedRULE_location
	return p
}

func InitEmptyLocationContext(p *LocationContext) {
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ClosedRULE_location
}

func (*LocationContext) IsLocationContext() {}

func NewLocationContext(parser antlr.Parser, parent antlr.ParserRuleContext, invokingState int) *LocationContext {
	var p = new(LocationContext)

	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, parent, invokingState)

	p.parser = parser
	p.RuleIndex = ClosedRULE_location

	return p
}

func (s *LocationContext) GetParser() antlr.Parser { return s.parser }

func (s *LocationContext) GetHead() antlr.Token { return s.head }

func (s *LocationContext) GetAt() antlr.Token { return s.at }

func (s *LocationContext) SetHead(v antlr.Token) { s.head = v }

func (s *LocationContext) SetAt(v antlr.Token) { s.at = v }

func (s *LocationContext) GetSpan() ILineSpanContext { return s.span }

func (s *LocationContext) Get_location() ILocationContext { return s._location }

func (s *LocationContext) GetMetadata() IAttributeContext { return s.metadata }

func (s *LocationContext) SetSpan(v ILineSpanContext) { s.span = v }

func (s *LocationContext) Set_location(v ILocationContext) { s._location = v }

func (s *LocationContext) SetMetadata(v IAttributeContext) { s.metadata = v }

func (s *LocationContext) GetParts() []ILocationContext { return s.parts }

func (s *LocationContext) SetParts(v []ILocationContext) { s.parts = v }

func (s *LocationContext) WORD() antlr.TerminalNode {
	return s.GetToken(ClosedWORD, 0)
}

func (s *LocationContext) ATTR_ALIAS() antlr.TerminalNode {
	return s.GetToken(ClosedATTR_ALIAS, 0)
}

func (s *LocationContext) STRING() antlr.TerminalNode {
	return s.GetToken(ClosedSTRING, 0)
}

func (s *LocationContext) COLON() antlr.TerminalNode {
	return s.GetToken(ClosedCOLON, 0)
}

func (s *LocationContext) LPAREN() antlr.TerminalNode {
	return s.GetToken(ClosedLPAREN, 0)
}

func (s *LocationContext) RPAREN() antlr.TerminalNode {
	return s.GetToken(ClosedRPAREN, 0)
}

func (s *LocationContext) LineSpan() ILineSpanContext {
	var t antlr.RuleContext
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(ILineSpanContext); ok {
			t = ctx.(antlr.RuleContext)
			break
		}
	}

	if t == nil {
		return nil
	}

	return t.(ILineSpanContext)
}

func (s *LocationContext) AllLocation() []ILocationContext {
	children := s.GetChildren()
	len := 0
	for _, ctx := range children {
		if _, ok := ctx.(ILocationContext); ok {
			len++
		}
	}

	tst := make([]ILocationContext, len)
	i := 0
	for _, ctx := range children {
		if t, ok := ctx.(ILocationContext); ok {
			tst[i] = t.(ILocationContext)
			i++
		}
	}

	return tst
}

func (s *LocationContext) Location(i int) ILocationContext {
	var t antlr.RuleContext
	j := 0
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(ILocationContext); ok {
			if j == i {
				t = ctx.(antlr.RuleContext)
				break
			}
			j++
		}
	}

	if t == nil {
		return nil
	}

	return t.(ILocationContext)
}

func (s *LocationContext) CALLSITE() antlr.TerminalNode {
	return s.GetToken(ClosedCALLSITE, 0)
}

func (s *LocationContext) LSQUARE() antlr.TerminalNode {
	return s.GetToken(ClosedLSQUARE, 0)
}

func (s *LocationContext) RSQUARE() antlr.TerminalNode {
	return s.GetToken(ClosedRSQUARE, 0)
}

func (s *LocationContext) FUSED() antlr.TerminalNode {
	return s.GetToken(ClosedFUSED, 0)
}

func (s *LocationContext) LESS() antlr.TerminalNode {
	return s.GetToken(ClosedLESS, 0)
}

func (s *LocationContext) GREATER() antlr.TerminalNode {
	return s.GetToken(ClosedGREATER, 0)
}

func (s *LocationContext) Attribute() IAttributeContext {
	var t antlr.RuleContext
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(IAttributeContext); ok {
			t = ctx.(antlr.RuleContext)
			break
		}
	}

	if t == nil {
		return nil
	}

	return t.(IAttributeContext)
}

func (s *LocationContext) AllCOMMA() []antlr.TerminalNode {
	return s.GetTokens(ClosedCOMMA)
}

func (s *LocationContext) COMMA(i int) antlr.TerminalNode {
	return s.GetToken(ClosedCOMMA, i)
}

func (s *LocationContext) GetRuleContext() antlr.RuleContext {
	return s
}

func (s *LocationContext) ToStringTree(ruleNames []string, recog antlr.Recognizer) string {
	return antlr.TreesStringTree(s, ruleNames, recog)
}

func (p *Closed) Location() (localctx ILocationContext) {
	localctx = NewLocationContext(p, p.GetParserRuleContext(), p.GetState())
	p.EnterRule(localctx, 30, ClosedRULE_location)
	var _la int

	p.SetState(341)
	p.GetErrorHandler().Sync(p)
	if p.HasError() {
		goto errorExit
	}

	switch p.GetTokenStream().LA(1) {
	case ClosedWORD, ClosedATTR_ALIAS:
		p.EnterOuterAlt(localctx, 1)
		{
			p.SetState(304)

			var _lt = p.GetTokenStream().LT(1)

			localctx.(*LocationContext).head = _lt

			_la = p.GetTokenStream().LA(1)

			if !(_la == ClosedWORD || _la == ClosedATTR_ALIAS) {
				var _ri = p.GetErrorHandler().RecoverInline(p)

				localctx.(*LocationContext).head = _ri
			} else {
				p.GetErrorHandler().ReportMatch(p)
				p.Consume()
			}
		}

	case ClosedSTRING:
		p.EnterOuterAlt(localctx, 2)
		{
			p.SetState(305)

			var _m = p.Match(ClosedSTRING)

			localctx.(*LocationContext).head = _m
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}
		p.SetState(308)
		p.GetErrorHandler().Sync(p)
		if p.HasError() {
			goto errorExit
		}
		_la = p.GetTokenStream().LA(1)

		if _la == ClosedCOLON {
			{
				p.SetState(306)
				p.Match(ClosedCOLON)
				if p.HasError() {
					// Recognition error - abort rule
					goto errorExit
				}
			}
			{
				p.SetState(307)

				var _x = p.LineSpan()

				localctx.(*LocationContext).span = _x
			}

		}
		p.SetState(314)
		p.GetErrorHandler().Sync(p)
		if p.HasError() {
			goto errorExit
		}
		_la = p.GetTokenStream().LA(1)

		if _la == ClosedLPAREN {
			{
				p.SetState(310)
				p.Match(ClosedLPAREN)
				if p.HasError() {
					// Recognition error - abort rule
					goto errorExit
				}
			}
			{
				p.SetState(311)

				var _x = p.Location()

				localctx.(*LocationContext)._location = _x
			}
			localctx.(*LocationContext).parts = append(localctx.(*LocationContext).parts, localctx.(*LocationContext)._location)
			{
				p.SetState(312)
				p.Match(ClosedRPAREN)
				if p.HasError() {
					// Recognition error - abort rule
					goto errorExit
				}
			}

		}

	case ClosedCALLSITE:
		p.EnterOuterAlt(localctx, 3)
		{
			p.SetState(316)

			var _m = p.Match(ClosedCALLSITE)

			localctx.(*LocationContext).head = _m
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}
		{
			p.SetState(317)

			var _x = p.Location()

			localctx.(*LocationContext)._location = _x
		}
		localctx.(*LocationContext).parts = append(localctx.(*LocationContext).parts, localctx.(*LocationContext)._location)
		{
			p.SetState(318)

			var _m = p.Match(ClosedWORD)

			localctx.(*LocationContext).at = _m
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}
		{
			p.SetState(319)

			var _x = p.Location()

			localctx.(*LocationContext)._location = _x
		}
		localctx.(*LocationContext).parts = append(localctx.(*LocationContext).parts, localctx.(*LocationContext)._location)
		{
			p.SetState(320)
			p.Match(ClosedRPAREN)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}

	case ClosedFUSED:
		p.EnterOuterAlt(localctx, 4)
		{
			p.SetState(322)

			var _m = p.Match(ClosedFUSED)

			localctx.(*LocationContext).head = _m
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}
		p.SetState(327)
		p.GetErrorHandler().Sync(p)
		if p.HasError() {
			goto errorExit
		}
		_la = p.GetTokenStream().LA(1)

		if _la == ClosedLESS {
			{
				p.SetState(323)
				p.Match(ClosedLESS)
				if p.HasError() {
					// Recognition error - abort rule
					goto errorExit
				}
			}
			{
				p.SetState(324)

				var _x = p.Attribute()

				localctx.(*LocationContext).metadata = _x
			}
			{
				p.SetState(325)
				p.Match(ClosedGREATER)
				if p.HasError() {
					// Recognition error - abort rule
					goto errorExit
				}
			}

		}
		{
			p.SetState(329)
			p.Match(ClosedLSQUARE)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}
		p.SetState(338)
		p.GetErrorHandler().Sync(p)
		if p.HasError() {
			goto errorExit
		}
		_la = p.GetTokenStream().LA(1)

		if (int64(_la) & ^0x3f) == 0 && ((int64(1)<<_la)&167776514) != 0 {
			{
				p.SetState(330)

				var _x = p.Location()

				localctx.(*LocationContext)._location = _x
			}
			localctx.(*LocationContext).parts = append(localctx.(*LocationContext).parts, localctx.(*LocationContext)._location)
			p.SetState(335)
			p.GetErrorHandler().Sync(p)
			if p.HasError() {
				goto errorExit
			}
			_la = p.GetTokenStream().LA(1)

			for _la == ClosedCOMMA {
				{
					p.SetState(331)
					p.Match(ClosedCOMMA)
					if p.HasError() {
						// Recognition error - abort rule
						goto errorExit
					}
				}
				{
					p.SetState(332)

					var _x = p.Location()

					localctx.(*LocationContext)._location = _x
				}
				localctx.(*LocationContext).parts = append(localctx.(*LocationContext).parts, localctx.(*LocationContext)._location)

				p.SetState(337)
				p.GetErrorHandler().Sync(p)
				if p.HasError() {
					goto errorExit
				}
				_la = p.GetTokenStream().LA(1)
			}

		}
		{
			p.SetState(340)
			p.Match(ClosedRSQUARE)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}

	default:
		p.SetError(antlr.NewNoViableAltException(p, nil, nil, nil, nil, nil))
		goto errorExit
	}

errorExit:
	if p.HasError() {
		v := p.GetError()
		localctx.SetException(v)
		p.GetErrorHandler().ReportError(p, v)
		p.GetErrorHandler().Recover(p, v)
		p.SetError(nil)
	}
	p.ExitRule()
	return localctx
}

// ILineSpanContext is an interface to support dynamic dispatch.
type ILineSpanContext interface {
	antlr.ParserRuleContext

	// GetParser returns the parser.
	GetParser() antlr.Parser

	// GetLine returns the line token.
	GetLine() antlr.Token

	// GetColumn returns the column token.
	GetColumn() antlr.Token

	// GetEndLine returns the endLine token.
	GetEndLine() antlr.Token

	// GetEndColumn returns the endColumn token.
	GetEndColumn() antlr.Token

	// SetLine sets the line token.
	SetLine(antlr.Token)

	// SetColumn sets the column token.
	SetColumn(antlr.Token)

	// SetEndLine sets the endLine token.
	SetEndLine(antlr.Token)

	// SetEndColumn sets the endColumn token.
	SetEndColumn(antlr.Token)

	// Getter signatures
	AllINTEGER() []antlr.TerminalNode
	INTEGER(i int) antlr.TerminalNode
	AllCOLON() []antlr.TerminalNode
	COLON(i int) antlr.TerminalNode
	TO() antlr.TerminalNode

	// IsLineSpanContext differentiates from other interfaces.
	IsLineSpanContext()
}

type LineSpanContext struct {
	antlr.BaseParserRuleContext
	parser    antlr.Parser
	line      antlr.Token
	column    antlr.Token
	endLine   antlr.Token
	endColumn antlr.Token
}

func NewEmptyLineSpanContext() *LineSpanContext {
	var p = new(LineSpanContext)
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ClosedRULE_lineSpan
	return p
}

func InitEmptyLineSpanContext(p *LineSpanContext) {
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ClosedRULE_lineSpan
}

func (*LineSpanContext) IsLineSpanContext() {}

func NewLineSpanContext(parser antlr.Parser, parent antlr.ParserRuleContext, invokingState int) *LineSpanContext {
	var p = new(LineSpanContext)

	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, parent, invokingState)

	p.parser = parser
	p.RuleIndex = ClosedRULE_lineSpan

	return p
}

func (s *LineSpanContext) GetParser() antlr.Parser { return s.parser }

func (s *LineSpanContext) GetLine() antlr.Token { return s.line }

func (s *LineSpanContext) GetColumn() antlr.Token { return s.column }

func (s *LineSpanContext) GetEndLine() antlr.Token { return s.endLine }

func (s *LineSpanContext) GetEndColumn() antlr.Token { return s.endColumn }

func (s *LineSpanContext) SetLine(v antlr.Token) { s.line = v }

func (s *LineSpanContext) SetColumn(v antlr.Token) { s.column = v }

func (s *LineSpanContext) SetEndLine(v antlr.Token) { s.endLine = v }

func (s *LineSpanContext) SetEndColumn(v antlr.Token) { s.endColumn = v }

func (s *LineSpanContext) AllINTEGER() []antlr.TerminalNode {
	return s.GetTokens(ClosedINTEGER)
}

func (s *LineSpanContext) INTEGER(i int) antlr.TerminalNode {
	return s.GetToken(ClosedINTEGER, i)
}

func (s *LineSpanContext) AllCOLON() []antlr.TerminalNode {
	return s.GetTokens(ClosedCOLON)
}

func (s *LineSpanContext) COLON(i int) antlr.TerminalNode {
	return s.GetToken(ClosedCOLON, i)
}

func (s *LineSpanContext) TO() antlr.TerminalNode {
	return s.GetToken(ClosedTO, 0)
}

func (s *LineSpanContext) GetRuleContext() antlr.RuleContext {
	return s
}

func (s *LineSpanContext) ToStringTree(ruleNames []string, recog antlr.Recognizer) string {
	return antlr.TreesStringTree(s, ruleNames, recog)
}

func (p *Closed) LineSpan() (localctx ILineSpanContext) {
	localctx = NewLineSpanContext(p, p.GetParserRuleContext(), p.GetState())
	p.EnterRule(localctx, 32, ClosedRULE_lineSpan)
	var _la int

	p.EnterOuterAlt(localctx, 1)
	{
		p.SetState(343)

		var _m = p.Match(ClosedINTEGER)

		localctx.(*LineSpanContext).line = _m
		if p.HasError() {
			// Recognition error - abort rule
			goto errorExit
		}
	}
	p.SetState(354)
	p.GetErrorHandler().Sync(p)
	if p.HasError() {
		goto errorExit
	}
	_la = p.GetTokenStream().LA(1)

	if _la == ClosedCOLON {
		{
			p.SetState(344)
			p.Match(ClosedCOLON)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}
		{
			p.SetState(345)

			var _m = p.Match(ClosedINTEGER)

			localctx.(*LineSpanContext).column = _m
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}
		p.SetState(352)
		p.GetErrorHandler().Sync(p)
		if p.HasError() {
			goto errorExit
		}
		_la = p.GetTokenStream().LA(1)

		if _la == ClosedTO {
			{
				p.SetState(346)
				p.Match(ClosedTO)
				if p.HasError() {
					// Recognition error - abort rule
					goto errorExit
				}
			}
			p.SetState(348)
			p.GetErrorHandler().Sync(p)
			if p.HasError() {
				goto errorExit
			}
			_la = p.GetTokenStream().LA(1)

			if _la == ClosedINTEGER {
				{
					p.SetState(347)

					var _m = p.Match(ClosedINTEGER)

					localctx.(*LineSpanContext).endLine = _m
					if p.HasError() {
						// Recognition error - abort rule
						goto errorExit
					}
				}

			}
			{
				p.SetState(350)
				p.Match(ClosedCOLON)
				if p.HasError() {
					// Recognition error - abort rule
					goto errorExit
				}
			}
			{
				p.SetState(351)

				var _m = p.Match(ClosedINTEGER)

				localctx.(*LineSpanContext).endColumn = _m
				if p.HasError() {
					// Recognition error - abort rule
					goto errorExit
				}
			}

		}

	}

errorExit:
	if p.HasError() {
		v := p.GetError()
		localctx.SetException(v)
		p.GetErrorHandler().ReportError(p, v)
		p.GetErrorHandler().Recover(p, v)
		p.SetError(nil)
	}
	p.ExitRule()
	return localctx
}
