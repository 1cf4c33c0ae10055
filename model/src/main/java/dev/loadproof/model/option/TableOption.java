package dev.loadproof.model.option;

import static dev.loadproof.model.option.OptionDraft.accumulating;
import static dev.loadproof.model.option.OptionDraft.mapping;
import static dev.loadproof.model.option.OptionDraft.optional;
import static dev.loadproof.model.option.OptionDraft.optionalList;
import static dev.loadproof.model.option.OptionDraft.replacing;
import static dev.loadproof.model.option.OptionDraft.toggle;
import static dev.loadproof.model.option.OptionTrait.CAN_DISGUISE;
import static dev.loadproof.model.option.OptionTrait.NARROWS_PROOF;
import static dev.loadproof.model.option.OptionTrait.NOT_FROM_CALLERS;
import static dev.loadproof.model.option.OptionTrait.OWN_SCAN;
import static dev.loadproof.model.option.OptionTrait.RECORDED;
import static dev.loadproof.model.option.OptionTrait.RESHAPES;

import dev.loadproof.config.Setting;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** An option of a comparison. All that is known of one stands in its declaration: key, check, default, flag, SQL and traits. */
public final class TableOption<T> {
    private static final Map<String, TableOption<?>> ALL = new LinkedHashMap<>();

    /** Absent: use the primary key or infer one. Empty: compare without a key. */
    public static final TableOption<Optional<List<String>>> KEY = optionalList("key", Setting::texts)
            .flag("COLUMN", "The columns that identify a row (default: the primary key, else one that is inferred).")
            .is();

    public static final TableOption<Boolean> STRICT_KEY = toggle("strict-key")
            .flag("", "Make a NULL or repeated key an error.")
            .is(RECORDED, OWN_SCAN);
    public static final TableOption<List<String>> EXCLUDE = accumulating("exclude", Setting::text)
            .flag("COLUMN", "Leave these columns out.")
            .is(NARROWS_PROOF);
    public static final TableOption<List<String>> INCLUDE = accumulating("include", Setting::text)
            .flag("COLUMN", "Compare only these columns, and the key.")
            .is(NARROWS_PROOF, RECORDED);
    /** Old names in the source, and what the target calls them. On a pair, it renames tables too. */
    public static final TableOption<Map<String, String>> RENAME = mapping("rename")
            .flag("OLD=NEW", "The target's name for a column or a table of the source.")
            .is(NARROWS_PROOF, RESHAPES, RECORDED, CAN_DISGUISE);

    public static final TableOption<PerSide> WHERE = replacing("where", PerSide.NEITHER, PerSide::read)
            .holdingExpressions(PerSide::given)
            .flag("SQL", "Compare only the rows that meet this condition, on both sides.")
            .is(NARROWS_PROOF);
    public static final TableOption<Optional<String>> SOURCE_WHERE = optional("source-where", Setting::text)
            .holdingExpressions(Optional::stream)
            .flag("SQL", "A condition for the source alone.")
            .is(NARROWS_PROOF, RESHAPES);
    public static final TableOption<Optional<String>> TARGET_WHERE = optional("target-where", Setting::text)
            .holdingExpressions(Optional::stream)
            .flag("SQL", "A condition for the target alone.")
            .is(NARROWS_PROOF, RESHAPES);
    /** Its values are cells, so a scope only counts them. */
    public static final TableOption<Optional<OnlyKeys>> ONLY_KEYS =
            optional("only-keys", OnlyKeys::read).is(NARROWS_PROOF, OWN_SCAN);

