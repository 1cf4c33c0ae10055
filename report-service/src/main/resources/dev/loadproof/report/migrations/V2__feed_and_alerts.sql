-- One row. Updating it makes the instances of the service take turns at the feed and the alerts.
CREATE TABLE feed (
    last_position BIGINT NOT NULL
);
INSERT INTO feed (last_position) VALUES (0);

-- What the receivers of alerts were last told about a pair of tables.
CREATE TABLE table_state (
    subject_id TEXT PRIMARY KEY,
    pair       TEXT,
    source     TEXT,
    target     TEXT   NOT NULL,
    health     TEXT   NOT NULL,
    read_at    BIGINT NOT NULL
);
CREATE INDEX table_state_by_health ON table_state (health);

-- What expect-every is watching. pair is '' for a table that no pair covers, and table_name is '' for a whole pair.
CREATE TABLE expectation (
    pair       TEXT    NOT NULL,
    table_name TEXT    NOT NULL,
    target     TEXT    NOT NULL,
    -- The last verdict, or when the watch began.
    since      BIGINT  NOT NULL,
    due_at     BIGINT  NOT NULL,
    is_raised  INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (pair, table_name)
);
CREATE INDEX expectation_by_time ON expectation (is_raised, due_at);

-- Alerts that a receiver has yet to take. message_id is set when they are grouped into a message.
CREATE TABLE alert (
    receiver   INTEGER NOT NULL,
    position   BIGINT  NOT NULL,
    raised_at  BIGINT  NOT NULL,
    -- A run that was asked for, whose other alerts are worth waiting for.
    run_id     TEXT,
    document   TEXT    NOT NULL,
    message_id TEXT,
    PRIMARY KEY (receiver, position)
);

-- The one message that is on its way to a receiver.
CREATE TABLE alert_message (
    receiver    INTEGER PRIMARY KEY,
    message_id  TEXT    NOT NULL,
    tries       INTEGER NOT NULL,
    next_try_at BIGINT  NOT NULL
);

CREATE TABLE replayed_letter (
    letter_id   TEXT PRIMARY KEY,
    replayed_at BIGINT NOT NULL
);
