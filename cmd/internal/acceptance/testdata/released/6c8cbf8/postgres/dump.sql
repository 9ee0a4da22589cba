
SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

CREATE SCHEMA clickcrew;

SET default_tablespace = '';

SET default_table_access_method = heap;

CREATE TABLE clickcrew.activity (
    id bigint NOT NULL,
    task_id bigint NOT NULL,
    actor_id bigint NOT NULL,
    at bigint NOT NULL,
    action text NOT NULL,
    detail text NOT NULL
);

ALTER TABLE clickcrew.activity ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME clickcrew.activity_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE clickcrew.claims (
    id text NOT NULL,
    task_id bigint NOT NULL,
    member_id bigint NOT NULL,
    agent text NOT NULL,
    request_id text NOT NULL,
    attempt bigint NOT NULL,
    since bigint NOT NULL,
    lease bigint NOT NULL,
    from_state_id bigint NOT NULL,
    to_state_id bigint NOT NULL,
    added_assignee boolean NOT NULL,
    outcome text DEFAULT ''::text NOT NULL,
    note text DEFAULT ''::text NOT NULL
);

CREATE TABLE clickcrew.comments (
    id bigint NOT NULL,
    task_id bigint NOT NULL,
    author_id bigint NOT NULL,
    created bigint NOT NULL,
    text text NOT NULL
);

ALTER TABLE clickcrew.comments ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME clickcrew.comments_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE clickcrew.fields (
    id bigint NOT NULL,
    list_id bigint NOT NULL,
    name text NOT NULL,
    kind text NOT NULL,
    options text NOT NULL
);

ALTER TABLE clickcrew.fields ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME clickcrew.fields_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE clickcrew.labels (
    id bigint NOT NULL,
    list_id bigint NOT NULL,
    name text NOT NULL,
    folded text NOT NULL
);

ALTER TABLE clickcrew.labels ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME clickcrew.labels_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE clickcrew.ledger (
    key text NOT NULL,
    version bigint NOT NULL,
    filed_in text NOT NULL,
    value bytea NOT NULL,
    expires bigint NOT NULL
);

CREATE TABLE clickcrew.list_types (
    list_id bigint NOT NULL,
    type_id bigint NOT NULL
);

CREATE TABLE clickcrew.lists (
    id bigint NOT NULL,
    workspace_id bigint NOT NULL,
    project_id bigint,
    name text NOT NULL,
    key text NOT NULL,
    private boolean DEFAULT false NOT NULL,
    complete_to bigint DEFAULT 0 NOT NULL,
    last_number bigint DEFAULT 0 NOT NULL
);

ALTER TABLE clickcrew.lists ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME clickcrew.lists_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE clickcrew.members (
    id bigint NOT NULL,
    workspace_id bigint NOT NULL,
    name text NOT NULL,
    email text NOT NULL,
    ai boolean NOT NULL,
    removed boolean DEFAULT false NOT NULL
);

ALTER TABLE clickcrew.members ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME clickcrew.members_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE clickcrew.pages (
    id bigint NOT NULL,
    wiki_id bigint NOT NULL,
    parent_id bigint,
    title text NOT NULL,
    editor_id bigint NOT NULL,
    updated bigint NOT NULL,
    content text NOT NULL,
    folded text NOT NULL
);

ALTER TABLE clickcrew.pages ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME clickcrew.pages_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE clickcrew.placeholders (
    id bigint NOT NULL,
    workspace_id bigint NOT NULL,
    name text NOT NULL,
    archived boolean DEFAULT false NOT NULL
);

ALTER TABLE clickcrew.placeholders ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME clickcrew.placeholders_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE clickcrew.projects (
    id bigint NOT NULL,
    workspace_id bigint NOT NULL,
    name text NOT NULL,
    private boolean DEFAULT false NOT NULL
);

ALTER TABLE clickcrew.projects ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME clickcrew.projects_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE clickcrew.schema_versions (
    id bigint NOT NULL,
    version_id bigint NOT NULL,
    is_applied boolean NOT NULL,
    tstamp timestamp without time zone DEFAULT CURRENT_TIMESTAMP
);

ALTER TABLE clickcrew.schema_versions ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME clickcrew.schema_versions_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE clickcrew.states (
    id bigint NOT NULL,
    list_id bigint NOT NULL,
    name text NOT NULL,
    folded text NOT NULL,
    category text NOT NULL,
    removed boolean DEFAULT false NOT NULL
);

ALTER TABLE clickcrew.states ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME clickcrew.states_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE clickcrew.task_assignees (
    task_id bigint NOT NULL,
    member_id bigint NOT NULL
);

CREATE TABLE clickcrew.task_blockers (
    task_id bigint NOT NULL,
    blocker_id bigint NOT NULL
);

CREATE TABLE clickcrew.task_fields (
    task_id bigint NOT NULL,
    field_id bigint NOT NULL,
    value text NOT NULL
);

CREATE TABLE clickcrew.task_labels (
    task_id bigint NOT NULL,
    label_id bigint NOT NULL
);

CREATE TABLE clickcrew.task_placeholders (
    task_id bigint NOT NULL,
    placeholder_id bigint NOT NULL
);

CREATE TABLE clickcrew.task_texts (
    task_id bigint NOT NULL,
    description text NOT NULL,
    folded text NOT NULL
);

CREATE TABLE clickcrew.tasks (
    id bigint NOT NULL,
    list_id bigint NOT NULL,
    key text NOT NULL,
    parent_id bigint,
    title text NOT NULL,
    state_id bigint NOT NULL,
    category text NOT NULL,
    type_id bigint NOT NULL,
    approval boolean NOT NULL,
    urgency bigint NOT NULL,
    estimate bigint DEFAULT 0 NOT NULL,
    due bigint,
    due_has_time boolean DEFAULT false NOT NULL,
    creator_id bigint NOT NULL,
    created bigint NOT NULL,
    trashed bigint DEFAULT 0 NOT NULL,
    trashed_with bigint DEFAULT 0 NOT NULL,
    revision bigint DEFAULT 0 NOT NULL,
    taker bigint DEFAULT 0 NOT NULL,
    open_blockers bigint DEFAULT 0 NOT NULL,
    hold text DEFAULT ''::text NOT NULL,
    claim_id text DEFAULT ''::text NOT NULL,
    expires bigint DEFAULT 0 NOT NULL,
    attempts bigint DEFAULT 0 NOT NULL,
    holders bigint DEFAULT 0 NOT NULL,
    not_before bigint DEFAULT 0 NOT NULL
);

