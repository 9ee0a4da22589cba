package tool

import (
	"context"
	"errors"
	"fmt"
)

// Host is what runs a call: an MCP server or a command line. Its zero value works.
type Host struct {
	// Progress hears how a slow call is getting on. It may be called from several goroutines.
	Progress func(message string)
	// Count hears how many of a long call's steps are done. When it is nil, Progress hears that now and then.
	Count func(done, total int)
	// Note hears what the caller must know beside the result, such as that more remains.
	Note func(message string)
	// Image, if the caller can see images, is given each one that goes with the result.
	Image func(mimeType string, data []byte)
	// Hides, if set, reports whether a filter keeps a whole group of tools from the caller.
	Hides func(group string) bool
	// MaxPages bounds the pages that a call with "all" reads. It is 100 when zero.
	MaxPages int
	// MaxRows, unless it is zero, bounds the rows of such a call.
	MaxRows int
}

type (
	hostKey  struct{}
	classKey struct{}
	formKey  struct{}
)

// WithHost returns the context in which to call a tool and write its result.
func WithHost(ctx context.Context, host Host) context.Context {
	return context.WithValue(ctx, hostKey{}, host)
}

func hostOf(ctx context.Context) Host {
	host, _ := ctx.Value(hostKey{}).(Host)
	return host
}

// Progressf tells the caller how a slow call is getting on.
func Progressf(ctx context.Context, format string, args ...any) {
	if report := hostOf(ctx).Progress; report != nil {
		report(fmt.Sprintf(format, args...))
	}
}

// Count tells the caller how many of a call's steps are done. Call it after each.
func Count(ctx context.Context, done, total int) {
	const mostMessages = 20
	if count := hostOf(ctx).Count; count != nil {
		count(done, total)
	} else if done == total || done%max(total/mostMessages, 1) == 0 {
		Progressf(ctx, "%d of %d done", done, total)
	}
}

// Notef tells the caller something beside the result: in a second content block, or on stderr.
func Notef(ctx context.Context, format string, args ...any) {
	if note := hostOf(ctx).Note; note != nil {
		note(fmt.Sprintf(format, args...))
	}
}

// ShowImage sends an image after the result, and reports whether the host takes images.
func ShowImage(ctx context.Context, mimeType string, data []byte) bool {
	show := hostOf(ctx).Image
	if show != nil {
		show(mimeType, data)
	}
	return show != nil
}

// MaxPages returns the host's bound on the pages that one call reads, for a tool that sums a listing. Zero stands for the default.
func MaxPages(ctx context.Context) int { return hostOf(ctx).MaxPages }

// GroupHidden reports whether the caller is kept from a group of tools. A tool of another group must not show what those would.
func GroupHidden(ctx context.Context, group string) bool {
	hides := hostOf(ctx).Hides
	return hides != nil && hides(group)
}

// ClassOf returns the class of the tool that is being called, for a [Provider] to be stricter with some.
func ClassOf(ctx context.Context) Class {
	class, _ := ctx.Value(classKey{}).(Class)
	return class
}

// IsCommand reports whether the tool is being called as a command, for the few whose answer differs in a shell.
func IsCommand(ctx context.Context) bool {
	f := formOf(ctx)
	return f != nil && f.shell
}

// formOf returns the form of the tool that is being called, or nil outside a call.
func formOf(ctx context.Context) *form {
	f, _ := ctx.Value(formKey{}).(*form)
	return f
}

// Hint returns what the Hint method of err, or of an error that it wraps, says to do about it.
func Hint(err error) string {
	var hinted interface{ Hint() string }
	if errors.As(err, &hinted) {
		return hinted.Hint()
	}
	return ""
}
