package dev.loadproof.config;

import java.time.Duration;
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
    public static final TableOption<Optional<String>> WHERE = optional("where", Setting::text);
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

    /** Checks a mapping that may hold any table option beside the given keys, and returns its table options. */
    static Map<String, @Nullable Object> readFrom(Setting mapping, String... otherKeys) {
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