    public static final TableOption<PerSide> SELECT = replacing("select", PerSide.NEITHER, PerSide::read)
            .holdingSelects(PerSide::given)
            .flag("SQL", "Compare this select list, or this query on {table}, in place of the columns.")
            .is(NARROWS_PROOF, RESHAPES, RECORDED, CAN_DISGUISE);
    public static final TableOption<List<String>> MASK = accumulating("mask", Setting::text)
            .flag("COLUMN", "Compare these columns, but never show their values.")
            .is(RECORDED);
    public static final TableOption<List<Accept>> ACCEPT = accumulating("accept", Accept::read)
            .inForce(rules ->
                    rules.stream().filter(rule -> !rule.terms().hasExpired()).toList())
            .is(NARROWS_PROOF, OWN_SCAN);
    public static final TableOption<List<Normalize>> NORMALIZE = accumulating("normalize", Normalize::read)
            .holdingExpressions(
                    rules -> rules.stream().flatMap(rule -> rule.sql().given()))
            .inForce(rules ->
                    rules.stream().filter(rule -> !rule.terms().hasExpired()).toList())
            .is(NARROWS_PROOF, RESHAPES, CAN_DISGUISE);
    public static final TableOption<ZoneId> TIMEZONE = replacing("timezone", ZoneOffset.UTC, TableOption::zoneIn)
            .flag("ZONE", "The zone in which a zoneless time is read against a zoned one (default: UTC).")
            .is(NARROWS_PROOF, RESHAPES, RECORDED);
    public static final TableOption<SchemaMode> SCHEMA = replacing(
                    "schema", SchemaMode.STRICT, setting -> setting.choice(SchemaMode.class))
            .flag("strict|lenient", "With lenient, findings about types are only warnings.")
            .is(NARROWS_PROOF, RECORDED);
    /** Absent: schema and rows, and metrics for a mismatch. */
    public static final TableOption<Optional<List<Level>>> LEVELS = optionalList("levels", TableOption::levelsIn)
            .flag("LEVEL", "Any of schema, metrics and rows (default: schema and rows, and metrics for a mismatch).")
            .is(NARROWS_PROOF, RECORDED);

    public static final TableOption<List<CustomMetric>> METRICS = accumulating("metrics", CustomMetric::read)
            .holdingExpressions(
                    all -> all.stream().flatMap(metric -> metric.sql().given()))
            .is(CAN_DISGUISE, RECORDED, OWN_SCAN);
    public static final TableOption<Optional<String>> PARTITION_BY = optional("partition-by", Setting::text)
            .holdingExpressions(Optional::stream)
            .flag("COLUMN", "Give metrics for each value of this column or expression.")
            .is(RECORDED, CAN_DISGUISE);
    public static final TableOption<Optional<Sample>> SAMPLE_PARTITIONS = optional("sample-partitions", Sample::read)
            .flag("N", "Compare rows in only so many partitions, and metrics in all.")
            .is(NARROWS_PROOF, RECORDED, OWN_SCAN);
    public static final TableOption<Optional<BigDecimal>> TOLERANCE = optional("tolerance", Accept::amountIn)
            .flag("SHARE", "How far metrics may be apart (default: 0.001 for floats, 0 for exact numbers).")
            .is(RECORDED);
    public static final TableOption<Strategy> STRATEGY = replacing(
                    "strategy", Strategy.AUTO, setting -> setting.choice(Strategy.class))
            .flag("NAME", "auto (the default), native, portable or streamed.")
            .is();
    public static final TableOption<Integer> MAX_DIFFERENCES = replacing(
                    "max-differences", 1000, setting -> setting.integer(0, 100_000))
            .flag("N", "List at most so many differing rows per table (default: 1000). The counts stay exact.")
            .is();
    public static final TableOption<Boolean> LIST_ACCEPTED = toggle("list-accepted")
            .flag("", "Also list the rows that a rule accepted.")
            .is(RECORDED);

