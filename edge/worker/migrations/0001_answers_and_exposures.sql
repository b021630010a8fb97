-- Times are milliseconds since 1970. A migration that has been released is never edited: add another.

-- One row for each verdict, so that its caller can label it.
CREATE TABLE answers (
  -- A hash of the caller and the id of the answer. Neither is stored.
  handle TEXT NOT NULL,
  -- Our own id for the request, since callers may choose theirs and use it twice.
  request TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  -- The hash of the key, or null for an anonymous caller.
  key_sha256 TEXT,
  model TEXT NOT NULL,
  version TEXT NOT NULL,
  score REAL NOT NULL,
  paraphrase INTEGER NOT NULL,
  -- Null unless STORE_TEXTS is on.
  text_a TEXT,
  text_b TEXT,
  -- As in exposures, and null outside an experiment.
  design TEXT,
  arm TEXT,
  unit TEXT,
  -- The verdict of the second arm in shadow mode.
  shadow_paraphrase INTEGER,
  label INTEGER,
  labelled_at INTEGER
);
CREATE INDEX answers_by_handle ON answers (handle);
CREATE INDEX answers_by_age ON answers (created_at);
CREATE INDEX labels_by_design ON answers (design) WHERE label IS NOT NULL;

-- One row for each unit of a sampled request and each arm that it meets, written before the model runs.
CREATE TABLE exposures (
  request TEXT NOT NULL,
  arm TEXT NOT NULL,
  -- A salted hash of the user, the key or the pair.
  unit TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  experiment TEXT NOT NULL,
  -- A hash of what decides assignment. Rows of different designs are never counted together.
  design TEXT NOT NULL,
  pairs INTEGER NOT NULL,
  -- The rest is null until the request ends, and stays so if it is killed.
  status INTEGER,
  version TEXT,
  tokens INTEGER,
  -- In shadow mode, on how many of the pairs the second arm gave the verdict of the first.
  agreed INTEGER,
  UNIQUE (request, arm, unit)
);
CREATE INDEX exposures_by_age ON exposures (created_at);
