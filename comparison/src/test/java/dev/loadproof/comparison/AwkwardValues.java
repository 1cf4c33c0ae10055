package dev.loadproof.comparison;

import dev.loadproof.testkit.TestDatabase;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Values of every type that DuckDB and PostgreSQL share. */
final class AwkwardValues {
    /** Within a type, different texts are different values. Neighbours differ in one bit, sign, digit or NULL. */
    static final Map<String, List<String>> VALUES = new TreeMap<>(Map.ofEntries(
            Map.entry(
                    "bigint",
                    List.of(
                            "0",
                            "1",
                            "-1",
                            "4294967296",
                            "4294967297",
                            "-4294967296",
                            "9223372036854775807",
                            "-9223372036854775807")),
            Map.entry("smallint", List.of("0", "1", "-1", "256", "32767")),
            Map.entry(
                    "decimal(38,0)",
                    List.of(
                            "0",
                            "-1",
                            "1",
                            "18446744073709551616",
                            "18446744073709551617",
                            "10000",
                            "100000000",
                            "99999999999999999999999999999999999999")),
            Map.entry("decimal(12,4)", List.of("0", "1.5", "-1.5", "15", "0.15", "0.0001", "10000", "1")),
            Map.entry(
                    "double precision",
                    List.of(
                            "0",
                            "0.3",
                            "0.30000000000000004",
                            "-0.3",
                            "NaN",
                            "Infinity",
                            "-Infinity",
                            "1e15",
                            "5e-324",
                            "2.4178516392292583e24",
                            "4.835703278458517e24",
                            "1.7976931348623157e308")),
            Map.entry("real", List.of("0", "0.1", "0.10000001", "-0.1", "NaN", "3.4e38", "16777216")),
            Map.entry("boolean", List.of("true", "false")),
            Map.entry(
                    "text",
                    List.of(
                            "",
                            " ",
                            "a",
                            "A",
                            "a ",
                            "a,",
                            ",a",
                            "1:a",
                            ":",
                            "NULL",
                            "é",
                            "e\u0301",
                            "😀",
                            "\\",
                            "aaaaaaaabbbbbbbb",
                            "aaaaaaacbbbbbbbd",
                            "a\nb")),
            Map.entry(
                    "uuid",
                    List.of(
                            "00000000-0000-0001-0000-000000000002",
                            "00000000-0000-0002-0000-000000000001",
                            "00000000-0000-0000-0000-000000000000",
                            "ffffffff-ffff-ffff-ffff-ffffffffffff")),
            Map.entry(
                    "date",
                    List.of(
                            "2025-03-09",
                            "2025-09-03",
                            "0001-01-01",
                            "1582-10-10",
                            "9999-12-31",
                            "infinity",
                            "-infinity")),
            Map.entry(
                    "timestamp",
                    List.of(
                            "2025-03-09 02:30:00",
                            "2025-03-09 03:30:00",
                            "2025-03-09 02:30:00.000001",
                            "2000-01-01 00:00:00.000001",
                            "2000-01-01 01:11:34.967296",
                            "1500-01-01 00:00:00",
                            "infinity")),
            Map.entry(
                    "timestamptz",
                    List.of(
                            "2025-11-02 01:30:00-02:30",
                            "2025-11-02 01:30:00-03:30",
                            "1900-01-01 00:00:00+00",
                            "2025-11-02 04:00:00.5+00")),
            Map.entry("time", List.of("00:00:00", "00:00:00.000001", "12:00:00", "23:59:59.999999")),
            Map.entry("interval", List.of("1 month", "30 days", "1 day", "-1 day", "1 second", "1 year")),
            Map.entry("bytea", List.of("", "a", "A", "aa")),
            Map.entry(
                    "json",
                    List.of(
                            "null",
                            "{}",
                            "[]",
                            "[null]",
                            "1",
                            "\"1\"",
                            "{\"a\": 1}",
                            "{\"a\": 1.000000000000000000001}",
                            "[1, 2]",
                            "[2, 1]")),
            Map.entry("int[]", List.of("[]", "[NULL]", "[0]", "[0,0]", "[1,2]", "[2,1]"))));

    private AwkwardValues() {}

    static String literal(String value, String type, TestDatabase engine) {
        return value == null
                ? "NULL"
                : "CAST('"
                        + (type.endsWith("]") && engine.equals(TestDatabase.POSTGRES)
                                ? value.replace('[', '{').replace(']', '}')
                                : value)
                        + "' AS " + type + ")";
    }
}
