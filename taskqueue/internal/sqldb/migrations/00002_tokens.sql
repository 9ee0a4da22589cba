-- The bearer tokens of the HTTP server. Revoking one deletes its row, and so its sealed credential.

CREATE TABLE {tokens} (
    id        {SERIAL},
    hash      {BYTES} NOT NULL UNIQUE,
    name      TEXT NOT NULL,
    folded    TEXT NOT NULL UNIQUE,
    member_id BIGINT REFERENCES {members}, -- NULL unless it acts on this board
    granted   TEXT NOT NULL, -- token.Grant as JSON
    sealed    {BYTES},
    created   BIGINT NOT NULL,
    expires   BIGINT NOT NULL, -- 0 for never
    last_used BIGINT NOT NULL DEFAULT 0
);
