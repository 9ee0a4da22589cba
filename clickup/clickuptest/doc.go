// Package clickuptest is a stateful stand-in for the ClickUp API, for tests and demos.
//
// [New] returns a [Server] that holds a small sample workspace. Reach it in process through
// [Server.Transport], or serve it as any http.Handler. Paths work with and without the leading
// /api. Send [Token] in the Authorization header.
//
// The server follows ClickUp's OpenAPI documents, recorded responses and other clients' bug
// reports; it has not been compared with ClickUp itself. It keeps the unkind parts:
//
//   - An unknown task or list is 401 OAUTH_027, and a deleted task 404 ITEM_013.
//   - A task update answers 200 and ignores tags, custom fields, list_id, a null parent and a flat
//     array of assignees. A people field sent without {"add": …} is dropped the same way.
//   - A date without its _time flag moves to 04:00 of that day in the user's time zone.
//   - description loses links and images; only markdown_description has them.
//   - A dropdown is written by option id and read back as the option's orderindex.
//   - Array filters need brackets, and an unknown status or assignee matches nothing.
//   - A custom id needs custom_task_ids=true and team_id, and is null in the reply to a create.
//   - Rows of a listing have no checklists, and those of a view no description. The workspace's
//     listing does not say which page is the last.
//   - A deleted list answers 200, with "deleted": true. Built-in views come apart from the others.
//   - A comment or a time entry moves its task's date_updated.
//   - With an OAuth token, the time entries of several people cannot be read in one request.
//   - One value may be a number in one reply and a string in the next.
//
// Where ClickUp's error code is not known, the server answers TEST_ and the status, such as
// TEST_400, so that no test comes to depend on a guess. It serves the attachments of up to
// 8 MiB itself, and only counts the bytes of larger ones. Sharing decides who can read, but its levels do
// not limit writes. A view's tasks follow its search and show_closed, not its other filters. ClickUp
// publishes no reply for the audit log, post subtypes or a time entry's history, so those are guesses.
//
// Webhooks get signed events for tasks, comments and lists, before the request that caused them is
// answered. Only endpoints on this machine are called, unless [WithWebhookTransport] is given.
//
// The Set methods and [Server.Fail] make the server slow, stale, rate-limited or broken. The Add
// methods create what the API cannot, and panic on a bad argument, as that is a fault in the test.
package clickuptest