ALTER TABLE clickcrew.tasks ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME clickcrew.tasks_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE clickcrew.tokens (
    id bigint NOT NULL,
    hash bytea NOT NULL,
    name text NOT NULL,
    folded text NOT NULL,
    member_id bigint,
    granted text NOT NULL,
    sealed bytea,
    created bigint NOT NULL,
    expires bigint NOT NULL,
    last_used bigint DEFAULT 0 NOT NULL
);

ALTER TABLE clickcrew.tokens ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME clickcrew.tokens_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE clickcrew.types (
    id bigint NOT NULL,
    workspace_id bigint NOT NULL,
    name text NOT NULL,
    built_in boolean DEFAULT false NOT NULL,
    approval boolean DEFAULT false NOT NULL
);

ALTER TABLE clickcrew.types ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME clickcrew.types_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE clickcrew.viewers (
    kind text NOT NULL,
    object_id bigint NOT NULL,
    member_id bigint NOT NULL
);

CREATE TABLE clickcrew.visible_lists (
    member_id bigint NOT NULL,
    list_id bigint NOT NULL
);

CREATE TABLE clickcrew.wikis (
    id bigint NOT NULL,
    workspace_id bigint NOT NULL,
    name text NOT NULL,
    private boolean DEFAULT false NOT NULL
);

CREATE VIEW clickcrew.visible_wikis AS
 SELECT m.id AS member_id,
    w.id AS wiki_id,
    w.name
   FROM (clickcrew.members m
     JOIN clickcrew.wikis w ON ((w.workspace_id = m.workspace_id)))
  WHERE ((NOT m.removed) AND ((NOT w.private) OR (EXISTS ( SELECT 1
           FROM clickcrew.viewers v
          WHERE ((v.kind = 'wiki'::text) AND (v.object_id = w.id) AND (v.member_id = m.id))))));

ALTER TABLE clickcrew.wikis ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME clickcrew.wikis_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE clickcrew.workspaces (
    id bigint NOT NULL,
    name text NOT NULL,
    folded text NOT NULL,
    owner_id bigint DEFAULT 0 NOT NULL
);

ALTER TABLE clickcrew.workspaces ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME clickcrew.workspaces_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

INSERT INTO clickcrew.activity OVERRIDING SYSTEM VALUE VALUES (1, 1, 1, 1798320876655, 'created', 'Finished');
INSERT INTO clickcrew.activity OVERRIDING SYSTEM VALUE VALUES (2, 1, 1, 1798320876702, 'claimed', 'Todo → In progress, assigned, attempt 1');
INSERT INTO clickcrew.activity OVERRIDING SYSTEM VALUE VALUES (3, 1, 1, 1798320876771, 'claim_ended', 'completed');
INSERT INTO clickcrew.activity OVERRIDING SYSTEM VALUE VALUES (4, 1, 1, 1798320876771, 'state', 'In progress → Done');
INSERT INTO clickcrew.activity OVERRIDING SYSTEM VALUE VALUES (5, 1, 1, 1798320876772, 'commented', 'comment_1');
INSERT INTO clickcrew.activity OVERRIDING SYSTEM VALUE VALUES (6, 2, 1, 1798320876813, 'created', 'Parked');
INSERT INTO clickcrew.activity OVERRIDING SYSTEM VALUE VALUES (7, 2, 1, 1798320876857, 'claimed', 'Todo → In progress, assigned, attempt 1');
INSERT INTO clickcrew.activity OVERRIDING SYSTEM VALUE VALUES (8, 2, 1, 1798320876910, 'claim_ended', 'released');
INSERT INTO clickcrew.activity OVERRIDING SYSTEM VALUE VALUES (9, 2, 1, 1798320876910, 'state', 'In progress → Todo');
INSERT INTO clickcrew.activity OVERRIDING SYSTEM VALUE VALUES (10, 2, 1, 1798320876910, 'unassigned', 'Ada');
INSERT INTO clickcrew.activity OVERRIDING SYSTEM VALUE VALUES (11, 2, 1, 1798320876910, 'parked', '');
INSERT INTO clickcrew.activity OVERRIDING SYSTEM VALUE VALUES (12, 2, 1, 1798320876911, 'commented', 'comment_2');
INSERT INTO clickcrew.activity OVERRIDING SYSTEM VALUE VALUES (13, 3, 1, 1798320876963, 'created', 'Held: Zoë''s "naïve" 計画');
INSERT INTO clickcrew.activity OVERRIDING SYSTEM VALUE VALUES (14, 3, 1, 1798320877013, 'claimed', 'Todo → In progress, assigned, attempt 1, as builder');
INSERT INTO clickcrew.activity OVERRIDING SYSTEM VALUE VALUES (15, 3, 1, 1798320877066, 'commented', 'comment_3');
INSERT INTO clickcrew.activity OVERRIDING SYSTEM VALUE VALUES (16, 4, 1, 1798320877110, 'created', 'Blocked');
INSERT INTO clickcrew.activity OVERRIDING SYSTEM VALUE VALUES (17, 5, 1, 1798320877160, 'created', 'Parent');
INSERT INTO clickcrew.activity OVERRIDING SYSTEM VALUE VALUES (18, 6, 1, 1798320877212, 'created', 'Open subtask');
INSERT INTO clickcrew.activity OVERRIDING SYSTEM VALUE VALUES (19, 7, 1, 1798320877263, 'created', 'Finished subtask');
INSERT INTO clickcrew.activity OVERRIDING SYSTEM VALUE VALUES (20, 8, 1, 1798320877316, 'created', 'Ship it?');
INSERT INTO clickcrew.activity OVERRIDING SYSTEM VALUE VALUES (21, 8, 1, 1798320877361, 'answered', 'approve');
INSERT INTO clickcrew.activity OVERRIDING SYSTEM VALUE VALUES (22, 8, 1, 1798320877361, 'state', 'Todo → Done');
INSERT INTO clickcrew.activity OVERRIDING SYSTEM VALUE VALUES (23, 8, 1, 1798320877362, 'commented', 'comment_4');
INSERT INTO clickcrew.activity OVERRIDING SYSTEM VALUE VALUES (24, 9, 1, 1798320877412, 'created', 'In the Trash');
INSERT INTO clickcrew.activity OVERRIDING SYSTEM VALUE VALUES (25, 9, 1, 1798320877458, 'trashed', '');
INSERT INTO clickcrew.activity OVERRIDING SYSTEM VALUE VALUES (26, 10, 1, 1798320877521, 'created', 'Private');

