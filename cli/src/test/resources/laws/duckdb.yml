# The format is described in Specimens.java.
types:
  tinyint: [0, -128, 127]
  usmallint: [0, 65535]
  integer: [0, -2147483648, 65536]
  bigint: [1, 4294967296, 9007199254740993, 9007199254740992, -9223372036854775808]
  ubigint: [0, 18446744073709551615, 18446744073709551614]
  hugeint: {values: [0, -1, 18446744073709551617, 170141183460469231731687303715884105727], lossy: [parquet]}
  uhugeint: {values: [0, 340282366920938463463374607431768211455, 340282366920938463463374607431768211454], lossy: [parquet]}
  bignum: [0, -1, 10000000000000000000000000000000000000000001, 10000000000000000000000000000000000000000002]
  decimal(3,3): [0, 0.5, -0.5]
  decimal(38,10): [0.4, 0, 9999999999999999999999999999.9999999999, 9999999999999999999999999999.9999999998]
  float: [0.1, 0.10000001, 16777216, NaN, -Infinity, 1e-45]
  double: [0.3, 0.30000000000000004, 5e-324, 1.7976931348623157e308, NaN, Infinity]
  boolean: [true, false]
  varchar: ['', ' ', a, A, 'a ', 'NULL', '\N', '"', 'a,b', "a\nb", "a\r\nb", "a\tb", '\', é, "e\u0301", 😀, "\uFEFFa", '007', "='a' || chr(0)"]
  varchar collate nocase: [a, A]
  enum('a', 'A', 'a '): [a, A, 'a ']
  uuid: [00000000-0000-0001-0000-000000000002, 00000000-0000-0002-0000-000000000001]
  date: [2025-03-09, 2025-09-03, 0001-01-01, 0001-01-01 (BC), 1582-10-10, 12345-01-01, infinity, -infinity]
  timestamp_s: [2025-03-09 02:30:00, 2025-03-09 02:30:01]
  timestamp_ms: [2025-03-09 02:30:00, 2025-03-09 02:30:00.001]
  timestamp: [2025-03-09 02:30:00, 2025-03-09 02:30:00.000001, 0044-03-15 (BC) 12:00:00, infinity]
  timestamp_ns: [2025-03-09 02:30:00, 2025-03-09 02:30:00.000000001]
  timestamptz: ['2025-11-02 01:30:00-02:30', '2025-11-02 01:30:00-03:30', 1900-01-01 00:00:00+00, -infinity]
  time: ['00:00:00', '24:00:00', '23:59:59.999999']
  time_ns: ['00:00:00', '00:00:00.000000001']
  timetz: ['12:00:00+01', '12:00:00+02', '12:00:00.000001+05:45']
  interval: {values: [1 month, 30 days, 1 year 2 days 00:00:00.000001], lossy: [parquet]}
  blob: ['', '\x00', '\x00\x00', '\xFF', '\x5Cx00', ab]
  bit: ['0', '00', '1']
  json: {values: ['null', '{}', '[]', '1', '"1"', '{"a": 1}', '{"a": 1.000000000000000000001}'], lossy: [jsonl]}
  variant: {values: [=1, "='1'", =1.5, "=[1]", "={'a': 1}", =9007199254740993, =9007199254740992], lossy: [csv]}
  geometry: [POINT (0.3 0), POINT (0.30000000000000004 0), POINT EMPTY]
  int[]: ['[]', '[NULL]', '[0]', '[0, 0]', '[1, 2]', '[2, 1]']
  int[2]: ['[1, 2]', '[2, 1]', '[NULL, NULL]']
  int[][]: ['[[1], [2]]', '[[1, 2]]', '[[]]', '[NULL]']
  varchar[]: ["=['']", "=[NULL]", "=['NULL']", "=['a,b']", "=['a', 'b']", "=['''']", "=['\\']", "=[' a']"]
  double[]: ['[0.3]', '[0.30000000000000004]', '[NaN]', '[Infinity]', '[NULL]']
  decimal(38,10)[]: ['[9999999999999999999999999999.9999999999]', '[9999999999999999999999999999.9999999998]', '[0.5]']
  decimal(15,5)[]: ['[9999999999.99999]', '[9999999999.99998]']
  hugeint[]: {values: ['[170141183460469231731687303715884105727]', '[170141183460469231731687303715884105726]'], lossy: [parquet]}
  timestamp_ns[]: ['[2025-01-01 00:00:00]', '[2025-01-01 00:00:00.000000001]']
  blob[]: {values: ["=['\\x00'::blob]", "=['\\x01'::blob]"], unsupported: [jsonl]}
  struct(n int, s varchar): ["={n: NULL, s: NULL}", "={n: 1, s: ''}", "={n: 1, s: NULL}", "={n: 1, s: 'a, b'}"]
  map(varchar, int): ["=map {}", "=map {'a': NULL}", "=map {'a': 1}", "=map {'A': 1}"]
  union(n int, s varchar): {values: [=union_value(n := 1), "=union_value(s := '1')", =union_value(n := NULL), =union_value(s := NULL)], lossy: [csv], unsupported: [parquet]}
kinds:
  - ['CREATE TABLE {t} AS SELECT * FROM {rows}']
  - ['CREATE TABLE {t} ({columns}, PRIMARY KEY (id), CHECK (id >= 0))', 'INSERT INTO {t} SELECT * FROM {rows}']
  - ['CREATE TABLE {t} ({columns}, twice AS (id * 2), UNIQUE (id))', 'INSERT INTO {t} SELECT * FROM {rows}']
  - ['CREATE VIEW {t} AS SELECT * FROM {rows}']
