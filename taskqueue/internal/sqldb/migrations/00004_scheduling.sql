-- Start dates, the order of parents and subtasks, questions and reviews.
-- As before, all that decides whether a task can be claimed is kept on its row.

ALTER TABLE {tasks} ADD COLUMN start BIGINT; -- as it is shown, and stored like due
ALTER TABLE {tasks} ADD COLUMN start_has_time BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE {tasks} ADD COLUMN starts_at BIGINT NOT NULL DEFAULT 0; -- the moment that it means where it was given
ALTER TABLE {tasks} ADD COLUMN inherited BIGINT NOT NULL DEFAULT 0; -- 1 if an ancestor is in the backlog, 2 if one waits otherwise
ALTER TABLE {tasks} ADD COLUMN inherited_start BIGINT NOT NULL DEFAULT 0; -- the latest starts_at of its unfinished ancestors
ALTER TABLE {tasks} ADD COLUMN wakes BIGINT NOT NULL DEFAULT 0; -- the latest of those and not_before; a claim clears it once it has passed
ALTER TABLE {tasks} ADD COLUMN waits_for_subtasks BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE {tasks} ADD COLUMN asked BOOLEAN NOT NULL DEFAULT FALSE; -- its last question is unanswered
ALTER TABLE {tasks} ADD COLUMN rounds BIGINT NOT NULL DEFAULT 0;
ALTER TABLE {tasks} ADD COLUMN round_ended BIGINT NOT NULL DEFAULT 0;

-- A claim reads this row anyway, so these cost it no further look-up.
ALTER TABLE {task_texts} ADD COLUMN summary TEXT NOT NULL DEFAULT ''; -- of its last completion
ALTER TABLE {task_texts} ADD COLUMN sent_back TEXT NOT NULL DEFAULT '';
ALTER TABLE {task_texts} ADD COLUMN questions TEXT NOT NULL DEFAULT '[]'; -- a JSON array

-- What the blocker is to the task: 'ancestor', 'descendant' or neither. A task's parent never changes.
ALTER TABLE {task_blockers} ADD COLUMN kin TEXT NOT NULL DEFAULT '';

ALTER TABLE {claims} ADD COLUMN requester TEXT NOT NULL DEFAULT ''; -- the caller and the agent that made the request

-- What searches look in. SQL cannot fold text as Go does, so sqldb.foldComments fills it in.
ALTER TABLE {comments} ADD COLUMN folded TEXT NOT NULL DEFAULT '';

CREATE TABLE {lineage} AS
WITH RECURSIVE pairs (task_id, ancestor_id) AS (
    SELECT id, parent_id FROM {tasks} WHERE parent_id IS NOT NULL
    UNION ALL
    SELECT p.task_id, t.parent_id FROM pairs p JOIN {tasks} t ON t.id = p.ancestor_id WHERE t.parent_id IS NOT NULL
) SELECT task_id, ancestor_id FROM pairs;
CREATE INDEX lineage_by_task ON {lineage} (task_id, ancestor_id);

UPDATE {task_blockers} SET kin = 'ancestor' WHERE (task_id, blocker_id) IN (SELECT task_id, ancestor_id FROM {lineage});
UPDATE {task_blockers} SET kin = 'descendant' WHERE (blocker_id, task_id) IN (SELECT task_id, ancestor_id FROM {lineage});

UPDATE {tasks} AS t SET inherited = (
    SELECT max(CASE
        WHEN a.category = 'done' THEN 0
        WHEN a.category = 'cancelled' OR a.approval THEN 2
        WHEN (SELECT count(*) FROM {task_blockers} x JOIN {tasks} b ON b.id = x.blocker_id
            WHERE x.task_id = a.id AND x.kin <> 'descendant' AND b.trashed = 0
                AND b.category <> 'done' AND (b.category <> 'cancelled' OR b.approval)) > 0 THEN 2
        WHEN a.category = 'backlog' THEN 1
        ELSE 0 END)
    FROM {lineage} l JOIN {tasks} a ON a.id = l.ancestor_id WHERE l.task_id = t.id)
WHERE t.parent_id IS NOT NULL;

DROP TABLE {lineage};

UPDATE {tasks} SET waits_for_subtasks = TRUE
WHERE id IN (SELECT parent_id FROM {tasks} WHERE parent_id IS NOT NULL AND trashed = 0 AND category NOT IN ('done', 'cancelled'))
    AND id NOT IN (
        SELECT x.blocker_id FROM {task_blockers} x JOIN {tasks} d ON d.id = x.task_id
        WHERE x.kin = 'ancestor' AND d.trashed = 0 AND d.category NOT IN ('done', 'cancelled'));

UPDATE {tasks} SET wakes = not_before WHERE not_before <> 0;

-- A summary was stored as a plain comment: the one that the holder wrote as the claim was completed.
UPDATE {task_texts} AS x SET summary = coalesce((
    SELECT c.text FROM {activity} a JOIN {comments} c ON c.task_id = a.task_id AND c.author_id = a.actor_id
    WHERE a.task_id = x.task_id AND a.action = 'claim_ended' AND a.detail = 'completed' AND c.created BETWEEN a.at AND a.at + 1000
        AND EXISTS (SELECT 1 FROM {activity} later WHERE later.task_id = a.task_id AND later.id > a.id AND later.detail = 'comment_' || c.id)
    ORDER BY a.id DESC, c.id LIMIT 1), '')
WHERE x.task_id IN (SELECT task_id FROM {claims} WHERE outcome = 'completed');

UPDATE {claims} SET requester = '0/' || agent WHERE request_id <> '' AND length(agent) < 200;
DROP INDEX {claims_by_request};
CREATE UNIQUE INDEX claims_by_request ON {claims} (member_id, request_id, requester) WHERE request_id <> '';

-- Queries repeat these conditions word for word, which SQLite needs. They are in sqlboard/indexes.go.
DROP INDEX {tasks_in_queue};
DROP INDEX {tasks_by_parent};
CREATE INDEX tasks_by_parent ON {tasks} (parent_id, category) WHERE parent_id IS NOT NULL;
CREATE INDEX tasks_in_queue ON {tasks} (list_id, category, inherited, waits_for_subtasks, taker, urgency, id)
    WHERE hold = '' AND trashed = 0 AND NOT approval AND NOT asked AND open_blockers = 0 AND wakes = 0;
CREATE INDEX tasks_restricted ON {tasks} (list_id, category, id)
    WHERE hold <> 'held' AND trashed = 0 AND (category = 'todo' OR category = 'backlog')
        AND (hold <> '' OR approval OR asked OR open_blockers <> 0 OR wakes <> 0 OR inherited <> 0 OR waits_for_subtasks OR taker <> 0);
CREATE INDEX tasks_asleep ON {tasks} (list_id, wakes) WHERE wakes <> 0;
CREATE INDEX tasks_for_people ON {tasks} (list_id, category, id) WHERE trashed = 0 AND (approval OR asked);
CREATE INDEX tasks_by_state ON {tasks} (state_id, id) WHERE hold <> 'held' AND trashed = 0;
CREATE INDEX activity_completions ON {activity} (at) WHERE action = 'claim_ended' AND detail = 'completed';
