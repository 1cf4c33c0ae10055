package dev.loadproof.model.option;

import static java.util.Objects.requireNonNull;

import dev.loadproof.config.Json;
import dev.loadproof.config.Setting;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The options of one comparison, as the levels that set them: top level, pair, table, request. */
public record TableOptions(List<Level> levels) {
    public static final TableOptions NONE = new TableOptions(List.of());
    /** The member of {@link #recorded} that lists the options by which a request narrowed the proof. */
    public static final String REQUESTED = "requested";

    /** The member that says how many keys a check was limited to. */
    public static final String KEYS = "keys";

    /**
     * What one place has set, both checked and as it was written.
     *
     * @param own whether it was written for this very table, so that the columns which it names must exist
     */
    public record Level(
            Map<TableOption<?>, Object> values,
            Map<String, @Nullable Object> written,
            boolean own,
            boolean requested) {}

    /** Checks a mapping that may hold any table option beside the given keys. */
    public static TableOptions read(Setting mapping, String... otherKeys) {
        List<String> keys = TableOption.all().stream().map(TableOption::key).toList();
        mapping.allowOnly(Stream.concat(Stream.of(otherKeys), keys.stream()).toList());
        Map<TableOption<?>, Object> values = new HashMap<>();
        for (TableOption<?> option : TableOption.all()) {
            mapping.find(option.key()).ifPresent(value -> values.put(option, option.declared.parser.apply(value)));
        }
        return values.isEmpty()
                ? NONE
                : new TableOptions(List.of(new Level(values, mapping.plainMembers(keys), false, false)));
    }

    public static TableOptions of(Map<String, ?> written) {
        return read(Setting.of("The options", "options", written));
    }

    /** These options with nearer ones on top. */
    public TableOptions then(TableOptions nearer) {
        return new TableOptions(
                Stream.concat(levels.stream(), nearer.levels.stream()).toList());
    }

    public TableOptions asOwn() {
        return new TableOptions(levels.stream()
                .map(level -> new Level(level.values, level.written, true, level.requested))
                .toList());
    }

    public TableOptions asRequested() {
        return new TableOptions(levels.stream()
                .map(level -> new Level(level.values, level.written, level.own, true))
                .toList());
    }

    public <T> T get(TableOption<T> option) {
        return option.declared.inForce.apply(merged(option));
    }

    /** A sentence on each rule that {@link #get} leaves out, because its last day has passed. */
    public List<String> expiredRules() {
        return Stream.concat(
                        merged(TableOption.ACCEPT).stream()
                                .flatMap(rule -> rule.terms().expiryOf("accept", rule.columns())),
                        merged(TableOption.NORMALIZE).stream()
                                .flatMap(rule -> rule.terms().expiryOf("normalize", rule.columns())))
                .toList();
    }

    /** Whether these compare something else than those do, so that a difference may be of their own making. */
    public boolean reshapes(TableOptions configured) {
        PerSide where = get(TableOption.WHERE);
        PerSide configuredWhere = configured.get(TableOption.WHERE);
        return (!where.equals(configuredWhere)
                        && (!Objects.equals(where.source(), where.target())
                                || !Objects.equals(configuredWhere.source(), configuredWhere.target())))
                || TableOption.all().stream()
                        .anyMatch(option ->
                                option.has(OptionTrait.RESHAPES) && !get(option).equals(configured.get(option)));
    }

    /** The part of {@link #recorded} that a state needs, for an outcome that has read nothing. */
    public Map<String, String> tracking() {
        Map<String, String> tracking = recorded();
        tracking.keySet().retainAll(List.of(REQUESTED, TableOption.TRACK.key(), KEYS));
        return tracking;
    }

    @SuppressWarnings("unchecked") // A level holds what the option's own parser gave.
    private <T> T merged(TableOption<T> option) {
        T value = option.declared.fallback;
        for (Level level : levels) {
            T nearer = (T) level.values.get(option);
            value = nearer == null ? value : option.declared.merge.apply(value, nearer);
        }
        return value;
    }

    /** The option as set for this table alone, leaving out what it shares with others. */
    public <T> T own(TableOption<T> option) {
        return new TableOptions(levels.stream().filter(Level::own).toList()).get(option);
    }

    /** The options of that trait which are not at their defaults. */
    public List<TableOption<?>> setWith(OptionTrait trait) {
        return TableOption.all().stream()
                .filter(option -> option.has(trait) && !get(option).equals(option.declared.fallback))
                .toList();
    }

    /** All the SQL that these options would run. */
    public List<UserSql> sql() {
        return TableOption.all().stream()
                .flatMap(option -> sqlOf(option).stream())
                .toList();
    }

    private <T> List<UserSql> sqlOf(TableOption<T> option) {
        return option.declared.sql.apply(get(option));
    }

    /** For the record of what was checked. */
    public Map<String, String> recorded() {
        Map<String, String> recorded = new TreeMap<>();
        for (Level level : levels) {
            level.values.forEach((option, checked) -> {
                Object value = requireNonNull(level.written.get(option.key()));
                if (option.has(OptionTrait.RECORDED)) {
                    recorded.merge(
                            option.key(),
                            checked instanceof Boolean isOn
                                    ? isOn.toString()
                                    : value instanceof String text ? text : Json.write(value),
                            (farther, nearer) -> value instanceof String || checked instanceof Boolean
                                    ? nearer
                                    : farther + " then " + nearer);
                }
            });
        }
        get(TableOption.ONLY_KEYS).ifPresent(keys -> recorded.put(KEYS, keys.toString()));
        TableOptions configured = new TableOptions(
                levels.stream().filter(level -> !level.requested).toList());
        TableOption.all().stream()
                .filter(option ->
                        option.has(OptionTrait.NARROWS_PROOF) && !get(option).equals(configured.get(option)))
                .forEach(option -> recorded.merge(REQUESTED, option.key(), (known, next) -> known + ", " + next));
        return recorded;
    }
}
