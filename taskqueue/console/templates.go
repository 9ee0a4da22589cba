package console

import (
	"cmp"
	"fmt"
	"html/template"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/clickcrew/clickcrew/internal/duration"
	"github.com/clickcrew/clickcrew/internal/markdown"
	"github.com/clickcrew/clickcrew/taskqueue"
)

// templates has a set for each time zone, since the functions that show times belong to a set.
type templates struct{ byZone sync.Map }

func (c *console) execute(zone *time.Location, name string, data any) (template.HTML, error) {
	parse, _ := c.templates.byZone.LoadOrStore(zone.String(), sync.OnceValues(func() (*template.Template, error) {
		return template.New("").Funcs(c.templateFuncs(zone)).ParseFS(files, "templates/*.html")
	}))
	set, err := parse.(func() (*template.Template, error))()
	if err != nil {
		return "", err
	}
	var html strings.Builder
	err = set.ExecuteTemplate(&html, name, data)
	return template.HTML(html.String()), err
}

func (c *console) templateFuncs(zone *time.Location) template.FuncMap {
	return template.FuncMap{
		"path":     c.path,
		"taskPath": c.taskPath,
		"asset":    func(name string) string { return c.path("assets", name) + "?v=" + c.assets[name].version },
		"markdown": func(source string) template.HTML { return template.HTML(markdown.HTML(source)) },
		"instant":  func(t time.Time) string { return t.UTC().Format(time.RFC3339) },
		"clock":    func(t time.Time) string { return t.In(zone).Format("Mon 2 Jan 2006, 15:04") },
		"date":     func(due taskqueue.Due) string { return dateText(due, zone) },
		"why":      func(why taskqueue.Why) string { return whyText(why, zone) },
		"duration": func(d time.Duration) string { return duration.Format(d.Round(time.Second)) },
		"money":    money,
		"plain":    plainMessage,
		"count":    count,
		"tokens":   tokensText,
	}
}

// path returns the URL of a page. Each part stays one segment, whatever it holds.
func (c *console) path(parts ...string) string {
	escaped := make([]string, len(parts))
	for i, part := range parts {
		escaped[i] = url.PathEscape(part)
	}
	return c.Prefix + "/" + strings.Join(escaped, "/")
}

func (c *console) taskPath(task taskqueue.TaskRef) string { return c.path("tasks", keyOf(task)) }

func keyOf(task taskqueue.TaskRef) string { return cmp.Or(task.Key, task.ID) }

// dateText is a date as the edit form reads it back.
func dateText(due taskqueue.Due, zone *time.Location) string {
	switch {
	case due.Time.IsZero():
		return ""
	case due.HasTime:
		return due.Time.In(zone).Format("2006-01-02 15:04")
	}
	return due.Time.Format(time.DateOnly)
}

// whyText is a reason to wait, with a time as people write it.
func whyText(why taskqueue.Why, zone *time.Location) string {
	why.Until = why.Until.In(zone)
	return strings.Replace(why.String(), why.Until.Format(time.RFC3339), why.Until.Format("2 Jan, 15:04"), 1)
}

func money(usd float64) string {
	if usd > 0 && usd < 0.005 {
		return "under $0.01"
	}
	return fmt.Sprintf("$%.2f", usd)
}

// count puts a number before a noun whose plural ends in s.
func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

func tokensText(input, output int64) string {
	switch n := input + output; {
	case n >= 1_000_000:
		return fmt.Sprintf("%.1fM tokens", float64(n)/1e6)
	case n >= 1000:
		return fmt.Sprintf("%dk tokens", n/1000)
	default:
		return count(int(n), "token")
	}
}
