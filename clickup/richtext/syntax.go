package richtext

import (
	"bytes"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// markdownParser reads CommonMark but for link definitions, since one that nothing refers to would
// vanish. It does without goldmark's extensions, whose patterns are compiled as a program starts.
var markdownParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(parser.DefaultBlockParsers()...),
		parser.WithInlineParsers(parser.DefaultInlineParsers()...),
		parser.WithInlineParsers(util.Prioritized(strikeParser{}, 500), util.Prioritized(addressParser{}, 500)),
	)
})

// strikeLevel marks an emphasis as ~~struck through~~.
const strikeLevel = -1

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

func (strikeParser) OnMatch(int) ast.Node { return ast.NewEmphasis(strikeLevel) }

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
