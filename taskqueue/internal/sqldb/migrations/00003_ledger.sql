-- The claim ledger, for tasks that live in another tracker. Its values are taskqueue's own.

CREATE TABLE {ledger} (
    key      TEXT PRIMARY KEY,
    version  BIGINT NOT NULL,
    filed_in TEXT NOT NULL,
    value    {BYTES} NOT NULL,
    expires  BIGINT NOT NULL -- 0 for never
);
CREATE INDEX ledger_by_group ON {ledger} (filed_in) WHERE filed_in <> '';
CREATE INDEX ledger_by_expiry ON {ledger} (expires) WHERE expires <> 0;
