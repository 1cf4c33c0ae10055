-- Snowflake's functions and information schema on DuckDB. SF_X stands in for X.

CREATE MACRO sf_cell(x) AS coalesce(spelled_for_hash(typeof(x), x::VARCHAR), 'NULL');
CREATE MACRO sf_hash(cells) AS ((md5_number(cells) >> 64)::HUGEINT - 9223372036854775808)::DECIMAL(19, 0);
CREATE MACRO sf_hash_agg(cells) AS CASE WHEN count(*) = 0 THEN 0 ELSE sf_hash(sum(sf_hash(cells))::VARCHAR) END;
CREATE MACRO sf_md5_number_upper64(x) AS ('0x' || md5(x)[1:16])::UBIGINT::DECIMAL(38, 0);


CREATE MACRO sf_bitshiftright(a, b) AS a::HUGEINT >> b::HUGEINT;
CREATE MACRO sf_mod(a, b) AS a % b;
CREATE MACRO sf_repeat(x, times) AS repeat(x, times::BIGINT);
CREATE MACRO sf_left(x, length) AS left(x, length::BIGINT);
CREATE MACRO sf_substr(x, start) AS substr(x, start::BIGINT), (x, start, length) AS substr(x, start::BIGINT, length::BIGINT);
CREATE MACRO sf_iff(test, yes, no) AS CASE WHEN test THEN yes ELSE no END;
CREATE MACRO sf_equal_null(a, b) AS a IS NOT DISTINCT FROM b;
CREATE MACRO sf_collate(x, name) AS x::VARCHAR COLLATE "binary";
CREATE MACRO sf_octet_length(x) AS strlen(x);
CREATE MACRO sf_regexp_like(x, pattern) AS regexp_full_match(x, pattern), (x, pattern, flags) AS regexp_full_match(x, pattern, flags);
CREATE MACRO sf_endswith(x, ending) AS ends_with(x, ending);

CREATE MACRO sf_regexp_replace(x, pattern, replacement) AS regexp_replace(x, pattern, replacement, 'g');

CREATE MACRO sf_hex_encode(x) AS hex(x), (x, upper_case) AS CASE upper_case WHEN 0 THEN lower(hex(x)) ELSE hex(x) END;
CREATE MACRO sf_dateadd(part, seconds, x) AS x::TIMESTAMP + to_seconds(seconds);
CREATE MACRO sf_to_binary(x, format) AS unhex(x);
CREATE MACRO sf_try_to_binary(x, format) AS CASE WHEN regexp_full_match(x, '([0-9A-Fa-f]{2})*') THEN unhex(x) END;
CREATE MACRO sf_parse_json(x) AS json_normalize(x)::JSON;
CREATE MACRO sf_try_parse_json(x) AS CASE WHEN json_valid(x) THEN sf_parse_json(x) END;
CREATE MACRO sf_is_array(x) AS json_type(x) = 'ARRAY';
CREATE MACRO sf_is_object(x) AS json_type(x) = 'OBJECT';
-- It fails by a cast, since error() would make it volatile, and so unfit for GROUP BY and joins.
CREATE MACRO sf_to_variant(x) AS CASE WHEN typeof(x) LIKE '%[_%]' THEN ('A VECTOR casts only to ARRAY: ' || x::VARCHAR)::JSON ELSE to_json(x) END;
CREATE MACRO sf_without_offset(x) AS regexp_replace(x::VARCHAR, '(:[\d.]+) ?(Z|[-+][\d:]+)$', '\1');
CREATE MACRO sf_try_to_geography(x) AS try(x::GEOMETRY);
CREATE MACRO sf_to_json(x) AS x::VARCHAR;
CREATE MACRO sf_to_geography(x) AS
    CASE WHEN regexp_full_match(x::VARCHAR, '[0-9a-fA-F]+') THEN st_geomfromwkb(try(unhex(x::VARCHAR))) ELSE x::GEOMETRY END;
CREATE MACRO sf_to_geometry(x) AS x::GEOMETRY;
CREATE MACRO sf_st_aswkb(x) AS st_aswkb(x);
CREATE MACRO sf_st_asewkb(x) AS st_aswkb(x);
CREATE MACRO sf_st_aswkt(x) AS replace(replace(x::VARCHAR, ' (', '('), ', ', ',');
CREATE MACRO sf_current_version() AS '9.40.0';

