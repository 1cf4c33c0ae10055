package dev.loadproof.testkit.snowflake;

import static java.util.stream.Collectors.joining;

/** A Snowflake type under its standard name, and the DuckDB type that holds its values. */
record SqlType(String declared, String inDuckDb) {

    static SqlType parse(String text) {
        return read(new Cursor(Tokens.of(text)));
    }

    static SqlType read(Cursor cursor) {
        String name = cursor.next().text();
        cursor.take("PRECISION");
        String size = cursor.isAt(Tokens.Sort.GROUP)
                ? cursor.next().inside().stream().map(Tokens.Token::text).collect(joining("", "(", ")"))
                : "";
        String nanos = size.matches("\\([0-6]\\)") ? "" : "_NS";
        return switch (name) {
            case "NUMBER", "DECIMAL", "NUMERIC", "INT", "INTEGER", "BIGINT", "SMALLINT", "TINYINT" -> {
                String digits = size.isEmpty() ? "(38,0)" : size;
                yield new SqlType("NUMBER" + digits, "DECIMAL" + digits);
            }
            case "FLOAT", "DOUBLE", "REAL" -> new SqlType("FLOAT", "DOUBLE");
            case "VARCHAR", "TEXT", "STRING", "CHAR" -> new SqlType("VARCHAR" + size, "VARCHAR");
            case "BOOLEAN", "DATE", "UUID" -> new SqlType(name, name);
            case "BINARY" -> new SqlType(name + size, "BLOB");
            case "TIME" -> new SqlType(name + size, "TIME" + nanos);
            case "TIMESTAMP", "TIMESTAMP_NTZ" -> new SqlType("TIMESTAMP_NTZ" + size, "TIMESTAMP" + nanos);
            case "TIMESTAMP_LTZ", "TIMESTAMP_TZ" -> new SqlType(name + size, "TIMESTAMPTZ" + nanos);
            case "TIMESTAMPTZ" -> new SqlType("TIMESTAMP_TZ" + size, "TIMESTAMPTZ" + nanos);
            case "VARIANT", "OBJECT", "ARRAY" -> new SqlType(name, "JSON");
            case "DECFLOAT" -> new SqlType(name, "VARCHAR");
            case "VECTOR" -> {
                if (size.isEmpty()) {
                    throw new Reply.Failure(
                            1003, "42000", "SQL compilation error: VECTOR needs a type and a dimension.");
                }
                yield new SqlType(name + size, size.replaceFirst("\\((\\w+),(\\d+)\\)", "$1[$2]"));
            }
            case "GEOGRAPHY", "GEOMETRY" -> new SqlType(name, "GEOMETRY");
            default ->
                throw new Reply.Failure(2040, "42601", "SQL compilation error: Unsupported data type '" + name + "'.");
        };
    }
}
