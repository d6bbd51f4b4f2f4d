CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

-- The record: an append-only chain per lifecycle, and the blobs that it names.

CREATE TABLE events (
    seq INTEGER PRIMARY KEY,
    lifecycle_id TEXT NOT NULL,
    revision INTEGER NOT NULL,
    digest TEXT NOT NULL,
    body TEXT NOT NULL,
    UNIQUE (lifecycle_id, revision)
);
CREATE TRIGGER events_are_never_changed BEFORE UPDATE ON events
BEGIN SELECT RAISE(ABORT, 'events are append-only'); END;
CREATE TRIGGER events_are_never_removed BEFORE DELETE ON events
BEGIN SELECT RAISE(ABORT, 'events are append-only'); END;

CREATE TABLE blobs (
    lifecycle_id TEXT NOT NULL,
    digest TEXT NOT NULL,
    body TEXT NOT NULL,
    UNIQUE (lifecycle_id, digest)
);

-- Current state: a JSON document a row, with the fields that are searched copied beside it.

CREATE TABLE lifecycles (
    id TEXT PRIMARY KEY,
    coach_id INTEGER NOT NULL,
    chat_id INTEGER,
    name TEXT NOT NULL,
    phase TEXT NOT NULL,
    live INTEGER NOT NULL,
    held INTEGER NOT NULL,
    awaiting INTEGER NOT NULL,
    unanswered INTEGER NOT NULL,
    adjusting INTEGER NOT NULL,
    invite_code TEXT,
    document TEXT NOT NULL
);
CREATE INDEX lifecycles_by_chat ON lifecycles (chat_id) WHERE chat_id IS NOT NULL;
CREATE UNIQUE INDEX one_live_lifecycle_a_chat ON lifecycles (chat_id) WHERE live;
CREATE UNIQUE INDEX lifecycles_by_code ON lifecycles (invite_code) WHERE invite_code IS NOT NULL;
CREATE INDEX lifecycles_by_coach ON lifecycles (coach_id, name) WHERE live;
CREATE INDEX lifecycles_held ON lifecycles (coach_id) WHERE held;
CREATE INDEX lifecycles_awaiting ON lifecycles (coach_id) WHERE awaiting;
CREATE INDEX lifecycles_unanswered ON lifecycles (coach_id, name) WHERE unanswered;
CREATE INDEX lifecycles_adjusting ON lifecycles (coach_id) WHERE adjusting;
CREATE INDEX lifecycles_by_phase ON lifecycles (phase, coach_id);

CREATE TABLE cycles (
    id TEXT PRIMARY KEY,
    lifecycle_id TEXT NOT NULL,
    coach_id INTEGER NOT NULL,
    stage TEXT NOT NULL,
    open INTEGER NOT NULL,
    waiting INTEGER NOT NULL,
    sent INTEGER NOT NULL,
    offered INTEGER NOT NULL,
    routine INTEGER NOT NULL,
    put_off_at REAL NOT NULL,
    since REAL NOT NULL,
    author TEXT,
    document TEXT NOT NULL
);
CREATE INDEX cycles_by_lifecycle ON cycles (lifecycle_id);
CREATE INDEX cycles_open ON cycles (lifecycle_id) WHERE open;
CREATE INDEX cycles_waiting ON cycles (coach_id, put_off_at, routine, since) WHERE waiting;
CREATE INDEX cycles_on_desk ON cycles (coach_id) WHERE waiting AND offered;
CREATE INDEX cycles_unknown ON cycles (coach_id) WHERE stage = 'DELIVERY_UNKNOWN';
CREATE INDEX cycles_by_coach_hand ON cycles (coach_id) WHERE sent AND author = 'coach';

CREATE TABLE days (
    id TEXT PRIMARY KEY,  -- <lifecycle>/<date>
    summary TEXT,  -- NULL while it has no entries
    document TEXT NOT NULL
);

CREATE TABLE coaches (id INTEGER PRIMARY KEY, document TEXT NOT NULL);

-- Queues.

CREATE TABLE inbox (
    id INTEGER PRIMARY KEY,
    update_id INTEGER NOT NULL UNIQUE,
    received_at REAL NOT NULL,
    state TEXT NOT NULL DEFAULT 'pending' CHECK (state IN ('pending', 'done', 'set_aside')),
    failures INTEGER NOT NULL DEFAULT 0,
    chat_id INTEGER,
    payload TEXT
);
CREATE INDEX inbox_pending ON inbox (chat_id, id) WHERE state = 'pending';

CREATE TABLE outbox (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    chat_id INTEGER NOT NULL,
    kind TEXT NOT NULL,
    args TEXT NOT NULL,
    lifecycle_id TEXT,
    guarded INTEGER NOT NULL,
    priority INTEGER NOT NULL,
    not_before REAL NOT NULL,
    key TEXT,
    attempts INTEGER NOT NULL DEFAULT 0,
    retry_at REAL NOT NULL DEFAULT 0,
    in_flight INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX outbox_by_chat ON outbox (chat_id, priority, id);
CREATE INDEX outbox_in_turn ON outbox (priority, id) WHERE NOT in_flight;
CREATE INDEX outbox_by_key ON outbox (key) WHERE key IS NOT NULL;

CREATE TABLE jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    subject TEXT NOT NULL,
    due_at REAL NOT NULL,
    lifecycle_id TEXT,
    args TEXT NOT NULL,
    attempts INTEGER NOT NULL DEFAULT 0,
    running INTEGER NOT NULL DEFAULT 0,
    UNIQUE (kind, subject)
);
CREATE INDEX jobs_due ON jobs (running, due_at);
CREATE INDEX jobs_by_lifecycle ON jobs (lifecycle_id);

-- What a button or a reply to one of our messages means.

CREATE TABLE keyboards (
    id TEXT PRIMARY KEY,
    chat_id INTEGER NOT NULL,
    message_id INTEGER,
    lifecycle_id TEXT,
    actions TEXT NOT NULL,
    created_at REAL NOT NULL
);

CREATE TABLE links (
    chat_id INTEGER NOT NULL,
    message_id INTEGER NOT NULL,
    lifecycle_id TEXT,
    action TEXT NOT NULL,
    created_at REAL NOT NULL,
    PRIMARY KEY (chat_id, message_id)
) WITHOUT ROWID;
