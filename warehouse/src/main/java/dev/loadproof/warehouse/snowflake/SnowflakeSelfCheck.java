package dev.loadproof.warehouse.snowflake;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.Pin;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.Relation;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.TimeTravel;
import dev.loadproof.warehouse.Warehouse;
import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Domain;
import dev.loadproof.warehouse.types.Operand;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** What Loadproof assumes of Snowflake, as read-only tests that a user can run on their own account. */
record SnowflakeSelfCheck(Warehouse warehouse) {
    private static final SnowflakeValues VALUES = new SnowflakeValues();

    Map<String, Supplier<String>> all() {
        Map<String, Supplier<String>> all = new LinkedHashMap<>();
        all.put("role and warehouse", this::canCompute);
        all.put("hashes tell values apart", this::hashesDiffer);
        all.put("equal values hash alike", this::hashesAgree);
        all.put("MD5 and lengths", this::digests);
        all.put("values are spelled exactly", this::spellings);
        all.put("tables and time travel", this::readsTheTables);
        return all;
    }

    private String text(String expression) {
        try (Session session = warehouse.read()) {
            return session.one("SELECT " + expression, row -> String.valueOf(row.getString(1)));
        }
    }

    private static void require(boolean holds, String assumption) {
        if (!holds) {
            throw LoadproofException.invalid("It does not hold that " + assumption
                    + ". Do not trust a MATCH from this account, and please report it.");
        }
    }

    private String canCompute() {
        String role = text("CURRENT_ROLE()");
        String name = text("COALESCE(CURRENT_WAREHOUSE(), '')");
        if (name.isEmpty()) {
            throw LoadproofException.invalid("The role " + role
                    + " has no warehouse. Set SNOWFLAKE_WAREHOUSE, and GRANT USAGE ON WAREHOUSE ... TO ROLE " + role
                    + ".");
        }
        return role + " on " + name;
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
        return pairs.size() + 1 + " pairs";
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
        return "3 pairs";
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
                "FLOAT|9007199254740993",
                "FLOAT|NaN",
                "NUMBER(38,2)|-0.5",
                "NUMBER(38,0)|99999999999999999999999999999999999999",
                "NUMBER(9,2)|100",
                "TIMESTAMP_NTZ|2026-03-01 06:00:00.000000001",
                "TIME|06:00:00",
                "DATE|1582-10-10");
        for (String one : cases) {
            String[] parts = one.split("\\|", -1);
            Operand operand = Operand.of(cast("'" + parts[1] + "'", parts[0]), SnowflakeTypes.parse(parts[0]));
            String read = operand.domain().canonical(text(VALUES.toTextSql(operand)));
            require(
                    read.equals(operand.domain().canonical(parts[1])),
                    parts[1] + " is read back exactly as " + parts[0]);
        }
        require(
                text("COUNT(DISTINCT " + VALUES.toTextSql(Operand.of("x", SnowflakeTypes.parse("VARCHAR")))
                                + ") FROM (SELECT 'a' COLLATE 'en-ci' AS x UNION ALL SELECT 'A' COLLATE 'en-ci') t")
                        .equals("2"),
                "COLLATE(x, '') removes a collation");
        return cases.size() + 1 + " values";
    }

    private String readsTheTables() {
        String noTable =
                "The role sees no table in its database. GRANT USAGE on the schemas, and SELECT on their tables.";
        TableReference table = warehouse.list(null).any().orElseThrow(() -> LoadproofException.invalid(noTable));
        Relation relation = warehouse.describe(List.of(table)).get(0);
        TimeTravel travel = warehouse.engine().timeTravel().orElseThrow();
        try (Session session = warehouse.read()) {
            Optional<Relation> past = travel.at(relation, Pin.at(travel.now(session)));
            session.forEach("SELECT 1 FROM " + past.orElse(relation).from() + " t LIMIT 1", row -> {});
            return "read " + table + (past.isPresent() ? " at a point in time" : ", which keeps no history");
        }
    }
}
