-- Answers from the fingerprint service, until the instance that asked has read them.
CREATE TABLE answer (
    question_id TEXT PRIMARY KEY,
    given_at    BIGINT NOT NULL,
    document    TEXT   NOT NULL
);

-- A prepared request. Executing it starts the run of the same id.
CREATE TABLE confirmation (
    run_id      TEXT PRIMARY KEY,
    -- The name of the token that prepared it.
    owner       TEXT    NOT NULL,
    request     TEXT    NOT NULL,
    limits      TEXT    NOT NULL,
    state       TEXT    NOT NULL,
    expires_at  BIGINT  NOT NULL,
    executed_at BIGINT,
    -- 1 from its execution until a later one sees that its run has ended.
    is_running  INTEGER NOT NULL DEFAULT 0
);

-- One row. Updating it makes the instances take turns at counting what runs.
CREATE TABLE confirmation_lock (
    turns BIGINT NOT NULL
);
INSERT INTO confirmation_lock (turns) VALUES (0);
