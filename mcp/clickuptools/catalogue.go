package clickuptools

import "slices"

// catalogue is every group, in the order in which tools and commands are listed.
func catalogue() group {
	return slices.Concat(
		// auth, workspace, hierarchy
		authTools(), workspaceTools(), spaceTools(), folderTools(), listTools(),

		// tasks and what hangs on them
		taskTools(), commentTools(), fieldTools(),

		// time, goals, views
		checklistTools(), tagTools(), taskTypeTools(), timeTools(), goalTools(), viewTools(), templateTools(),

		// chat, docs, automation
		attachmentTools(), channelTools(), messageTools(), reactionTools(), docTools(), webhookTools(),

		// people and access
		memberTools(), userTools(), guestTools(), groupTools(), accessTools(), auditTools(),
	)
}
