// Package crew runs a command, such as a coding agent, for each task of a list, and does not take its word for the result.
//
// A [Runner] is a [taskqueue.Worker] with what unattended agents need: a git worktree for each task, a command
// that must pass before the task is completed, limits on time, silence and spend, and a record of every attempt.
// Package journal holds that record, package agents knows the agent CLIs, and package mcp/crewtools serves
// the work tools to the commands.
//
// It is no sandbox: a command can do all that the user can.
package crew
