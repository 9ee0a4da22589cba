-- Members, states and tasks are never deleted. What a claim writes has no foreign keys,
-- because on PostgreSQL each check would lock a row that all the claimers share.

CREATE TABLE {workspaces} (
    id       {SERIAL},
    name     TEXT NOT NULL,
    folded   TEXT NOT NULL UNIQUE, -- here and below: the text as it is compared
    owner_id BIGINT NOT NULL DEFAULT 0
);

CREATE TABLE {members} (
    id           {SERIAL},
    workspace_id BIGINT NOT NULL REFERENCES {workspaces},
    name         TEXT NOT NULL,
    email        TEXT NOT NULL,
    ai           BOOLEAN NOT NULL,
    removed      BOOLEAN NOT NULL DEFAULT FALSE
);
CREATE INDEX members_by_workspace ON {members} (workspace_id);

CREATE TABLE {placeholders} (
    id           {SERIAL},
    workspace_id BIGINT NOT NULL REFERENCES {workspaces},
    name         TEXT NOT NULL,
    archived     BOOLEAN NOT NULL DEFAULT FALSE
);

CREATE TABLE {types} (
    id           {SERIAL},
    workspace_id BIGINT NOT NULL REFERENCES {workspaces},
    name         TEXT NOT NULL,
    built_in     BOOLEAN NOT NULL DEFAULT FALSE,
    approval     BOOLEAN NOT NULL DEFAULT FALSE
);

CREATE TABLE {projects} (
    id           {SERIAL},
    workspace_id BIGINT NOT NULL REFERENCES {workspaces},
    name         TEXT NOT NULL,
    private      BOOLEAN NOT NULL DEFAULT FALSE
);

CREATE TABLE {lists} (
    id           {SERIAL},
    workspace_id BIGINT NOT NULL REFERENCES {workspaces},
    project_id   BIGINT REFERENCES {projects},
    name         TEXT NOT NULL,
    key          TEXT NOT NULL,
    private      BOOLEAN NOT NULL DEFAULT FALSE,
    complete_to  BIGINT NOT NULL DEFAULT 0, -- a state; 0 for the first done one
    last_number  BIGINT NOT NULL DEFAULT 0,
    UNIQUE (workspace_id, key)
);

CREATE TABLE {wikis} (
    id           {SERIAL},
    workspace_id BIGINT NOT NULL REFERENCES {workspaces},
    name         TEXT NOT NULL,
    private      BOOLEAN NOT NULL DEFAULT FALSE
);

-- Who may see what is private.
CREATE TABLE {viewers} (
    kind      TEXT NOT NULL, -- project, list or wiki
    object_id BIGINT NOT NULL,
    member_id BIGINT NOT NULL REFERENCES {members},
    PRIMARY KEY (kind, object_id, member_id)
);

-- Follows from members, projects, lists and viewers. Every call reads it, so it is kept rather than worked out.
CREATE TABLE {visible_lists} (
    member_id BIGINT NOT NULL REFERENCES {members},
    list_id   BIGINT NOT NULL REFERENCES {lists},
    PRIMARY KEY (member_id, list_id)
);

CREATE VIEW {visible_wikis} AS
SELECT m.id AS member_id, w.id AS wiki_id, w.name
FROM {members} m
JOIN {wikis} w ON w.workspace_id = m.workspace_id
WHERE NOT m.removed
  AND (NOT w.private OR EXISTS (
      SELECT 1 FROM {viewers} v WHERE v.kind = 'wiki' AND v.object_id = w.id AND v.member_id = m.id));

CREATE TABLE {states} (
    id       {SERIAL},
    list_id  BIGINT NOT NULL REFERENCES {lists},
    name     TEXT NOT NULL,
    folded   TEXT NOT NULL,
    category TEXT NOT NULL,
    removed  BOOLEAN NOT NULL DEFAULT FALSE
);
CREATE INDEX states_by_list ON {states} (list_id, category, id);

CREATE TABLE {labels} (
    id      {SERIAL},
    list_id BIGINT NOT NULL REFERENCES {lists},
    name    TEXT NOT NULL,
    folded  TEXT NOT NULL,
    UNIQUE (list_id, folded)
);

CREATE TABLE {fields} (
    id      {SERIAL},
    list_id BIGINT NOT NULL REFERENCES {lists},
    name    TEXT NOT NULL,
    kind    TEXT NOT NULL,
    options TEXT NOT NULL -- a JSON array
);

CREATE TABLE {list_types} (
    list_id BIGINT NOT NULL REFERENCES {lists},
    type_id BIGINT NOT NULL REFERENCES {types},
    PRIMARY KEY (list_id, type_id)
);

