# The format is described in Specimens.java.
set-up:
  - CREATE TYPE mood AS ENUM ('a', 'A', 'a ')
  - CREATE TYPE part AS (n int, s text, l int[])
  - CREATE TYPE noted AS (n int, j jsonb)
  - CREATE DOMAIN positive AS numeric(9,2) CHECK (VALUE > 0)
types:
  smallint: [0, -1, 256, 32767]
  integer: [0, -2147483648, 65536]
  bigint: [1, 4294967296, 9007199254740993, 9007199254740992, -9223372036854775808]
  oid: [1, 4294967295]
  numeric: [0, 1.5, -1.5, NaN, Infinity, 0.000000000000000000000000000000000000000001, 100000000000000000000000000000000000000001]
  numeric(38,10): [0.4, 0, 9999999999999999999999999999.9999999999, 9999999999999999999999999999.9999999998]
  positive: [0.01, 1]
  money: [0, -0.01, 1000.01, 92233720368547758.07]
  real: [0.1, 0.10000001, 16777216, NaN, -Infinity, 1e-45]
  double precision: [0.3, 0.30000000000000004, 5e-324, 1.7976931348623157e308, NaN, Infinity]
  boolean: [true, false]
  text: ['', ' ', a, A, 'a ', 'NULL', '\N', '\.', '"', 'a,b', "a\nb", "a\r\nb", "a\tb", '\', é, "e\u0301", 😀, "\uFEFFa", '007']
  varchar(3): ['1', '01', '1.0']
  char(3): [a, ' a', '']
  '"char"': [a, A]
  name: [a, b]
  mood: [a, A, 'a ']
  uuid: [00000000-0000-0001-0000-000000000002, 00000000-0000-0002-0000-000000000001]
  date: [2025-03-09, 2025-09-03, 0001-01-01, 0001-01-01 BC, 1582-10-10, 12345-01-01, infinity, -infinity]
  timestamp: [2025-03-09 02:30:00, 2025-03-09 02:30:00.000001, 0044-03-15 12:00:00 BC, infinity]
  timestamptz: ['2025-11-02 01:30:00-02:30', '2025-11-02 01:30:00-03:30', 1900-01-01 00:00:00+00, -infinity]
  time: ['00:00:00', '24:00:00', '23:59:59.999999']
  timetz: ['12:00:00+01', '12:00:00+02', '12:00:00.000001+05:45']
  interval: [1 month, 30 days, -1 day, 1 year -2 days 00:00:00.000001, 178000000 years]
  bytea: ['', '\x00', '\x0000', '\xff', '\x5c78']
  bit(3): ['000', '001', '100']
  varbit: ['', '0', '00', '1']
  json: {values: ['null', '{}', '[]', '1', '"1"', '{"a": 1}', '{"a": 1.000000000000000000001}'], lossy: [jsonl]}
  jsonb: ['{"a": null}', '{}', '[1, 2]', '[2, 1]', '"a"', '1e400']
  xml: [<a/>, <a>1</a>]
  inet: [10.0.0.1, 10.0.0.1/8, '::1']
  cidr: [10.0.0.0/8, 10.0.0.0/9]
  macaddr: ['08:00:2b:01:02:03', '08:00:2b:01:02:04']
  point: ['(0.3,0)', '(0.30000000000000004,0)']
  box: ['(1,1),(0,0)', '(2,2),(1,1)']
  circle: ['<(0,0),1>', '<(1,1),1>']
  int4range: [empty, '[1,2)', '(,)']
  tsrange: ['[2025-01-01 00:00,)', '(2025-01-01 00:00,)']
  int4multirange: ['{}', '{[1,2)}']
  tsvector: [a, 'a:1', 'a:1A']
  tsquery: [a & b, a | b]
  pg_lsn: [0/1, 1/0]
  jsonpath: [$.a, strict $.a]
  int[]: ['{}', '{NULL}', '{0}', '{1,2}', '{2,1}']
  bigint[]: {values: ['{1,2}', '[0:1]={1,2}', '{{1,2}}', '{{1},{2}}', '[1:1][0:1]={{1,2}}'], lossy: [jsonl]}
  text[]: ['{}', '{""}', '{NULL}', '{"NULL"}', '{"a,b"}', '{a,b}', '{"\\"}', '{"\""}']
  float8[]: ['{0.3}', '{0.30000000000000004}', '{NaN}']
  numeric[]: ['{1}', '{1.000000000000000000001}']
  timestamp[]: ['{2025-01-01 00:00:00}', '{2025-01-01 00:00:00.000001}']
  bytea[]: ['{"\\x00"}', '{"\\x01"}']
  jsonb[]: {values: ['{NULL}', '{"null"}', '{1}'], lossy: [jsonl]}
  part: {values: ['(,,)', '(1,"",)', '(1,,)', '(1,"a,b",{1})', '(1,"a,b",[0:0]={1})'], lossy: [jsonl]}
  noted: {values: ['(1,)', '(1,null)', '(1,1)'], lossy: [jsonl]}
kinds:
  - ['CREATE TABLE {t} AS SELECT * FROM {rows}']
  - ['CREATE UNLOGGED TABLE {t} ({columns}, PRIMARY KEY (id), CHECK (id >= 0))', 'INSERT INTO {t} SELECT * FROM {rows}']
  - ['CREATE UNIQUE INDEX ON {rows} (id)', 'CREATE TABLE {t} ({columns}, UNIQUE (id) DEFERRABLE, FOREIGN KEY (id) REFERENCES {rows} (id))', 'INSERT INTO {t} SELECT * FROM {rows}']
  - ['CREATE TABLE {t} ({columns}) PARTITION BY LIST (id)', 'CREATE TABLE {rows}_1 PARTITION OF {t} FOR VALUES IN (1)', 'CREATE TABLE {rows}_2 PARTITION OF {t} DEFAULT', 'INSERT INTO {t} SELECT * FROM {rows}']
  - ['CREATE TABLE {t} ({columns})', 'ALTER TABLE {rows} INHERIT {t}']
  - ['CREATE TABLE {t} (gone int, {columns}, twice int GENERATED ALWAYS AS (id * 2) STORED)', 'ALTER TABLE {t} DROP gone', 'INSERT INTO {t} SELECT * FROM {rows}']
  - ['CREATE VIEW {t} AS SELECT * FROM {rows}']
  - ['CREATE MATERIALIZED VIEW {t} AS SELECT * FROM {rows}']
