-- The rows of batches that were written, so that a repeat or a second import does not write them again.
CREATE TABLE {task_origins} (
    scope    TEXT NOT NULL, -- a list's id for rows with a lasting identity; otherwise the member, the list and the request
    identity TEXT NOT NULL,
    task_id  BIGINT NOT NULL,
    PRIMARY KEY (scope, identity)
);

-- The keys that tasks had before they moved to another list.
CREATE TABLE {task_keys} (
    workspace_id BIGINT NOT NULL REFERENCES {workspaces},
    key          TEXT NOT NULL,
    task_id      BIGINT NOT NULL REFERENCES {tasks},
    PRIMARY KEY (workspace_id, key)
);
