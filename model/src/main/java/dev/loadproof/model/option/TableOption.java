package dev.loadproof.model.option;

import dev.loadproof.config.Setting;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An option of a comparison: its key, its check, its default, and how a nearer level combines with a farther one. */
public final class TableOption<T> {
    private static final Map<String, TableOption<?>> ALL = new LinkedHashMap<>();

    /** Absent: use the primary key or infer one. Empty: compare without a key. */
    public static final TableOption<Optional<List<String>>> KEY = optional("key", Setting::texts);

    public static final TableOption<List<String>> EXCLUDE = accumulating("exclude", Setting::text);
    public static final TableOption<List<String>> INCLUDE = accumulating("include", Setting::text);
    public static final TableOption<Boolean> STRICT_KEY = replacing("strict-key", false, Setting::flag);
    public static final TableOption<PerSide> WHERE = replacing("where", PerSide.NEITHER, PerSide::read);

    /** These hold on one side, beside {@link #WHERE}. */
    public static final TableOption<Optional<String>> SOURCE_WHERE = optional("source-where", Setting::text);

    public static final TableOption<Optional<String>> TARGET_WHERE = optional("target-where", Setting::text);
    public static final TableOption<PerSide> SELECT = replacing("select", PerSide.NEITHER, PerSide::read);
    public static final TableOption<List<Accept>> ACCEPT = accumulating("accept", Accept::read);
    public static final TableOption<List<Normalize>> NORMALIZE = accumulating("normalize", Normalize::read);
    public static final TableOption<ZoneId> TIMEZONE = replacing("timezone", ZoneOffset.UTC, TableOption::zoneIn);
    public static final TableOption<SchemaMode> SCHEMA =
            replacing("schema", SchemaMode.STRICT, setting -> setting.choice(SchemaMode.class));

    /** Absent: schema and rows, and metrics for a mismatch. */
    public static final TableOption<Optional<List<Level>>> LEVELS = optional("levels", TableOption::levelsIn);

    public static final TableOption<List<CustomMetric>> METRICS = accumulating("metrics", CustomMetric::read);
    public static final TableOption<Optional<BigDecimal>> TOLERANCE = optional("tolerance", Accept::amountIn);
    public static final TableOption<Optional<Sample>> SAMPLE_PARTITIONS = optional("sample-partitions", Sample::read);
    public static final TableOption<Strategy> STRATEGY =
            replacing("strategy", Strategy.AUTO, setting -> setting.choice(Strategy.class));
    public static final TableOption<Optional<Integer>> STOP_AFTER =
            optional("stop-after", setting -> setting.integer(1, Integer.MAX_VALUE));
    public static final TableOption<TooMany> ON_TOO_MANY =
            replacing("on-too-many", TooMany.TRUNCATE, setting -> setting.choice(TooMany.class));
    public static final TableOption<Optional<Recheck>> RECHECK = optional("recheck", Recheck::read);
    public static final TableOption<Duration> TIME_LIMIT =
            replacing("time-limit", Duration.ofHours(6), Setting::duration);
    public static final TableOption<Boolean> SHOW_SQL = replacing("show-sql", false, Setting::flag);
    public static final TableOption<Optional<String>> ROLE = optional("role", Setting::text);
    public static final TableOption<CsvOptions> CSV =
            known(new TableOption<>("csv", CsvOptions.DETECT, CsvOptions::read, CsvOptions::overriddenBy));
    public static final TableOption<Integer> MAX_DIFFERENCES =
            replacing("max-differences", 1000, setting -> setting.integer(0, 100_000));

    /** Old names in the source, and what the target calls them. On a pair, it renames tables too. */
    public static final TableOption<Map<String, String>> RENAME = mapping("rename", Setting::text);

    public static final TableOption<Optional<String>> PARTITION_BY = optional("partition-by", Setting::text);
    public static final TableOption<List<String>> MASK = accumulating("mask", Setting::text);
    public static final TableOption<Optional<Duration>> WAIT_FOR_TWIN = optional("wait-for-twin", Setting::duration);
    public static final TableOption<Duration> SETTLE = replacing("settle", Duration.ofSeconds(5), Setting::duration);
    public static final TableOption<Optional<Duration>> EXPECT_EVERY = optional("expect-every", Setting::duration);
    public static final TableOption<Optional<Duration>> FULL_CHECK_EVERY =
            optional("full-check-every", Setting::duration);
    public static final TableOption<Integer> SNAPSHOTS = replacing("snapshots", 0, setting -> setting.integer(0, 1000));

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

    private final String key;
    private final T fallback;
    private final Function<Setting, T> parser;
    private final BinaryOperator<T> merge;

    private TableOption(String key, T fallback, Function<Setting, T> parser, BinaryOperator<T> merge) {
        this.key = key;
        this.fallback = fallback;
        this.parser = parser;
        this.merge = merge;
    }

    private static <T> TableOption<T> known(TableOption<T> option) {
        ALL.put(option.key, option);
        return option;
    }

    private static <T> TableOption<T> replacing(String key, T fallback, Function<Setting, T> parser) {
        return known(new TableOption<>(key, fallback, parser, (farther, nearer) -> nearer));
    }

    private static <T> TableOption<Optional<T>> optional(String key, Function<Setting, T> parser) {
        return replacing(key, Optional.empty(), parser.andThen(Optional::of));
    }

    private static <T> TableOption<List<T>> accumulating(String key, Function<Setting, T> itemParser) {
        return known(new TableOption<List<T>>(
                key,
                List.of(),
                setting -> setting.items().stream().map(itemParser).toList(),
                (farther, nearer) ->
                        Stream.concat(farther.stream(), nearer.stream()).toList()));
    }

    private static <T> TableOption<Map<String, T>> mapping(String key, Function<Setting, T> valueParser) {
        Function<Setting, Map<String, T>> parser = setting -> {
            Map<String, T> values = new LinkedHashMap<>();
            setting.members().forEach((name, value) -> values.put(name, valueParser.apply(value)));
            return values;
        };
        return known(new TableOption<Map<String, T>>(key, Map.of(), parser, (farther, nearer) -> {
            Map<String, T> merged = new LinkedHashMap<>(farther);
            merged.putAll(nearer);
            return merged;
        }));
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

    /** Checks a mapping that may hold any table option beside the given keys, and returns its table options. */
    public static Map<String, @Nullable Object> readFrom(Setting mapping, String... otherKeys) {
        mapping.allowOnly(
                Stream.concat(Stream.of(otherKeys), ALL.keySet().stream()).toList());
        ALL.values().forEach(option -> option.valueIn(List.of(mapping)));
        return mapping.plainMembers(ALL.keySet());
    }

    public String key() {
        return key;
    }

    T valueIn(List<Setting> levels) {
        return levels.stream()
                .flatMap(level -> level.find(key).stream())
                .map(parser)
                .reduce(fallback, merge);
    }
}