CREATE MACRO sf_to_varchar(x) AS spelled_as_varchar(typeof(x), x::VARCHAR);

CREATE MACRO sf_to_char(x, format) AS
    replace(replace(replace(replace(format,
        'YYYY', regexp_extract(x::VARCHAR, '^(\d+)-', 1)),
        '-MM-DD', regexp_extract(x::VARCHAR, '^\d+(-\d\d-\d\d)', 1)),
        'HH24:MI:SS', coalesce(nullif(regexp_extract(x::VARCHAR, '\d\d:\d\d:\d\d'), ''), '00:00:00')),
        'FF9', rpad(regexp_extract(x::VARCHAR, '[.](\d+)', 1), 9, '0'));

-- Sessions run in UTC, the only zone that is converted to. DuckDB's zones stop at microseconds.
CREATE MACRO sf_convert_timezone(target, x) AS x, (source, target, x) AS
    make_timestamp_ns(epoch_ns(x::TIMESTAMP_NS)
        + 1000 * (epoch_us(timezone(source, date_trunc('second', x::TIMESTAMP))) - epoch_us(date_trunc('second', x::TIMESTAMP))));

CREATE MACRO sf_name(encoded) AS regexp_replace(encoded, '\^(.)', '\1', 'g');

CREATE MACRO sf_schemata(db) AS TABLE
    SELECT sf_name(schema_name) AS schema_name FROM duckdb_schemas() WHERE database_name = db AND schema_name <> 'main';

CREATE MACRO sf_tables(db) AS TABLE
    SELECT sf_name(schema_name) AS table_schema, sf_name(table_name) AS table_name, estimated_size AS row_count,
        estimated_size * column_count * 8 AS bytes, 'BASE TABLE' AS table_type, 1 AS retention_time,
        'NO' AS is_dynamic, 'NO' AS is_iceberg, NULL AS last_altered
    FROM duckdb_tables() WHERE database_name = db
    UNION ALL
    SELECT sf_name(schema_name), sf_name(view_name), NULL, NULL, 'VIEW', NULL, 'NO', 'NO', NULL
    FROM duckdb_views() WHERE database_name = db AND NOT internal;

-- A column's comment holds the type that it was declared with.
CREATE MACRO sf_columns(db) AS TABLE
    WITH declared AS (
        SELECT *, coalesce(comment, CASE
            WHEN data_type LIKE 'DECIMAL%' THEN replace(data_type, 'DECIMAL', 'NUMBER')
            WHEN data_type LIKE '%INT%' THEN 'NUMBER(38,0)'
            ELSE coalesce(MAP {'DOUBLE': 'FLOAT', 'BLOB': 'BINARY', 'JSON': 'VARIANT', 'TIME_NS': 'TIME', 'TIME': 'TIME(6)',
                'TIMESTAMP_NS': 'TIMESTAMP_NTZ', 'TIMESTAMP': 'TIMESTAMP_NTZ(6)', 'TIMESTAMPTZ_NS': 'TIMESTAMP_TZ',
                'TIMESTAMP WITH TIME ZONE': 'TIMESTAMP_TZ(6)', 'GEOMETRY': 'GEOGRAPHY'}[data_type], data_type) END) AS type,
            regexp_extract(type, '^\w+') AS base,
            try_cast(regexp_extract(type, '\((\d+)', 1) AS INTEGER) AS size
        FROM duckdb_columns() WHERE database_name = db AND NOT internal)
    SELECT sf_name(schema_name) AS table_schema, sf_name(table_name) AS table_name, sf_name(column_name) AS column_name,
        column_index AS ordinal_position, CASE WHEN is_nullable THEN 'YES' ELSE 'NO' END AS is_nullable,
        replace(base, 'VARCHAR', 'TEXT') AS data_type, type AS declared,
        CASE base WHEN 'VARCHAR' THEN coalesce(size, 16777216) WHEN 'BINARY' THEN size END AS character_maximum_length,
        CASE base WHEN 'NUMBER' THEN numeric_precision END AS numeric_precision,
        CASE base WHEN 'NUMBER' THEN numeric_scale END AS numeric_scale,
        CASE WHEN base LIKE 'TIME%' THEN coalesce(size, 9) END AS datetime_precision,
        column_default, 'NO' AS is_identity
    FROM declared;