INSERT INTO clickcrew.claims VALUES ('claim_1a2b446ec9enmacqecbb2hjsnbuhumel5vvka', 1, 1, '', '', 1, 1798320876702, 3153600000000, 2, 3, true, 'completed', '');
INSERT INTO clickcrew.claims VALUES ('claim_1a2b446ed396rdaczyr6vsltu3wlg25m3qlwa', 2, 1, '', '', 1, 1798320876857, 3153600000000, 2, 3, true, 'released', 'Parked after an unfinished attempt, until a person requeues it.

It cannot be done.');
INSERT INTO clickcrew.claims VALUES ('claim_1a2b446edd52pdznjixu7bcjdmp4aol62dwja', 3, 1, 'builder', 'first', 1, 1798320877013, 3153600000000, 2, 3, true, '', '');

INSERT INTO clickcrew.comments OVERRIDING SYSTEM VALUE VALUES (1, 1, 1, 1798320876771, 'All done.');
INSERT INTO clickcrew.comments OVERRIDING SYSTEM VALUE VALUES (2, 2, 1, 1798320876910, 'Parked after an unfinished attempt, until a person requeues it.

It cannot be done.');
INSERT INTO clickcrew.comments OVERRIDING SYSTEM VALUE VALUES (3, 3, 1, 1798320877065, 'Half way.');
INSERT INTO clickcrew.comments OVERRIDING SYSTEM VALUE VALUES (4, 8, 1, 1798320877361, 'Go ahead.');

INSERT INTO clickcrew.fields OVERRIDING SYSTEM VALUE VALUES (1, 1, 'Points', 'number', '[]');
INSERT INTO clickcrew.fields OVERRIDING SYSTEM VALUE VALUES (2, 1, 'Areas', 'multi_select', '["API","Web"]');

INSERT INTO clickcrew.labels OVERRIDING SYSTEM VALUE VALUES (1, 1, 'backend', 'backend');

INSERT INTO clickcrew.ledger VALUES ('budget/81000001', 1, '', '\x7b227065725f6d696e757465223a302c22626f6f6b6564223a22303030312d30312d30315430303a30303a30305a227d', 1798407277864);
INSERT INTO clickcrew.ledger VALUES ('listing/9010000001/901200000001/81000001/9a2fa9650f8013f2d33d46ef/1/0', 1, '', '\x7b2265646974696f6e223a313739383332303837373836323030303030302c227461736b73223a5b7b226964223a22383661303030303063222c2275223a313739373538363437353739363030303030302c2263223a313739373538363437353739362c2273223a22746f20646f222c226b223a22746f646f222c226279223a223831303030303031227d2c7b226964223a22383661303030303062222c2275223a313739373537353637353739363030303030302c2263223a313739373537353637353739362c2270223a342c2273223a22746f20646f222c226b223a22746f646f222c226279223a223831303030303031222c226c6162656c73223a5b2266726f6e74656e64225d7d2c7b226964223a22383661303030303061222c2275223a313739373536343837353739363030303030302c2263223a313739373536343837353739362c2270223a332c2273223a22746f20646f222c226b223a22746f646f222c226279223a223831303030303031222c2261737369676e656573223a5b223831303030303031222c223831303030303032225d7d2c7b226964223a22383661303030303038222c2275223a313739373534333237353739363030303030302c2263223a313739373534333237353739362c2270223a322c2273223a22746f20646f222c226b223a22746f646f222c226279223a223831303030303032222c226c6162656c73223a5b2266726f6e74656e64225d2c2261737369676e656573223a5b223831303030303032225d7d2c7b226964223a22383661303030303034222c2275223a313739373530303037353739363030303030302c2263223a313739373530303037353739362c2270223a322c2273223a22746f20646f222c226b223a22746f646f222c226279223a223831303030303031222c226c6162656c73223a5b227365637572697479225d2c2261737369676e656573223a5b223831303030303031225d7d2c7b226964223a22383661303030303033222c2275223a313739373438393237353739363030303030302c2263223a313739373438393237353739362c2270223a322c2273223a22746f20646f222c226b223a22746f646f222c226279223a223831303030303031222c2261737369676e656573223a5b223831303030303033225d2c22626c6f636b657273223a5b22383661303030303031225d7d2c7b226964223a22383661303030303032222c2275223a313739373437383437353739363030303030302c2263223a313739373437383437353739362c2273223a22746f20646f222c226b223a22746f646f222c226279223a223831303030303031222c2261737369676e656573223a5b223831303030303032225d7d5d7d', 1798493677869);
INSERT INTO clickcrew.ledger VALUES ('listing/9010000001/901200000001/81000001/9a2fa9650f8013f2d33d46ef', 2, '', '\x7b22646f6e65223a7b226e756d626572223a313739383332303837373836323030303030302c227368656c66223a312c227061676573223a312c2273746172746564223a22323032362d31322d32365432313a33343a33372e3836325a222c22746f7563686564223a22323032362d31322d32365432313a33343a33372e3837315a227d7d', 1798407277871);
INSERT INTO clickcrew.ledger VALUES ('task/9010000001/86a000004', 3, 'list/9010000001/901200000001', '\x7b227461736b223a7b224944223a22383661303030303034222c224b6579223a22454e472d34222c225469746c65223a22526f74617465207468652073746167696e672063726564656e7469616c73222c225374617465223a7b224944223a22696e2070726f6772657373222c224e616d65223a22696e2070726f6772657373222c2243617465676f7279223a22696e5f70726f6772657373227d7d2c226c697374223a22393031323030303030303031222c2267726f7570223a226c6973742f393031303030303030312f393031323030303030303031222c226c617374223a7b226964223a22383661303030303034222c2275223a313739383332303837373837353030303030302c2263223a313739373530303037353739362c2270223a322c2273223a22696e2070726f6772657373222c226b223a22696e5f70726f6772657373222c226279223a223831303030303031222c226c6162656c73223a5b227365637572697479225d2c2261737369676e656573223a5b223831303030303031225d7d2c227068617365223a2268656c64222c2273696e6365223a22323032362d31322d32365432313a33343a33372e3837385a222c22646561646c696e65223a22323132362d31322d30325432313a33343a33372e3837385a222c22636c61696d223a2274747170336d74757332647467347973222c226772616e746564223a5b2274747170336d74757332647467347973225d2c22686f6c646572223a7b224944223a223831303030303031222c224e616d65223a22416c657820526976657261222c22456d61696c223a22616c6578406578616d706c652e636f6d222c224149223a66616c73657d2c226c65617365223a333135333630303030303030303030303030302c2277617465726d61726b223a313739383332303837373837353030303030302c22776f726b696e67223a22696e2070726f6772657373222c227072696f72223a22746f20646f222c2261737369676e6564223a747275652c22617474656d707473223a312c226772616e7473223a317d', 0);
INSERT INTO clickcrew.ledger VALUES ('task/9010000001/86a00000a', 6, 'list/9010000001/901200000001', '\x7b227461736b223a7b224944223a22383661303030303061222c224b6579223a22454e472d3130222c225469746c65223a224164642072617465206c696d69747320746f20746865207075626c696320415049222c225374617465223a7b224944223a22746f20646f222c224e616d65223a22746f20646f222c2243617465676f7279223a22746f646f227d7d2c226c697374223a22393031323030303030303031222c2267726f7570223a226c6973742f393031303030303030312f393031323030303030303031222c226c617374223a7b226964223a22383661303030303061222c2275223a313739383332303837373938363030303030302c2263223a313739373536343837353739362c2270223a332c2273223a22746f20646f222c226b223a22746f646f222c226279223a223831303030303031222c2261737369676e656573223a5b223831303030303031222c223831303030303032225d7d2c227068617365223a227061726b6564222c2273696e6365223a22323032362d31322d32365432313a33343a33372e3938385a222c22646561646c696e65223a22323032362d31322d32365432313a33343a33372e3938385a222c226e6f7465223a22697420776173206e6f7420636f6d706c6574656420696e203120617474656d707473222c226772616e746564223a5b2269636761366e766566687a6d67617537225d2c22686f6c646572223a7b224944223a223831303030303031222c224e616d65223a22416c657820526976657261222c22456d61696c223a22616c6578406578616d706c652e636f6d222c224149223a66616c73657d2c226c65617365223a333135333630303030303030303030303030302c2277617465726d61726b223a313739383332303837373938353939393939392c22776f726b696e67223a22696e2070726f6772657373222c227072696f72223a22746f20646f222c2261737369676e6564223a747275652c22617474656d707473223a312c22656e646564223a7b227068617365223a2272656c656173696e67222c22636c61696d223a2269636761366e766566687a6d67617537222c2274657874223a22396234326139303431656331363338346236326633653566222c227374617465223a7b224944223a22746f20646f222c224e616d65223a22746f20646f222c2243617465676f7279223a22746f646f227d2c2275706461746564223a313739383332303837373938363030303030307d7d', 0);

INSERT INTO clickcrew.list_types VALUES (1, 1);
INSERT INTO clickcrew.list_types VALUES (1, 2);
INSERT INTO clickcrew.list_types VALUES (1, 3);
INSERT INTO clickcrew.list_types VALUES (2, 1);
INSERT INTO clickcrew.list_types VALUES (2, 2);
INSERT INTO clickcrew.list_types VALUES (2, 3);
INSERT INTO clickcrew.list_types VALUES (1, 7);

INSERT INTO clickcrew.lists OVERRIDING SYSTEM VALUE VALUES (1, 1, NULL, 'Agent queue', 'AQ', false, 11, 9);
INSERT INTO clickcrew.lists OVERRIDING SYSTEM VALUE VALUES (2, 1, 1, 'Payroll', 'PAY', true, 0, 1);

INSERT INTO clickcrew.members OVERRIDING SYSTEM VALUE VALUES (1, 1, 'Ada', 'ada@example.com', false, false);
INSERT INTO clickcrew.members OVERRIDING SYSTEM VALUE VALUES (2, 2, 'Olga', '', false, false);
INSERT INTO clickcrew.members OVERRIDING SYSTEM VALUE VALUES (3, 1, 'Bo', 'bo@example.com', false, false);
INSERT INTO clickcrew.members OVERRIDING SYSTEM VALUE VALUES (4, 1, 'Builder', '', true, false);
INSERT INTO clickcrew.members OVERRIDING SYSTEM VALUE VALUES (5, 1, 'Leaver', '', false, true);

INSERT INTO clickcrew.pages OVERRIDING SYSTEM VALUE VALUES (1, 1, NULL, 'Handbook', 1, 1798320877566, 'Be kind.', 'handbook
be kind.');
INSERT INTO clickcrew.pages OVERRIDING SYSTEM VALUE VALUES (2, 1, 1, 'Releases', 1, 1798320877609, 'On Tuesdays.', 'releases
on tuesdays.');

INSERT INTO clickcrew.placeholders OVERRIDING SYSTEM VALUE VALUES (1, 1, 'New hire', false);

INSERT INTO clickcrew.projects OVERRIDING SYSTEM VALUE VALUES (1, 1, 'Finance', true);

INSERT INTO clickcrew.schema_versions OVERRIDING SYSTEM VALUE VALUES (1, 0, true, '2026-12-26 21:34:35.9366');
INSERT INTO clickcrew.schema_versions OVERRIDING SYSTEM VALUE VALUES (2, 1, true, '2026-12-26 21:34:35.945362');
INSERT INTO clickcrew.schema_versions OVERRIDING SYSTEM VALUE VALUES (3, 2, true, '2026-12-26 21:34:36.033938');
INSERT INTO clickcrew.schema_versions OVERRIDING SYSTEM VALUE VALUES (4, 3, true, '2026-12-26 21:34:36.040078');

INSERT INTO clickcrew.states OVERRIDING SYSTEM VALUE VALUES (1, 1, 'Backlog', 'backlog', 'backlog', false);
INSERT INTO clickcrew.states OVERRIDING SYSTEM VALUE VALUES (2, 1, 'Todo', 'todo', 'todo', false);
INSERT INTO clickcrew.states OVERRIDING SYSTEM VALUE VALUES (3, 1, 'In progress', 'in progress', 'in_progress', false);
INSERT INTO clickcrew.states OVERRIDING SYSTEM VALUE VALUES (4, 1, 'Done', 'done', 'done', false);
INSERT INTO clickcrew.states OVERRIDING SYSTEM VALUE VALUES (5, 1, 'Cancelled', 'cancelled', 'cancelled', false);
INSERT INTO clickcrew.states OVERRIDING SYSTEM VALUE VALUES (6, 2, 'Backlog', 'backlog', 'backlog', false);
INSERT INTO clickcrew.states OVERRIDING SYSTEM VALUE VALUES (7, 2, 'Todo', 'todo', 'todo', false);
INSERT INTO clickcrew.states OVERRIDING SYSTEM VALUE VALUES (8, 2, 'In progress', 'in progress', 'in_progress', false);
INSERT INTO clickcrew.states OVERRIDING SYSTEM VALUE VALUES (9, 2, 'Done', 'done', 'done', false);
INSERT INTO clickcrew.states OVERRIDING SYSTEM VALUE VALUES (10, 2, 'Cancelled', 'cancelled', 'cancelled', false);
INSERT INTO clickcrew.states OVERRIDING SYSTEM VALUE VALUES (11, 1, 'Review', 'review', 'in_progress', false);

INSERT INTO clickcrew.task_assignees VALUES (1, 1);
INSERT INTO clickcrew.task_assignees VALUES (3, 1);
INSERT INTO clickcrew.task_assignees VALUES (6, 3);

INSERT INTO clickcrew.task_blockers VALUES (4, 1);
INSERT INTO clickcrew.task_blockers VALUES (4, 3);

INSERT INTO clickcrew.task_fields VALUES (3, 1, '["3"]');
INSERT INTO clickcrew.task_fields VALUES (3, 2, '["API","Web"]');

INSERT INTO clickcrew.task_labels VALUES (3, 1);

INSERT INTO clickcrew.task_placeholders VALUES (5, 1);

INSERT INTO clickcrew.task_texts VALUES (1, '', 'aq-1
finished
');
INSERT INTO clickcrew.task_texts VALUES (2, '', 'aq-2
parked
');
INSERT INTO clickcrew.task_texts VALUES (3, '# Steps

1. Don''t; stop
2. C:\temp', 'aq-3
held: zoë''s "naïve" 計画
# steps 1. don''t; stop 2. c:\temp');
INSERT INTO clickcrew.task_texts VALUES (4, '', 'aq-4
blocked
');
INSERT INTO clickcrew.task_texts VALUES (5, '', 'aq-5
parent
');
INSERT INTO clickcrew.task_texts VALUES (6, '', 'aq-6
open subtask
');
INSERT INTO clickcrew.task_texts VALUES (7, '', 'aq-7
finished subtask
');
INSERT INTO clickcrew.task_texts VALUES (8, '', 'aq-8
ship it?
');
INSERT INTO clickcrew.task_texts VALUES (9, '', 'aq-9
in the trash
');
INSERT INTO clickcrew.task_texts VALUES (10, '', 'pay-1
private
');

INSERT INTO clickcrew.tasks OVERRIDING SYSTEM VALUE VALUES (1, 1, 'AQ-1', NULL, 'Finished', 4, 'done', 1, false, 1, 0, NULL, false, 1, 1798320876651, 0, 0, 2, 1, 0, '', 'claim_1a2b446ec9enmacqecbb2hjsnbuhumel5vvka', 0, 0, 0, 0);
INSERT INTO clickcrew.tasks OVERRIDING SYSTEM VALUE VALUES (2, 1, 'AQ-2', NULL, 'Parked', 2, 'todo', 1, false, 1, 0, NULL, false, 1, 1798320876810, 0, 0, 2, 0, 0, 'parked', 'claim_1a2b446ed396rdaczyr6vsltu3wlg25m3qlwa', 0, 1, 0, 0);
INSERT INTO clickcrew.tasks OVERRIDING SYSTEM VALUE VALUES (3, 1, 'AQ-3', NULL, 'Held: Zoë''s "naïve" 計画', 3, 'in_progress', 7, false, 2, 5400000, 1800001800000, true, 1, 1798320876961, 0, 0, 2, 1, 0, 'held', 'claim_1a2b446edd52pdznjixu7bcjdmp4aol62dwja', 4951920877013, 1, 1, 0);
INSERT INTO clickcrew.tasks OVERRIDING SYSTEM VALUE VALUES (4, 1, 'AQ-4', NULL, 'Blocked', 2, 'todo', 1, false, 5, 0, 1801440000000, false, 1, 1798320877107, 0, 0, 1, 0, 1, '', '', 0, 0, 0, 0);
INSERT INTO clickcrew.tasks OVERRIDING SYSTEM VALUE VALUES (5, 1, 'AQ-5', NULL, 'Parent', 1, 'backlog', 1, false, 5, 0, NULL, false, 1, 1798320877159, 0, 0, 1, -3, 0, '', '', 0, 0, 0, 0);
INSERT INTO clickcrew.tasks OVERRIDING SYSTEM VALUE VALUES (6, 1, 'AQ-6', 5, 'Open subtask', 2, 'todo', 1, false, 5, 0, NULL, false, 1, 1798320877209, 0, 0, 1, 3, 0, '', '', 0, 0, 0, 0);
INSERT INTO clickcrew.tasks OVERRIDING SYSTEM VALUE VALUES (7, 1, 'AQ-7', 5, 'Finished subtask', 4, 'done', 1, false, 5, 0, NULL, false, 1, 1798320877258, 0, 0, 1, 0, 0, '', '', 0, 0, 0, 0);
INSERT INTO clickcrew.tasks OVERRIDING SYSTEM VALUE VALUES (8, 1, 'AQ-8', NULL, 'Ship it?', 4, 'done', 3, true, 5, 0, NULL, false, 1, 1798320877313, 0, 0, 2, 0, 0, '', '', 0, 0, 0, 0);
INSERT INTO clickcrew.tasks OVERRIDING SYSTEM VALUE VALUES (9, 1, 'AQ-9', NULL, 'In the Trash', 2, 'todo', 1, false, 5, 0, NULL, false, 1, 1798320877409, 1798320877458, 9, 2, 0, 0, '', '', 0, 0, 0, 0);
INSERT INTO clickcrew.tasks OVERRIDING SYSTEM VALUE VALUES (10, 2, 'PAY-1', NULL, 'Private', 7, 'todo', 1, false, 5, 0, NULL, false, 1, 1798320877509, 0, 0, 1, 0, 0, '', '', 0, 0, 0, 0);

INSERT INTO clickcrew.tokens OVERRIDING SYSTEM VALUE VALUES (1, '\x0bea16c22e3687d2a03a347e1700d2ca39ba7b92ff4d6b812d41697acb36fc4a', 'ada', 'ada', 1, '{"backend":"board","workspace_id":"workspace_1","member_id":"member_1","member_name":"Ada"}', NULL, 1798320877653, 0, 0);
INSERT INTO clickcrew.tokens OVERRIDING SYSTEM VALUE VALUES (2, '\x4c034f8b0a946c33c02bdb656f8c8a8ca0de275a0919ba58cdac34b781086d81', 'bo', 'bo', 3, '{"backend":"board","workspace_id":"workspace_1","member_id":"member_3","member_name":"Bo","filter":{"profile":"read","exclude_tools":["create_wiki_page","update_wiki_page"]},"list_ids":["list_1"]}', NULL, 1798320877708, 4922981999999, 0);
INSERT INTO clickcrew.tokens OVERRIDING SYSTEM VALUE VALUES (4, '\x741e638b089a68739337c99ce943c41ad2836186f4ff2432a0d84232b1e45733', 'sealed', 'sealed', NULL, '{"backend":"clickup","workspace_id":"9010000001","member_id":"81000001","member_name":"Alex Rivera"}', '\xbd0e4547a980613dba1965a350b329a374567e9d734c964e078a8da44624c1aedc619477630f0ec27cbde15c4751', 1798320878014, 0, 0);

INSERT INTO clickcrew.types OVERRIDING SYSTEM VALUE VALUES (1, 1, 'Task', true, false);
INSERT INTO clickcrew.types OVERRIDING SYSTEM VALUE VALUES (2, 1, 'Milestone', true, false);
INSERT INTO clickcrew.types OVERRIDING SYSTEM VALUE VALUES (3, 1, 'Approval', true, true);
INSERT INTO clickcrew.types OVERRIDING SYSTEM VALUE VALUES (4, 2, 'Task', true, false);
INSERT INTO clickcrew.types OVERRIDING SYSTEM VALUE VALUES (5, 2, 'Milestone', true, false);
INSERT INTO clickcrew.types OVERRIDING SYSTEM VALUE VALUES (6, 2, 'Approval', true, true);
INSERT INTO clickcrew.types OVERRIDING SYSTEM VALUE VALUES (7, 1, 'Bug', false, false);

INSERT INTO clickcrew.viewers VALUES ('project', 1, 1);
INSERT INTO clickcrew.viewers VALUES ('list', 2, 1);

INSERT INTO clickcrew.visible_lists VALUES (1, 1);
INSERT INTO clickcrew.visible_lists VALUES (3, 1);
INSERT INTO clickcrew.visible_lists VALUES (4, 1);
INSERT INTO clickcrew.visible_lists VALUES (1, 2);

INSERT INTO clickcrew.wikis OVERRIDING SYSTEM VALUE VALUES (1, 1, 'Wiki', false);

INSERT INTO clickcrew.workspaces OVERRIDING SYSTEM VALUE VALUES (1, 'Acme', 'acme', 1);
INSERT INTO clickcrew.workspaces OVERRIDING SYSTEM VALUE VALUES (2, 'Other', 'other', 2);

SELECT pg_catalog.setval('clickcrew.activity_id_seq', 26, true);

SELECT pg_catalog.setval('clickcrew.comments_id_seq', 4, true);

SELECT pg_catalog.setval('clickcrew.fields_id_seq', 2, true);

SELECT pg_catalog.setval('clickcrew.labels_id_seq', 2, true);

SELECT pg_catalog.setval('clickcrew.lists_id_seq', 2, true);

SELECT pg_catalog.setval('clickcrew.members_id_seq', 5, true);

SELECT pg_catalog.setval('clickcrew.pages_id_seq', 2, true);

SELECT pg_catalog.setval('clickcrew.placeholders_id_seq', 1, true);

SELECT pg_catalog.setval('clickcrew.projects_id_seq', 1, true);

SELECT pg_catalog.setval('clickcrew.schema_versions_id_seq', 4, true);

SELECT pg_catalog.setval('clickcrew.states_id_seq', 11, true);

SELECT pg_catalog.setval('clickcrew.tasks_id_seq', 10, true);

SELECT pg_catalog.setval('clickcrew.tokens_id_seq', 4, true);

SELECT pg_catalog.setval('clickcrew.types_id_seq', 7, true);

SELECT pg_catalog.setval('clickcrew.wikis_id_seq', 1, true);

SELECT pg_catalog.setval('clickcrew.workspaces_id_seq', 2, true);

ALTER TABLE ONLY clickcrew.activity
    ADD CONSTRAINT activity_pkey PRIMARY KEY (id);

ALTER TABLE ONLY clickcrew.claims
    ADD CONSTRAINT claims_pkey PRIMARY KEY (id);

ALTER TABLE ONLY clickcrew.comments
    ADD CONSTRAINT comments_pkey PRIMARY KEY (id);

ALTER TABLE ONLY clickcrew.fields
    ADD CONSTRAINT fields_pkey PRIMARY KEY (id);

ALTER TABLE ONLY clickcrew.labels
    ADD CONSTRAINT labels_list_id_folded_key UNIQUE (list_id, folded);

ALTER TABLE ONLY clickcrew.labels
    ADD CONSTRAINT labels_pkey PRIMARY KEY (id);

ALTER TABLE ONLY clickcrew.ledger
    ADD CONSTRAINT ledger_pkey PRIMARY KEY (key);

ALTER TABLE ONLY clickcrew.list_types
    ADD CONSTRAINT list_types_pkey PRIMARY KEY (list_id, type_id);

ALTER TABLE ONLY clickcrew.lists
    ADD CONSTRAINT lists_pkey PRIMARY KEY (id);

ALTER TABLE ONLY clickcrew.lists
    ADD CONSTRAINT lists_workspace_id_key_key UNIQUE (workspace_id, key);

ALTER TABLE ONLY clickcrew.members
    ADD CONSTRAINT members_pkey PRIMARY KEY (id);

ALTER TABLE ONLY clickcrew.pages
    ADD CONSTRAINT pages_pkey PRIMARY KEY (id);

ALTER TABLE ONLY clickcrew.placeholders
    ADD CONSTRAINT placeholders_pkey PRIMARY KEY (id);

ALTER TABLE ONLY clickcrew.projects
    ADD CONSTRAINT projects_pkey PRIMARY KEY (id);

ALTER TABLE ONLY clickcrew.schema_versions
    ADD CONSTRAINT schema_versions_pkey PRIMARY KEY (id);

ALTER TABLE ONLY clickcrew.schema_versions
    ADD CONSTRAINT schema_versions_version_id_key UNIQUE (version_id);

ALTER TABLE ONLY clickcrew.states
    ADD CONSTRAINT states_pkey PRIMARY KEY (id);

ALTER TABLE ONLY clickcrew.task_assignees
    ADD CONSTRAINT task_assignees_pkey PRIMARY KEY (task_id, member_id);

ALTER TABLE ONLY clickcrew.task_blockers
    ADD CONSTRAINT task_blockers_pkey PRIMARY KEY (task_id, blocker_id);

ALTER TABLE ONLY clickcrew.task_fields
    ADD CONSTRAINT task_fields_pkey PRIMARY KEY (task_id, field_id);

ALTER TABLE ONLY clickcrew.task_labels
    ADD CONSTRAINT task_labels_pkey PRIMARY KEY (task_id, label_id);

ALTER TABLE ONLY clickcrew.task_placeholders
    ADD CONSTRAINT task_placeholders_pkey PRIMARY KEY (task_id, placeholder_id);

ALTER TABLE ONLY clickcrew.task_texts
    ADD CONSTRAINT task_texts_pkey PRIMARY KEY (task_id);

ALTER TABLE ONLY clickcrew.tasks
    ADD CONSTRAINT tasks_list_id_key_key UNIQUE (list_id, key);

ALTER TABLE ONLY clickcrew.tasks
    ADD CONSTRAINT tasks_pkey PRIMARY KEY (id);

ALTER TABLE ONLY clickcrew.tokens
    ADD CONSTRAINT tokens_folded_key UNIQUE (folded);

ALTER TABLE ONLY clickcrew.tokens
    ADD CONSTRAINT tokens_hash_key UNIQUE (hash);

ALTER TABLE ONLY clickcrew.tokens
    ADD CONSTRAINT tokens_pkey PRIMARY KEY (id);

ALTER TABLE ONLY clickcrew.types
    ADD CONSTRAINT types_pkey PRIMARY KEY (id);

ALTER TABLE ONLY clickcrew.viewers
    ADD CONSTRAINT viewers_pkey PRIMARY KEY (kind, object_id, member_id);

ALTER TABLE ONLY clickcrew.visible_lists
    ADD CONSTRAINT visible_lists_pkey PRIMARY KEY (member_id, list_id);

ALTER TABLE ONLY clickcrew.wikis
    ADD CONSTRAINT wikis_pkey PRIMARY KEY (id);

ALTER TABLE ONLY clickcrew.workspaces
    ADD CONSTRAINT workspaces_folded_key UNIQUE (folded);

ALTER TABLE ONLY clickcrew.workspaces
    ADD CONSTRAINT workspaces_pkey PRIMARY KEY (id);

CREATE INDEX activity_by_task ON clickcrew.activity USING btree (task_id);

CREATE UNIQUE INDEX claims_by_request ON clickcrew.claims USING btree (member_id, request_id) WHERE (request_id <> ''::text);

CREATE INDEX comments_by_task ON clickcrew.comments USING btree (task_id, id);

CREATE INDEX ledger_by_expiry ON clickcrew.ledger USING btree (expires) WHERE (expires <> 0);

CREATE INDEX ledger_by_group ON clickcrew.ledger USING btree (filed_in) WHERE (filed_in <> ''::text);

CREATE INDEX members_by_workspace ON clickcrew.members USING btree (workspace_id);

CREATE INDEX pages_by_wiki ON clickcrew.pages USING btree (wiki_id);

CREATE INDEX states_by_list ON clickcrew.states USING btree (list_id, category, id);

CREATE INDEX task_blockers_by_blocker ON clickcrew.task_blockers USING btree (blocker_id);

CREATE INDEX task_labels_by_label ON clickcrew.task_labels USING btree (label_id);

CREATE INDEX tasks_by_parent ON clickcrew.tasks USING btree (parent_id) WHERE (parent_id IS NOT NULL);

CREATE INDEX tasks_in_queue ON clickcrew.tasks USING btree (list_id, category, open_blockers, taker, urgency, id) WHERE ((hold = ''::text) AND (trashed = 0) AND (NOT approval));

CREATE INDEX tasks_on_hold ON clickcrew.tasks USING btree (list_id, expires) WHERE (hold <> ''::text);

ALTER TABLE ONLY clickcrew.comments
    ADD CONSTRAINT comments_task_id_fkey FOREIGN KEY (task_id) REFERENCES clickcrew.tasks(id);

ALTER TABLE ONLY clickcrew.fields
    ADD CONSTRAINT fields_list_id_fkey FOREIGN KEY (list_id) REFERENCES clickcrew.lists(id);

ALTER TABLE ONLY clickcrew.labels
    ADD CONSTRAINT labels_list_id_fkey FOREIGN KEY (list_id) REFERENCES clickcrew.lists(id);

ALTER TABLE ONLY clickcrew.list_types
    ADD CONSTRAINT list_types_list_id_fkey FOREIGN KEY (list_id) REFERENCES clickcrew.lists(id);

ALTER TABLE ONLY clickcrew.list_types
    ADD CONSTRAINT list_types_type_id_fkey FOREIGN KEY (type_id) REFERENCES clickcrew.types(id);

ALTER TABLE ONLY clickcrew.lists
    ADD CONSTRAINT lists_project_id_fkey FOREIGN KEY (project_id) REFERENCES clickcrew.projects(id);

ALTER TABLE ONLY clickcrew.lists
    ADD CONSTRAINT lists_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES clickcrew.workspaces(id);

ALTER TABLE ONLY clickcrew.members
    ADD CONSTRAINT members_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES clickcrew.workspaces(id);

ALTER TABLE ONLY clickcrew.pages
    ADD CONSTRAINT pages_parent_id_fkey FOREIGN KEY (parent_id) REFERENCES clickcrew.pages(id);

ALTER TABLE ONLY clickcrew.pages
    ADD CONSTRAINT pages_wiki_id_fkey FOREIGN KEY (wiki_id) REFERENCES clickcrew.wikis(id);

ALTER TABLE ONLY clickcrew.placeholders
    ADD CONSTRAINT placeholders_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES clickcrew.workspaces(id);

ALTER TABLE ONLY clickcrew.projects
    ADD CONSTRAINT projects_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES clickcrew.workspaces(id);

ALTER TABLE ONLY clickcrew.states
    ADD CONSTRAINT states_list_id_fkey FOREIGN KEY (list_id) REFERENCES clickcrew.lists(id);

ALTER TABLE ONLY clickcrew.task_blockers
    ADD CONSTRAINT task_blockers_blocker_id_fkey FOREIGN KEY (blocker_id) REFERENCES clickcrew.tasks(id);

ALTER TABLE ONLY clickcrew.task_blockers
    ADD CONSTRAINT task_blockers_task_id_fkey FOREIGN KEY (task_id) REFERENCES clickcrew.tasks(id);

ALTER TABLE ONLY clickcrew.task_fields
    ADD CONSTRAINT task_fields_field_id_fkey FOREIGN KEY (field_id) REFERENCES clickcrew.fields(id) ON DELETE CASCADE;

ALTER TABLE ONLY clickcrew.task_fields
    ADD CONSTRAINT task_fields_task_id_fkey FOREIGN KEY (task_id) REFERENCES clickcrew.tasks(id);

ALTER TABLE ONLY clickcrew.task_labels
    ADD CONSTRAINT task_labels_label_id_fkey FOREIGN KEY (label_id) REFERENCES clickcrew.labels(id) ON DELETE CASCADE;

ALTER TABLE ONLY clickcrew.task_labels
    ADD CONSTRAINT task_labels_task_id_fkey FOREIGN KEY (task_id) REFERENCES clickcrew.tasks(id);

ALTER TABLE ONLY clickcrew.task_placeholders
    ADD CONSTRAINT task_placeholders_placeholder_id_fkey FOREIGN KEY (placeholder_id) REFERENCES clickcrew.placeholders(id);

ALTER TABLE ONLY clickcrew.task_placeholders
    ADD CONSTRAINT task_placeholders_task_id_fkey FOREIGN KEY (task_id) REFERENCES clickcrew.tasks(id);

ALTER TABLE ONLY clickcrew.task_texts
    ADD CONSTRAINT task_texts_task_id_fkey FOREIGN KEY (task_id) REFERENCES clickcrew.tasks(id);

ALTER TABLE ONLY clickcrew.tokens
    ADD CONSTRAINT tokens_member_id_fkey FOREIGN KEY (member_id) REFERENCES clickcrew.members(id);

ALTER TABLE ONLY clickcrew.types
    ADD CONSTRAINT types_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES clickcrew.workspaces(id);

ALTER TABLE ONLY clickcrew.viewers
    ADD CONSTRAINT viewers_member_id_fkey FOREIGN KEY (member_id) REFERENCES clickcrew.members(id);

ALTER TABLE ONLY clickcrew.visible_lists
    ADD CONSTRAINT visible_lists_list_id_fkey FOREIGN KEY (list_id) REFERENCES clickcrew.lists(id);

ALTER TABLE ONLY clickcrew.visible_lists
    ADD CONSTRAINT visible_lists_member_id_fkey FOREIGN KEY (member_id) REFERENCES clickcrew.members(id);

ALTER TABLE ONLY clickcrew.wikis
    ADD CONSTRAINT wikis_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES clickcrew.workspaces(id);

