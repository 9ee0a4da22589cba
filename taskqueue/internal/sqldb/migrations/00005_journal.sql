-- What runners write down: see package journal. Lists and tasks may be another tracker's, so nothing refers to the board.

CREATE TABLE {attempts} (
    serial        {SERIAL}, -- orders those that end in one millisecond
    id            TEXT NOT NULL UNIQUE,
    list_id       TEXT NOT NULL,
    task_id       TEXT NOT NULL,
    task_key      TEXT NOT NULL,
    title         TEXT NOT NULL,
    number        BIGINT NOT NULL,
    claim_id      TEXT NOT NULL,
    runner_id     TEXT NOT NULL,
    host          TEXT NOT NULL,
    slot          BIGINT NOT NULL,
    started       BIGINT NOT NULL,
    time_limit    BIGINT NOT NULL, -- in milliseconds, 0 for none
    silence_limit BIGINT NOT NULL,
    log_file      TEXT NOT NULL,
    ended         BIGINT NOT NULL, -- while it runs, the largest BIGINT, so that one index serves both
    outcome       TEXT NOT NULL,
    detail        TEXT NOT NULL,
    step          TEXT NOT NULL,
    step_started  BIGINT NOT NULL,
    action        TEXT NOT NULL,
    last_output   BIGINT NOT NULL,
    verify        TEXT NOT NULL,
    branch        TEXT NOT NULL,
    changes       TEXT NOT NULL,
    input_tokens  BIGINT NOT NULL,
    output_tokens BIGINT NOT NULL,
    cost_usd      DOUBLE PRECISION NOT NULL,
    output_bytes  BIGINT NOT NULL,
    stop_asked_by TEXT NOT NULL DEFAULT ''
);
CREATE INDEX attempts_by_end ON {attempts} (ended, serial);
CREATE INDEX attempts_by_task ON {attempts} (task_id, ended, serial);

-- Output is appended in pieces, so that a live log never rewrites what it has stored.
CREATE TABLE {attempt_output} (
    attempt_id TEXT NOT NULL REFERENCES {attempts} (id) ON DELETE CASCADE,
    ends_at    BIGINT NOT NULL,
    data       {BYTES} NOT NULL,
    PRIMARY KEY (attempt_id, ends_at)
);

CREATE TABLE {runners} (
    id         TEXT PRIMARY KEY,
    list_id    TEXT NOT NULL,
    host       TEXT NOT NULL,
    agent      TEXT NOT NULL,
    slots      BIGINT NOT NULL,
    budget_usd DOUBLE PRECISION NOT NULL,
    spent_usd  DOUBLE PRECISION NOT NULL,
    started    BIGINT NOT NULL,
    lock_file  TEXT NOT NULL,
    seen       BIGINT NOT NULL
);

CREATE TABLE {pauses} (
    list_id   TEXT NOT NULL,
    runner_id TEXT NOT NULL, -- '' for every runner of the list
    reason    TEXT NOT NULL,
    since     BIGINT NOT NULL,
    ends      BIGINT NOT NULL, -- 0 for when it is resumed
    PRIMARY KEY (list_id, runner_id)
);

-- One row, which every change raises.
CREATE TABLE {journal_version} (version BIGINT NOT NULL);
INSERT INTO {journal_version} (version) VALUES (0);
