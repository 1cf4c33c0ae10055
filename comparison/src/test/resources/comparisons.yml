# Small table pairs with their right answers under the rules of docs/comparing.md.
#
#   columns          column list of both tables (or source-columns and target-columns)
#   source, target   what follows INSERT INTO <table>; absent means an empty table
#   key              default [id]; [] means compare without a key
#   options          further table options, as in loadproof.yml
#   source-engine,   postgresql or duckdb; without them the case holds for all four
#   target-engine    combinations of the two
#   expect           verdict, then added, removed and changed (0 where absent); accepted,
#                    kinds and columns (changed rows per column) are exact where present

# ---- Differences that a careless fingerprint misses
- name: same_edit_on_an_even_number_of_rows
  columns: id int, price int
  source: values (11,150),(12,150),(13,150),(14,150)
  target: values (11,190),(12,190),(13,190),(14,190)
  expect: {verdict: MISMATCH, changed: 4, kinds: [CHANGED_VALUES], columns: {price: 4}}
- name: values_swapped_between_rows
  columns: id int, v int
  source: values (1,10),(2,20)
  target: values (1,20),(2,10)
  expect: {verdict: MISMATCH, changed: 2}
- name: characters_moved_across_a_column_edge
  columns: id int, aisle text, shelf text
  source: values (1,'4','17'),(2,'p|q','r'),(3,'p,q','r')
  target: values (1,'41','7'),(2,'p','q|r'),(3,'p','q,r')
  expect: {verdict: MISMATCH, changed: 3, columns: {aisle: 3, shelf: 3}}
- name: null_against_stand_in_text
  columns: id int, memo text
  source: values (1,null),(2,null),(3,null),(4,null)
  target: values (1,''),(2,'<null>'),(3,'NULL'),(4,null)
  expect: {verdict: MISMATCH, changed: 3}
- name: null_moved_to_the_next_column
  columns: id int, a text, b text
  source: values (1,'x',null)
  target: values (1,null,'x')
  expect: {verdict: MISMATCH, changed: 1}
- name: sign_of_a_decimal
  columns: id int, amount decimal(10,2)
  source: values (1,1.50)
  target: values (1,-1.50)
  expect: {verdict: MISMATCH, changed: 1}
- name: zero_against_minus_one_in_a_wide_decimal
  columns: id int, n decimal(38,0)
  source: values (1,0)
  target: values (1,-1)
  expect: {verdict: MISMATCH, changed: 1}
- name: bigint_halves
  columns: id int, n bigint
  source: values (1,1)
  target: values (1,4294967296)
  expect: {verdict: MISMATCH, changed: 1}
- name: numbers_beyond_a_double
  columns: id int, n bigint, d decimal(38,0)
  source: values (1,9007199254740992,1),(2,1,70000000000000000000000000000001)
  target: values (1,9007199254740993,1),(2,1,70000000000000000000000000000002)
  expect: {verdict: MISMATCH, changed: 2, columns: {n: 1, d: 1}}
- name: bigint_stored_as_a_double
  source-columns: id int, n bigint
  target-columns: id int, n double precision
  source: values (1,9007199254740993),(2,5)
  target: values (1,'9007199254740992'),(2,'5')
  expect: {verdict: MISMATCH, changed: 1}
- name: last_bit_of_a_double
  columns: id int, x double precision
  source: values (1,'0.3')
  target: values (1,'0.30000000000000004')
  expect: {verdict: MISMATCH, changed: 1}
- name: digit_strings_stay_text
  columns: id int, ref text
  source: values (1,'0042'),(2,'1e2')
  target: values (1,'42'),(2,'100')
  expect: {verdict: MISMATCH, changed: 2}
- name: trailing_blanks_count_in_varchar
  columns: id int, code varchar(12)
  source: values (1,'NW'),(2,'SE'),(3,'NE')
  target: values (1,'NW    '),(2,'SE'||chr(10)),(3,'NE')
  expect: {verdict: MISMATCH, changed: 2}
- name: one_microsecond
  columns: id int, at_time timestamp
  source: values (1,'2024-05-01 10:00:00.000001')
  target: values (1,'2024-05-01 10:00:00.000002')
  expect: {verdict: MISMATCH, changed: 1}
- name: empty_array_against_null
  columns: id int, xs int[]
  source: values (1,cast(array[] as int[]))
  target: values (1,null)
  expect: {verdict: MISMATCH, changed: 1}
- name: unconstrained_numeric_keeps_its_fraction
  source-engine: postgresql
  source-columns: id int, amount numeric
  target-columns: id int, amount decimal(12,2)
  source: values (1,1.21),(2,-0.31)
  target: values (1,1.39),(2,-0.31)
  expect: {verdict: MISMATCH, changed: 1}
- name: scale_lost_in_the_target
  source-columns: id int, amount decimal(14,4)
  target-columns: id int, amount decimal(30,0)
  source: values (1,19.4000),(2,0.0004),(3,7.0000)
  target: values (1,19),(2,0),(3,7)
  expect: {verdict: MISMATCH, changed: 2, kinds: [CHANGED_VALUES, SCHEMA]}
