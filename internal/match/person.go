package match

import "strings"

// People is the Set of some people, each found by id, email or name, with or without a leading @.
func People[T any](kind string, people []T, describe func(T) (id, name, email string)) Set[T] {
	return Set[T]{Kind: kind, Items: people, sign: "@", Describe: func(person T) Entry { return Person(describe(person)) }}
}

// Person is what a person can be called. Errors show the email too, since names repeat.
func Person(id, name, email string) Entry {
	entry := Entry{ID: id, Name: name, Aliases: []string{email}, Label: email}
	if name != "" && email != "" {
		entry.Label = name + " <" + email + ">"
	}
	return entry
}

// IsMe reports whether name stands for the caller.
func IsMe(name string) bool { return strings.TrimPrefix(Fold(name), "@") == "me" }