-- All that decides whether a task can be claimed is on its row, so that a claim reads one
-- index entry, and a change that commits while it waits for the row cannot be missed.
CREATE TABLE {tasks} (
    id            {SERIAL},
    list_id       BIGINT NOT NULL,
    key           TEXT NOT NULL,
    parent_id     BIGINT,
    title         TEXT NOT NULL,
    state_id      BIGINT NOT NULL,
    category      TEXT NOT NULL,   -- the state's
    type_id       BIGINT NOT NULL,
    approval      BOOLEAN NOT NULL, -- the type's
    urgency       BIGINT NOT NULL, -- 1 is urgent, 5 no priority
    estimate      BIGINT NOT NULL DEFAULT 0,
    due           BIGINT,          -- without a time of day: midnight UTC of the date
    due_has_time  BOOLEAN NOT NULL DEFAULT FALSE,
    creator_id    BIGINT NOT NULL,
    created       BIGINT NOT NULL,
    trashed       BIGINT NOT NULL DEFAULT 0,
    trashed_with  BIGINT NOT NULL DEFAULT 0, -- the task whose restoring brings this one back
    revision      BIGINT NOT NULL DEFAULT 0,
    taker         BIGINT NOT NULL DEFAULT 0, -- who may claim it: a member's id, or a code for anyone, several or nobody
    open_blockers BIGINT NOT NULL DEFAULT 0,
    hold          TEXT NOT NULL DEFAULT '', -- held, parked or empty
    claim_id      TEXT NOT NULL DEFAULT '', -- the latest
    expires       BIGINT NOT NULL DEFAULT 0,
    attempts      BIGINT NOT NULL DEFAULT 0,
    holders       BIGINT NOT NULL DEFAULT 0, -- claims since a holder last completed or released it
    not_before    BIGINT NOT NULL DEFAULT 0,
    UNIQUE (list_id, key)
);
CREATE INDEX tasks_in_queue ON {tasks} (list_id, category, open_blockers, taker, urgency, id)
    WHERE hold = '' AND trashed = 0 AND NOT approval;
CREATE INDEX tasks_on_hold ON {tasks} (list_id, expires) WHERE hold <> '';
CREATE INDEX tasks_by_parent ON {tasks} (parent_id) WHERE parent_id IS NOT NULL;

-- Apart from the task, so that a claim does not rewrite a long description.
CREATE TABLE {task_texts} (
    task_id     BIGINT PRIMARY KEY REFERENCES {tasks},
    description TEXT NOT NULL,
    folded      TEXT NOT NULL -- key, title and description
);

CREATE TABLE {task_assignees} (
    task_id   BIGINT NOT NULL,
    member_id BIGINT NOT NULL,
    PRIMARY KEY (task_id, member_id)
);

CREATE TABLE {task_placeholders} (
    task_id        BIGINT NOT NULL REFERENCES {tasks},
    placeholder_id BIGINT NOT NULL REFERENCES {placeholders},
    PRIMARY KEY (task_id, placeholder_id)
);

CREATE TABLE {task_labels} (
    task_id  BIGINT NOT NULL REFERENCES {tasks},
    label_id BIGINT NOT NULL REFERENCES {labels} ON DELETE CASCADE,
    PRIMARY KEY (task_id, label_id)
);
CREATE INDEX task_labels_by_label ON {task_labels} (label_id);

CREATE TABLE {task_fields} (
    task_id  BIGINT NOT NULL REFERENCES {tasks},
    field_id BIGINT NOT NULL REFERENCES {fields} ON DELETE CASCADE,
    value    TEXT NOT NULL, -- a JSON array
    PRIMARY KEY (task_id, field_id)
);

CREATE TABLE {task_blockers} (
    task_id    BIGINT NOT NULL REFERENCES {tasks},
    blocker_id BIGINT NOT NULL REFERENCES {tasks},
    PRIMARY KEY (task_id, blocker_id)
);
CREATE INDEX task_blockers_by_blocker ON {task_blockers} (blocker_id);

CREATE TABLE {comments} (
    id        {SERIAL},
    task_id   BIGINT NOT NULL REFERENCES {tasks},
    author_id BIGINT NOT NULL,
    created   BIGINT NOT NULL,
    text      TEXT NOT NULL
);
CREATE INDEX comments_by_task ON {comments} (task_id, id);

CREATE TABLE {claims} (
    id             TEXT PRIMARY KEY,
    task_id        BIGINT NOT NULL,
    member_id      BIGINT NOT NULL,
    agent          TEXT NOT NULL,
    request_id     TEXT NOT NULL,
    attempt        BIGINT NOT NULL,
    since          BIGINT NOT NULL,
    lease          BIGINT NOT NULL,
    from_state_id  BIGINT NOT NULL, -- this and added_assignee are what a release undoes
    to_state_id    BIGINT NOT NULL,
    added_assignee BOOLEAN NOT NULL,
    outcome        TEXT NOT NULL DEFAULT '', -- empty while it lasts
    note           TEXT NOT NULL DEFAULT ''  -- why the task was parked
);
CREATE UNIQUE INDEX claims_by_request ON {claims} (member_id, request_id) WHERE request_id <> '';

CREATE TABLE {activity} (
    id       {SERIAL},
    task_id  BIGINT NOT NULL,
    actor_id BIGINT NOT NULL,
    at       BIGINT NOT NULL,
    action   TEXT NOT NULL,
    detail   TEXT NOT NULL
);
CREATE INDEX activity_by_task ON {activity} (task_id);

CREATE TABLE {pages} (
    id        {SERIAL},
    wiki_id   BIGINT NOT NULL REFERENCES {wikis},
    parent_id BIGINT REFERENCES {pages},
    title     TEXT NOT NULL,
    editor_id BIGINT NOT NULL,
    updated   BIGINT NOT NULL,
    content   TEXT NOT NULL,
    folded    TEXT NOT NULL -- title and content
);
CREATE INDEX pages_by_wiki ON {pages} (wiki_id);