- name: difference_at_the_end_of_a_long_value
  columns: id int, body text
  source: values (1,repeat('z',99999)||'a')
  target: values (1,repeat('z',99999)||'b')
  expect: {verdict: MISMATCH, changed: 1}
- name: case_insensitive_collation_hides_nothing
  source-engine: duckdb
  target-engine: duckdb
  columns: id int, name text collate nocase
  source: values (1,'Oslo')
  target: values (1,'OSLO')
  expect: {verdict: MISMATCH, changed: 1}

# ---- Duplicates and keys
- name: row_loaded_twice
  columns: id int, v text
  source: values (7,'k'),(8,'m')
  target: values (7,'k'),(7,'k'),(8,'m')
  expect: {verdict: MISMATCH, added: 1, kinds: [DUPLICATES]}
- name: equal_counts_and_equal_sets
  columns: v text
  key: []
  source: values ('x'),('x'),('y')
  target: values ('x'),('y'),('y')
  expect: {verdict: MISMATCH, added: 1, removed: 1, kinds: [DUPLICATES]}
- name: pairs_that_cancel_under_xor
  columns: v text
  key: []
  source: values ('x'),('x')
  target: values ('y'),('y')
  expect: {verdict: MISMATCH, added: 2, removed: 2, kinds: [EXTRA_ROWS, MISSING_ROWS]}
- name: equal_tables_with_a_repeated_key
  columns: id int, v text
  source: values (1,'p'),(1,'q'),(2,'r')
  target: values (1,'q'),(1,'p'),(2,'r')
  expect: {verdict: MATCH}
- name: two_versions_of_one_key
  columns: id int, state text
  source: values (1,'paid')
  target: values (1,'new'),(1,'paid')
  expect: {verdict: MISMATCH, added: 1, kinds: [EXTRA_ROWS]}
- name: null_in_a_composite_key
  columns: shop int, bin text, qty int
  key: [shop, bin]
  source: values (1,null,10),(1,'',20),(2,null,30)
  target: values (1,null,10),(1,'',20),(2,null,31)
  expect: {verdict: MISMATCH, changed: 1}
- name: keys_at_the_ends_of_their_range
  columns: id bigint, v text
  source: values (0,'z'),(5,'a'),(6,'b'),(7,'c'),(9223372036854775807,'top')
  target: values (5,'a'),(7,'c'),(-3,'neg')
  expect: {verdict: MISMATCH, added: 1, removed: 3}
- name: arbitrary_text_keys
  columns: id text, v int
  source: values ('Qx-7_b',1),('o''clock',2),('',3),('a b/ü',4),('back\slash',5)
  target: values ('Qx-7_b',1),('o''clock',9),('',3),('a b/ü',4),('back\slash',6)
  expect: {verdict: MISMATCH, changed: 2}
- name: column_counts_cover_changed_rows_only
  columns: id int, x int, y int
  source: values (1,1,1),(2,2,2),(3,3,3)
  target: values (1,1,9),(2,2,2),(4,4,4)
  expect: {verdict: MISMATCH, added: 1, removed: 1, changed: 1, columns: {y: 1}}
- name: target_is_empty
  columns: id int, v text
  source: values (1,'a'),(2,'b')
  expect: {verdict: MISMATCH, removed: 2, kinds: [MISSING_ROWS]}
- name: every_row_differs
  columns: id int, v int
  source: select g, g from generate_series(1,20000) t(g)
  target: select g, g + 1 from generate_series(1,20000) t(g)
  expect: {verdict: MISMATCH, changed: 20000}

# ---- Equal data that a careless comparison rejects
- name: both_tables_empty
  columns: id int, v text
  expect: {verdict: MATCH}
- name: awkward_doubles
  columns: id int, x double precision
  source: &doubles values (1,'0.28515625'),(2,'2.5e-9'),(3,'1e300'),(4,'NaN'),(5,'Infinity'),(6,'100'),(7,'1e15')
  target: *doubles
  expect: {verdict: MATCH}
- name: negative_zero
  columns: id int, x double precision
  source: values (1,'0')
  target: values (1,'-0')
  expect: {verdict: MATCH}
- name: wider_decimal
  source-columns: id int, amount decimal(9,1)
  target-columns: id bigint, amount decimal(18,4)
  source: &amounts values (1,86.5),(2,300),(3,0.5),(4,-0.5),(5,0)
  target: *amounts
  expect: {verdict: MATCH}
- name: real_widened_to_double
  source-columns: id int, x real
  target-columns: id int, x double precision
  source: values (1,'0.1'),(2,'0.1')
  target: values (1,'0.1'),(2,'0.10000000149011612')
  expect: {verdict: MATCH}
- name: double_stored_as_a_decimal
  source-columns: id int, x double precision
  target-columns: id int, x decimal(18,4)
  source: values (1,'0.1'),(2,'19.99')
  target: values (1,0.1),(2,19.99)
  expect: {verdict: MATCH}
- name: sentinel_dates
  columns: id int, d date
  source: &dates values (1,'2023-11-05'),(2,'0001-01-01'),(3,'9999-12-31'),(4,'1582-10-10')
  target: *dates
  expect: {verdict: MATCH}
