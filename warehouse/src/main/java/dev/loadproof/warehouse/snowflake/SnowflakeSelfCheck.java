package dev.loadproof.warehouse.snowflake;

import static java.util.stream.Collectors.joining;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.warehouse.PartitionSql;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.Warehouse;
import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Domain;
import dev.loadproof.warehouse.types.Operand;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** What Loadproof assumes of Snowflake, as read-only tests that a user can run on their own account. */
record SnowflakeSelfCheck(Warehouse warehouse) {
    private static final SnowflakeValues VALUES = new SnowflakeValues();

    Map<String, Supplier<String>> all() {
        Map<String, Supplier<String>> all = new LinkedHashMap<>();
        AccessCheck access = new AccessCheck(warehouse);
        all.put("role and warehouse", access::roleAndWarehouse);
        all.put("hashes tell values apart", this::hashesDiffer);
        all.put("equal values hash alike", this::hashesAgree);
        all.put("MD5 and lengths", this::digests);
        all.put("values are spelled exactly", this::spellings);
        all.put("newer types and long lists", this::newerTypes);
        all.put("bad values of remote files", this::misfits);
        all.put("tables and time travel", access::timeTravel);
        all.put("catalog", access::catalog);
        all.put("kinds of tables", access::kindsOfTables);
        all.put("policies", access::policies);
        return all;
    }

    private String text(String expression) {
        try (Session session = warehouse.read()) {
            return session.one("SELECT " + expression, row -> String.valueOf(row.getString(1)));
        }
    }

    static void require(boolean holds, String assumption) {
        if (!holds) {
            throw LoadproofException.invalid("It does not hold that " + assumption
                    + ". Do not trust a MATCH from this account, and please report it.");
        }
    }

    private boolean hashAlike(String one, String oneType, String other, String otherType) {
        ColumnType left = SnowflakeTypes.parse(oneType);
        ColumnType right = SnowflakeTypes.parse(otherType);
        Domain domain = Domain.of(left, right);

        return text(VALUES.nativeTotal(List.of(new Operand(cast(one, oneType), left, right, domain))))
                .equals(text(VALUES.nativeTotal(List.of(new Operand(cast(other, otherType), right, left, domain)))));
    }

    private static String cast(String literal, String type) {
        return type.equals("VARIANT") ? "PARSE_JSON(" + literal + ")" : "CAST(" + literal + " AS " + type + ")";
    }

    private String hashesDiffer() {
        List<String> pairs = List.of(
                "NUMBER(38,0)|0|-1",
                "NUMBER(38,0)|1|4294967296",
                "NUMBER(38,0)|'1'|'18446744073709551617'",
                "NUMBER(38,0)|'99999999999999999999999999999999999998'|'99999999999999999999999999999999999999'",
                "NUMBER(38,20)|'123456789012345678.12345678901234567890'|'123456789012345678.12345678901234567891'",
                "NUMBER(10,2)|1.5|-1.5",
                "FLOAT|'0.3'|'0.30000000000000004'",
                "FLOAT|'NaN'|NULL",
                "VARCHAR|''|NULL",
                "VARCHAR|'a'|'a '",
                "VARIANT|'null'|NULL",
                "VARIANT|'1'|'\"1\"'",
                "TIMESTAMP_NTZ|'2026-03-01 06:00:00.000000001'|'2026-03-01 06:00:00'");
        for (String pair : pairs) {
            String[] parts = pair.split("\\|", -1);
            require(
                    !hashAlike(parts[1], parts[0], parts[2], parts[0]),
                    parts[1] + " and " + parts[2] + " hash differently as " + parts[0]);
        }
        require(
                !text("HASH_AGG(x) FROM (SELECT 1 AS x UNION ALL SELECT 1 UNION ALL SELECT 1) t")
                        .equals(text("HASH_AGG(x) FROM (SELECT 1 AS x) t")),
                "copies of a row change HASH_AGG");
        require(
                !text("HASH_AGG(x, y) = HASH_AGG(y, x) FROM (SELECT 1 AS x, 2 AS y) t")
                        .equals("TRUE"),
                "values that swap columns change HASH_AGG");
        require(
                !text("HASH_AGG(x, y) = HASH_AGG(x, z) FROM (SELECT 1 AS x, 3 AS y, 4 AS z UNION ALL SELECT 2, 4, 3) t")
                        .equals("TRUE"),
                "values that swap rows change HASH_AGG");
        return pairs.size() + 3 + " pairs";
    }

    private String hashesAgree() {
        require(hashAlike("1.5", "NUMBER(10,2)", "1.5", "NUMBER(38,9)"), "a number hashes alike at any scale");
        require(
                hashAlike(
                        "'2026-03-01 06:00:00+00:00'", "TIMESTAMP_LTZ", "'2026-03-01 11:30:00+05:30'", "TIMESTAMP_TZ"),
                "an instant hashes alike in any zone");
        require(
                hashAlike("'2026-03-01'", "DATE", "'2026-03-01 00:00:00'", "TIMESTAMP_NTZ"),
                "a date hashes as its midnight");
        require(
                hashAlike("'{\"a\":1,\"b\":2}'", "VARIANT", "'{\"b\":2,\"a\":1}'", "VARIANT"),
                "an object hashes alike in any order of its keys");
        return "4 pairs";
    }

