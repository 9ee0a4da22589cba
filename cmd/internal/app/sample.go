package app

import "github.com/clickcrew/clickcrew/clickup/clickuptest"

// Sample is the workspace that --demo uses.
func (a *App) Sample() *clickuptest.Server { return a.demo() }
