package dev.loadproof.model.option;

import static java.util.Objects.requireNonNullElse;

import dev.loadproof.config.Json;
import dev.loadproof.config.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** The options of one comparison, as the levels that set them: top level, pair, table, request. */
public final class TableOptions {
    public static final TableOptions NONE = new TableOptions(List.of());

    /** A level that is {@code own} was written for this very table, so the columns that it names must exist. */
    private record Level(Setting values, boolean own) {}

    private final List<Level> levels;

    private TableOptions(List<Level> levels) {
        this.levels = levels;
    }

    public static TableOptions fromPlain(Setting plain) {
        return new TableOptions(plain.items().stream()
                .map(level ->
                        new Level(level.section("values"), level.required("own").flag()))
                .toList());
    }

    public List<?> toPlain() {
        return levels.stream()
                .map(level -> Map.of("own", level.own, "values", requireNonNullElse(level.values.plain(), Map.of())))
                .toList();
    }

    /** These options with a nearer level on top. */
    public TableOptions with(Map<String, ?> values, boolean own) {
        if (values.isEmpty()) {
            return this;
        }
        Level nearer = new Level(Setting.of("The options", "options", values), own);
        return new TableOptions(
                Stream.concat(levels.stream(), Stream.of(nearer)).toList());
    }

    public <T> T get(TableOption<T> option) {
        return option.valueIn(levels.stream().map(Level::values).toList());
    }

    /** The option as set for this table alone, leaving out what it shares with others. */
    public <T> T own(TableOption<T> option) {
        return option.valueIn(
                levels.stream().filter(Level::own).map(Level::values).toList());
    }

    /** All the SQL that these options would run. In an expression, {} stands for a column. */
    public List<UserSql> sql() {
        List<UserSql> sql = new ArrayList<>();
        BiConsumer<TableOption<?>, Stream<String>> add =
                (option, texts) -> texts.forEach(text -> sql.add(new UserSql(option.key(), text, false)));
        add.accept(TableOption.WHERE, get(TableOption.WHERE).given().stream());
        Stream.of(TableOption.SOURCE_WHERE, TableOption.TARGET_WHERE, TableOption.PARTITION_BY)
                .forEach(option -> add.accept(option, get(option).stream()));
        add.accept(
                TableOption.NORMALIZE,
                get(TableOption.NORMALIZE).stream().flatMap(rule -> rule.sql().given().stream()));
        add.accept(
                TableOption.METRICS,
                get(TableOption.METRICS).stream().flatMap(metric -> metric.sql().given().stream()));
        get(TableOption.SELECT).given().forEach(select -> sql.add(UserSql.ofSelect(select)));
        return sql;
    }

    /** Those of the given options that are set, as they were written, for the record of what was checked. */
    public Map<String, String> written(List<TableOption<?>> options) {
        Map<String, String> written = new TreeMap<>();
        List<String> keys = options.stream().map(TableOption::key).toList();
        for (Level level : levels) {
            level.values.plainMembers(keys).forEach((key, value) -> {
                if (value != null) {
                    written.merge(
                            key,
                            value instanceof String text ? text : Json.write(value),
                            (farther, nearer) -> value instanceof String ? nearer : farther + " then " + nearer);
                }
            });
        }
        return written;
    }
    /** These options on top of a farther level. */
    public TableOptions over(Map<String, ?> defaults) {
        return new TableOptions(Stream.concat(NONE.with(defaults, false).levels.stream(), levels.stream())
                .toList());
    }

    public boolean hidesValues() {
        return !get(TableOption.MASK).isEmpty() || get(TableOption.MAX_DIFFERENCES) == 0;
    }
}