    private String digests() {

        require(
                text(VALUES.md5Prefix("'Snowflake'")).equals("1071597471506531236"),
                "MD5_NUMBER_UPPER64 is the unsigned start of the digest");
        require(text(VALUES.byteLength("'\uD83D\uDE00'")).equals("4"), "OCTET_LENGTH counts bytes of UTF-8");
        return "as documented";
    }

    private String spellings() {
        List<String> cases = List.of(
                "FLOAT|0.30000000000000004",
                "FLOAT|-1.7976931348623157e308",
                "FLOAT|2.2250738585072014e-308",
                "FLOAT|5e-324",
                "FLOAT|9007199254740993",
                "FLOAT|NaN",
                "NUMBER(38,2)|-0.5",
                "NUMBER(38,0)|99999999999999999999999999999999999999",
                "NUMBER(9,2)|100",
                "TIMESTAMP_NTZ|2026-03-01 06:00:00.000000001",
                "TIME|06:00:00",
                "DATE|1582-10-10");
        cases.forEach(this::requireExactSpelling);
        Operand column = Operand.of("x", SnowflakeTypes.parse("FLOAT"));
        require(
                text("COUNT(DISTINCT " + VALUES.toTextSql(column)
                                + ") FROM (SELECT CAST(0 AS FLOAT) AS x UNION ALL SELECT CAST('inf' AS FLOAT) UNION ALL SELECT CAST('NaN' AS FLOAT) UNION ALL SELECT CAST(1 AS FLOAT)) t")
                        .equals("4"),
                "a column with zero, infinity and NaN can be read");
        require(
                text("COUNT(DISTINCT " + VALUES.toTextSql(Operand.of("x", SnowflakeTypes.parse("VARCHAR")))
                                + ") FROM (SELECT 'a' COLLATE 'en-ci' AS x UNION ALL SELECT 'A' COLLATE 'en-ci') t")
                        .equals("2"),
                "COLLATE(x, '') removes a collation");
        return cases.size() + 5 + " values";
    }

    private void requireExactSpelling(String typeAndValue) {
        String[] parts = typeAndValue.split("\\|", -1);
        Operand operand = Operand.of(cast("'" + parts[1] + "'", parts[0]), SnowflakeTypes.parse(parts[0]));
        String read = operand.domain().canonical(text(VALUES.toTextSql(operand)));
        require(read.equals(operand.domain().canonical(parts[1])), parts[1] + " is read back exactly as " + parts[0]);
    }

    private String newerTypes() {
        Operand vector = Operand.of(
                "CAST(CAST(PARSE_JSON('[1,2]') AS ARRAY) AS VECTOR(INT, 2))", SnowflakeTypes.parse("VECTOR(INT, 2)"));
        require(text(VALUES.toTextSql(vector)).equals("[1,2]"), "a VECTOR is read as an array");
        Stream.of("-0." + "0".repeat(50) + "9".repeat(38), "15" + "0".repeat(50), "1.5")
                .forEach(number -> requireExactSpelling("DECFLOAT|" + number));
        String days = LocalDate.of(2026, 1, 1)
                .datesUntil(LocalDate.MAX)
                .limit(PartitionSql.MOST_VALUES)
                .map(VALUES::dateLiteral)
                .collect(joining(", "));
        require(
                text("CAST('2026-03-01' AS DATE) IN (" + days + ")").equals("TRUE"),
                "a list can hold " + PartitionSql.MOST_VALUES + " days");
        return "VECTOR, DECFLOAT, " + PartitionSql.MOST_VALUES + " days";
    }

    private String misfits() {
        List<String> cases = List.of(
                "1.5|NUMBER(4,2)|FALSE",
                "1.555|NUMBER(4,2)|TRUE",
                "n/a|NUMBER(4,2)|TRUE",
                "20260301|DATE|FALSE",
                "2026-03-01 06:00:00|DATE|TRUE",
                "{ \"a\": 1 }|VARIANT|FALSE",
                "{a|VARIANT|TRUE",
                "00fF|BINARY|FALSE",
                "0g|BINARY|TRUE");
        for (String one : cases) {
            String[] parts = one.split("\\|", -1);
            RemoteValue value = new RemoteValue("x", SnowflakeTypes.parse("VARCHAR"), SnowflakeTypes.parse(parts[1]));
            require(
                    text(value.misfits() + " FROM (SELECT '" + parts[0] + "' AS x) t")
                            .equals(parts[2]),
                    parts[0] + (parts[2].equals("TRUE") ? " does not fit " : " fits ") + parts[1]);
        }
        return cases.size() + " values";
    }
}
