// Package moduletest holds the tests of the module as a whole: what each package
// may import and do, and that a program in another module can build on it.
package moduletest
