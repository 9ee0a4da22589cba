package clickuptools

import "slices"

// catalogue is every group, in the order in which tools and commands are listed.
func catalogue() group {
	return slices.Concat(
		authTools(), workspaceTools(), spaceTools(), folderTools(), listTools(),
		taskTools(), commentTools(), fieldTools(),
		checklistTools(), tagTools(), taskTypeTools(), timeTools(), goalTools(), viewTools(), templateTools(),
		attachmentTools(), channelTools(), messageTools(), reactionTools(), docTools(), webhookTools(),
		memberTools(), userTools(), guestTools(), groupTools(), accessTools(), auditTools(),
	)
}
