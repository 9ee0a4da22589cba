package clickuptools

// synonyms lead find_tools from the words that people use for ClickUp's things to those of the tools.
const synonyms = `
update: assign reassign unassign reschedule postpone close reopen finish complete prioritize bump archive push extend
many: bulk batch several multiple mass
roll: rollover carry spillover leftover unfinished
remove: offboard
invite: onboard hire
apply: use instantiate
task: ticket issue bug story card todo subtask due deadline priority assigned overdue
assignee: assigned
due: deadline
comment: note remark feedback discussion said say
tag: label
dep: dependency depend block blocker prerequisite wait
field: dropdown attribute property column
attachment: file screenshot image photo picture pdf
image: screenshot photo picture diagram
time: timer hour minute timesheet clock stopwatch track spent worked
current: now running
history: log changes
report: workload capacity busy overloaded progress summary summarize breakdown total sum count statistics timesheet
changes: standup happened activity recent recently lately digest catch
search: keyword phrase grep fulltext
tree: structure hierarchy overview layout organised organized
download: fetch save look
goal: okr objective
kr: keyresult target metric
view: board kanban calendar gantt
doc: document wiki handbook documentation manual
dm: direct privately conversation
reaction: react emoji thumb heart like
tagged: mention
webhook: hook callback subscribe
user: person people member teammate colleague employee coworker someone
member: person people who teammate colleague
guest: external contractor client outsider freelancer
group: team squad
workspace: organization organisation company account
seat: license licence
plan: subscription tier pricing billing
acl: permission privacy private public restrict
auth: token credential authenticate
colour: color
`
