// The closed languages of MLIR: types, attributes, affine expressions and locations.
//
// The grammar is LL(1). Its tokens come from tokens.go, where a keyword and the bracket that
// follows it are one token, so that a keyword alone is a WORD like any other.
parser grammar Closed;

tokens {
  WORD, MOD, FLOORDIV, CEILDIV, TO, INTEGER, FLOAT, STRING, VALUE, SYMBOL,
  TYPE_NAME,  // !alias, or !dialect.name<any balanced text>
  ATTR_ALIAS, // #alias
  ATTR_NAME,  // #dialect.name<any balanced text>
  SHAPE,      // tensor<4x?x, memref<*x or vector<[4]x
  ELEMENTS,   // dense<...> or sparse<...>, whole
  COMPLEX, TUPLE, ARRAY, STRIDED, RESOURCE, AFFINE_MAP, AFFINE_SET, // Each with its `<`.
  DISTINCT,                                                         // With its `[`.
  LOC, CALLSITE, SYMBOL_OF,                                         // Each with its `(`.
  FUSED,                                                            // Before `<` or `[`.
  LPAREN, RPAREN, LSQUARE, RSQUARE, LBRACE, RBRACE, LESS, GREATER,
  COMMA, COLON, SCOPE, ARROW, EQUAL, PLUS, MINUS, STAR, QUESTION, OTHER
}

anyType : function=functionType | plain=plainType ;

functionType : inputs=typeList ARROW (results=typeList | result=plainType) ;

typeList : LPAREN (members+=anyType (COMMA members+=anyType)*)? RPAREN ;

plainType
  : head=(WORD | TYPE_NAME)
  | head=SHAPE members+=anyType (COMMA extras+=attribute)* GREATER
  | head=COMPLEX members+=anyType GREATER
  | head=TUPLE (members+=anyType (COMMA members+=anyType)*)? GREATER
  ;

attribute
  : asType=anyType // Also true, false and unit, which are words.
  | (value=number | head=(STRING | ATTR_NAME)) (COLON of=anyType)?
  | head=ATTR_ALIAS
  | head=ELEMENTS COLON of=anyType
  | head=RESOURCE key=name GREATER COLON of=anyType
  | head=SYMBOL (SCOPE nested+=SYMBOL)*
  | head=LSQUARE (members+=attribute (COMMA members+=attribute)*)? RSQUARE
  | head=LBRACE (entries+=entry (COMMA entries+=entry)*)? RBRACE
  | head=ARRAY of=anyType (COLON scalars+=scalar (COMMA scalars+=scalar)*)? GREATER
  | head=STRIDED LSQUARE (sizes+=size (COMMA sizes+=size)*)? RSQUARE (COMMA label=WORD COLON offset=size)? GREATER
  | head=DISTINCT label=INTEGER RSQUARE LESS (members+=attribute)? GREATER
  | head=AFFINE_MAP inputs=affineInputs ARROW LPAREN (results+=sum (COMMA results+=sum)*)? RPAREN GREATER
  | head=AFFINE_SET inputs=affineInputs COLON LPAREN (tests+=constraint (COMMA tests+=constraint)*)? RPAREN GREATER
  | head=LOC place=location RPAREN
  ;

name : word=(WORD | MOD | FLOORDIV | CEILDIV | TO | STRING) ;

entry : key=name (EQUAL value=attribute)? ;

number : (sign=MINUS)? digits=(INTEGER | FLOAT) ;

scalar : value=number | word=WORD ;

size : value=number | QUESTION ;

affineInputs
  : LPAREN (dims+=name (COMMA dims+=name)*)? RPAREN (LSQUARE (symbols+=name (COMMA symbols+=name)*)? RSQUARE)?
  ;

constraint : left=sum relation=(GREATER | LESS | EQUAL) EQUAL right=sum ;

sum : terms+=product (operators+=(PLUS | MINUS) terms+=product)* ;

product : factors+=factor (operators+=(STAR | MOD | FLOORDIV | CEILDIV) factors+=factor)* ;

factor : (signs+=MINUS)* (leaf=(WORD | MOD | FLOORDIV | CEILDIV | TO | INTEGER | VALUE) | SYMBOL_OF symbol=VALUE RPAREN | LPAREN inner=sum RPAREN) ;

location
  : head=(WORD | ATTR_ALIAS)
  | head=STRING (COLON span=lineSpan)? (LPAREN parts+=location RPAREN)?
  | head=CALLSITE parts+=location at=WORD parts+=location RPAREN
  | head=FUSED (LESS metadata=attribute GREATER)? LSQUARE (parts+=location (COMMA parts+=location)*)? RSQUARE
  ;

lineSpan : line=INTEGER (COLON column=INTEGER (TO (endLine=INTEGER)? COLON endColumn=INTEGER)?)? ;
