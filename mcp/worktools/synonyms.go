package worktools

// synonyms lead find_tools from the words that people use for a board's things to those of the tools.
const synonyms = `
task: ticket issue bug story card todo subtask
comment: note remark feedback discussion
many: bulk batch several multiple mass
move: roll rollover carry
label: tag
wiki: doc document handbook documentation manual
claim: take pick grab
complete: finish close done
ask: question clarify human
release: abandon giveback
update: assign reassign unassign reschedule postpone reopen prioritize
`
