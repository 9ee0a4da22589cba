// Package markdown parses other people's markdown in bounded time, and renders it as HTML that can do no harm.
package markdown

import (
	"bytes"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Parse returns the tree of source, which must end with a line break.
func Parse(source []byte) ast.Node { return markdownParser().Parse(text.NewReader(source)) }

// markdownParser reads CommonMark but for link definitions, since one that nothing refers to would
// vanish. It does without goldmark's extensions, whose patterns are compiled as a program starts.
var markdownParser = sync.OnceValue(func() parser.Parser {
	blocks := parser.DefaultBlockParsers()
	for i, block := range blocks {
		if inner := block.Value.(parser.BlockParser); inner == parser.NewBlockquoteParser() || inner == parser.NewListParser() {
			blocks[i].Value = shallow{inner}
		}
	}
	return parser.NewParser(
		parser.WithBlockParsers(blocks...),
		parser.WithInlineParsers(util.Prioritized(markCounter{}, 0)),
		parser.WithInlineParsers(parser.DefaultInlineParsers()...),
		parser.WithInlineParsers(util.Prioritized(strikeParser{}, 500), util.Prioritized(addressParser{}, 500)),
	)
})

// Parsing time grows with the square of these, so past them markup is read as text.
const (
	deepestNesting = 32
	mostMarks      = 2000 // in one paragraph
)

// shallow stops quotes and lists at deepestNesting.
type shallow struct{ parser.BlockParser }

func (s shallow) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	depth := 0
	for node := parent; node != nil; node = node.Parent() {
		depth++
	}
	if depth > deepestNesting {
		return nil, parser.NoChildren
	}
	return s.BlockParser.Open(parent, reader, pc)
}

// markCounter takes the rest of each line as text once a paragraph has had mostMarks.
type markCounter struct{}

// markCountKey is made at start-up because goldmark counts its keys without a lock.
var markCountKey = parser.NewContextKey()

type markCount struct {
	paragraph ast.Node
	marks     int
}

func (markCounter) Trigger() []byte { return []byte("*_~`<[]") }

func (markCounter) Parse(paragraph ast.Node, block text.Reader, pc parser.Context) ast.Node {
	count := pc.ComputeIfAbsent(markCountKey, func() any { return &markCount{} }).(*markCount)
	if count.paragraph != paragraph {
		*count = markCount{paragraph: paragraph}
	}
	if count.marks++; count.marks <= mostMarks {
		return nil
	}
	line, segment := block.PeekLine()
	size := len(bytes.TrimSuffix(line, []byte("\n")))
	block.Advance(size)
	return ast.NewTextSegment(segment.WithStop(segment.Start + size))
}

// StrikeLevel marks an emphasis as ~~struck through~~.
const StrikeLevel = -1

type strikeParser struct{}

func (strikeParser) Trigger() []byte { return []byte{'~'} }

func (p strikeParser) Parse(_ ast.Node, block text.Reader, pc parser.Context) ast.Node {
	before := block.PrecendingCharacter()
	line, segment := block.PeekLine()
	if before == '~' || !bytes.HasPrefix(line, []byte("~~")) || bytes.HasPrefix(line, []byte("~~~")) {
		return nil
	}
	delimiter := parser.ScanDelimiter(line, before, 2, p)
	delimiter.Segment = segment.WithStop(segment.Start + 2)
	block.Advance(2)
	pc.PushDelimiter(delimiter)
	return delimiter
}

func (strikeParser) IsDelimiter(b byte) bool { return b == '~' }

func (strikeParser) CanOpenCloser(opener, closer *parser.Delimiter) bool {
	return opener.Char == closer.Char
}

func (strikeParser) OnMatch(int) ast.Node { return ast.NewEmphasis(StrikeLevel) }

// addressParser keeps a bare URL whole, or one that ends in /__init__.py would turn bold.
type addressParser struct{}

func (addressParser) Trigger() []byte { return []byte{':'} }

func (addressParser) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	line, _ := block.PeekLine()
	address, ok := bytes.CutPrefix(line, []byte("://"))
	if !ok || !bytes.ContainsRune([]byte("psPS"), block.PrecendingCharacter()) {
		return nil
	}
	size := len("://") + addressLength(address)
	block.Advance(size)
	return ast.NewString(line[:size])
}
