package clickup

import (
	"cmp"
	"strings"
)

// ReactionName returns the name that ClickUp wants for a reaction written as "Heart",
// ":heart:" or one of the commonest emoji. Any other emoji is returned as it is.
func ReactionName(text string) string {
	text = strings.ToLower(strings.Trim(strings.TrimSpace(text), ":"))
	const emojiStyle = "\ufe0f"
	return cmp.Or(map[string]string{
		"👍": "+1", "👎": "-1", "❤": "heart", "🎉": "tada", "👀": "eyes", "✅": "white_check_mark", "❌": "x",
		"🚀": "rocket", "🔥": "fire", "👏": "clap", "🙏": "pray", "🙌": "raised_hands", "👋": "wave", "👌": "ok_hand",
		"💯": "100", "😀": "grinning", "😄": "smile", "😂": "joy", "😢": "cry", "🤔": "thinking_face", "⭐": "star",
	}[strings.TrimSuffix(text, emojiStyle)], text)
}
