# The format is described in Specimens.java.
types:
  number(38,0): {values: [0, -1, 18446744073709551617, 99999999999999999999999999999999999999], exported-as: 'decimal(38,0)'}
  number(38,10): {values: [0.4, 0, 9999999999999999999999999999.9999999999, 9999999999999999999999999999.9999999998], exported-as: 'decimal(38,10)'}
  float: {values: [0.3, 0.30000000000000004, 1e300, 5e-324, NaN], exported-as: double}
  boolean: [true, false]
  varchar: ['', ' ', a, A, 'a ', 'NULL', '\N', '"', 'a,b', "a\nb", '\', é, 😀, '007']
  varchar collate 'en-ci': {values: [a, A], exported-as: varchar}
  date: [2025-03-09, 2025-09-03, 0001-01-01, 1582-10-10, 9999-12-31]
  time: {values: ['00:00:00', '00:00:00.000000001'], exported-as: time_ns}
  timestamp_ntz: {values: [2025-03-09 02:30:00, 2025-03-09 02:30:00.000000001], exported-as: timestamp_ns}
  timestamp_ltz: {values: ['2025-11-02 01:30:00-02:30', '2025-11-02 01:30:00-03:30'], exported-as: timestamptz}
  timestamp_tz: {values: ['2025-11-02 01:30:00+05:30', '2025-11-02 01:30:00.000001+05:30'], exported-as: timestamptz}
  binary: {values: ["=to_binary('00', 'HEX')", "=to_binary('0000', 'HEX')", "=to_binary('12', 'HEX')", "=to_binary('FF5C', 'HEX')"], exported-as: blob}
  variant: {values: ["=parse_json('{}')", "=parse_json('1')", "=parse_json('\"1\"')", "=parse_json('null')"], exported-as: ''}
  array: {values: ["=parse_json('[1, 2]')", "=parse_json('[2, 1]')", "=parse_json('[]')"], exported-as: ''}
  object: {values: ["=parse_json('{\"a\": null}')", "=parse_json('{}')"], exported-as: ''}
  geography: {values: ["=to_geography('POINT(1 2)')", "=to_geography('POINT(2 1)')"], exported-as: ''}
kinds:
  - ['CREATE TABLE {t} CLONE {rows}']
  - ['CREATE TRANSIENT TABLE {t} ({columns}, PRIMARY KEY (id))', 'INSERT INTO {t} SELECT * FROM {rows}']
  - ['CREATE VIEW {t} AS SELECT * FROM {rows}']