- name: date_against_midnight
  source-columns: id int, d date
  target-columns: id int, d timestamp
  source: values (1,'2023-11-05')
  target: values (1,'2023-11-05 00:00:00')
  expect: {verdict: MATCH}
- name: same_instant_in_two_zones
  columns: id int, seen timestamptz
  source: values (1,'2024-10-27 02:30:00.000001+02')
  target: values (1,'2024-10-27 00:30:00.000001+00')
  expect: {verdict: MATCH}
- name: uuid_against_text
  source-columns: id uuid, v int
  target-columns: id varchar(36), v int
  source: values ('0b1c2d3e-4f50-4a61-8b72-9c83ad94bea5',1)
  target: values ('0B1C2D3E-4F50-4A61-8B72-9C83AD94BEA5',1)
  expect: {verdict: MATCH}
- name: boolean_against_one_and_zero
  source-columns: id int, live smallint
  target-columns: id int, live boolean
  source: values (1,1),(2,0),(3,null)
  target: values (1,true),(2,false),(3,null)
  expect: {verdict: MATCH}
- name: char_padding
  source-engine: postgresql
  source-columns: id int, code char(8)
  target-columns: id int, code varchar(8)
  source: values (1,'NW'),(2,'SE')
  target: values (1,'NW'),(2,'SE      ')
  expect: {verdict: MATCH}
- name: text_beyond_ascii
  columns: id int, w text
  source: &words values (1,'crème'),(2,'東📦')
  target: *words
  expect: {verdict: MATCH}
- name: json_layout
  columns: id int, doc json
  source: |
    values (1,'{"k":1,"tags":["u","v"]}'),(2,'{"k":null}')
  target: |
    values (1,'{ "tags": ["u", "v"], "k": 1.0 }'),(2,'{"k": null}')
  expect: {verdict: MATCH}
- name: keys_under_two_collations
  source-engine: postgresql
  source-columns: id text collate "en-x-icu", n int
  target-columns: id text, n int
  source: &skus values ('a-9',1),('a1',2),('B2',3),('_z',4)
  target: *skus
  expect: {verdict: MATCH}

# ---- Columns and names
- name: columns_reordered_and_upper_cased
  source-columns: id int, total int
  target-columns: '"TOTAL" int, "ID" int'
  source: values (1,40)
  target: values (40,1)
  expect: {verdict: MATCH}
- name: column_on_one_side_only
  source-columns: id int, qty int
  target-columns: id int, qty int, unit text
  source: values (1,5),(2,6)
  target: values (1,5,'kg'),(2,6,'kg')
  expect: {verdict: MISMATCH, kinds: [SCHEMA]}
- name: excluded_load_column
  source-columns: id int, qty int
  target-columns: id int, qty int, _load_timestamp timestamp
  options: {exclude: [_LOAD_TIMESTAMP]}
  source: values (1,5)
  target: values (1,5,'2025-01-01')
  expect: {verdict: MATCH}
- name: reserved_words_and_odd_names
  columns: '"order" int, "group" text, "net-amt $" int, "say ""hi""" text, "a.b" int'
  key: [order]
  source: values (1,'g',5,'x',1)
  target: values (1,'g',6,'x',1)
  expect: {verdict: MISMATCH, changed: 1, columns: {"net-amt $": 1}}
- name: less_common_types
  source-engine: postgresql
  target-engine: postgresql
  columns: id int, t time(3), x xml, ts timestamp
  source: values (1,'23:59:59.999','<r/>','infinity'),(2,'07:00:00.120','<r/>','-infinity')
  target: values (1,'23:59:59.999','<r/>','infinity'),(2,'07:00:00.121','<r/>','-infinity')
  expect: {verdict: MISMATCH, changed: 1, columns: {t: 1}}

# ---- Declared rules
- name: accepted_value_pairs
  columns: id int, country text, note text
  options:
    accept:
      - {column: country, source: UK, target: GB}
      - {column: note, source: null, target: ""}
  source: values (1,'UK','a'),(2,'FR',null),(3,'DE','c')
  target: values (1,'GB','a'),(2,'FR',''),(3,'DE','c')
  expect: {verdict: MATCH, accepted: 2}
- name: accepted_pair_has_a_direction
  columns: id int, country text
  options:
    accept:
      - {column: country, source: UK, target: GB}
  source: values (1,'UK'),(2,'GB')
  target: values (1,'GB'),(2,'UK')
  expect: {verdict: MISMATCH, changed: 1, accepted: 1}
- name: absolute_tolerance
  columns: id int, x double precision
  options:
    accept:
      - {column: x, within: 0.001}
  source: values (1,'0.9996'),(2,'5.0'),(3,'7.0')
  target: values (1,'1.0004'),(2,'5.01'),(3,'7.0')
  expect: {verdict: MISMATCH, changed: 1, accepted: 1}
- name: filter_on_both_sides
  columns: id int, load_day date
  options: {where: "load_day < date '2025-03-02'"}
  source: values (1,'2025-03-01'),(2,'2025-03-02')
  target: values (1,'2025-03-01'),(3,'2025-03-03')
  expect: {verdict: MATCH}