    public static final TableOption<TooMany> ON_TOO_MANY = replacing(
                    "on-too-many", TooMany.TRUNCATE, setting -> setting.choice(TooMany.class))
            .flag("truncate|fail", "Cut a longer list (the default), or refuse it whole.")
            .is();
    public static final TableOption<Optional<Integer>> STOP_AFTER = optional(
                    "stop-after", setting -> setting.integer(1, Integer.MAX_VALUE))
            .flag("N", "End the work at so many differences. The counts are then a lower bound.")
            .is(RECORDED);
    public static final TableOption<Optional<Recheck>> RECHECK = optional("recheck", Recheck::read)
            .flag(
                    "PAUSE[,TIMES]",
                    "For a source that is being written: read again after each pause, as in 8s,2, and report only what keeps differing.")
            .is(RECORDED);
    public static final TableOption<Duration> TIME_LIMIT = replacing(
                    "time-limit", Duration.ofHours(6), Setting::duration)
            .flag("TIME", "Stop a comparison's queries after this long (default: 6h).")
            .is();
    public static final TableOption<Optional<String>> ROLE = optional("role", Setting::text)
            .flag("NAME", "The role to read in, on Snowflake.")
            .is(NOT_FROM_CALLERS);
    public static final TableOption<Boolean> VISIBLE_ROWS_ONLY = toggle("visible-rows-only")
            .flag("", "Accept the role's view, where a policy may hide rows or values from it.")
            .is(NARROWS_PROOF, RECORDED);
    public static final TableOption<Boolean> SHOW_SQL =
            toggle("show-sql").flag("", "Print the statements that were run.").is(OWN_SCAN);
    /** Each of its keys has a flag of its own, which loads share. */
    public static final TableOption<CsvOptions> CSV = new OptionDraft<>(
                    "csv", CsvOptions.DETECT, CsvOptions::read, CsvOptions::overriddenBy, Flag.Shape.MAPPING)
            .is(RECORDED);

    /** Whether the result counts towards the state of its tables. */
    public static final TableOption<Boolean> TRACK =
            replacing("track", true, Setting::flag).is(RECORDED);

    public static final TableOption<Optional<Duration>> WAIT_FOR_TWIN =
            optional("wait-for-twin", Setting::duration).is();
    public static final TableOption<Duration> SETTLE =
            replacing("settle", Duration.ofSeconds(5), Setting::duration).is();
    public static final TableOption<Optional<Duration>> POLL_EVERY =
            optional("poll-every", Setting::duration).is();

    public static final TableOption<Optional<Duration>> EXPECT_EVERY =
            optional("expect-every", Setting::duration).is();
    public static final TableOption<Optional<Duration>> FULL_CHECK_EVERY =
            optional("full-check-every", Setting::duration).is();
    public static final TableOption<Integer> SNAPSHOTS =
            replacing("snapshots", 0, setting -> setting.integer(0, 1000)).is();

    /** How deep a comparison looks. */
    public enum Level {
        SCHEMA,
        METRICS,
        ROWS
    }

    /** Whether findings about types can fail a comparison. */
    public enum SchemaMode {
        STRICT,
        LENIENT
    }

    /** Where rows are hashed: by the engine's own hash, by MD5 in SQL, or in this process. */
    public enum Strategy {
        AUTO,
        NATIVE,
        PORTABLE,
        STREAMED
    }

    /** What becomes of a list of differences that is longer than allowed. */
    public enum TooMany {
        TRUNCATE,
        FAIL
    }

    final OptionDraft<T> declared;
    private final Set<OptionTrait> traits;

    TableOption(OptionDraft<T> declared, Set<OptionTrait> traits) {
        this.declared = declared;
        this.traits = traits;
        ALL.put(declared.key, this);
    }

    public static Collection<TableOption<?>> all() {
        return List.copyOf(ALL.values());
    }

    public String key() {
        return declared.key;
    }

    public Optional<Flag> flag() {
        return Optional.ofNullable(declared.flag);
    }

    public boolean has(OptionTrait trait) {
        return traits.contains(trait);
    }

    private static List<Level> levelsIn(Setting levels) {
        if (levels.items().isEmpty()) {
            throw levels.mustBe("one or more of schema, metrics and rows");
        }
        return levels.items().stream().map(level -> level.choice(Level.class)).toList();
    }

    private static ZoneId zoneIn(Setting zone) {
        // PostgreSQL would read these as abbreviations, which have no summer time.
        Map<String, String> regions = Map.of(
                "CET", "Europe/Brussels", "MET", "Europe/Brussels", "EET", "Europe/Athens", "WET", "Europe/Lisbon");
        try {
            return ZoneId.of(regions.getOrDefault(zone.text(), zone.text().equalsIgnoreCase("utc") ? "Z" : zone.text()))
                    .normalized();
        } catch (DateTimeException e) {
            throw zone.mustBe("a time zone such as Europe/Oslo, or an offset such as +05:30");
        }
    }
}
