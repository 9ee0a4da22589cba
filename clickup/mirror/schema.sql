-- Times are epoch milliseconds, and 0 for none. To change anything here, raise schemaVersion: old files are then rebuilt.

-- One row, which holds a state as JSON.
CREATE TABLE state (json TEXT NOT NULL);
INSERT INTO state VALUES ('{}');

-- Spaces, folders and lists. Renaming one changes no task, so names are joined when they are shown.
CREATE TABLE places (
    key      TEXT PRIMARY KEY, -- such as list:901
    name     TEXT NOT NULL,
    parent   TEXT NOT NULL,
    archived INTEGER NOT NULL,
    pass     INTEGER NOT NULL  -- the last full pass that saw it
) WITHOUT ROWID;

-- Each place beside itself and each place above it.
CREATE VIEW lineage AS
WITH RECURSIVE up (place, above) AS (
    SELECT key, key FROM places
    UNION
    SELECT place, parent FROM up JOIN places ON key = above WHERE parent != ''
)
SELECT * FROM up;

-- What tasks are filtered by. The columns named in the plural hold JSON arrays.
CREATE TABLE tasks (
    number      INTEGER PRIMARY KEY,
    id          TEXT NOT NULL UNIQUE,
    custom_id   TEXT NOT NULL,
    list        TEXT NOT NULL, -- the key of its home
    other_lists TEXT NOT NULL,
    parent      TEXT NOT NULL,
    status      TEXT NOT NULL,
    status_type TEXT NOT NULL,
    priority    INTEGER NOT NULL,
    type        INTEGER NOT NULL,
    assignees   TEXT NOT NULL,
    watchers    TEXT NOT NULL,
    tags        TEXT NOT NULL,
    waits       INTEGER NOT NULL, -- on any task
    archived    INTEGER NOT NULL,
    created     INTEGER NOT NULL,
    updated     INTEGER NOT NULL,
    due         INTEGER NOT NULL,
    done        INTEGER NOT NULL,
    pass        INTEGER NOT NULL, -- the last full pass that saw it
    comments    INTEGER NOT NULL  -- a commentState
);
CREATE INDEX tasks_by_parent ON tasks (parent) WHERE parent != '';
CREATE INDEX tasks_by_comments ON tasks (comments, updated DESC);

-- Each task as ClickUp sent it, kept apart so that filters need not read it.
CREATE TABLE replies (task INTEGER PRIMARY KEY, json TEXT NOT NULL);

-- Earlier replies, for saying what changed.
CREATE TABLE versions (task TEXT NOT NULL, replaced INTEGER NOT NULL, json TEXT NOT NULL);
CREATE INDEX versions_by_task ON versions (task);

-- Tasks that were dropped lately, which a lagging listing must not bring back.
CREATE TABLE dropped (id TEXT PRIMARY KEY, updated INTEGER NOT NULL, at INTEGER NOT NULL) WITHOUT ROWID;

CREATE TABLE docs (id TEXT PRIMARY KEY, name TEXT NOT NULL, place TEXT NOT NULL, updated INTEGER NOT NULL) WITHOUT ROWID;

-- All that can be a hit: a task, a comment or a page. Its owner is the task or the Doc.
CREATE TABLE entries (
    number  INTEGER PRIMARY KEY,
    kind    TEXT NOT NULL,
    owner   TEXT NOT NULL,
    id      TEXT NOT NULL,
    updated INTEGER NOT NULL,
    title   TEXT NOT NULL,
    body    TEXT NOT NULL
);
CREATE INDEX entries_by_owner ON entries (owner, kind);

-- The words of each entry. Package words has split and folded them, so SQLite only splits at spaces.
CREATE VIRTUAL TABLE words USING fts5 (key, title, body, content = '', contentless_delete = 1, tokenize = "ascii tokenchars '+#'");

-- The work that is left, so that a sync goes on from where it stopped: spans of time to list, and single things to read.
CREATE TABLE spans (
    number   INTEGER PRIMARY KEY AUTOINCREMENT,
    catch_up INTEGER NOT NULL,
    list     TEXT NOT NULL,
    archived INTEGER NOT NULL,
    tie      INTEGER NOT NULL,
    oldest   INTEGER NOT NULL,
    newest   INTEGER NOT NULL,
    pages    INTEGER NOT NULL,
    tie_page INTEGER NOT NULL
);
CREATE TABLE errands (number INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, id TEXT NOT NULL, UNIQUE (kind, id));
